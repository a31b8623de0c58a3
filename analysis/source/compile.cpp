#include "analysis/source/compile.h"

#include "analysis/source/find_sites.h"
#include "analysis/source/guesses.h"
#include "analysis/source/inliner.h"
#include "analysis/source/library.h"
#include "analysis/source/merge.h"
#include "analysis/source/optimizer.h"

#include <llvm/Analysis/LoopInfo.h>

namespace warplint::engine {

struct KernelCompiler::Parts {
  const AnalysisOptions &options;
  Inliner inliner{options.compiler};
  Optimizer optimizer{options.compiler};
};

KernelCompiler::KernelCompiler(llvm::Module &module, const AnalysisOptions &options)
    : parts(new Parts{options}) {
  defineLibraryCalls(module);
}

KernelCompiler::~KernelCompiler() = default;

bool KernelCompiler::isAccessor(const llvm::DISubprogram *function) const {
  return parts->inliner.isAccessor(function);
}

CompiledKernel KernelCompiler::compile(llvm::Function &kernel, bool forTotals) {
  auto &[options, inliner, optimizer] = *parts;
  inliner.inlineInto(kernel);
  Notes notes = optimizer.optimize(kernel, forTotals);
  // What the compiler does not inline, it does not optimise together with its caller either.
  notes.callsFunction = inliner.inlineRest(
      kernel, [&](llvm::Function &callee) { parts->optimizer.optimize(callee, true); });
  optimizer.normalize(kernel, notes);

  CompiledKernel compiled = findSites(kernel);
  Analyses analyses = optimizer.analysesOf(kernel);
  mergeNeighbours(compiled.sites, analyses, options, notes);
  guessAboutPrivateArrays(compiled.sites, analyses);
  if (forTotals)
    addGuesses(compiled, analyses, options, notes);
  fuseBranches(compiled.sites, analyses, options.compiler);
  for (Site &site : compiled.sites)
    site.isInLoop = analyses.loops.getLoopFor(site.at->getParent()) != nullptr;
  optimizer.forget(kernel);
  return compiled;
}

} // namespace warplint::engine
