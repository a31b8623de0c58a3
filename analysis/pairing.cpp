#include "analysis/pairing.h"

#include "analysis/machine/module.h"
#include "support/symbol.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

#include <set>

namespace warplint {
namespace {

using Lines = std::set<std::pair<std::string, unsigned>>;

/// The user's lines in `kernel` and in all that it calls.
Lines linesOf(const llvm::Function &kernel, const Program &program) {
  Lines lines;
  llvm::SetVector<const llvm::Function *> reached;
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const llvm::Instruction &instruction : llvm::instructions(*reached[next])) {
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call && call->getCalledFunction())
        reached.insert(call->getCalledFunction());
      if (const llvm::DILocation *at = instruction.getDebugLoc();
          at && !program.isSystemFile(at->getFilename()))
        lines.emplace(at->getFilename(), at->getLine());
    }
  return lines;
}

/// A kernel of the cubin whose signature no kernel of the source has.
struct Stranger {
  Stranger(llvm::StringRef symbol, const MachineProgram &machine)
      : info{symbol.str(), kernelNameOf(symbol)}, symbol(symbol) {
    machine::forEachSourceLine(machine.module->textOf(symbol), [&](const machine::SourceLine &at) {
      std::optional<std::string> file = machine.userFile(at.file);
      if (file && lines.emplace(*file, at.line).second && lines.size() == 1)
        info.location = {*file, at.line};
    });
  }

  KernelInfo info;
  llvm::StringRef symbol;
  Lines lines;
};

/// nvcc and Clang name lambdas differently, and so the kernels that take them. Such a kernel is
/// known by its template and its lines, if no other fits as well.
void pairByLines(std::vector<PairedKernel> &kernels, std::vector<Stranger> &strangers,
                 const Program &program) {
  std::map<PairedKernel *, Lines> single;
  for (PairedKernel &kernel : kernels)
    if (kernel.machineSymbol.empty() && kernel.function)
      single[&kernel] = linesOf(*kernel.function, program);
  std::map<PairedKernel *, std::vector<Stranger *>> suitors;
  for (Stranger &stranger : strangers) {
    std::vector<std::pair<size_t, PairedKernel *>> fits;
    std::string name = templateNameOf(stranger.symbol);
    for (auto &[kernel, lines] : single)
      if (templateNameOf(kernel->info.symbol) == name)
        fits.emplace_back(
            llvm::count_if(stranger.lines, [&](auto &it) { return lines.contains(it); }), kernel);
    llvm::sort(fits, std::greater());
    if (fits.size() == 1 || (fits.size() > 1 && fits[0].first > fits[1].first))
      suitors[fits[0].second].push_back(&stranger);
  }
  for (auto &[kernel, found] : suitors)
    if (found.size() == 1)
      kernel->machineSymbol = std::exchange(found[0]->symbol, {});
  std::erase_if(strangers, [](const Stranger &it) { return it.symbol.empty(); });
}

} // namespace

std::vector<PairedKernel> pairKernels(const Program &program) {
  std::vector<PairedKernel> kernels;
  std::map<std::string, size_t> bySignature;
  for (const KernelFunction &kernel : program.kernels) {
    bySignature.emplace(signatureOf(kernel.info.symbol), kernels.size());
    kernels.push_back({kernel});
  }
  const MachineProgram &machine = program.machine;
  if (!machine.module)
    return kernels;

  std::vector<Stranger> strangers;
  for (llvm::StringRef symbol : machine.module->kernels())
    if (auto found = bySignature.find(signatureOf(symbol)); found != bySignature.end())
      kernels[found->second].machineSymbol = symbol;
    else
      strangers.emplace_back(symbol, machine);
  std::erase_if(strangers, [&](const Stranger &it) {
    return machine.leftOut.contains(signatureOf(it.symbol));
  });
  pairByLines(kernels, strangers, program);
  for (const Stranger &stranger : strangers)
    if (PairedKernel kernel{{stranger.info}, stranger.symbol}; machine.adopts(kernel))
      kernels.push_back(std::move(kernel));
  return kernels;
}

} // namespace warplint
