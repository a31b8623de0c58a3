#include "analysis/checks/findings.h"

#include "analysis/report/findings.h"
#include "support/wording.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace warplint::engine {
namespace {

constexpr uint64_t mostWaste = uint64_t{1} << 53;

std::string subjectOf(const std::set<Op> &ops, const std::string &array) {
  std::string name = array.empty() ? "memory" : inQuotes(array);
  if (ops.size() > 1)
    return "update of " + name;
  constexpr std::array verbs{"load from ", "store to ", "atomic on "};
  return verbs[static_cast<size_t>(*ops.begin())] + name;
}

} // namespace

uint64_t wasteOf(double excess) {
  return static_cast<uint64_t>(std::clamp<double>(excess, 0, mostWaste));
}

void Findings::add(Draft draft) {
  Finding &finding = draft.finding;
  std::optional<Severity> severity = options.severityOf(finding.check);
  if (!severity)
    return;
  finding.severity = draft.isDoubtful ? Severity::Remark : *severity;
  std::optional<Op> op = draft.op;
  if (auto load = entries.find({finding.location, finding.check, Op::Load});
      op == Op::Store && load != entries.end() && load->second.array == draft.array)
    op = Op::Load;
  auto [at, isNew] = entries.try_emplace({finding.location, finding.check, op});
  Entry &entry = at->second;
  if (!isNew && finding.severity < entry.merged.severity)
    return;
  if (isNew || finding.severity > entry.merged.severity)
    entry = {finding, draft.array, finding.accesses.empty() ? 0 : finding.accesses[0]};
  if (mergeFinding(entry.merged, finding)) {
    entry.array = draft.array;
    entry.example = finding.accesses.empty() ? 0 : finding.accesses[0];
  }
  if (draft.op)
    entry.ops.insert(*draft.op);
  entry.waste = std::min(entry.waste + finding.waste, mostWaste);
}

std::vector<Finding> Findings::take(const Report &report) {
  std::vector<Finding> findings;
  for (auto &[key, entry] : entries) {
    Finding &finding = findings.emplace_back(std::move(entry.merged));
    if (!entry.ops.empty())
      finding.message = subjectOf(entry.ops, entry.array) + " " + finding.message;
    std::set<unsigned> kernels;
    for (unsigned access : finding.accesses)
      kernels.insert(report.launches[report.accesses[access].launch].kernel);
    if (kernels.size() > 1)
      finding.notes.push_back(
          {finding.location, "found in " + counted(kernels.size(), "kernel") +
                                 "; the figures are for " +
                                 inQuotes(report.kernelOf(report.accesses[entry.example]).name)});
    finding.waste = entry.waste;
  }
  entries.clear();
  rankFindings(findings);
  return findings;
}

} // namespace warplint::engine
