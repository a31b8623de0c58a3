#include "analysis/hardware/blocks.h"
#include "analysis/pattern/spacing.h"
#include "analysis/pattern/strides.h"
#include "analysis/predict/scenarios.h"
#include "analysis/remedy/remedies.h"
#include "support/wording.h"

#include <llvm/ADT/Sequence.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Fewer lanes along a row than this leave most of the waste.
constexpr uint64_t shortestRow = 8;

bool canLaunch(const BlockShape &block) {
  return whyInvalid({.block = {block[0], block[1], block[2]}}).empty();
}

bool usesShared(const CountedLaunch &launch) {
  return any_of(launch.kernel.sites, [](const Site &site) { return site.space == Space::Shared; });
}

/// Whether lanes work together, or a library deals out the work: then threads cannot change places.
bool isOrderFixed(const CountedLaunch &launch, unsigned number) {
  return launch.written(number).explainer->cooperation().inWarps ||
         launch.isCalledByLibrary(number);
}

/// Whether the index is made with the block's extent along `axis`, so that the launch may change
/// it.
bool followsExtent(const Formula &address, unsigned axis) {
  return any_of(address.terms, [&](const Term &term) {
    return any_of(term.factors, [&](const Variable *factor) {
      return factor->special == SpecialRegister{SpecialRegister::Kind::BlockDim, axis};
    });
  });
}

unsigned variationOf(const Formula &address) {
  unsigned variation = 0;
  for (const Term &term : address.terms)
    variation |= term.variation();
  return variation;
}

/// An index, other than a loop's counter, that steps through the array element by element.
const Variable *unitIndex(const Formula &address, unsigned bytes, unsigned variation) {
  for (const Term &term : address.terms)
    if (term.factors.size() == 1 && AbsoluteValue(term.coefficient) <= bytes &&
        !term.factors[0]->isBase && (term.variation() & variation) != 0 &&
        !term.factors[0]->isCounter && (term.variation() & varies::data) == 0)
      return term.factors[0];
  return nullptr;
}

/// "stage a tile in shared memory, with 32 rows of 33 elements": the least that keeps a column's
/// elements in different banks.
std::optional<Advice> stageTile(const CountedLaunch &launch, unsigned number,
                                const std::string &why, bool holdsSharedRows = false) {
  if (usesShared(launch) || launch.isCalledByLibrary(number) ||
      launch.access(number).op == Op::Atomic)
    return std::nullopt;
  const Gpu &gpu = launch.options.gpus[0];
  Request column{Space::Shared, Op::Store, launch.access(number).bytes, allLanes};
  for (unsigned length = warpSize; length < 2 * warpSize; ++length) {
    for (unsigned lane = 0; lane < warpSize; ++lane)
      column.address[lane] = uint64_t{lane} * length * column.bytes;
    if (Cost cost = headline(gpu, Space::Shared, count(gpu, column)); cost.actual == cost.ideal)
      return Advice{{remedy::StageTile{length, holdsSharedRows}, launch.access(number).array},
                    why + "; stage a tile in shared memory, with 32 rows of " +
                        std::to_string(length) + " elements"};
  }
  return std::nullopt;
}

/// Whether the accesses that turn wasteful are made far less often than this one, as is the store
/// of a sum. Else the kernel is a transpose, and no order of its threads suits both sides.
bool spoilsLittle(const CountedLaunch &launch, const Trial &trial, unsigned number) {
  return all_of(spoiled(launch, trial), [&](unsigned other) {
    return launch.prediction(other).effort.requests * shortestRow <=
           launch.prediction(number).effort.requests;
  });
}

std::string isUsedAlong(const CountedLaunch &launch, unsigned number) {
  return launch.arrayName(number) +
         (launch.access(number).op == Op::Load ? " is read" : " is written") + " along the other ";
}

} // namespace

std::optional<Advice> changeAlgorithm(const CountedLaunch &launch, unsigned number) {
  bool isLoad = launch.access(number).op == Op::Load;
  std::vector<Frame> frames = launch.written(number).frames();
  auto isIn = [&](StringRef function) {
    return any_of(frames, [&](const Frame &frame) {
      return StringRef(frame.function).starts_with(function) &&
             StringRef(frame.file).contains("cub/");
    });
  };
  // In a kernel of the library, the algorithm is not the user's to choose.
  if (launch.isCalledByLibrary(number))
    return std::nullopt;
  if (!isIn(isLoad ? "LoadDirectBlocked" : "StoreDirectBlocked") &&
      !isIn(isLoad ? "InternalLoadDirectBlocked" : "InternalStoreDirectBlocked"))
    return std::nullopt;
  unsigned bytes = launch.access(number).bytes;
  Trial striped{{{number, effortWith(launch, number, launch.prediction(number).effort.requests,
                                     [&](unsigned lane) { return uint64_t{lane} * bytes; })}}};
  if (!cures(launch, striped, number))
    return std::nullopt;
  auto [x, y, z] = launch.forecast.scenario.block;
  bool isWarps = any_of(
      frames, [](const Frame &frame) { return StringRef(frame.file).contains("cub/warp/"); });
  std::string algorithm =
      std::string(isWarps ? "cub::Warp" : "cub::Block") + (isLoad ? "Load" : "Store");
  return Advice{
      {remedy::ChangeAlgorithm{}, algorithm},
      "each thread takes a run of items; use " + algorithm + " with " +
          (isWarps ? "WARP_" : "BLOCK_") + (isLoad ? "LOAD" : "STORE") +
          (!isWarps && x * y * z % warpSize == 0 ? "_WARP_TRANSPOSE" : "_TRANSPOSE") +
          ", which gives each the same items through shared memory, and synchronise before "
          "its storage is used again"};
}

std::optional<Advice> widenBlock(const CountedLaunch &launch, Reruns &reruns, unsigned number) {
  BlockShape block = launch.forecast.scenario.block;
  uint32_t width = std::max(sectorBytes / launch.access(number).bytes, std::bit_ceil(block[0] + 1));
  // The threads that x gains come from the next axis, if the launch may shorten that.
  if (unsigned next = block[1] > 1 ? 1 : 2; followsExtent(launch.written(number).formula(), next))
    block[next] = std::max(block[next] * block[0] / width, 1U);
  block[0] = width;
  // Shared arrays are sized for the block as it is, and so is `blockIdx.x * 4 + threadIdx.x`.
  if (isOrderFixed(launch, number) || usesShared(launch) || !canLaunch(block) ||
      !followsExtent(launch.written(number).formula(), 0))
    return std::nullopt;
  const Trial &trial = reruns.with(block, 0);
  if (!helps(launch, trial, number, 1))
    return std::nullopt;
  return Advice{{remedy::WidenBlock{block}},
                "make the block at least " + std::to_string(width) + " threads wide in x, as in " +
                    shapeText(block) + ", with a grid to match" + outcome(launch, trial, number),
                trial};
}

std::optional<Advice> swapAxes(const CountedLaunch &launch, Reruns &reruns, unsigned number) {
  const Formula &address = launch.written(number).formula();
  unsigned bytes = launch.access(number).bytes;
  unsigned axis = unitIndex(address, bytes, varies::threadZ) ? 2 : 1;
  unsigned variation = varies::threadX << axis;
  const Scenario &scenario = launch.forecast.scenario;
  // An access that does not follow the other axis at all would become a broadcast.
  if (none_of(seq(launch.accessCount()),
              [&](unsigned other) {
                return launch.access(other).space == Space::Global &&
                       (variationOf(launch.written(other).formula()) & variation) != 0;
              }) ||
      scenario.block[0] == 1 || isOrderFixed(launch, number))
    return std::nullopt;

  // The block turns with the axes. Or it keeps its shape, if the kernel leaves that to the launch.
  BlockShape turned = scenario.block;
  std::swap(turned[0], turned[axis]);
  bool isFree = !usesShared(launch) && followsExtent(address, 0) && followsExtent(address, axis);
  const Trial *trial = &reruns.with(scenario.block, axis);
  bool turnsBlock = true;
  if (isFree && turned != scenario.block && (!canLaunch(turned) || !cures(launch, *trial, number)))
    if (const Trial &kept = reruns.with(turned, axis);
        cures(launch, kept, number) ||
        (helps(launch, kept, number) && kept.total() < trial->total())) {
      trial = &kept;
      turnsBlock = false;
    }

  std::string other(1, "xyz"[axis]);
  std::vector<unsigned> opposed = spoiled(launch, *trial);
  if (!opposed.empty() && !spoilsLittle(launch, *trial, number) &&
      unitIndex(address, bytes, variation))
    if (std::optional<Advice> tile =
            stageTile(launch, number,
                      isUsedAlong(launch, opposed[0]) + "axis, so swapping x and " + other +
                          " will not help"))
      return tile;
  if (helps(launch, *trial, number) && (!turnsBlock || canLaunch(turned))) {
    // No grid may be longer than this along y or z.
    bool turnsGrid = scenario.grid[0] <= 65535;
    BlockShape block = turnsBlock ? turned : scenario.block;
    return Advice{{remedy::SwapAxes{axis, block}},
                  (turnsGrid ? "swap the roles of x and " : "swap threadIdx.x and threadIdx.") +
                      other + " in the kernel and its launch, with blocks of " + shapeText(block) +
                      " threads" + outcome(launch, *trial, number),
                  *trial};
  }
  return std::nullopt;
}

std::optional<Advice> exchangeIndices(const CountedLaunch &launch, unsigned number) {
  const Request &typical = *launch.prediction(number).typical;
  if (spacingOf(typical).distance < shortestRow * typical.bytes || usesShared(launch) ||
      isOrderFixed(launch, number))
    return std::nullopt;
  unsigned axes = axesInWarp(launch.forecast.scenario);
  for (auto view : {&Expression::namedFormula, &Expression::formula}) {
    const Formula &own = (launch.written(number).*view)();
    // A name may stand for an offset, such as `batch * size`, which takes larger steps.
    Formula indices = own;
    erase_if(indices.terms, [&](const Term &term) {
      return term.factors[0]->bits == 0 ||
             !unitIndex(launch.written(number).formulaOf(*term.factors[0]), 1, ~0U);
    });
    const Variable *column = unitIndex(indices, typical.bytes, varies::thread | varies::block);
    std::optional<LaneTerm> row = laneTermOf(launch, own, number);
    if (!column || !row || row->index == column || column->preferredName.empty() ||
        row->width != spacingOf(typical).distance ||
        (column->special && column->special->kind == SpecialRegister::Kind::BlockIndex &&
         launch.forecast.scenario.grid[column->special->axis] < shortestRow))
      continue;

    Trial trial;
    for (unsigned other : launch.countedIn(Space::Global)) {
      const Formula &address = (launch.written(other).*view)();
      // What follows the lanes in some third way is taken to be scattered afterwards.
      bool isPlain = all_of(address.terms, [&](const Term &term) {
        return (term.variation() & axes) == 0 || is_contained(term.factors, column) ||
               is_contained(term.factors, row->index);
      });
      uint64_t stride =
          isPlain ? strideAlong(launch, address, *column).value_or(lineBytes) : lineBytes;
      trial.after[other] = effortWith(launch, other, launch.prediction(other).effort.requests,
                                      [&](unsigned lane) { return lane * stride; });
    }
    if (helps(launch, trial, number) && spoilsLittle(launch, trial, number))
      return Advice{{remedy::ExchangeIndices{}, column->preferredName},
                    "the lanes run down a column; let threadIdx.x pick the column, " +
                        inQuotes(column->preferredName) + ", and not the row" +
                        sideEffects(launch, trial),
                    trial};
    // An access with the same index for its lanes is the likeliest to share the tile.
    std::vector<unsigned> opposed = spoiled(launch, trial);
    auto partner = find_if(opposed, [&](unsigned other) {
      return any_of((launch.written(other).*view)().terms,
                    [&](const Term &term) { return is_contained(term.factors, row->index); });
    });
    if (!opposed.empty())
      return stageTile(
          launch, number,
          isUsedAlong(launch, partner == opposed.end() ? opposed[0] : *partner) +
              "index, as in a transpose" +
              ((column->variation & varies::thread) != 0
                   ? ""
                   : "; give each block 32 values of " + inQuotes(column->preferredName)));
  }
  return std::nullopt;
}

std::optional<Advice> shareRows(const CountedLaunch &launch, unsigned number) {
  const Request &typical = *launch.prediction(number).typical;
  Spacing spacing = spacingOf(typical);
  std::optional<Walk> walk = walkOf(launch, number);
  if (!walk || walk->step != typical.bytes || !spacing.isRegular || spacing.longestRun > 1)
    return std::nullopt;
  uint64_t length = std::min(walk->length, spacing.distance / walk->step);
  // A walk that data cuts short is a search, or has no rows to speak of.
  if (length < shortestRow || launch.prediction(number).control.opaque != 0)
    return std::nullopt;
  // As in a matrix product, the other rows of the block walk the same chunks.
  if (launch.forecast.scenario.block[1] >= shortestRow &&
      (variationOf(launch.written(number).formula()) & varies::threadY) == 0 &&
      typical.op == Op::Load)
    if (std::optional<Advice> tile = stageTile(
            launch, number, "each thread walks a chunk that all rows of the block need", true))
      return tile;
  bool isLibrarys = launch.isCalledByLibrary(number);
  if (walk->isSerial || (!isLibrarys && isOrderFixed(launch, number)))
    return std::nullopt;

  uint64_t lanes = std::bit_floor(std::min<uint64_t>(length, warpSize));
  Trial trial;
  double requests = launch.prediction(number).effort.requests;
  for (unsigned other : launch.countedIn(Space::Global)) {
    const Prediction &prediction = launch.prediction(other);
    uint64_t rowBytes = spacingOf(*prediction.typical).distance;
    // What is done once for a row is then done by each of its lanes.
    bool isInWalk = prediction.effort.requests * shortestRow > requests;
    uint64_t step = isInWalk ? walkOf(launch, other).value_or(Walk{}).step : 0;
    trial.after[other] =
        effortWith(launch, other, prediction.effort.requests * (isInWalk ? 1 : lanes),
                   [&](unsigned lane) { return lane / lanes * rowBytes + lane % lanes * step; });
  }
  if (!helps(launch, trial, number))
    return std::nullopt;
  std::string size = std::to_string(lanes);
  return Advice{{remedy::ShareRows{static_cast<unsigned>(lanes), length}},
                std::string("each thread walks a chunk of its own; ") +
                    (isLibrarys ? "in a kernel of your own, let " : "let ") +
                    (lanes == warpSize ? "a warp" : size + " lanes") +
                    " share each chunk, with lane l taking elements l, l + " + size +
                    " and so on, and combine any sum with shuffles" + sideEffects(launch, trial),
                trial};
}

std::optional<Advice> shareRaggedRows(const CountedLaunch &launch, unsigned number,
                                      const Walk &walk) {
  if (walk.isSerial || launch.written(number).explainer->cooperation().inWarps)
    return std::nullopt;
  return Advice{{remedy::ShareRows{warpSize}},
                "if most runs are long, let a warp share each, with lane l taking "
                "elements l, l + 32 and so on, and combine any sum with shuffles"};
}

std::optional<Advice> narrowCopy(const CountedLaunch &launch, unsigned number, uint64_t extent) {
  const Request &typical = *launch.prediction(number).typical;
  const Expression &written = launch.written(number);
  if (typical.bytes != widestAccess(launch.options.gpus[0], Space::Global) ||
      spacingOf(typical).distance != extent || !written.isCopied() || written.isOrdered() ||
      launch.isCalledByLibrary(number))
    return std::nullopt;
  uint64_t first = alignDown(lowestAddress(typical), sectorBytes);
  Trial trial{{{number, effortWith(launch, number, launch.prediction(number).effort.requests,
                                   [&](unsigned lane) { return first + lane * typical.bytes; })}}};
  if (!cures(launch, trial, number))
    return std::nullopt;
  std::string size = std::to_string(typical.bytes);
  return Advice{
      {remedy::FlattenRecords{static_cast<unsigned>(extent)}},
      "no access is wider than " + size +
          " bytes; copy in units of that size, with neighbouring lanes on neighbouring units" +
          outcome(launch, trial, number)};
}

} // namespace warplint::engine
