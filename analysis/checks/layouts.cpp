#include "analysis/checks/layouts.h"

#include "analysis/checks/spacing.h"
#include "analysis/hardware/blocks.h"

#include <numeric>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr uint64_t bankRowBytes = 128;
constexpr uint64_t widestCell = 32;
/// `wmma` needs rows of a multiple of this.
constexpr uint64_t fragmentRowBytes = 16;
/// All that a kernel may declare; more must be asked for at the launch.
constexpr uint64_t staticSharedBytes = uint64_t{48} << 10;

uint64_t lowestBit(uint64_t value) { return value & -value; }

/// In a flat array, what the lanes' index is multiplied by is a row's length, if the access also
/// counts within such rows.
uint64_t computedRowBytes(const Context &context, unsigned number) {
  const Formula &address = context.written(number).formula();
  std::optional<LaneTerm> term = laneTermOf(context, address, number);
  Spacing spacing = spacingOf(*context.prediction(number).typical);
  uint64_t row = spacing.isRegular ? spacing.distance : 0;
  if (term && term->width > context.access(number).bytes && term->width < staticSharedBytes &&
      hasLanesApart(*context.prediction(number).typical, static_cast<uint64_t>(*term->width)))
    row = static_cast<uint64_t>(*term->width);
  else if (term && !term->width && (term->index->variation & varies::data) == 0 &&
           !context.isMachineCode())
    return 0;
  bool hasColumns = context.prepared.groups[number].sites.size() > 1 || row >= bankRowBytes ||
                    context.site(number).kind == Site::Kind::Matrix;
  for (const Term &other : address.terms)
    hasColumns |= other.variation() != 0 && other.factors.size() == 1 &&
                  AbsoluteValue(other.coefficient) < row;
  return hasColumns ? row : 0;
}

/// The bytes that the kernel's declared arrays leave free.
uint64_t spareBytes(const Context &context) {
  std::set<const ArrayShape *> arrays;
  uint64_t used = 0;
  for (auto [site, description] : zip(context.kernel.sites, context.kernel.descriptions))
    if (site.space == Space::Shared && arrays.insert(&description.written.array()).second)
      used += description.written.array().bytes;
  return staticSharedBytes - std::min(used, staticSharedBytes);
}

} // namespace

Rows rowsOf(const Context &context, unsigned number) {
  const Expression &written = context.written(number);
  const ArrayShape &array = written.array();
  if (array.dimensions > 1 && array.rowLength > 1)
    return {Rows::Kind::Declared, array.elementBytes, array.rowLength * array.elementBytes};
  if (std::optional<Record> record = written.record();
      record && record->bytes == spacingOf(*context.prediction(number).typical).distance)
    return {Rows::Kind::Records, record->alignment, record->bytes};
  uint64_t row = computedRowBytes(context, number);
  // A buffer of bytes, or a struct of arrays, says nothing of what is kept in it.
  uint64_t element = array.dimensions > 0 && array.elementBytes > 1
                         ? array.elementBytes
                         : std::min(context.sourceBytes(number), context.access(number).bytes);
  if (row < 2 * element || row % element != 0)
    return {Rows::Kind::Flat, element};
  return {Rows::Kind::Computed, element, row};
}

Constraints constraintsOn(const Context &context, unsigned number) {
  Constraints constraints;
  for (unsigned other : context.accessesToArray(number)) {
    const Site &site = context.site(other);
    bool isFragment = context.written(other).explainer->cooperation().hasFragments &&
                      (!site.address || site.kind == Site::Kind::Matrix ||
                       any_of(context.written(other).frames(), [](const Frame &frame) {
                         return StringRef(frame.function).contains("_matrix_sync");
                       }));
    constraints.hasFragments |= isFragment;
    constraints.isFixed |= !site.address && !isFragment;
    constraints.hasCopies |= site.kind == Site::Kind::AsyncCopy;
    constraints.unit = std::max<uint64_t>({constraints.unit, isFragment ? fragmentRowBytes : 0,
                                           site.kind == Site::Kind::Plain
                                               ? std::min(site.bytes, context.sourceBytes(other))
                                               : site.bytes});
  }
  return constraints;
}

bool isLegal(const Layout &layout, const Constraints &constraints) {
  if (constraints.isFixed || (constraints.hasFragments && layout.kind != Layout::Kind::PadRows))
    return false;
  return layout.bytes % constraints.unit == 0 && layout.row % constraints.unit == 0 &&
         (layout.kind != Layout::Kind::Swizzle ||
          layout.row % (uint64_t{layout.bytes} * layout.period) == 0);
}

Trial tryLayout(const Requests &requests, const Layout &layout, const Constraints &constraints) {
  // A compiler merges neighbours only where it sees that they are: not behind a swizzle or a skew.
  uint64_t merged = layout.kind == Layout::Kind::PadRows ? lowestBit(layout.row + layout.bytes) : 0;
  return requests.movedBy(
      [&](uint64_t offset, unsigned) {
        uint64_t row = offset / layout.row;
        return layout.kind == Layout::Kind::Swizzle
                   ? offset ^ (row / layout.rowsPerStep % layout.period * layout.bytes)
                   : offset + row * layout.bytes;
      },
      std::max(constraints.unit, merged));
}

std::vector<TriedLayout> bestLayouts(const Context &context, unsigned number, const Rows &rows) {
  Constraints constraints = constraintsOn(context, number);
  if (constraints.isFixed)
    return {};
  Requests requests(context, context.accessesToArray(number));
  uint64_t row = rows.length,
           unit = std::lcm(std::max<uint64_t>(constraints.unit, wordBytes), rows.element);
  uint64_t arrayBytes = context.written(number).array().bytes, spare = spareBytes(context);

  double least = requests.movedBy([](uint64_t offset, unsigned) { return offset; }).total();
  std::optional<TriedLayout> best;
  auto consider = [&](const Layout &layout) {
    if (!isLegal(layout, constraints))
      return;
    Trial trial = tryLayout(requests, layout, constraints);
    // Sums of the same costs may differ in their last bits.
    if (trial.total() < least * (1 - 1e-9)) {
      least = trial.total();
      best = {layout, std::move(trial)};
    }
  };
  auto tryPadding = [&](Layout::Kind kind, uint64_t every, uint64_t most) {
    for (unsigned pad = unit; pad <= most && arrayBytes / every * pad <= spare && every % unit == 0;
         pad += unit)
      consider({kind, pad, every});
  };
  auto trySwizzles = [&] {
    if (rows.kind == Rows::Kind::Records || !std::has_single_bit(unit))
      return;
    uint64_t span = std::min(lowestBit(row), bankRowBytes);
    for (unsigned cell = unit; cell <= widestCell && cell < span; cell *= 2)
      for (unsigned step = 1; step <= std::max<uint64_t>(bankRowBytes / span, 2); step *= 2)
        consider({Layout::Kind::Swizzle, cell, row, step, static_cast<unsigned>(span / cell)});
  };

  std::vector<TriedLayout> layouts;
  auto keepBest = [&] {
    if (best)
      layouts.push_back(*std::exchange(best, std::nullopt));
  };
  if (constraints.hasCopies)
    trySwizzles();
  if (row != 0 && !best) {
    tryPadding(Layout::Kind::PadRows, row, std::min(row, bankRowBytes - 1));
    keepBest();
    trySwizzles();
  }
  if (rows.kind != Rows::Kind::Declared && bankRowBytes % rows.element == 0 &&
      !(constraints.hasCopies && best))
    tryPadding(Layout::Kind::Skew, bankRowBytes, fragmentRowBytes);
  keepBest();
  return layouts;
}

} // namespace warplint::engine
