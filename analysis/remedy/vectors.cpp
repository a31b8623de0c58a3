#include "analysis/hardware/blocks.h"
#include "analysis/pattern/spacing.h"
#include "analysis/remedy/remedies.h"
#include "support/wording.h"

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr unsigned widestVector = 16;

/// The low bits that are set in some lane's address, once that is moved by `offset`.
uint64_t addressBits(const CountedLaunch &launch, unsigned site, int64_t offset) {
  const Tally &tally = launch.forecast.run.tally;
  uint64_t bits = 0;
  for (const RequestClass &requests : tally.sites[site].classes) {
    const Pattern &pattern = tally.patterns[requests.pattern];
    forEachLane(pattern.active,
                [&](unsigned lane) { bits |= requests.address + pattern.offset[lane] + offset; });
  }
  return bits;
}

/// Whether the siblings that are made as often as `site` use all `width` bytes from `start`.
bool fill(const CountedLaunch &launch, const Siblings &siblings, unsigned site, int64_t start,
          unsigned width) {
  int64_t reached = start;
  for (auto [offset, other] : siblings.near)
    if (offset >= start && offset <= reached &&
        launch.forecast.sites[other].effort.requests == launch.forecast.sites[site].effort.requests)
      reached = std::max(reached, offset + launch.kernel.sites[other].bytes);
  return reached >= start + width;
}

std::string vectorType(const std::string &scalar, unsigned element, unsigned width) {
  std::string count = std::to_string(width / element);
  if (scalar == "half" || scalar == "__nv_bfloat16") {
    if (count == "2")
      return scalar + count;
  } else if (!scalar.empty() && width / element <= 4) {
    return scalar == "float" || scalar == "double" ? scalar + count
                                                   : scalar + count + " or u" + scalar + count;
  }
  return width == 16 ? "uint4" : width == 8 ? "uint2" : width == 4 ? "ushort2" : "uchar2";
}

/// What a wider access needs beyond what this launch has shown.
std::string condition(const CountedLaunch &launch, unsigned number, unsigned width) {
  const Doubt &doubt = launch.forecast.run.tally.sites[launch.typicalSite(number)].doubt;
  unsigned bits = std::countr_zero(width);
  std::string size = std::to_string(width);
  if (doubt.sureBits < bits)
    return ", provided that every such address is a multiple of " + size;
  if (const ArrayShape &array = launch.written(number).array();
      array.isVariable && array.alignment < width)
    return ", provided that " + launch.arrayName(number) + " is declared with alignas(" + size +
           ")";
  return doubt.baseBits < bits
             ? ", provided that " + launch.arrayName(number) + " is aligned to " + size + " bytes"
             : "";
}

/// Whether some pieces of the `width` bytes from `start` have a guard of their own, as at the end
/// of a row.
bool isGuarded(const CountedLaunch &launch, const Siblings &siblings, unsigned number,
               int64_t start, unsigned width) {
  return any_of(siblings.near, [&](const Siblings::Piece &piece) {
    return piece.offset >= start && piece.offset < start + width &&
           launch.written(number).isGuardedApartFrom(
               launch.kernel.descriptions[piece.site].written);
  });
}

Advice wording(const CountedLaunch &launch, unsigned number, unsigned width) {
  const std::string &array = launch.access(number).array;
  std::string size = std::to_string(width);
  std::optional<Record> record = launch.written(number).record();
  Remedy vector{remedy::Vectorize{width}, array};
  if (width == 16 && launch.description(number).isHalfOfCopy)
    return {vector,
            "Clang copies a struct in 8-byte halves; align it to 16 bytes and copy its fields one "
            "by one, which Clang merges"};
  if (record && record->bytes == width && record->alignment >= width)
    return {vector,
            inQuotes(record->name) + " is aligned, but is used item by item; copy it whole " +
                (launch.access(number).op == Op::Load ? "to" : "from") + " a local variable"};
  if (record && record->bytes == width && !record->isFromLibrary)
    return {{remedy::AlignStruct{width}, record->name},
            "declare " + inQuotes(record->name) + " with alignas(" + size + "), and copy it whole"};
  return {vector,
          "move " + size + " bytes at once, through a vector type such as " +
              vectorType(launch.written(number).scalarType(), launch.sourceBytes(number), width)};
}

} // namespace

Widening widenAccess(const CountedLaunch &launch, unsigned number, const Siblings &siblings) {
  unsigned index = launch.typicalSite(number);
  const Site &site = launch.kernel.sites[index];
  if (site.op == Op::Atomic || site.kind != Site::Kind::Plain || launch.written(number).isOrdered())
    return {};
  std::optional<Record> record = launch.written(number).record();
  const Tally &tally = launch.forecast.run.tally;
  Widening result;
  for (unsigned width = widestVector; width > site.bytes; width /= 2) {
    auto start = -static_cast<int64_t>(tally.sites[index].classes[0].address % width);
    // Other launches may reach records that this one does not.
    uint64_t recordBits = record && record->bytes > width ? record->bytes : 0;
    uint64_t bits = addressBits(launch, index, start) | recordBits;
    // To load a field that is not used does no harm.
    bool isWhole = record && record->bytes == width && site.op == Op::Load;
    if (bits % width != 0 || !(isWhole || fill(launch, siblings, index, start, width))) {
      for (int64_t offset :
           map_range(siblings.near, [](const auto &piece) { return piece.offset; }))
        if (siblings.extent % width == 0 && offset <= 0 && offset + width > 0 &&
            fill(launch, siblings, index, offset, width)) {
          uint64_t loose = addressBits(launch, index, offset) | recordBits | width;
          result.looseAlignment = loose & -loose;
        }
      continue;
    }

    Site wide = site;
    wide.bytes = width;
    Costs costs(launch.options.gpus[0], tally.patterns);
    Effort merged;
    for (const RequestClass &requests : tally.sites[index].classes)
      merged +=
          effortOf(launch.options.gpus[0], site.space,
                   costs.of(wide, requests.pattern, requests.address + start)[0], requests.weight);
    Advice advice = wording(launch, number, width);
    if (!isWhole && isGuarded(launch, siblings, number, start, width))
      advice.note += ", where the guards of all its elements hold";
    advice.note += condition(launch, number, width) +
                   outcome(launch, {{{number, merged}}}, number, "one access");
    return {advice, merged.ratio() < launch.threshold(number)};
  }
  return result;
}

} // namespace warplint::engine
