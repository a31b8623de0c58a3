// A libFuzzer target for the readers of machine code. The input is a cubin, the line `====`, and
// its disassembly.

#include "analysis/analyze.h"
#include "analysis/machine/module.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name for it
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace warplint;
  auto [cubin, disassembly] =
      llvm::StringRef(reinterpret_cast<const char *>(data), size).split("\n====\n");
  std::optional module = llvm::expectedToOptional(
      machine::Module::read(llvm::MemoryBuffer::getMemBufferCopy(cubin),
                            llvm::MemoryBuffer::getMemBufferCopy(disassembly)));
  if (!module)
    return 0;
  Program program;
  program.machine = {.module = module->get(),
                     .userFile = [](llvm::StringRef path) { return std::optional(path.str()); },
                     .adopts = [](KernelFunction &) { return true; }};
  analyze(program, {.code = CodeChoice::Machine, .stepBudget = 20'000});
  return 0;
}
