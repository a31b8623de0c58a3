#include "cli/compare/plan.h"

#include "cli/compare/revision.h"
#include "cli/jobs/includes.h"
#include "support/paths.h"
#include "support/wording.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

llvm::Expected<std::vector<Job>> jobsFor(SourceOptions options, const std::string &file) {
  if (llvm::sys::fs::is_directory(file))
    return llvm::createStringError(inQuotes(file) + " is a folder; only --base takes those");
  options.files = {file};
  llvm::Expected<std::vector<Job>> jobs = planJobs(options);
  if (!jobs)
    return jobs;
  if (jobs->empty())
    return llvm::createStringError("the configuration excludes " + inQuotes(file));
  for (const Job &job : *jobs)
    if (job.isBinary || !job.error.empty())
      return llvm::createFileError(
          file,
          llvm::createStringError(job.error.empty() ? "only sources are compared" : job.error));
  return jobs;
}

/// The old code may include files that the new does not.
bool mayBeSource(llvm::StringRef path) {
  return isHeader(path) || llvm::is_contained({".cu", ".cpp", ".cc", ".c", ".inc", ".def"},
                                              llvm::sys::path::extension(path));
}

} // namespace

llvm::Expected<ComparisonPlan> planFiles(const SourceOptions &options) {
  std::vector<Job> before, after;
  if (llvm::Error error = jobsFor(options, options.files.back()).moveInto(after))
    return error;
  // Both are for one GPU, whatever their flags and configurations say.
  SourceOptions alike = options;
  alike.architectures = {after.front().settings.analysis.gpus.front().name};
  if (options.files.size() == 1)
    before = after;
  else if (llvm::Error error = jobsFor(alike, options.files.front()).moveInto(before))
    return error;
  ComparisonPlan plan;
  for (auto [number, job] : llvm::enumerate(after))
    plan.jobs.push_back({before[before.size() == after.size() ? number : 0].source, job});
  return plan;
}

llvm::Expected<ComparisonPlan> planRevision(SourceOptions options, const std::string &base) {
  std::string folder = absolutePath(options.files.empty() ? "." : options.files.front());
  if (!llvm::sys::fs::is_directory(folder))
    folder = llvm::sys::path::parent_path(folder).str();
  if (options.files.empty() && options.buildDirectory.empty())
    options.files = {"."};
  llvm::Expected<std::vector<Job>> jobs = planJobs(options);
  if (!jobs)
    return jobs.takeError();
  llvm::Expected<Revision> revision = Revision::open(folder, base);
  if (!revision)
    return revision.takeError();

  auto isInside = [&](const std::string &file) {
    return pathBelow(file, revision->root()) != file;
  };
  auto shown = [](const std::string &file) { return inQuotes(pathBelow(file, absolutePath("."))); };
  IncludeScanner scanner;
  std::vector<Closure> closures(jobs->size());
  std::set<std::string> read;
  for (auto [job, closure] : llvm::zip(*jobs, closures)) {
    if (job.isBinary)
      return llvm::createStringError(shown(job.source.file) + ": only sources are compared");
    scanner.scan(job.source.file, {job.source.flags, job.source.directory}, closure);
    llvm::set_union(read, closure.files);
  }
  if (!jobs->empty() && llvm::none_of(read, isInside))
    return llvm::createStringError("none of the sources is in the repository " +
                                   inQuotes(revision->root()));
  auto texts = revision->changedTexts(
      [&](const std::string &path) { return read.contains(path) || mayBeSource(path); });
  if (!texts)
    return texts.takeError();

  ComparisonPlan plan;
  for (const std::string &submodule : revision->changedSubmodules())
    if (llvm::any_of(read, [&](auto &file) { return pathBelow(file, submodule) != file; }))
      plan.notices.push_back("the submodule " + shown(submodule) +
                             " has changed, and both sides use it as it is now");
  for (auto [job, closure] : llvm::zip(*jobs, closures))
    if (revision->isNew(realPath(job.source.file))) {
      plan.notices.push_back(shown(job.source.file) + " is new");
    } else if (llvm::any_of(closure.files, [&](auto &file) { return texts->contains(file); }) ||
               (!texts->empty() && llvm::any_of(closure.unclear, isInside))) {
      plan.jobs.push_back({job.source, job});
      plan.jobs.back().before.contents = *texts;
    }
  return plan;
}

} // namespace warplint
