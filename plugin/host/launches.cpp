#include "plugin/host/launches.h"

#include "plugin/host/explore.h"
#include "plugin/host/functions.h"
#include "plugin/host/neighbours.h"
#include "project/settings.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <map>

using namespace clang;

namespace warplint {
namespace host {
namespace {

constexpr size_t maxLaunchesOfSite = 16;
constexpr size_t maxLaunchesOfKernel = 64;

Location locationOf(const FoundLaunch &found, const Program &program) {
  const SourceManager &sources = found.part->ast.getSourceManager();
  PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(found.site->getBeginLoc()));
  if (place.isInvalid())
    return {};
  // Another file is compiled in a folder of its own.
  llvm::SmallString<128> file(place.getFilename());
  if (found.part != program.parts[0])
    sources.getFileManager().makeAbsolutePath(file);
  return {file.str().str(), place.getLine(), place.getColumn()};
}

LaunchesByKernel collect(Interpreter &interpreter, const Program &program) {
  assignKeys(llvm::map_to_vector(interpreter.launches,
                                 [](const FoundLaunch &found) { return &found.launch; }),
             interpreter.origins);
  llvm::DenseMap<const FunctionDecl *, std::map<Location, std::vector<Launch>>> bySite;
  for (FoundLaunch &found : interpreter.launches) {
    Location site = locationOf(found, program);
    for (Launch &launch :
         variantsOf(std::move(found.launch), interpreter.terms, interpreter.origins)) {
      launch.location = site;
      launch.isGuessed |= found.isGuessed;
      launch.times = launch.isGuessed ? 0 : found.times;
      bySite[found.kernel][site].push_back(std::move(launch));
    }
  }

  LaunchesByKernel launches;
  for (auto &[kernel, sites] : bySite) {
    size_t limit = std::clamp<size_t>(maxLaunchesOfKernel / sites.size(), 1, maxLaunchesOfSite);
    for (auto &[site, made] : sites) {
      condense(made, limit);
      llvm::append_range(launches[kernel], made);
    }
  }
  return launches;
}

bool isKnown(const SymbolicLaunch &launch) {
  auto isFixed = [](Value value) { return value->isConstant() || value->isPointer(); };
  return llvm::all_of(launch.grid, isFixed) && llvm::all_of(launch.block, isFixed) &&
         llvm::all_of(launch.arguments, [&](const Cells &cells) {
           return llvm::all_of(cells, [&](const Cell &cell) { return isFixed(cell.value); });
         });
}

/// Runs the file with those that launch its kernels, and then with more of its neighbours for as
/// long as they may tell more: first those on the way from `main`, then those that define what a
/// size may come from.
class Search {
public:
  Search(const Unit &unit, const Settings &settings, const Part &own)
      : settings(settings), neighbours(unit, settings, own) {}

  LaunchesByKernel find() {
    if (!widen(neighbours.launching()))
      run();
    return std::move(launches);
  }

private:
  void run() {
    Program program(neighbours.parts);
    program.isNamedElsewhere = [&](StringRef word) { return !neighbours.naming(word).empty(); };
    bool isAlone = program.parts.size() == 1;
    Neighbours::Files callers = isAlone ? Neighbours::Files() : callersOf(program);
    if (widen(callers))
      return;
    bool hasMain = llvm::any_of(program.launchers, std::mem_fn(&FunctionDecl::isMain));
    Interpreter interpreter(program, settings);
    explore(interpreter, program,
            program.parts[0]->survey.main || (hasMain && callers.empty() && !neighbours.hasGaps));
    if (isAlone && needsCallers(interpreter, program) &&
        (program.parts[0]->survey.main || neighbours.hasMain()) && widen(callersOf(program)))
      return;
    if (!widen(definersFor(interpreter)))
      launches = collect(interpreter, program);
  }

  bool widen(const Neighbours::Files &files) {
    if (!neighbours.mayParse(files))
      return false;
    neighbours.with(files, [&] { run(); });
    return true;
  }

  static bool needsCallers(const Interpreter &interpreter, const Program &program) {
    llvm::DenseSet<const FunctionDecl *> launched;
    for (const FoundLaunch &found : interpreter.launches) {
      if (!isKnown(found.launch))
        return true;
      launched.insert(found.kernel);
    }
    return llvm::any_of(sharedKernels(*program.parts[0]),
                        [&](const FunctionDecl *kernel) { return !launched.contains(kernel); });
  }

  Neighbours::Files callersOf(const Program &program) {
    Neighbours::Files files;
    llvm::SmallVector<const FunctionDecl *> called = sharedKernels(*program.parts[0]);
    llvm::append_range(called, program.launchers);
    for (const FunctionDecl *function : called)
      if (function->isExternallyVisible() && !function->isMain() && !function->isInlined() &&
          // A file with `main` is taken for the whole program, except for the host functions that
          // nothing in it calls.
          !(program.parts[0]->survey.main &&
            (program.referenced.contains(function) || function->hasAttr<CUDAGlobalAttr>())))
        files.merge(neighbours.naming(wordFor(*function)));
    return files;
  }

  /// The files for the first thing that the program lacks before a launch of unexplained size.
  Neighbours::Files definersFor(const Interpreter &interpreter) {
    if (interpreter.missing.empty())
      return {};
    auto isFromInput = [&](Value value) { return interpreter.isFromInput(value); };
    size_t open = interpreter.launches.size();
    while (open > 0 && llvm::all_of(interpreter.launches[open - 1].launch.grid, isFromInput) &&
           llvm::all_of(interpreter.launches[open - 1].launch.block, isFromInput))
      --open;
    for (auto [declaration, launchesBefore] : interpreter.missing) {
      if (launchesBefore >= open)
        continue;
      StringRef word = wordFor(*declaration);
      Neighbours::Files files =
          isa<VarDecl>(declaration) ? neighbours.naming(word) : neighbours.defining(word);
      if (neighbours.mayParse(files))
        return files;
    }
    return {};
  }

  const Settings &settings;
  Neighbours neighbours;
  LaunchesByKernel launches;
};

} // namespace
} // namespace host

LaunchesByKernel findLaunches(const Unit &unit, const Settings &settings,
                              const Handovers &handovers) {
  host::HostMacros macros(unit.preprocessor, settings, /*isCuda=*/true);
  host::Part own{unit.ast, unit.preprocessor, host::survey(unit, macros, handovers)};
  return host::Search(unit, settings, own).find();
}

void withLaunchers(const Unit &unit, const Settings &settings,
                   llvm::function_ref<void(Launchers)> use) {
  if (!settings.otherFiles)
    return use({});
  host::HostMacros macros(unit.preprocessor, settings, /*isCuda=*/true);
  host::Part own{unit.ast, unit.preprocessor, host::survey(unit, macros, Handovers())};
  host::Neighbours neighbours(unit, settings, own);
  host::Neighbours::Files files = neighbours.launching();
  if (!neighbours.mayParse(files))
    return use({});
  neighbours.with(files, [&] {
    use(neighbours.units.size() == files.size() ? Launchers(neighbours.units) : Launchers());
  });
}

} // namespace warplint
