#include "plugin/host/explore.h"

using namespace clang;

namespace warplint::host {
namespace {

/// Whether callers that we cannot see are to be expected. The callers of a template or an inline
/// function bring their own copy of it.
bool isEntry(const FunctionDecl &function, const Program &program, bool isWhole) {
  if (!program.referenced.contains(&function))
    return true;
  return !isWhole && function.isExternallyVisible() && !function.isInlined() &&
         function.getTemplateSpecializationKind() != TSK_ImplicitInstantiation;
}

/// Runs `search`, and keeps only what it finds for kernels that had no launch.
void fillGaps(Interpreter &interpreter, llvm::function_ref<void()> search) {
  std::vector<FoundLaunch> &launches = interpreter.launches;
  llvm::DenseSet<const FunctionDecl *> launched;
  for (const FoundLaunch &found : launches)
    launched.insert(found.kernel);
  size_t first = launches.size();
  search();
  launches.erase(std::remove_if(launches.begin() + first, launches.end(),
                                [&](const auto &found) { return launched.contains(found.kernel); }),
                 launches.end());
}

} // namespace

void explore(Interpreter &interpreter, const Program &program, bool isWhole) {
  llvm::DenseSet<const FunctionDecl *> tried;
  llvm::DenseSet<const FunctionDecl *> failed;
  auto run = [&](const FunctionDecl *function) {
    if (tried.insert(function).second && !interpreter.runFunction(*function))
      failed.insert(function);
  };
  for (const FunctionDecl *function : program.launchers)
    if (isEntry(*function, program, isWhole))
      run(function);

  // What follows may never be called, or not with the values that its callers' code allows.
  size_t firstGuess = interpreter.launches.size();
  // Callbacks, virtual functions and what dead code calls. Callers tend to come later in the list.
  for (const FunctionDecl *function : llvm::reverse(program.launchers))
    if (!interpreter.entered.contains(function) ||
        program.partOf(*function).survey.calledUnseen.contains(function))
      run(function);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t i = 0; i < interpreter.skipped.size(); ++i)
    run(interpreter.skipped[i]);
  std::vector<Survey::LaunchCall> sites;
  for (const Part *part : program.parts)
    llvm::copy_if(part->survey.sites, std::back_inserter(sites),
                  [&](const auto &site) { return program.launchers.contains(site.function); });
  for (const Survey::LaunchCall &site : sites)
    if (failed.contains(site.function))
      interpreter.runSite(site);

  // A launch that no run reaches still tells more than an assumption.
  auto forEachUnreached = [&](llvm::function_ref<void(const Survey::LaunchCall &)> visit) {
    llvm::DenseSet<const Expr *> reached;
    for (const FoundLaunch &found : interpreter.launches)
      reached.insert(found.site);
    fillGaps(interpreter, [&] {
      for (const Survey::LaunchCall &site : sites)
        if (!reached.contains(site.call))
          visit(site);
    });
  };
  forEachUnreached([&](const Survey::LaunchCall &site) { run(site.function); });
  forEachUnreached([&](const Survey::LaunchCall &site) { interpreter.runSite(site); });

  for (auto [number, found] : llvm::enumerate(interpreter.launches))
    found.isGuessed = number >= firstGuess || interpreter.branches.isGuess(found.launch.path);
}

} // namespace warplint::host
