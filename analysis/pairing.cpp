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

/// What tells a kernel from the others of its template.
struct Likeness {
  Likeness(llvm::StringRef symbol, Lines lines)
      : outline(outlineOf(symbol, /*keepsLambdas=*/false)),
        detailed(outlineOf(symbol, /*keepsLambdas=*/true)), lines(std::move(lines)) {}

  /// Greater is better.
  auto fitTo(const Likeness &other) const {
    return std::tuple(outline == other.outline,
                      llvm::count_if(other.lines, [&](auto &it) { return lines.contains(it); }),
                      detailed == other.detailed);
  }

  std::string outline, detailed;
  Lines lines;
};

/// nvcc and Clang spell lambdas, and the functions around them, differently, and so the kernels
/// that take them. Such a kernel is known by its template and its `Likeness`, if no other fits as
/// well.
void pairByLikeness(std::vector<PairedKernel> &kernels, std::vector<Stranger> &strangers,
                    const Program &program) {
  std::map<std::string, std::vector<std::pair<PairedKernel *, Likeness>>> single;
  for (PairedKernel &kernel : kernels)
    if (kernel.machineSymbol.empty() && kernel.function)
      single[templateNameOf(kernel.info.symbol)].emplace_back(
          &kernel, Likeness(kernel.info.symbol, linesOf(*kernel.function, program)));
  using Fit = decltype(std::declval<Likeness>().fitTo(std::declval<Likeness>()));
  std::map<PairedKernel *, std::vector<std::pair<Fit, Stranger *>>> suitors;
  auto isClear = [](auto &fits) {
    llvm::sort(fits, std::greater());
    return fits.size() == 1 || (fits.size() > 1 && fits[0].first > fits[1].first);
  };
  for (Stranger &stranger : strangers) {
    Likeness own(stranger.symbol, stranger.lines);
    std::vector<std::pair<Fit, PairedKernel *>> fits;
    for (auto &[kernel, likeness] : single[templateNameOf(stranger.symbol)])
      fits.emplace_back(likeness.fitTo(own), kernel);
    if (isClear(fits))
      suitors[fits[0].second].emplace_back(fits[0].first, &stranger);
  }
  for (auto &[kernel, found] : suitors)
    if (isClear(found) && (found.size() == 1 || std::get<0>(found[0].first)))
      kernel->machineSymbol = std::exchange(found[0].second->symbol, {});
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
  pairByLikeness(kernels, strangers, program);
  for (const Stranger &stranger : strangers)
    if (PairedKernel kernel{{stranger.info}, stranger.symbol}; machine.adopts(kernel))
      kernels.push_back(std::move(kernel));
  return kernels;
}

} // namespace warplint
