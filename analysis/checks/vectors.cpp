#include "analysis/checks/remedies.h"
#include "analysis/checks/spacing.h"
#include "analysis/hardware/blocks.h"
#include "support/wording.h"

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr unsigned widestVector = 16;

/// The low bits that are set in some lane's address, once that is moved by `offset`.
uint64_t addressBits(const Context &context, unsigned site, int64_t offset) {
  const Tally &tally = context.forecast.run.tally;
  uint64_t bits = 0;
  for (const RequestClass &requests : tally.sites[site].classes) {
    const Pattern &pattern = tally.patterns[requests.pattern];
    forEachLane(pattern.active,
                [&](unsigned lane) { bits |= requests.address + pattern.offset[lane] + offset; });
  }
  return bits;
}

/// Whether the siblings that are made as often as `site` use all `width` bytes from `start`.
bool fill(const Context &context, const Siblings &siblings, unsigned site, int64_t start,
          unsigned width) {
  int64_t reached = start;
  for (auto [offset, other] : siblings.near)
    if (offset >= start && offset <= reached &&
        context.forecast.sites[other].effort.requests ==
            context.forecast.sites[site].effort.requests)
      reached = std::max(reached, offset + context.kernel.sites[other].bytes);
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
std::string condition(const Context &context, unsigned number, unsigned width) {
  const Doubt &doubt = context.forecast.run.tally.sites[context.typicalSite(number)].doubt;
  unsigned bits = std::countr_zero(width);
  std::string size = std::to_string(width);
  if (doubt.sureBits < bits)
    return ", provided that every such address is a multiple of " + size;
  if (const ArrayShape &array = context.written(number).array();
      array.isVariable && array.alignment < width)
    return ", provided that " + context.arrayName(number) + " is declared with alignas(" + size +
           ")";
  return doubt.baseBits < bits
             ? ", provided that " + context.arrayName(number) + " is aligned to " + size + " bytes"
             : "";
}

/// Whether some pieces of the `width` bytes from `start` have a guard of their own, as at the end
/// of a row.
bool isGuarded(const Context &context, const Siblings &siblings, unsigned number, int64_t start,
               unsigned width) {
  return any_of(siblings.near, [&](const Siblings::Piece &piece) {
    return piece.offset >= start && piece.offset < start + width &&
           context.written(number).isGuardedApartFrom(
               context.kernel.descriptions[piece.site].written);
  });
}

Advice wording(const Context &context, unsigned number, unsigned width) {
  const std::string &array = context.access(number).array;
  std::string size = std::to_string(width);
  std::optional<Record> record = context.written(number).record();
  if (width == 16 && context.description(number).isHalfOfCopy)
    return {Advice::Edit::Vector,
            array,
            width,
            {"Clang copies a struct in 8-byte halves; align it to 16 bytes and copy its fields one "
             "by one, which Clang merges"}};
  if (record && record->bytes == width && record->alignment >= width)
    return {Advice::Edit::Vector,
            array,
            width,
            {inQuotes(record->name) + " is aligned, but is used item by item; copy it whole " +
             (context.access(number).op == Op::Load ? "to" : "from") + " a local variable"}};
  if (record && record->bytes == width && !record->isLibrarys)
    return {
        Advice::Edit::Vector,
        record->name,
        width,
        {"declare " + inQuotes(record->name) + " with alignas(" + size + "), and copy it whole"},
        {{remedy::AlignStruct{width}, record->name}}};
  return {Advice::Edit::Vector,
          array,
          width,
          {"move " + size + " bytes at once, through a vector type such as " +
           vectorType(context.written(number).scalarType(), context.sourceBytes(number), width)},
          {{remedy::Vectorize{width}, array}}};
}

} // namespace

Widening widenAccess(const Context &context, unsigned number, const Siblings &siblings) {
  unsigned index = context.typicalSite(number);
  const Site &site = context.kernel.sites[index];
  if (site.op == Op::Atomic || site.kind != Site::Kind::Plain ||
      context.written(number).isOrdered())
    return {};
  std::optional<Record> record = context.written(number).record();
  const Tally &tally = context.forecast.run.tally;
  Widening result;
  for (unsigned width = widestVector; width > site.bytes; width /= 2) {
    auto start = -static_cast<int64_t>(tally.sites[index].classes[0].address % width);
    // Other launches may reach records that this one does not.
    uint64_t recordBits = record && record->bytes > width ? record->bytes : 0;
    uint64_t bits = addressBits(context, index, start) | recordBits;
    // To load a field that is not used does no harm.
    bool isWhole = record && record->bytes == width && site.op == Op::Load;
    if (bits % width != 0 || !(isWhole || fill(context, siblings, index, start, width))) {
      for (int64_t offset :
           map_range(siblings.near, [](const auto &piece) { return piece.offset; }))
        if (siblings.extent % width == 0 && offset <= 0 && offset + width > 0 &&
            fill(context, siblings, index, offset, width)) {
          uint64_t loose = addressBits(context, index, offset) | recordBits | width;
          result.looseAlignment = loose & -loose;
        }
      continue;
    }

    Site wide = site;
    wide.bytes = width;
    Costs costs(context.options.gpus[0], tally.patterns);
    Effort merged;
    for (const RequestClass &requests : tally.sites[index].classes)
      merged +=
          effortOf(context.options.gpus[0], site.space,
                   costs.of(wide, requests.pattern, requests.address + start)[0], requests.weight);
    Advice remedy = wording(context, number, width);
    if (!isWhole && isGuarded(context, siblings, number, start, width))
      remedy.notes[0] += ", where the guards of all its elements hold";
    remedy.notes[0] += condition(context, number, width) +
                       outcome(context, {{{number, merged}}}, number, "one access");
    return {remedy, merged.ratio() < context.threshold(number)};
  }
  return result;
}

} // namespace warplint::engine
