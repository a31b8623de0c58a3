#include "cli/lsp/results.h"

#include "project/configuration/configuration.h"
#include "support/paths.h"

namespace warplint::lsp {
namespace {

constexpr size_t failedRun = SIZE_MAX;

/// Follows lines from one version of the open documents to the next.
class LineMap {
public:
  LineMap(const Texts &before, const Texts &after) {
    for (const auto &[file, old] : before) {
      auto found = after.find(file);
      if (found == after.end() || found->second == old)
        continue;
      const Lines &from = old->lines;
      const Lines &to = found->second->lines;
      unsigned shorter = std::min(from.count(), to.count());
      unsigned head = 0;
      while (head < shorter && from[head + 1] == to[head + 1])
        ++head;
      unsigned tail = 0;
      while (head + tail < shorter && from[from.count() - tail] == to[to.count() - tail])
        ++tail;
      changes[file] = {head, from.count() - tail + 1, to.count() - from.count()};
    }
  }

  /// Returns false if its lines were edited.
  bool move(Location &location) const {
    auto found = changes.find(location.file);
    if (found == changes.end() ||
        std::max(location.line, location.endLine) <= found->second.lastBefore)
      return true;
    if (location.line < found->second.firstAfter)
      return false;
    location.line += found->second.shift;
    location.endLine += location.endLine == 0 ? 0 : found->second.shift;
    return true;
  }

private:
  /// The lines around all that differs, and how far those after it have moved, modulo 2^32.
  struct Change {
    unsigned lastBefore;
    unsigned firstAfter;
    unsigned shift;
  };

  std::map<std::string, Change> changes;
};

bool onSameLine(const Location &first, const Location &second) {
  return first.line == second.line && first.file == second.file;
}

bool isAssumed(const Report &report, const Access &access) {
  return report.launches[access.launch].launch.origin == LaunchOrigin::Assumption;
}

/// Whether `report` knows as much of the finding's line as the run that made it did.
bool supersedes(const Report &report, const Finding &finding, bool launchWasAssumed) {
  auto isHere = [&](const Location &place) { return onSameLine(place, finding.location); };
  return llvm::any_of(report.findings,
                      [&](const Finding &other) {
                        return other.check == finding.check && isHere(other.location);
                      }) ||
         llvm::any_of(report.accesses, [&](const Access &access) {
           return (isHere(access.location) || llvm::any_of(access.callers, isHere)) &&
                  (launchWasAssumed || !isAssumed(report, access));
         });
}

/// Compiler errors are another server's to report, and so is what follows from them.
void dropConsequencesOfErrors(Outcome &outcome) {
  Report &report = outcome.report;
  if (outcome.problems.empty())
    return;
  llvm::erase_if(report.findings, [&](const Finding &finding) {
    return finding.check == Check::StaleSuppression ||
           (finding.check == Check::NotAnalysed &&
            llvm::any_of(report.kernels, [&](const KernelInfo &kernel) {
              return !kernel.skipped.empty() && onSameLine(kernel.location, finding.location);
            }));
  });
}

} // namespace

void Results::update(Outcome fresh, Texts newTexts) {
  std::map<std::string, std::string> realPaths;
  forEachLocation(fresh, [&](Location &location) {
    auto [entry, isNew] = realPaths.try_emplace(location.file);
    if (isNew)
      entry->second = realPath(location.file);
    location.file = entry->second;
  });
  dropConsequencesOfErrors(fresh);
  // Nothing else would tell of a setting that fits no kernel.
  for (const Problem &problem : fresh.problems)
    if (problem.location.file.ends_with(configurationName))
      fresh.report.findings.push_back(
          {Check::NotAnalysed, Severity::Warning, problem.location, problem.message});
  size_t errors = fresh.problems.size();
  replace(std::move(fresh), errors, std::move(newTexts));
}

void Results::fail(const std::string &file, const std::string &why, Texts newTexts) {
  Outcome none;
  none.report.findings.push_back(
      {Check::NotAnalysed, Severity::Warning, {file, 1, 1}, "the file was not analysed: " + why});
  replace(std::move(none), failedRun, std::move(newTexts));
}

void Results::replace(Outcome fresh, size_t errors, Texts newTexts) {
  Report &report = fresh.report;
  std::vector<Origin> newOrigins;
  newOrigins.reserve(report.findings.size());
  for (const Finding &finding : report.findings)
    newOrigins.push_back({errors, llvm::all_of(finding.accesses, [&](unsigned index) {
                            return isAssumed(report, report.accesses[index]);
                          })});

  LineMap lines(texts, newTexts);
  std::vector<Finding> kept;
  for (auto [finding, origin] : llvm::zip(outcome.report.findings, origins)) {
    if (errors <= origin.errors || !lines.move(finding.location) ||
        supersedes(report, finding, origin.launchWasAssumed))
      continue;
    llvm::erase_if(finding.notes, [&](Note &note) { return !lines.move(note.location); });
    kept.push_back({finding.check, finding.severity, finding.location, std::move(finding.message),
                    std::move(finding.notes)});
    newOrigins.push_back(origin);
  }
  llvm::append_range(report.findings, kept);
  outcome = std::move(fresh);
  origins = std::move(newOrigins);
  texts = std::move(newTexts);
}

} // namespace warplint::lsp
