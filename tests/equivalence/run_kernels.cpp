// Runs each kernel in a file of IR as scripts/equivalence/generated.py has a GPU run it, and prints
// a checksum of its output, or that it has a race in shared memory.

#include "analysis/equivalence/prepare.h"
#include "analysis/equivalence/run.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

using namespace warplint::equivalence;

namespace {

constexpr unsigned outputWords = 1024;

std::string resultOf(const llvm::Function &kernel) {
  Code code =
      translate(prepare(kernel), warplint::engine::Owners([](llvm::StringRef) { return false; }));
  Inputs inputs({});
  inputs.data.number = static_cast<unsigned>(DataSet::Kind::Zeros);
  uint64_t out = addressOf(inputs.bufferFor("out", "out"));
  Start start{.grid = {2, 1, 1}, .block = {48, 2, 1}, .arguments = {{{0, 0}, {out}}}};
  Options options;
  Meter meter{options};
  Run run = execute(code, start, inputs, {.limit = options.budget.most}, meter);
  if (run.end != Run::End::Finished)
    return "stopped at " + run.cause.message;
  for (const auto &[key, hazard] : run.hazards)
    return key.kind == Hazard::Kind::Race && key.space == Space::Shared ? "race" : hazard.message;
  uint64_t sum = 0;
  for (unsigned word = 0; word < outputWords; ++word)
    sum = sum * 1000003 + run.valueAt(out + 4 * word, {.bytes = 4}, inputs).bits;
  return std::to_string(sum);
}

} // namespace

int main(int argc, char **argv) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module =
      llvm::parseIRFile(argc > 1 ? argv[1] : "-", error, context);
  if (!module) {
    error.print(argv[0], llvm::errs());
    return 1;
  }
  for (const llvm::Function &function : *module)
    if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel)
      llvm::outs() << function.getName() << '\t' << resultOf(function) << '\n';
}
