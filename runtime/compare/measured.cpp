#include "runtime/compare/measured.h"

#include "analysis/report/findings.h"
#include "analysis/report/names.h"
#include "runtime/compare/instructions.h"
#include "support/wording.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <set>

namespace warplint {
namespace {

bool isIn(const Row &row, const Access &access) {
  return !row.isCounter && access.space == row.space && access.op == row.op &&
         row.hasLineOf(access.location);
}

bool dependsOnData(const Access &access) { return access.certainty >= Certainty::Conditional; }

/// What the predictions for the others of `members` leave of the measurement of their line.
std::optional<Counts> remainderFor(const Access *access, llvm::ArrayRef<const Access *> members,
                                   Counts line) {
  for (const Access *other : members) {
    if (other == access)
      continue;
    if (dependsOnData(*other) || other->totals.empty())
      return std::nullopt;
    const Counts &known = other->totals.front();
    if (known.lanes > line.lanes || known.sectors > line.sectors ||
        known.wavefronts > line.wavefronts)
      return std::nullopt;
    for (const CountField &field : countFields)
      line.*field.member -= std::min(line.*field.member, known.*field.member);
  }
  return line;
}

void replaceCounts(Access &access, const MeasuredAccess &measurement, const std::string &device) {
  Counts mean;
  for (const CountField &field : countFields)
    mean.*field.member = llvm::divideNearest(measurement.sum.*field.member, measurement.launches);
  if (access.totals.empty() ||
      costOf(access.space, access.totals.front()).actual != costOf(access.space, mean).actual)
    access.typical.reset();
  access.totals = {mean};
  access.certainty = Certainty::Estimated;
  access.reason =
      "measured on " + device +
      (measurement.launches > 1 ? ", the mean of " + withCommas(measurement.launches) + " launches"
                                : "") +
      "; " + access.reason;
}

/// A measurement, and the indices of the accesses that it is of.
struct Suspect {
  Row row;
  std::vector<unsigned> accesses;
};

/// Each place in the source that was measured by itself, and the lines of those that were not.
std::vector<Suspect> suspectsIn(const VerifiedKernel &kernel, const Report &report) {
  std::map<std::tuple<Location, Space, Op>, Suspect> places;
  std::vector<unsigned> others;
  for (auto [index, access] : llvm::enumerate(report.accesses)) {
    if (report.launches[access.launch].kernel != kernel.index ||
        access.certainty == Certainty::Exact)
      continue;
    auto own = kernel.measurements.find(index);
    if (own == kernel.measurements.end()) {
      others.push_back(index);
      continue;
    }
    Suspect &suspect = places[{access.location, access.space, access.op}];
    if (suspect.accesses.empty())
      suspect.row = {.space = access.space,
                     .op = access.op,
                     .places = {access.location},
                     .measured = Counts{},
                     .verdict = Verdict::MeasuredOnly};
    if (!access.array.empty() && !llvm::is_contained(suspect.row.arrays, access.array))
      suspect.row.arrays.push_back(access.array);
    *suspect.row.measured += own->second.sum;
    suspect.accesses.push_back(index);
  }

  std::vector<Suspect> suspects;
  llvm::append_range(suspects, llvm::make_second_range(places));
  for (const Row &row : kernel.rows) {
    Suspect line{row};
    llvm::copy_if(others, std::back_inserter(line.accesses),
                  [&](unsigned index) { return isIn(row, report.accesses[index]); });
    bool isExplained = llvm::any_of(kernel.measurements, [&](const auto &entry) {
      return isIn(row, report.accesses[entry.first]);
    });
    if (!line.accesses.empty() && !isExplained)
      suspects.push_back(std::move(line));
  }
  return suspects;
}

} // namespace

std::optional<Finding> measuredWaste(const Row &row, const AnalysisOptions &options) {
  bool isGlobal = row.space == Space::Global;
  Check check = isGlobal ? Check::Uncoalesced : Check::BankConflict;
  if (row.isCounter || row.places.empty() || !row.measured || !options.severityOf(check) ||
      row.certainty == Certainty::Exact || row.verdict != Verdict::MeasuredOnly || row.hasCopies)
    return std::nullopt;
  Cost cost = costOf(row.space, *row.measured);
  double ratio = static_cast<double>(cost.actual) / static_cast<double>(cost.ideal);
  if (cost.ideal == 0 || ratio < (isGlobal ? options.uncoalescedRatio : options.bankConflictRatio))
    return std::nullopt;
  std::string subject = nameOf(row.op).str();
  if (!row.arrays.empty())
    subject += std::array{" from '", " to '", " on '"}[static_cast<size_t>(row.op)] +
               llvm::join(row.arrays, "', '") + "'";
  return Finding{
      .check = check,
      .severity = *options.severityOf(check),
      .location = row.places.front(),
      .message = llvm::formatv("{0} took {1:N} {2}s on the GPU where {3:N} would do ({4:F1} times)",
                               subject, cost.actual, cost.unit, cost.ideal, ratio),
      .waste = cost.excess()};
}

std::map<const Access *, Counts> measureAccesses(llvm::ArrayRef<const Access *> predicted,
                                                 const RecordedLaunch &launch,
                                                 llvm::ArrayRef<std::string> files,
                                                 llvm::ArrayRef<Row> rows) {
  std::map<const Access *, Counts> measured;
  // Aligning the instructions is not cheap.
  if (llvm::all_of(predicted, [](auto *it) { return it->certainty == Certainty::Exact; }))
    return measured;
  Instructions instructions(predicted, launch, files);
  for (const Row &row : rows) {
    if (!row.measured || row.hasCopies || row.certainty == Certainty::Exact ||
        (row.space != Space::Global && row.space != Space::Shared))
      continue;
    auto members = llvm::filter_to_vector(predicted, [&](auto *it) { return isIn(row, *it); });
    for (const Access *access : members) {
      if (access->certainty == Certainty::Exact)
        continue;
      if (instructions.areOfSameCode())
        measured[access] = instructions.measurementOf(*access);
      else if (dependsOnData(*access))
        if (std::optional<Counts> rest = remainderFor(access, members, *row.measured))
          measured[access] = *rest;
    }
  }
  return measured;
}

std::vector<Finding> takeMeasurements(const Verification &verification,
                                      const AnalysisOptions &options, Outcome &outcome) {
  Report &report = outcome.report;
  std::map<std::tuple<Location, Check, Op>, Finding> sites;
  for (const VerifiedKernel &kernel : verification.kernels) {
    if (!kernel.change.empty()) {
      std::string notice =
          "measured counts are dropped where the code has changed: " + kernel.change +
          "; record again";
      if (!llvm::is_contained(outcome.notices, notice))
        outcome.notices.push_back(notice);
      continue;
    }
    for (Suspect &suspect : suspectsIn(kernel, report)) {
      std::optional<Finding> finding = measuredWaste(suspect.row, options);
      if (!finding)
        continue;
      finding->notes = {{finding->location, "this is measured, on " + verification.device +
                                                " with the recorded run's data"}};
      finding->accesses = std::move(suspect.accesses);
      auto [site, isNew] =
          sites.try_emplace({finding->location, finding->check, suspect.row.op}, *finding);
      if (!isNew)
        mergeFinding(site->second, std::move(*finding));
    }
    for (const auto &[index, measurement] : kernel.measurements)
      if (dependsOnData(report.accesses[index]))
        replaceCounts(report.accesses[index], measurement, verification.device);
  }
  // A `data-dependent` remark only asks for a measurement, so drop it where there is one.
  std::erase_if(report.findings, [&](const Finding &finding) {
    return finding.check == Check::DataDependent &&
           llvm::none_of(finding.accesses,
                         [&](unsigned it) { return dependsOnData(report.accesses[it]); });
  });
  std::vector<Finding> findings;
  llvm::append_range(findings, llvm::make_second_range(sites));
  return findings;
}

void addMeasuredFindings(std::vector<Finding> measured, const AnalysisOptions &options,
                         Report &report) {
  // By access, the warnings, and the findings that are remarks only because they gain too little.
  std::map<unsigned, Finding *> verdicts;
  for (Finding &finding : report.findings)
    if (finding.severity != Severity::Remark ||
        (finding.gainsTooLittle && options.severityOf(finding.check) != Severity::Remark))
      for (unsigned index : finding.accesses)
        verdicts.emplace(index, &finding);

  sortFindings(measured);
  std::set<const Finding *> noted;
  std::set<std::pair<Location, Check>> replaced;
  std::vector<Finding> added;
  for (Finding &finding : measured) {
    auto known =
        llvm::find_if(finding.accesses, [&](unsigned it) { return verdicts.contains(it); });
    if (known == finding.accesses.end()) {
      replaced.emplace(finding.location, finding.check);
      added.push_back(std::move(finding));
    } else if (Finding *verdict = verdicts[*known]; noted.insert(verdict).second) {
      verdict->notes.push_back({finding.location, "measured: " + finding.message});
    }
  }
  std::erase_if(report.findings, [&](const Finding &it) {
    return it.severity == Severity::Remark && replaced.contains({it.location, it.check});
  });
  llvm::append_range(report.findings, added);
  sortFindings(report.findings);
}

} // namespace warplint
