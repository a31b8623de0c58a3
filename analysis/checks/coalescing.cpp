#include "analysis/checks/checks.h"
#include "analysis/checks/records.h"
#include "analysis/checks/remedies.h"
#include "analysis/checks/spacing.h"
#include "support/wording.h"

namespace warplint::engine {
namespace {

/// Below this ratio, an extra sector is only the edge of an array.
constexpr double misalignedRatio = 1.05;
/// Where data picks the active lanes, few may be left, and then a small stride wastes nothing.
constexpr double guardedRatio = 4;
/// The sectors of a split record are fetched once, and then found in L1.
constexpr double splitWeight = 0.25;

void finish(Context &context, Draft draft, const Diagnosis &diagnosis,
            llvm::ArrayRef<unsigned> numbers) {
  draft.finding.notes.insert(draft.finding.notes.begin(),
                             {draft.finding.location, diagnosis.cause});
  context.noteLaunch(draft, numbers);
  draft.finding.notes.push_back({draft.finding.location, diagnosis.remedy});
  if (diagnosis.repair)
    draft.finding.repairs.push_back(*diagnosis.repair);
  context.findings.add(std::move(draft));
}

/// "any 'n' >= 8", where each lane has a sector of its own from that multiplier on.
std::optional<std::string> generalCondition(Context &context, unsigned number) {
  std::optional<LaneTerm> term = laneTermOf(context, context.written(number).formula(), number);
  const Effort &effort = context.prediction(number).effort;
  if (!term || term->factors.size() != 1 || context.knownValue(*term->factors[0]) ||
      !term->factors[0]->argument ||
      term->index->special != SpecialRegister{SpecialRegister::Kind::ThreadIndex} ||
      effort.actual != effort.requests * warpSize ||
      context.forecast.scenario.block[0] % warpSize != 0 ||
      context.unit(number) != llvm::StringRef("sector") ||
      !std::has_single_bit(context.prediction(number).address.shape))
    return std::nullopt;
  return "any " + inQuotes(term->factors[0]->name) +
         " >= " + std::to_string(llvm::divideCeil(32, std::abs(term->coefficient)));
}

bool isSparse(const Context &context, unsigned number) {
  const Prediction &prediction = context.prediction(number);
  return prediction.control.opaque != 0 && prediction.effort.ratio() < guardedRatio;
}

void reportUncoalesced(Context &context, unsigned number) {
  std::optional<Draft> draft = context.draft(Check::Uncoalesced, number);
  if (!draft)
    return;
  Diagnosis diagnosis = diagnose(context, number);
  draft->finding.message = context.comparison(number);
  std::optional<std::string> stride = bareStride(context, number);
  std::optional<std::string> condition = generalCondition(context, number);
  if (condition) {
    draft->finding.message += ", for " + *condition;
  } else if (stride) {
    draft->finding.message +=
        ", if " + (stride->empty() ? "its stride" : inQuotes(*stride)) + " is as assumed";
  }
  draft->isDoubtful = stride || isSparse(context, number);
  finish(context, std::move(*draft), diagnosis, number);
}

void reportSplit(Context &context, llvm::ArrayRef<unsigned> numbers, uint64_t recordBytes,
                 unsigned pieces) {
  std::optional<Draft> draft = context.draft(Check::SplitAccess, numbers[0]);
  if (!draft)
    return;
  draft->finding.message = "is split into " + counted(pieces, "access", "accesses") + "; each " +
                           context.comparison(numbers[0]);
  double excess = context.prediction(numbers[0]).effort.excess();
  for (unsigned number : numbers.drop_front()) {
    excess += context.prediction(number).effort.excess();
    draft->finding.accesses.push_back(context.reportIndex(number));
    const std::optional<Location> &place = context.description(number).place;
    if (place && place->line != draft->finding.location.line && draft->finding.notes.size() < 3)
      draft->finding.notes.push_back({*place, "another piece is here"});
  }
  draft->finding.waste = wasteOf(excess * splitWeight);
  draft->isDoubtful = isSparse(context, numbers[0]);
  finish(context, std::move(*draft), diagnoseSplit(context, numbers[0], recordBytes, pieces),
         numbers);
}

void checkAlignment(Context &context, unsigned number) {
  const Request &typical = *context.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  if (spacing.longestRun * typical.bytes < 32 || !context.reaches(number, misalignedRatio))
    return;
  if (std::optional<Draft> draft = context.draft(Check::Misaligned, number)) {
    draft->finding.message = context.comparison(number);
    finish(context, std::move(*draft), diagnoseMisalignment(context, number), number);
  }
}

} // namespace

void checkCoalescing(Context &context) {
  std::set<unsigned> wasteful;
  for (unsigned number = 0; number < context.accessCount(); ++number) {
    const Prediction &prediction = context.prediction(number);
    if (context.access(number).space != Space::Global || !prediction.typical ||
        prediction.address.opaque != 0)
      continue;
    // Leaving out bytes that are not used lowers the ideal, but adds no sector.
    double narrowing = std::max(1.0, static_cast<double>(context.description(number).sourceBytes) /
                                         context.access(number).bytes);
    if (context.reaches(number, context.options.uncoalescedRatio * narrowing))
      wasteful.insert(number);
    else if (narrowing == 1)
      checkAlignment(context, number);
  }

  SiblingFinder finder(context);
  while (!wasteful.empty()) {
    unsigned number = wasteful.extract(wasteful.begin()).value();
    Spacing spacing = spacingOf(*context.prediction(number).typical);
    Siblings siblings = finder.of(number, spacing.isRegular ? spacing.distance : 0);
    // The copies of one access in an unrolled loop are a chunk, not a record.
    bool isRecord = siblings.accesses.size() > 1 || context.written(number).record();
    if (siblings.pieces < 2 || siblings.coverage <= 0.5 || !isRecord) {
      reportUncoalesced(context, number);
      continue;
    }
    std::vector<unsigned> numbers{number};
    for (unsigned sibling : siblings.accesses)
      if (wasteful.erase(sibling) != 0)
        numbers.push_back(sibling);
    reportSplit(context, numbers, spacing.distance, siblings.pieces);
  }
}

} // namespace warplint::engine
