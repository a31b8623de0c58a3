#include "analysis/checks/findings.h"

#include "analysis/checks/data_uses.h"
#include "analysis/report/findings.h"
#include "analysis/report/join.h"
#include "support/wording.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace warplint::engine {
namespace {

constexpr uint64_t mostWaste = uint64_t{1} << 53;

std::string memoryName(const std::string &array) {
  return array.empty() ? "memory" : inQuotes(array);
}

} // namespace

std::string subjectOf(Op op, const std::string &array) {
  constexpr std::array verbs{"load from ", "store to ", "atomic on "};
  return verbs[static_cast<size_t>(op)] + memoryName(array);
}

uint64_t wasteOf(double excess) {
  return static_cast<uint64_t>(std::clamp<double>(excess, 0, mostWaste));
}

Findings::Findings(const AnalysisOptions &options)
    : options(options), uses(std::make_unique<DataUses>()) {}

Findings::~Findings() = default;

void Findings::addLaunch(const Context &context) { uses->add(context); }

void Findings::add(Draft draft) {
  Finding &finding = draft.finding;
  std::optional<Severity> severity = options.severityOf(finding.check);
  if (!severity)
    return;
  if (!options.severities.contains(finding.check))
    severity = std::min(*severity, draft.ceiling);
  finding.severity = draft.isOnlyRemark ? Severity::Remark : *severity;
  std::optional<Op> op = draft.op;
  if (auto load = entries.find({finding.location, finding.check, Op::Load});
      op == Op::Store && load != entries.end() && load->second.array == draft.array)
    op = Op::Load;
  auto [at, isNew] = entries.try_emplace({finding.location, finding.check, op});
  Entry &entry = at->second;
  entry.forbidsVector |= draft.forbidsVector;
  if (!isNew && finding.severity < entry.merged.severity)
    return;
  if (isNew || finding.severity > entry.merged.severity)
    entry = {finding, draft.array, finding.accesses.empty() ? 0 : finding.accesses[0], draft.remedy,
             entry.forbidsVector};
  if (mergeFinding(entry.merged, finding)) {
    entry.array = draft.array;
    entry.remedy = draft.remedy;
    entry.example = finding.accesses.empty() ? 0 : finding.accesses[0];
  }
  if (draft.op)
    entry.ops.insert(*draft.op);
  entry.waste = std::min(entry.waste + finding.waste, mostWaste);
}

std::vector<Finding> Findings::take(const Report &report) {
  std::vector<Finding> findings;
  using Decision = std::tuple<Location, Check, Severity, Advice::Edit, std::string, uint64_t>;
  std::map<Decision, std::vector<Finding>> decisions;
  for (auto &[key, entry] : entries) {
    Finding &finding = entry.merged;
    if (!entry.ops.empty())
      finding.message = (entry.ops.size() > 1 ? "update of " + memoryName(entry.array)
                                              : subjectOf(*entry.ops.begin(), entry.array)) +
                        " " + finding.message;
    if (entry.remedy && entry.remedy->edit == Advice::Edit::Vector && entry.forbidsVector)
      entry.remedy = {Advice::Edit::None, entry.array};
    if (entry.remedy) {
      entry.remedy = uses->reviewed(*entry.remedy, entry.example, report);
      for (auto [number, note] : llvm::enumerate(entry.remedy->notes))
        finding.notes.push_back({finding.location, (number == 0 ? "" : "or better, ") + note});
      finding.remedies = entry.remedy->remedies;
    }
    std::set<unsigned> kernels;
    for (unsigned access : finding.accesses)
      kernels.insert(report.launches[report.accesses[access].launch].kernel);
    if (kernels.size() > 1)
      finding.notes.push_back(
          {finding.location,
           "found in " + counted(kernels.size(), "kernel") + "; the figures are for " +
               inQuotes(shortName(report.kernelOf(report.accesses[entry.example]).name))});
    finding.waste = entry.waste;
    if (const std::optional<Advice> &remedy = entry.remedy)
      decisions[{report.kernelOf(report.accesses[entry.example]).location, finding.check,
                 finding.severity, remedy->edit, remedy->subject, remedy->amount}]
          .push_back(std::move(finding));
    else
      findings.push_back(std::move(finding));
  }
  for (std::vector<Finding> &parts : llvm::make_second_range(decisions))
    findings.push_back(joinFindings(std::move(parts), report));
  entries.clear();
  rankFindings(findings);
  return findings;
}

} // namespace warplint::engine
