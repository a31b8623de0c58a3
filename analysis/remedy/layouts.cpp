#include "analysis/remedy/layouts.h"

#include "analysis/hardware/blocks.h"
#include "analysis/kernel/array_uses.h"
#include "analysis/pattern/spacing.h"

#include <numeric>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr uint64_t bankRowBytes = 128;
constexpr uint64_t widestCell = 32;
/// `wmma` needs rows of a multiple of this.
constexpr uint64_t fragmentRowBytes = 16;
constexpr uint64_t bulkAlignment = 16;
/// What one more request costs beside its wavefronts, in wavefronts: it must be issued too.
constexpr double requestCost = 0.5;
/// All that a kernel may declare; more must be asked for at the launch.
constexpr uint64_t staticSharedBytes = uint64_t{48} << 10;

uint64_t lowestBit(uint64_t value) { return value & -value; }

/// In a flat array, what the lanes' index is multiplied by is a row's length, if the access also
/// counts within such rows.
uint64_t computedRowBytes(const CountedLaunch &launch, unsigned number) {
  const Formula &address = launch.written(number).formula();
  std::optional<LaneTerm> term = laneTermOf(launch, address, number);
  Spacing spacing = spacingOf(*launch.prediction(number).typical);
  uint64_t row = spacing.isRegular ? spacing.distance : 0;
  if (term && term->width > launch.access(number).bytes && term->width < staticSharedBytes &&
      hasLanesApart(*launch.prediction(number).typical, static_cast<uint64_t>(*term->width)))
    row = static_cast<uint64_t>(*term->width);
  else if (term && !term->width && (term->index->variation & varies::data) == 0 &&
           !launch.isMachineCode())
    return 0;
  bool hasColumns = launch.prepared.groups[number].sites.size() > 1 || row >= bankRowBytes ||
                    launch.site(number).kind == Site::Kind::Matrix;
  for (const Term &other : address.terms)
    hasColumns |= other.variation() != 0 && other.factors.size() == 1 &&
                  AbsoluteValue(other.coefficient) < row;
  return hasColumns ? row : 0;
}

/// The bytes that the kernel's declared arrays leave free.
uint64_t spareBytes(const CountedLaunch &launch) {
  std::set<const ArrayShape *> arrays;
  uint64_t used = 0;
  for (auto [site, description] : zip(launch.kernel.sites, launch.kernel.descriptions))
    if (site.space == Space::Shared && arrays.insert(&description.written.array()).second)
      used += description.written.array().bytes;
  return staticSharedBytes - std::min(used, staticSharedBytes);
}

/// The bytes of a row, and those of its padding or of a cell.
std::pair<uint64_t, uint64_t> rowAndStepOf(const Remedy &layout) {
  if (const auto *padding = layout.as<remedy::PadRows>())
    return {padding->rowLength * padding->elementBytes, padding->amount * padding->elementBytes};
  const auto &swizzle = *layout.as<remedy::Swizzle>();
  return {swizzle.rowLength * swizzle.elementBytes, swizzle.cell * swizzle.elementBytes};
}

/// The widest access that a layout leaves in one piece.
uint64_t widestKept(const Remedy &layout) {
  auto [row, step] = rowAndStepOf(layout);
  return lowestBit(layout.as<remedy::PadRows>() ? row + step : step);
}

double costOf(const Trial &trial) {
  double cost = trial.total();
  for (const Effort &effort : make_second_range(trial.after))
    cost += requestCost * effort.requests;
  return cost;
}

/// The best of the layouts that it is shown, if one costs less than `least`. Of equals, the first.
struct Best {
  double least;
  std::optional<Advice> advice;

  void consider(const Advice &tried) {
    // Sums of the same costs may differ in their last bits.
    if (double cost = costOf(tried.trial); cost < least * (1 - 1e-9)) {
      least = cost;
      advice = tried;
    }
  }
};

} // namespace

Rows rowsOf(const CountedLaunch &launch, unsigned number) {
  const Expression &written = launch.written(number);
  const ArrayShape &array = written.array();
  if (array.dimensions > 1 && array.rowLength > 1)
    return {Rows::Kind::Declared, array.elementBytes, array.rowLength * array.elementBytes};
  if (std::optional<Record> record = written.record();
      record && record->bytes == spacingOf(*launch.prediction(number).typical).distance)
    return {Rows::Kind::Records, record->alignment, record->bytes};
  uint64_t row = computedRowBytes(launch, number);
  // A buffer of bytes, or a struct of arrays, says nothing of what is kept in it.
  uint64_t element = array.dimensions > 0 && array.elementBytes > 1
                         ? array.elementBytes
                         : std::min(launch.sourceBytes(number), launch.access(number).bytes);
  if (row < 2 * element || row % element != 0)
    return {Rows::Kind::Flat, element};
  return {Rows::Kind::Computed, element, row};
}

Constraints constraintsOn(const CountedLaunch &launch, unsigned number) {
  BulkUses bulk = bulkUsesOf(launch.written(number));
  Constraints constraints{.unit = bulk.bytes != 0 ? bulkAlignment : 1,
                          .bulkBytes = bulk.bytes,
                          .isWalked = bulk.isUnbounded,
                          .isFixed = bulk.isUnbounded};
  for (unsigned other : launch.accessesToArray(number)) {
    const Site &site = launch.site(other);
    bool isFragment = launch.written(other).explainer->cooperation().hasFragments &&
                      (!site.address || site.kind == Site::Kind::Matrix ||
                       any_of(launch.written(other).frames(), [](const Frame &frame) {
                         return StringRef(frame.function).contains("_matrix_sync");
                       }));
    constraints.hasFragments |= isFragment;
    constraints.isFixed |= !site.address && !isFragment;
    constraints.merged = std::max<uint64_t>(constraints.merged, site.bytes);
    constraints.hasCopies |= site.kind == Site::Kind::AsyncCopy;
    constraints.unit = std::max<uint64_t>({constraints.unit, isFragment ? fragmentRowBytes : 0,
                                           site.kind == Site::Kind::Plain
                                               ? std::min(site.bytes, launch.sourceBytes(other))
                                               : site.bytes});
  }
  return constraints;
}

bool isLegal(const Remedy &layout, const Constraints &constraints) {
  const auto *padding = layout.as<remedy::PadRows>();
  const auto *swizzle = layout.as<remedy::Swizzle>();
  auto [row, step] = rowAndStepOf(layout);
  bool needsPlainRows = constraints.hasFragments || constraints.bulkBytes != 0;
  if (constraints.isFixed || constraints.bulkBytes > row || row == 0 || step == 0 ||
      (needsPlainRows && (swizzle || padding->isSkew)))
    return false;
  return step % constraints.unit == 0 && row % constraints.unit == 0 &&
         (padding || row % (step * swizzle->period) == 0);
}

Trial tryLayout(const Requests &requests, const Remedy &layout, const Constraints &constraints) {
  const auto *swizzle = layout.as<remedy::Swizzle>();
  auto [row, step] = rowAndStepOf(layout);
  return requests.movedBy(
      [&](uint64_t offset, unsigned) {
        return swizzle ? offset ^ (offset / row / swizzle->rowsPerStep % swizzle->period * step)
                       : offset + offset / row * step;
      },
      std::max(constraints.unit, widestKept(layout)));
}

Layouts searchLayouts(const CountedLaunch &launch, unsigned number, const Rows &rows) {
  Constraints constraints = constraintsOn(launch, number);
  if (constraints.isFixed)
    return {};
  Requests requests(launch, launch.accessesToArray(number));
  uint64_t unit = std::lcm(std::max<uint64_t>(constraints.unit, wordBytes), rows.element);
  uint64_t arrayBytes = launch.written(number).array().bytes, spare = spareBytes(launch);
  auto element = static_cast<unsigned>(rows.element);
  auto elements = [&](uint64_t bytes) { return static_cast<unsigned>(bytes / element); };

  Best best{costOf(requests.movedBy([](uint64_t offset, unsigned) { return offset; }))};
  Best bestSwizzle = best, bestWhole = best;
  auto consider = [&](const remedy::Change &change, bool isSpare = false) {
    Advice tried{{change, launch.access(number).array}};
    if (!isLegal(tried.remedy, constraints))
      return;
    tried.trial = tryLayout(requests, tried.remedy, constraints);
    if (!isSpare)
      best.consider(tried);
    if (tried.remedy.as<remedy::Swizzle>())
      bestSwizzle.consider(tried);
    if (widestKept(tried.remedy) >= constraints.merged)
      bestWhole.consider(tried);
  };
  auto tryPadding = [&](uint64_t row, uint64_t most, bool isSkew) {
    for (uint64_t pad = unit; pad <= most && arrayBytes / row * pad <= spare && row % unit == 0;
         pad += unit)
      consider(remedy::PadRows{element, elements(row), elements(pad), isSkew});
  };
  auto trySwizzles = [&](uint64_t row, bool isSpare = false) {
    if (rows.kind == Rows::Kind::Records || !std::has_single_bit(unit))
      return;
    uint64_t span = std::min(lowestBit(row), bankRowBytes);
    for (uint64_t cell = unit; cell <= widestCell && cell < span; cell *= 2)
      for (unsigned step = 1; step <= std::max<uint64_t>(bankRowBytes / span, 2); step *= 2)
        consider(remedy::Swizzle{element, elements(row), elements(cell), step,
                                 static_cast<unsigned>(span / cell)},
                 isSpare);
  };

  Layouts layouts;
  auto keepBest = [&] {
    if (best.advice)
      layouts.best.push_back(*std::exchange(best.advice, std::nullopt));
  };
  if (constraints.hasCopies)
    trySwizzles(rows.length);
  if (rows.length != 0 && !best.advice) {
    tryPadding(rows.length, std::min(rows.length, bankRowBytes - 1), false);
    keepBest();
    trySwizzles(rows.length);
  }
  if (rows.kind != Rows::Kind::Declared && bankRowBytes % element == 0 &&
      !(constraints.hasCopies && best.advice)) {
    tryPadding(bankRowBytes, fragmentRowBytes, true);
    if (rows.length != bankRowBytes)
      trySwizzles(bankRowBytes, /*isSpare=*/true);
  }
  keepBest();
  // A full array has no room for a skew.
  if (layouts.best.empty() && bestSwizzle.advice)
    layouts.best.push_back(*bestSwizzle.advice);
  for (const std::optional<Advice> &other : {bestSwizzle.advice, bestWhole.advice})
    if (other && none_of(concat<const Advice>(layouts.best, layouts.spares),
                         [&](const Advice &it) { return it.remedy == other->remedy; }))
      layouts.spares.push_back(*other);
  return layouts;
}

} // namespace warplint::engine
