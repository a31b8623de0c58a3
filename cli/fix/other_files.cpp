#include "cli/fix/other_files.h"

#include "cli/jobs/includes.h"
#include "project/database/database.h"
#include "project/flags/flags.h"
#include "support/paths.h"
#include "support/symbol.h"
#include "support/wording.h"
#include "support/words.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

using llvm::sys::path::parent_path;

/// Past so many entries, a folder is not searched.
constexpr size_t mostNeighbours = 20'000;

/// How a text uses a function's name.
struct Use {
  bool mentions = false, declares = false, defines = false;
};

Use useOf(llvm::StringRef name, llvm::StringRef text) {
  Use use;
  for (size_t at = 0; (at = findWord(text, name, at)) != llvm::StringRef::npos; ++at) {
    llvm::StringRef line = text.slice(text.take_front(at).rfind('\n') + 1, at);
    if (includedName(line) || line.ltrim().starts_with("//"))
      continue;
    llvm::StringRef before = text.slice(text.take_front(at).find_last_of(";{}") + 1, at);
    llvm::StringRef after = text.substr(at + name.size()).ltrim();
    if (!before.contains("void") || !after.starts_with("("))
      use.mentions = true;
    else if (after.substr(after.find_first_of(";{")).starts_with("{"))
      use.defines = true;
    else
      use.declares = true;
  }
  return use;
}

std::string identityOf(const std::string &file) { return realPath(absolutePath(file)); }

std::string shown(const std::string &file) { return inQuotes(pathBelow(file, identityOf("."))); }

class Project {
public:
  Project(const Outcome &outcome, const SourceOptions &options, llvm::ArrayRef<Job> jobs) {
    for (const std::string &file : outcome.files)
      analysed.insert(identityOf(file));
    for (const Problem &problem : outcome.problems)
      if (problem.fatal && !problem.location.file.empty())
        analysed.erase(identityOf(problem.location.file));
    for (const KernelInfo &kernel :
         llvm::concat<const KernelInfo>(outcome.report.kernels, outcome.leftOut))
      definitions[kernel.symbol].insert(identityOf(kernel.location.file));
    for (const Job &job : jobs)
      if (!job.isBinary)
        add(job.source.file, {job.source.flags, job.source.directory});
    if (!options.buildDirectory.empty())
      if (auto database = llvm::expectedToOptional(loadDatabase(options.buildDirectory))) {
        isWhole = true;
        llvm::for_each(*database, [&](const CompileCommand &command) { add(command); });
      }
  }

  /// Empty if the fix may be applied.
  std::string doubtAbout(const Fix &fix, const KernelInfo &kernel) {
    std::set<std::string> checked, launchers, seen, edited;
    for (const std::string &file : fix.launchedFrom)
      launchers.insert(identityOf(file));
    for (const std::string &file : fix.checkedIn) {
      checked.insert(identityOf(file));
      llvm::set_union(seen, closures[identityOf(file)].files);
    }
    for (const Edit &edit : fix.edits)
      edited.insert(identityOf(edit.range.file));
    for (const std::string &file : edited)
      if (!isWhole && !checked.contains(file) &&
          (checked.empty() || !addNeighbours(file, *checked.begin())))
        return "it changes a header, which other files may use in other ways; -p rules that out";

    std::string home = identityOf(kernel.location.file);
    bool editsLauncher = !launchers.empty() && llvm::any_of(edited, [&](const std::string &it) {
      return it != home && !checked.contains(it);
    });
    for (const auto &[source, closure] : closures) {
      // A neighbour that a checked source includes is a part of that.
      if (checked.contains(source) || (seen.contains(source) && !paths.contains(source)))
        continue;
      // Two programs may share their launches, and each link a kernel of its own.
      if (editsLauncher && !closure.files.contains(home) &&
          (analysed.contains(source)
               ? llvm::set_intersects(definitions[kernel.symbol], closure.files)
               : useIn(closure.files, kernel).defines))
        return shown(source) + " defines a kernel of that name too, which the launch may start";
      // A launcher was parsed with the edits, but its own kernels were not compared.
      bool isCovered = analysed.contains(source) ||
                       (launchers.contains(source) && !closure.files.contains(home));
      for (const std::string &file : edited)
        if (closure.files.contains(file) && (fix.editsSharedCode || !isCovered))
          return shown(source) + " includes " + shown(file) + " too, and " +
                 (analysed.contains(source) ? "may use it in other ways" : "was not analysed");
      if (!launchers.contains(source) && mayLaunch(closure, seen, kernel))
        return shown(source) + " declares the kernel, and may launch it in other ways";
    }
    return "";
  }

private:
  void add(const std::string &file, const IncludePath &path) {
    scanner.scan(file, path, closures[realPath(file)]);
    paths.try_emplace(realPath(file), path);
  }

  void add(const CompileCommand &command) {
    std::optional<CompileFlags> flags = llvm::expectedToOptional(flagsOf(command));
    add(command.file, {flags ? flags->clang : command.arguments, command.directory});
  }

  /// Adds the sources below the folder that holds both files. Returns whether it saw them all.
  bool addNeighbours(const std::string &header, const std::string &source) {
    llvm::StringRef folder = parent_path(source);
    while (!folder.empty() && pathBelow(header, folder) == header)
      folder = parent_path(folder);
    auto [known, isNew] = searched.try_emplace(folder, false);
    if (!isNew || folder.size() <= 1 || !paths.contains(source))
      return known->second;
    std::vector<std::string> found;
    size_t entries = 0;
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator entry(folder, error, false), end;
         !error && entry != end; entry.increment(error)) {
      if (++entries > mostNeighbours)
        return false;
      if (llvm::sys::path::filename(entry->path()).starts_with("."))
        entry.no_push();
      else if (entry->path().ends_with(".cu"))
        found.push_back(entry->path());
    }
    IncludePath path = paths.at(source);
    path.folders.push_back(parent_path(header).str());
    for (const std::string &file : found)
      scanner.scan(file, path, closures[realPath(file)]);
    return known->second = !error;
  }

  Use useIn(const std::set<std::string> &files, const KernelInfo &kernel) {
    std::string name = templateNameOf(kernel.symbol);
    Use all;
    for (const std::string &file : files) {
      auto [known, isNew] = uses.try_emplace({name, file});
      if (isNew)
        known->second = useOf(name, scanner.sources.contents(file));
      const auto &[mentions, declares, defines] = known->second;
      all = {all.mentions || mentions, all.declares || declares, all.defines || defines};
    }
    return all;
  }

  /// Whether a source that reads `closure` may launch the kernel otherwise than the sources that
  /// read the files `seen`.
  bool mayLaunch(const Closure &closure, const std::set<std::string> &seen,
                 const KernelInfo &kernel) {
    Use all = useIn(closure.files, kernel),
        unseen = useIn(llvm::set_difference(closure.files, seen), kernel);
    if (closure.files.contains(identityOf(kernel.location.file)))
      return unseen.mentions || unseen.declares || unseen.defines;
    // A definition in another file is that of another kernel. A launch in a header may mean
    // something else in each source, through its macros and templates.
    return all.declares && !all.defines && (unseen.declares || all.mentions);
  }

  IncludeScanner scanner;
  /// By source.
  std::map<std::string, Closure> closures;
  /// Of the sources that are known to be compiled on their own.
  std::map<std::string, IncludePath> paths;
  std::set<std::string> analysed;
  /// By symbol, the files with such a kernel.
  std::map<std::string, std::set<std::string>> definitions;
  /// Whether a database lists every source.
  bool isWhole = false;
  llvm::StringMap<bool> searched;
  std::map<std::pair<std::string, std::string>, Use> uses;
};

} // namespace

void checkOtherFiles(Outcome &outcome, const SourceOptions &options, llvm::ArrayRef<Job> jobs) {
  Report &report = outcome.report;
  std::optional<Project> project;
  for (Finding &finding : report.findings) {
    std::set<const KernelInfo *> kernels;
    for (unsigned index : finding.accesses)
      kernels.insert(&report.kernelOf(report.accesses[index]));
    for (Fix &fix : finding.fixes)
      for (const KernelInfo *kernel : kernels) {
        if (!fix.unsafe.empty())
          break;
        if (!project)
          project.emplace(outcome, options, jobs);
        fix.unsafe = project->doubtAbout(fix, *kernel);
      }
  }
}

} // namespace warplint
