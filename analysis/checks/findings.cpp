#include "analysis/checks/findings.h"

#include "analysis/checks/triton.h"
#include "analysis/remedy/data_uses.h"
#include "analysis/report/findings.h"
#include "analysis/report/join.h"
#include "support/wording.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace warplint::engine {
namespace {

constexpr uint64_t mostWaste = uint64_t{1} << 53;

CostShares sharesOf(const CountedLaunch &launch, const Trial &trial) {
  CostShares shares;
  for (const auto &[number, after] : trial.after)
    if (double before = launch.prediction(number).effort.actual; before > 0)
      shares[number] = after.actual / before;
  return shares;
}

} // namespace

uint64_t wasteOf(double excess) {
  return static_cast<uint64_t>(std::clamp<double>(excess, 0, mostWaste));
}

Findings::Findings(const AnalysisOptions &options)
    : options(options), uses(std::make_unique<DataUses>()) {}

Findings::~Findings() = default;

void Findings::addLaunch(const CountedLaunch &launch) {
  current = &launch;
  language = launch.info().language;
  uses->add(launch);
}

void Findings::add(Draft draft) {
  if (language == KernelLanguage::Triton)
    adviseForTriton(draft);
  Finding &finding = draft.finding;
  std::optional<Severity> severity = options.severityOf(finding.check);
  if (!severity)
    return;
  if (!options.severities.contains(finding.check))
    severity = std::min(*severity, draft.ceiling);
  finding.severity = draft.isOnlyRemark ? Severity::Remark : *severity;
  std::optional<Op> op = draft.op;
  if (auto load = entries.find({finding.location, finding.check, Op::Load});
      op == Op::Store && load != entries.end() && load->second.speaker.array == draft.array)
    op = Op::Load;
  auto [at, isNew] = entries.try_emplace({finding.location, finding.check, op});
  Entry &entry = at->second;
  entry.forbidsVector |= draft.forbidsVector;
  if (!isNew && finding.severity < entry.merged.severity)
    return;
  bool isFirst = isNew || finding.severity > entry.merged.severity;
  if (isFirst)
    entry = {.merged = finding, .forbidsVector = entry.forbidsVector};
  if (mergeFinding(entry.merged, finding) || isFirst) {
    entry.speaker = draft;
    entry.shares =
        draft.advice.empty() ? CostShares() : sharesOf(*current, draft.advice.back().trial);
    entry.example = finding.accesses.empty() ? 0 : finding.accesses[0];
  }
  if (draft.op)
    entry.ops.insert(*draft.op);
  entry.waste = std::min(entry.waste + finding.waste, mostWaste);
}

std::vector<Finding> Findings::take(const Report &report, TriedCosts &tried) {
  std::vector<Finding> findings;
  std::map<std::tuple<Location, Check, Severity, Decision>, std::vector<Finding>> decisions;
  for (auto &[key, entry] : entries) {
    Finding &finding = entry.merged;
    Draft &speaker = entry.speaker;
    if (!entry.ops.empty())
      finding.message =
          subjectOf(entry.ops.size() > 1 ? std::nullopt : std::optional(*entry.ops.begin()),
                    speaker.array) +
          " " + finding.message;
    const char *opening = "";
    for (const Advice &given : speaker.advice) {
      std::optional<Advice> advice = uses->reviewed(given, entry.example, report);
      if (!advice || (entry.forbidsVector && (given.remedy.as<remedy::Vectorize>() ||
                                              given.remedy.as<remedy::AlignStruct>()))) {
        speaker.decision = {std::nullopt, speaker.array};
        continue;
      }
      finding.remedies.push_back(advice->remedy);
      if (!advice->note.empty())
        finding.notes.push_back({finding.location,
                                 std::exchange(opening, "or better, ") + advice->note,
                                 NoteKind::Remedy});
    }
    if (!finding.remedies.empty())
      tried[{finding.check, entry.example}] = std::move(entry.shares);
    std::set<unsigned> kernels;
    for (unsigned access : finding.accesses)
      kernels.insert(report.launches[report.accesses[access].launch].kernel);
    if (kernels.size() > 1)
      finding.notes.push_back(
          {finding.location,
           "found in " + counted(kernels.size(), "kernel") + "; the figures are for " +
               inQuotes(shortName(report.kernelOf(report.accesses[entry.example]).name)),
           NoteKind::Detail});
    finding.waste = entry.waste;
    if (speaker.decision)
      decisions[{report.kernelOf(report.accesses[entry.example]).location, finding.check,
                 finding.severity, *speaker.decision}]
          .push_back(std::move(finding));
    else
      findings.push_back(std::move(finding));
  }
  for (std::vector<Finding> &parts : llvm::make_second_range(decisions))
    findings.push_back(joinFindings(std::move(parts), report));
  entries.clear();
  return findings;
}

} // namespace warplint::engine
