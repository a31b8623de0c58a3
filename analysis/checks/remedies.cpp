#include "analysis/checks/remedies.h"

#include "analysis/checks/spacing.h"
#include "analysis/hardware/blocks.h"
#include "support/wording.h"

#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace warplint::engine {
namespace {

std::string arrayName(const Access &access) {
  return access.array.empty() ? "the array" : inQuotes(access.array);
}

/// What the indices vary with that step through the access's array element by element.
unsigned unitIndices(Context &context, unsigned number) {
  unsigned variation = 0;
  for (const Term &term : context.written(number).formula().terms)
    if (term.factors.size() == 1 &&
        static_cast<uint64_t>(std::abs(term.coefficient)) == context.access(number).bytes)
      variation |= term.variation();
  return variation;
}

bool dependsOn(Context &context, unsigned number, unsigned variation) {
  return any_of(context.written(number).formula().terms,
                [&](const Term &term) { return (term.variation() & variation) != 0; });
}

/// A global access that runs along x now, and would be strided if x and y were swapped.
std::optional<unsigned> accessAlongX(Context &context, double requests) {
  for (unsigned other = 0; other < context.accessCount(); ++other)
    if (context.access(other).space == Space::Global && context.site(other).address &&
        context.prediction(other).effort.requests * 2 >= requests &&
        (unitIndices(context, other) & varies::threadX) != 0 &&
        dependsOn(context, other, varies::threadY))
      return other;
  return std::nullopt;
}

Diagnosis crossedAxes(Context &context, unsigned number, std::string cause) {
  if (std::optional<unsigned> other =
          accessAlongX(context, context.prediction(number).effort.requests))
    return {std::move(cause),
            arrayName(context.access(*other)) +
                (context.access(*other).op == Op::Load ? " is read" : " is written") +
                " along the other axis, so swapping x and y will not help; stage a "
                "tile in shared memory"};
  return {std::move(cause),
          "swap the roles of x and y, so that threadIdx.x picks the column and threadIdx.y the row",
          Repair{.kind = Repair::Kind::SwapAxes}};
}

} // namespace

Diagnosis diagnose(Context &context, unsigned number) {
  const Access &access = context.access(number);
  const Request &typical = *context.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  unsigned lanes = std::popcount(typical.active), width = context.forecast.scenario.block[0];

  if (spacing.isRegular && spacing.laneGap > 1 &&
      spacing.distance == spacing.laneGap * access.bytes)
    return {"only one lane in " + std::to_string(spacing.laneGap) +
                " is active, and each keeps the element of its own number",
            "give the work to consecutive threads, and let them use consecutive elements"};
  if (spacing.longestRun == lanes)
    return diagnoseMisalignment(context, number);
  std::string cause = describeSpacing(context, number);
  if (width > 1 && width < warpSize && spacing.longestRun == width)
    return {"a block is only " + counted(width, "thread") + " wide, so a warp spans " +
                counted(divideCeil(lanes, width), "row") + " and uses " +
                counted(width * access.bytes, "byte") + " of each",
            "make the block at least " +
                std::to_string(std::max(sectorBytes / access.bytes, width + 1)) +
                " threads wide in x, or better 32"};

  unsigned unit = unitIndices(context, number);
  std::optional<Record> record = context.written(number).record();
  if (record && record->bytes == spacing.distance) {
    return {"neighbouring lanes are " + std::to_string(spacing.distance) +
                " bytes apart: " + arrayName(access) + " is an array of " + inQuotes(record->name) +
                ", and this takes only " + counted(access.bytes, "byte") + " of each",
            "store each field in an array of its own (a struct of arrays)"};
  }
  if ((unit & varies::threadY) != 0 && (unit & varies::threadX) == 0 && width > 1)
    return crossedAxes(context, number, cause);
  if (unit == varies::iteration ||
      ((unit & varies::thread) == 0 && context.prepared.groups[number].sites.size() > 1))
    return {cause,
            "each thread walks a chunk of its own; interleave the threads so that neighbours "
            "take neighbouring elements, or let a warp share each chunk"};
  std::optional<LaneTerm> term = laneTermOf(context, context.written(number).formula(), number);
  bool isScaled = term && (!term->factors.empty() ||
                           static_cast<uint64_t>(std::abs(term->coefficient)) > access.bytes);
  if ((unit & varies::thread) != 0 && isScaled)
    return {cause,
            "the index changes its order, as in a transpose; stage a tile in shared memory, so "
            "that lanes run along the last dimension on both sides"};
  if (unit != 0 && isScaled)
    return {cause, "the lanes run down a column; let threadIdx.x pick the column, or store " +
                       arrayName(access) + " transposed"};
  if (spacing.isRegular && isScaled)
    return {cause, "pack the elements that are used next to each other, so that the stride is 1"};
  return {cause,
          "reorder the data or the threads, so that neighbouring lanes use neighbouring elements"};
}

Diagnosis diagnoseSplit(Context &context, unsigned number, uint64_t recordBytes, unsigned pieces) {
  std::optional<Record> record = context.written(number).record();
  if (record && record->bytes != recordBytes)
    record.reset();
  std::string size = std::to_string(recordBytes);
  std::string cause = "each lane moves " + (record ? "a " + inQuotes(record->name) : "a record") +
                      " of " + size + " bytes in " + counted(pieces, "piece") +
                      ", and every piece takes the " + context.unit(number) + "s of all";
  bool fitsOneAccess = std::has_single_bit(recordBytes) && recordBytes <= 16;
  if (recordBytes == 16 && context.description(number).isHalfOfCopy)
    return {cause, "Clang copies a struct in 8-byte halves; copy its fields one by one, which it "
                   "merges into one access if the struct is aligned to 16 bytes"};
  if (fitsOneAccess && record)
    return {cause,
            "declare " + inQuotes(record->name) + " with alignas(" + size +
                "), so that it moves in one access",
            Repair{Repair::Kind::AlignStruct, record->name, static_cast<unsigned>(recordBytes)}};
  if (fitsOneAccess)
    return {cause, "move the " + size + " bytes at once, through a vector type of that size",
            Repair{Repair::Kind::VectorAccess, context.access(number).array,
                   static_cast<unsigned>(recordBytes)}};
  return {cause,
          std::string(recordBytes < 16 ? "pad and align the record to " +
                                             std::to_string(std::bit_ceil(recordBytes)) + " bytes, "
                                       : "") +
              "store each piece in an array of its own, or move flat words through shared memory"};
}

Diagnosis diagnoseMisalignment(Context &context, unsigned number) {
  const Request &typical = *context.prediction(number).typical;
  uint64_t lowest = ~uint64_t{0};
  for (unsigned lane = 0; lane < warpSize; ++lane)
    if (typical.isActive(lane))
      lowest = std::min(lowest, typical.address[lane]);
  std::string cause = lowest % sectorBytes == 0
                          ? "the lanes are adjacent, but their rows do not start at a sector"
                          : "the lanes are adjacent, but start " +
                                counted(lowest % sectorBytes, "byte") + " into a sector";

  for (const Term &term : context.written(number).namedFormula().terms)
    for (const Variable *factor : term.factors) {
      std::optional<int64_t> known = context.knownValue(*factor);
      if (!known || term.factors.size() != 2 || term.variation() == 0 ||
          static_cast<uint64_t>(*known) * term.coefficient % sectorBytes == 0)
        continue;
      std::string name = inQuotes(factor->name);
      return {formatv("{0}: {1} ({2}) makes rows of {3}", cause, name, *known,
                      counted(std::abs(static_cast<double>(*known) * term.coefficient), "byte")),
              "round " + name +
                  " up so that a row is a multiple of 32 bytes, as cudaMallocPitch does"};
    }
  return {cause, "shift the index or the start of " + arrayName(context.access(number)) +
                     ", so that each warp starts at a multiple of 32 bytes"};
}

} // namespace warplint::engine
