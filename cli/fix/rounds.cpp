#include "cli/fix/rounds.h"

#include "cli/fix/other_files.h"
#include "cli/jobs/includes.h"
#include "plugin/validate/apply.h"
#include "support/diff.h"
#include "support/observations.h"
#include "support/output.h"
#include "support/paths.h"
#include "support/symbol.h"
#include "support/wording.h"

namespace warplint {
namespace {

/// A round fixes each kernel once. Each fix gains, so only a `--min-fix-gain` of 1 or less can go
/// on for ever.
constexpr unsigned mostRounds = 32;

llvm::Error changedMeanwhile(const std::string &file) {
  return llvm::createStringError(inQuotes(pathBelow(file, realPath(absolutePath(".")))) +
                                 " changed during the analysis; run again");
}

/// Whether `after` shows trouble that `before` does not.
bool isBroken(const Outcome &before, const Outcome &after) {
  auto compiled = [](const Outcome &outcome) {
    return llvm::count_if(outcome.report.kernels,
                          [](const KernelInfo &it) { return it.code == CodeKind::Machine; });
  };
  return after.problems.size() > before.problems.size() || compiled(after) < compiled(before);
}

/// The project after some rounds.
struct State {
  std::vector<Job> jobs;
  Cure cure;
  /// The paths by which compiles name the edited files.
  std::set<std::string> names;
  /// The sources with a fix that rests on the launches in others.
  std::set<std::string> launchedElsewhere;
};

class Rounds {
public:
  Rounds(const SourceOptions &sources, const RunOptions &running, Consent consent)
      : sources(sources), running(running), consent(consent) {}

  llvm::Expected<Cure> run(std::vector<Job> jobs) {
    State state{std::move(jobs)};
    analyse(state);
    bool takesOne = false;
    for (unsigned round = 0; round < mostRounds; ++round) {
      State next = state;
      if (llvm::Error error = apply(state.cure.outcome.report, takesOne, next))
        return error;
      if (next.cure.fixes.size() == state.cure.fixes.size())
        break;
      analyse(next);
      if (!isBroken(state.cure.outcome, next.cure.outcome)) {
        state = std::move(next);
      } else if (std::exchange(takesOne, true)) {
        state.cure.outcome.notices.push_back("a fix was left out, as the build fails with it: " +
                                             next.cure.fixes.back().message);
        break;
      }
    }
    return std::move(state.cure);
  }

private:
  void analyse(State &state) const {
    state.cure.outcome = runJobs(state.jobs, running);
    checkOtherFiles(state.cure.outcome, sources, state.jobs);
    for (const Finding &finding : state.cure.outcome.report.findings)
      for (const Fix &fix : finding.fixes)
        if (!fix.launchedFrom.empty())
          for (const std::string &file : fix.checkedIn)
            state.launchedElsewhere.insert(absolutePath(file));
  }

  /// Of a kernel's fixes, the one that gains most.
  FixSet choose(const Report &report, bool takesOne, State &next) const {
    std::multimap<double, std::pair<const Fix *, const Finding *>, std::greater<>> byGain;
    for (const Finding &finding : report.findings)
      if (const Fix *fix = chooseFix(finding, consent))
        byGain.emplace(fix->gain.value_or(0), std::pair(fix, &finding));
    FixSet chosen;
    for (auto [fix, finding] : llvm::make_second_range(byGain)) {
      if ((takesOne && !chosen.edits.empty()) || !chosen.add(*fix, *finding, report))
        continue;
      next.cure.fixes.push_back({finding->location, fix->title});
      // The recorded launches are those of the kernel before the fix.
      for (unsigned index : finding->accesses)
        for (Job &job : next.jobs)
          job.settings.recorded.erase(signatureOf(report.kernelOf(report.accesses[index]).symbol));
    }
    return chosen;
  }

  llvm::Error apply(const Report &report, bool takesOne, State &next) {
    std::map<std::string, std::vector<Edit>> byRealPath;
    for (const Edit &edit : choose(report, takesOne, next).edits) {
      std::string name = absolutePath(edit.range.file), file = realPath(name);
      // Edited text is known to compiles by one path. A compile that uses another has read the old
      // text from disk.
      if (next.cure.files.contains(file) && !next.names.contains(name))
        return llvm::createStringError(inQuotes(edit.range.file) +
                                       " has several paths; fix one source at a time");
      byRealPath[file].push_back(edit);
    }
    for (const auto &[file, edits] : byRealPath) {
      auto [entry, isNew] = next.cure.files.try_emplace(file);
      auto &[before, after] = entry->second;
      if (isNew) {
        before = after = scanner.sources.contents(file).str();
        if (hasChangedSince(file, started))
          return changedMeanwhile(file);
      }
      if (llvm::Error error = applyEdits(after, edits).moveInto(after))
        return llvm::createFileError(file, std::move(error));
      next.names.insert(file);
      for (const Edit &edit : edits)
        next.names.insert(absolutePath(edit.range.file));
    }
    if (!byRealPath.empty())
      for (Job &job : next.jobs)
        giveContents(job, next);
    return llvm::Error::success();
  }

  /// A job that reads no edited file keeps its place in the cache. Any other gets them all, as it
  /// may look for launches in them.
  void giveContents(Job &job, const State &state) {
    if (job.isBinary)
      return;
    Closure closure;
    scanner.scan(job.source.file, {job.source.flags, job.source.directory}, closure);
    if (state.launchedElsewhere.contains(job.source.file) ||
        llvm::any_of(llvm::make_first_range(state.cure.files), [&](const std::string &file) {
          return closure.files.contains(file) ||
                 (!closure.unclear.empty() && !file.ends_with(".cu"));
        }))
      for (const std::string &name : state.names)
        job.source.contents[name] = state.cure.files.at(realPath(name)).after;
  }

  const SourceOptions &sources;
  const RunOptions &running;
  Consent consent;
  std::chrono::system_clock::time_point started = std::chrono::system_clock::now();
  IncludeScanner scanner;
};

} // namespace

llvm::Expected<Cure> cure(std::vector<Job> jobs, const SourceOptions &sources,
                          const RunOptions &running, Consent consent) {
  return Rounds(sources, running, consent).run(std::move(jobs));
}

llvm::Error write(const Cure &cure) {
  std::map<std::string, std::string> texts;
  SourceCache disk;
  std::string here = realPath(absolutePath("."));
  for (const auto &[path, file] : cure.files) {
    if (disk.contents(path) != file.before)
      return changedMeanwhile(path);
    texts[pathBelow(path, here)] = file.after;
  }
  return replaceFiles(texts);
}

std::string patchOf(const Cure &cure) {
  std::string patch, here = realPath(absolutePath("."));
  for (const auto &[path, file] : cure.files)
    patch += unifiedDiff(pathBelow(path, here), file.before, file.after);
  return patch;
}

} // namespace warplint
