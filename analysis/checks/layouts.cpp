#include "analysis/checks/layouts.h"

#include "analysis/checks/spacing.h"

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr uint64_t bankRowBytes = 128;
/// With more classes of requests than this, an even sample of them is tried.
constexpr size_t maxSamples = 192;

struct Sample {
  const Site *site;
  Request request;
  double weight;
};

class Trial {
public:
  Trial(const Context &context, const ArrayShape &array) : gpu(context.options.gpus[0]) {
    const Tally &tally = context.forecast.run.tally;
    size_t classes = 0;
    for (auto [description, requests] : zip(context.kernel.descriptions, tally.sites))
      classes += &description.written.array() == &array ? requests.classes.size() : 0;
    // An odd interval meets all residues of the usual periods.
    size_t interval = classes / maxSamples | 1, seen = 0;
    for (auto [site, description, requests] :
         zip(context.kernel.sites, context.kernel.descriptions, tally.sites)) {
      if (&description.written.array() != &array)
        continue;
      widest = std::max<uint64_t>(widest, std::min(site.bytes, description.sourceBytes));
      for (const RequestClass &one : requests.classes)
        if (seen++ % interval == 0)
          samples.push_back({&site, requestOf(site, tally.patterns[one.pattern], one.address),
                             static_cast<double>(one.weight) * interval});
    }
  }

  /// The widest access that the source spells out. No layout may break it up.
  uint64_t widest = 1;

  /// The wavefronts if each byte offset moves to `place` of it. Accesses that the compiler merged
  /// stay so only up to `alignment` bytes.
  double cost(function_ref<uint64_t(uint64_t)> place, uint64_t alignment) const {
    double total = 0;
    for (const Sample &sample : samples) {
      Request piece = sample.request;
      piece.bytes = std::min<uint64_t>(piece.bytes, alignment);
      for (uint64_t offset = 0; offset < sample.request.bytes; offset += piece.bytes) {
        for (unsigned lane = 0; lane < warpSize; ++lane)
          piece.address[lane] =
              piece.isActive(lane) ? place(sample.request.address[lane] + offset) : 0;
        total +=
            sample.weight * headline(gpu, Space::Shared, countFor(gpu, *sample.site, piece)).actual;
      }
    }
    return total;
  }

private:
  const Gpu &gpu;
  std::vector<Sample> samples;
};

uint64_t lowestBit(uint64_t value) { return value & -value; }

/// In a flat array, the constant that the lanes' index is multiplied by is a row's length if every
/// access to the array counts in such rows or within them.
uint64_t flatRowBytes(Context &context, unsigned number) {
  const Formula &address = context.written(number).formula();
  std::optional<LaneTerm> term = laneTermOf(context, address, number);
  if (!term || !term->factors.empty())
    return 0;
  uint64_t row = std::abs(term->coefficient);
  bool hasColumns = context.prepared.groups[number].sites.size() > 1;
  for (const Term &other : address.terms)
    hasColumns |=
        other.variation() != 0 && static_cast<uint64_t>(std::abs(other.coefficient)) < row;
  return hasColumns ? row : 0;
}

} // namespace

std::vector<Layout> bestLayouts(Context &context, unsigned number) {
  const ArrayShape &array = context.written(number).array();
  if (!array.isVariable)
    return {};
  unsigned dimensions = array.dimensions;
  uint64_t element = array.elementBytes != 0 ? array.elementBytes
                                             : std::min(context.description(number).sourceBytes,
                                                        context.site(number).bytes);
  uint64_t row = dimensions > 1 ? array.rowLength * element : flatRowBytes(context, number);

  Trial trial(context, array);
  double before = trial.cost([](uint64_t offset) { return offset; }, bankRowBytes);
  Layout best{
      .rowLength = row / element, .isDeclared = dimensions > 1, .before = before, .after = before};
  auto consider = [&](Layout::Kind kind, uint64_t bytes, double cost) {
    if (cost < best.after) {
      best.kind = kind;
      best.amount = bytes / element;
      best.after = cost;
    }
  };
  std::vector<Layout> layouts;
  uint64_t unit = alignTo(std::max<uint64_t>(trial.widest, 4), element);
  if (row >= 2 * element && row % element == 0) {
    for (uint64_t pad = unit; pad < bankRowBytes && pad <= row; pad += unit)
      consider(Layout::Kind::PadRows, pad,
               trial.cost([&](uint64_t offset) { return offset + offset / row * pad; },
                          std::max(trial.widest, lowestBit(row + pad))));
    if (best.after < before)
      layouts.push_back(best);
    for (uint64_t cell = unit;
         std::has_single_bit(row) && std::has_single_bit(cell) && cell <= 16 && cell < row;
         cell *= 2)
      consider(
          Layout::Kind::Swizzle, cell,
          trial.cost([&](uint64_t offset) { return offset ^ (offset / row * cell % row); }, cell));
  }
  if (dimensions < 2 && bankRowBytes % element == 0)
    for (uint64_t pad = unit; pad <= 16; pad *= 2)
      consider(Layout::Kind::Skew, pad,
               trial.cost([&](uint64_t offset) { return offset + offset / bankRowBytes * pad; },
                          lowestBit(pad)));
  if (best.kind == Layout::Kind::Skew)
    best.rowLength = bankRowBytes / element;
  if (best.kind != Layout::Kind::PadRows)
    layouts.push_back(best);
  return layouts;
}

} // namespace warplint::engine
