#include "plugin/host/launches.h"

#include "plugin/host/functions.h"
#include "plugin/host/interpreter.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <map>

using namespace clang;

namespace warplint {
namespace host {
namespace {

constexpr size_t maxLaunchesOfSite = 16;
constexpr size_t maxLaunchesOfKernel = 64;

/// Whether callers that we cannot see are to be expected. A file with `main` is taken for the
/// program, and the callers of a template or an inline function bring their own copy of it.
bool isEntry(const FunctionDecl &function, const Survey &survey) {
  if (!survey.referenced.contains(&function))
    return true;
  return !survey.main && function.isExternallyVisible() && !function.isInlined() &&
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

void explore(Interpreter &interpreter, const Survey &survey) {
  llvm::DenseSet<const FunctionDecl *> tried;
  llvm::DenseSet<const FunctionDecl *> failed;
  auto run = [&](const FunctionDecl *function) {
    if (tried.insert(function).second && !interpreter.runFunction(*function))
      failed.insert(function);
  };
  for (const FunctionDecl *function : survey.launchers)
    if (isEntry(*function, survey))
      run(function);
  // Callbacks, virtual functions and what dead code calls. Callers tend to come later in the list.
  for (const FunctionDecl *function : llvm::reverse(survey.launchers))
    if (!interpreter.entered.contains(function) || survey.calledUnseen.contains(function))
      run(function);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t i = 0; i < interpreter.skipped.size(); ++i)
    run(interpreter.skipped[i]);
  for (const Survey::LaunchCall &site : survey.sites)
    if (failed.contains(site.function))
      interpreter.runSite(*site.call);

  // A launch that no run reaches still tells more than an assumption.
  auto forEachUnreached = [&](llvm::function_ref<void(const Survey::LaunchCall &)> visit) {
    llvm::DenseSet<const Expr *> reached;
    for (const FoundLaunch &found : interpreter.launches)
      reached.insert(found.site);
    fillGaps(interpreter, [&] {
      for (const Survey::LaunchCall &site : survey.sites)
        if (!reached.contains(site.call))
          visit(site);
    });
  };
  forEachUnreached([&](const Survey::LaunchCall &site) { run(site.function); });
  forEachUnreached([&](const Survey::LaunchCall &site) { interpreter.runSite(*site.call); });
}

Location locationOf(const Expr &site, const SourceManager &sources) {
  PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(site.getBeginLoc()));
  return place.isValid() ? Location{place.getFilename(), place.getLine(), place.getColumn()}
                         : Location{};
}

} // namespace
} // namespace host

llvm::DenseMap<const FunctionDecl *, std::vector<Launch>>
findLaunches(ASTContext &context, llvm::ArrayRef<CompileError> errors, const Handovers &handovers) {
  host::Survey survey = host::survey(context, errors, handovers);
  host::Interpreter interpreter(context, survey);
  host::explore(interpreter, survey);
  host::assignKeys(
      llvm::map_to_vector(interpreter.launches,
                          [](const host::FoundLaunch &found) { return &found.launch; }),
      interpreter.origins);

  llvm::DenseMap<const FunctionDecl *, std::map<Location, std::vector<Launch>>> bySite;
  for (host::FoundLaunch &found : interpreter.launches) {
    Location site = host::locationOf(*found.site, context.getSourceManager());
    for (Launch &launch :
         host::variantsOf(std::move(found.launch), interpreter.terms, interpreter.origins)) {
      launch.location = site;
      bySite[found.kernel][site].push_back(std::move(launch));
    }
  }

  llvm::DenseMap<const FunctionDecl *, std::vector<Launch>> launches;
  for (auto &[kernel, sites] : bySite) {
    size_t limit =
        std::clamp<size_t>(host::maxLaunchesOfKernel / sites.size(), 1, host::maxLaunchesOfSite);
    for (auto &[site, made] : sites) {
      host::condense(made, limit);
      llvm::append_range(launches[kernel], made);
    }
  }
  return launches;
}

} // namespace warplint
