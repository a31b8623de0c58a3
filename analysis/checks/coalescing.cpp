#include "analysis/checks/causes.h"
#include "analysis/checks/checks.h"
#include "analysis/hardware/blocks.h"
#include "analysis/pattern/spacing.h"
#include "analysis/remedy/remedies.h"
#include "support/wording.h"

namespace warplint::engine {
namespace {

/// Below this ratio, an extra sector is only the edge of an array.
constexpr double misalignedRatio = 1.05;
/// The sectors of a split record are fetched once, and then found in L1.
constexpr double splitWeight = 0.25;

/// The unrolled copies of one access count as a record only up to this size, which two vectors
/// hold. A longer stretch is a chunk that the thread walks.
constexpr uint64_t widestPair = 32;

/// Why a global access is wasteful, and what to change.
struct Diagnosis {
  std::string cause;
  std::optional<Advice> advice;
};

/// The first of some remedies that passes. The later ones are not tried.
template <class... Tries>
std::optional<Advice> firstOf(Context &context, unsigned number, Tries... tries) {
  std::optional<Advice> advice;
  if (context.admitsTrials(number))
    static_cast<void>(((advice = tries()) || ...));
  return advice;
}

void finish(Context &context, Draft draft, const Diagnosis &diagnosis,
            llvm::ArrayRef<unsigned> numbers) {
  draft.finding.notes.insert(draft.finding.notes.begin(),
                             {draft.finding.location, diagnosis.cause});
  context.noteLaunch(draft, numbers);
  // Without a remedy, accesses to one array with the same distance between lanes are still joined
  // into one finding.
  if (diagnosis.advice)
    draft.advise(*diagnosis.advice);
  else if (!draft.array.empty())
    draft.decision = {std::nullopt, draft.array,
                      spacingOf(*context.prediction(numbers[0]).typical).distance};
  context.findings.add(std::move(draft));
}

Diagnosis diagnoseMisalignment(Context &context, unsigned number) {
  uint64_t start = lowestAddress(*context.prediction(number).typical) % sectorBytes;
  std::string cause =
      start == 0 ? "the lanes are adjacent, but their rows do not start at a sector"
                 : "the lanes are adjacent, but start " + counted(start, "byte") + " into a sector";
  for (const Term &term : context.written(number).namedFormula().terms)
    for (const Variable *factor : term.factors) {
      std::optional<int64_t> known = context.knownValue(*factor);
      uint64_t row = known.value_or(0) * static_cast<uint64_t>(term.coefficient);
      row = std::min(row, -row);
      if (term.factors.size() == 2 && term.variation() != 0 && row % sectorBytes != 0 &&
          !factor->name.empty())
        return {cause + ": " + inQuotes(factor->name) + " (" + std::to_string(*known) +
                    ") makes rows of " + counted(row, "byte"),
                factor->isExtent() ? std::nullopt : firstOf(context, number, [&] {
                  return padToSectors(context, number, row, factor->name);
                })};
    }
  return {cause, firstOf(context, number, [&] { return shiftToSector(context, number); })};
}

/// For an access that a thread makes once, beside a loop over the same array: the remedy of that
/// loop, which cures both.
std::optional<Advice> shareRowsOfArray(const Context &context, unsigned number) {
  auto requests = [&](unsigned other) { return context.prediction(other).effort.requests; };
  unsigned busiest = std::ranges::max(context.accessesToArray(number), {}, requests);
  return requests(busiest) >= warpSize * requests(number) && context.isCounted(busiest)
             ? shareRows(context, busiest)
             : std::nullopt;
}

Diagnosis diagnose(Context &context, Reruns &reruns, unsigned number) {
  const Request &typical = *context.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  unsigned lanes = std::popcount(typical.active), width = context.forecast.scenario.block[0];

  if (spacing.isRegular && spacing.laneGap > 1 &&
      spacing.distance == spacing.laneGap * typical.bytes &&
      lanes * spacing.laneGap <= warpSize + spacing.laneGap) {
    std::optional<Advice> advice =
        firstOf(context, number, [&] { return transposeArray(context, number); });
    if (advice)
      advice->note += ", and give the work to consecutive threads";
    return {"only one lane in " + std::to_string(spacing.laneGap) +
                " is active, and each keeps the element of its own number",
            advice};
  }
  if (spacing.longestRun == lanes)
    return diagnoseMisalignment(context, number);
  if (width > 1 && width < warpSize && spacing.longestRun == width &&
      width * typical.bytes < sectorBytes)
    return {"a block is only " + counted(width, "thread") + " wide, so a warp spans " +
                counted(llvm::divideCeil(lanes, width), "row") + " and uses " +
                counted(width * typical.bytes, "byte") + " of each",
            widenBlock(context, reruns, number)};
  // Remedies that change only the kernel are tried before those that change its data.
  return {describeSpacing(context, number),
          firstOf(
              context, number, [&] { return changeAlgorithm(context, number); },
              [&] { return swapAxes(context, reruns, number); },
              [&] { return separateFields(context, number); },
              [&] { return changeView(context, number); },
              [&] { return shareRows(context, number); },
              [&] { return shareRowsOfArray(context, number); },
              [&] { return exchangeIndices(context, number); },
              [&] { return transposeArray(context, number); })};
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

/// Whether lanes run along the items of a packed struct. The rest of its sectors serves others.
bool sharesRecords(const Context &context, unsigned number) {
  std::optional<Record> record = context.written(number).record();
  Spacing spacing = spacingOf(*context.prediction(number).typical);
  return record && record->isPacked && spacing.distance < record->bytes &&
         hasLanesApart(*context.prediction(number).typical, record->bytes);
}

void reportUncoalesced(Context &context, Reruns &reruns, unsigned number) {
  std::optional<Draft> draft = context.draft(Check::Uncoalesced, number);
  if (!draft)
    return;
  Diagnosis diagnosis = diagnose(context, reruns, number);
  if (sharesRecords(context, number))
    draft->finding.waste = wasteOf(draft->finding.waste * splitWeight);
  draft->finding.message = context.comparison(number);
  std::optional<std::string> stride = bareStride(context, number);
  std::optional<std::string> condition = generalCondition(context, number);
  if (condition) {
    draft->finding.message += ", for " + *condition;
  } else if (stride) {
    draft->finding.message +=
        ", if " + (stride->empty() ? "its stride" : inQuotes(*stride)) + " is as assumed";
  }
  draft->isOnlyRemark = stride || context.isSparse(number);
  finish(context, std::move(*draft), diagnosis, number);
}

void reportSplit(Context &context, llvm::ArrayRef<unsigned> numbers, const Siblings &siblings) {
  std::optional<Draft> draft = context.draft(Check::SplitAccess, numbers[0]);
  if (!draft)
    return;
  draft->finding.message = "is split into " + counted(siblings.pieces, "access", "accesses") +
                           "; each " + context.comparison(numbers[0]);
  double excess = context.prediction(numbers[0]).effort.excess();
  for (unsigned number : numbers.drop_front()) {
    excess += context.prediction(number).effort.excess();
    draft->finding.accesses.push_back(context.reportIndex(number));
  }
  draft->finding.waste = wasteOf(excess * splitWeight);
  draft->isOnlyRemark = context.isSparse(numbers[0]);

  unsigned first = numbers[0];
  std::optional<Record> record = context.written(first).record();
  bool isRecord = record && record->bytes == siblings.extent;
  std::string cause =
      "each lane moves " + (isRecord ? "a " + inQuotes(record->name) + " of " : "") +
      counted(siblings.extent, "byte") + " in " + counted(siblings.pieces, "piece") +
      ", and every piece takes the " + context.unit(first) + "s of all";
  Widening widening = widenAccess(context, first, siblings);
  draft->forbidsVector = widening.looseAlignment != 0;
  if (draft->forbidsVector)
    cause += "; they are aligned to only " + counted(widening.looseAlignment, "byte") +
             ", so a wider access would fault";
  finish(
      context, std::move(*draft),
      {cause, firstOf(
                  context, first, [&] { return changeAlgorithm(context, first); },
                  [&] { return widening.isCure ? widening.advice : std::nullopt; },
                  [&] {
                    return siblings.coverage == 1 ? narrowCopy(context, first, siblings.extent)
                                                  : std::nullopt;
                  },
                  [&] { return separateFields(context, first); }, [&] { return widening.advice; },
                  [&] {
                    return siblings.coverage == 1 || context.access(first).op == Op::Load
                               ? stageRecords(context, first, siblings.extent)
                               : std::nullopt;
                  })},
      numbers);
}

/// The accesses that move a record piece by piece with this one, if it is such a piece.
std::optional<Siblings> recordOf(const Context &context, SiblingFinder &finder, unsigned number) {
  const Request &typical = *context.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  // Lanes need not take the records in order.
  for (uint64_t extent : {pitchOf(typical), spacing.isRegular ? spacing.distance : 0})
    if (Siblings siblings = finder.of(number, extent);
        siblings.pieces > 1 && siblings.coverage > 0.5 &&
        (siblings.accesses.size() > 1 || extent <= widestPair || context.written(number).record()))
      return siblings;
  return std::nullopt;
}

/// A `cp.async.cg` takes more than a load of its addresses would.
bool isCostlyCopy(const Context &context, unsigned number) {
  const Prediction &prediction = context.prediction(number);
  return context.site(number).destination != nullptr &&
         count(context.options.gpus[0], *prediction.typical).sectors * prediction.effort.requests <
             prediction.effort.actual;
}

Diagnosis diagnoseCopy() {
  return {"'cp.async.cg' takes a sector for each 32 bytes of shared memory that a line fills, and "
          "some lines do not start at a multiple of 32 there, as in rows that are padded by 16 "
          "bytes; an "
          "XOR swizzle has no such cost"};
}

/// Whether only other values than the assumed ones lead here, and those lead to a wider access to
/// the same array: the path for an address that is not aligned, or for the end of the array.
bool isFallback(const Context &context, unsigned number) {
  auto isAssumed = [&](unsigned access) {
    return context.forecast.run.tally.sites[context.typicalSite(access)].speculationDepth == 0;
  };
  return !isAssumed(number) && llvm::any_of(context.accessesToArray(number), [&](unsigned other) {
    return isAssumed(other) && context.access(other).op == context.access(number).op &&
           context.access(other).bytes > context.access(number).bytes;
  });
}

void checkAlignment(Context &context, unsigned number) {
  const Request &typical = *context.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  if (spacing.longestRun * typical.bytes < 32 || !context.reaches(number, misalignedRatio))
    return;
  if (std::optional<Draft> draft = context.draft(Check::Misaligned, number)) {
    draft->finding.message = context.comparison(number);
    finish(context, std::move(*draft),
           isCostlyCopy(context, number) ? diagnoseCopy() : diagnoseMisalignment(context, number),
           number);
  }
}

} // namespace

void checkCoalescing(Context &context) {
  std::set<unsigned> wasteful;
  for (unsigned number : context.countedIn(Space::Global)) {
    // Leaving out bytes that are not used lowers the ideal, but adds no sector.
    double narrowing = std::max(1.0, static_cast<double>(context.description(number).sourceBytes) /
                                         context.access(number).bytes);
    if (!context.reaches(number, context.options.uncoalescedRatio * narrowing)) {
      if (narrowing == 1)
        checkAlignment(context, number);
    } else if (!isFallback(context, number)) {
      wasteful.insert(number);
    }
  }

  SiblingFinder finder(context);
  Reruns reruns(context);
  while (!wasteful.empty()) {
    unsigned number = wasteful.extract(wasteful.begin()).value();
    std::optional<Siblings> siblings = recordOf(context, finder, number);
    if (!siblings) {
      reportUncoalesced(context, reruns, number);
      continue;
    }
    std::vector<unsigned> numbers{number};
    for (unsigned sibling : siblings->accesses)
      if (wasteful.erase(sibling) != 0)
        numbers.push_back(sibling);
    reportSplit(context, numbers, *siblings);
  }
}

} // namespace warplint::engine
