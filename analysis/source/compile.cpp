#include "analysis/source/compile.h"

#include "analysis/source/find_sites.h"
#include "analysis/source/inliner.h"
#include "analysis/source/library.h"
#include "analysis/source/merge.h"
#include "analysis/source/optimizer.h"
#include "analysis/source/places.h"
#include "analysis/source/private_arrays.h"
#include "analysis/source/variable_names.h"

#include <llvm/IR/Instructions.h>

namespace warplint::engine {

struct KernelCompiler::Parts {
  const AnalysisOptions &options;
  Owners owners;
  Optimizer optimizer{options.compiler};
  Inliner inliner{options.compiler, optimizer, owners};
  Places places{owners, inliner};

  Description describe(const IrSite &site, Explainer &explainer) const {
    return {.chain = places.chainOf(site.movedTo ? site.movedTo : site.location),
            .place = places.forFinding(site.location),
            .array = site.object ? explainer.nameOf(site.object) : "",
            .sourceBytes = site.sourceBytes,
            .isHalfOfCopy = options.compiler == Compiler::Clang && site.isFixed &&
                            site.bytes == 8 && site.alignment >= 8 &&
                            llvm::isa<llvm::LoadInst, llvm::StoreInst>(site.at),
            .written = {&explainer, site.ownAddress(), site.object}};
  }

  Kernel kernelOf(llvm::Function &function, const FoundSites &found, const Hints &hints) const {
    Kernel kernel{.function = &function, .caveat = {Why::SourceCode}};
    std::vector<const llvm::Value *> addresses;
    for (const IrSite &site : found.sites)
      if (site.address)
        addresses.push_back(site.ownAddress());
    kernel.explainer = std::make_unique<Explainer>(function, std::move(addresses),
                                                   Names{variableName, preferredName}, hints);
    kernel.placeOf = [this](const llvm::Instruction &instruction) {
      return places.forFinding(instruction.getDebugLoc());
    };
    for (const IrSite &site : found.sites) {
      kernel.sites.push_back(site);
      kernel.descriptions.push_back(describe(site, *kernel.explainer));
      if (site.isLoadCall)
        kernel.loadCalls.insert(site.at);
    }
    for (const auto &[call, reason] : found.hiddenCalls)
      kernel.hiddenCalls.push_back({kernel.placeOf(*call), reason});
    return kernel;
  }
};

KernelCompiler::KernelCompiler(llvm::Module &module, const AnalysisOptions &options,
                               std::function<bool(llvm::StringRef)> isSystemFile)
    : parts(new Parts{options, Owners(std::move(isSystemFile))}) {
  defineLibraryCalls(module);
}

KernelCompiler::~KernelCompiler() = default;

Kernel KernelCompiler::compile(llvm::Function &function, const Hints &hints) {
  Optimizer &optimizer = parts->optimizer;
  parts->inliner.inlineInto(function);
  optimizer.optimize(function);
  // What the compiler does not inline, it does not optimise together with its caller either.
  parts->inliner.inlineRest(function);
  optimizer.normalize(function);

  FoundSites found = findSites(function);
  Analyses analyses = optimizer.analysesOf(function);
  mergeNeighbours(found.sites, analyses, parts->options);
  dropArraysInRegisters(found.sites, analyses);
  fuseBranches(found.sites, analyses, parts->options.compiler);
  optimizer.forget(function);
  return parts->kernelOf(function, found, hints);
}

} // namespace warplint::engine
