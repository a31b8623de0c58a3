#include "analysis/warp/inputs.h"

#include "analysis/kernel/addresses.h"

namespace warplint::engine {
namespace {

/// `cudaMalloc` aligns to 256 bytes.
constexpr unsigned allocationBits = 8;
/// Numbers below this are left to the module's own variables.
constexpr unsigned firstAllocation = 4096;

} // namespace

std::optional<uint64_t> knownBits(const Launch &launch, ArgumentPlace place, unsigned bytes) {
  auto [parameter, offset] = place;
  if (parameter >= launch.arguments.size() || bytes > 8)
    return std::nullopt;
  uint64_t value = 0;
  unsigned found = 0;
  for (const ArgumentField &field : launch.arguments[parameter])
    for (unsigned n = 0; n < bytes && field.kind == ArgumentField::Kind::Bits; ++n)
      if (unsigned at = offset + n - field.offset; at < std::min(field.bytes, 8U)) {
        value |= (field.value >> 8 * at & 0xff) << 8 * n;
        found |= 1 << n;
      }
  return found + 1 == 1U << bytes ? std::optional(value) : std::nullopt;
}

const Lanes &Inputs::argument(ArgumentPlace place, const Operation &reader) {
  auto [entry, isNew] = arguments.try_emplace({place, reader.bits});
  if (isNew)
    entry->second = read(place, reader);
  return entry->second;
}

Lanes Inputs::read(ArgumentPlace place, const Operation &reader) {
  const Launch &launch = *scenario.launch;
  unsigned bytes = (reader.bits + 7) / 8;
  if (std::optional<uint64_t> bits = knownBits(launch, place, bytes))
    return constantLanes(wrap(*bits, reader.bits));
  uint64_t identity = 0;
  if (place.first < launch.arguments.size())
    for (const ArgumentField &field : launch.arguments[place.first]) {
      if (field.offset != place.second || field.bytes != bytes)
        continue;
      if (field.kind == ArgumentField::Kind::Allocation)
        return newAllocation(allocationBits, field.value);
      identity = field.value;
    }
  if (static_cast<ValueKind>(reader.detail) == ValueKind::Pointer)
    return newAllocation(0, 0);
  if (identity == 0)
    return assume(place, reader, 0);
  auto [entry, isNew] = byIdentity.try_emplace(identity);
  if (isNew)
    entry->second = assume(place, reader, identity);
  return entry->second;
}

Lanes Inputs::assume(ArgumentPlace place, const Operation &reader, uint64_t identity) {
  auto kind = static_cast<ValueKind>(reader.detail);
  int64_t value = kind == ValueKind::Float || reader.bits <= 8 ? 1 : scenario.assume(place);
  for (unsigned axis = 0; axis < 3; ++axis)
    if (identity != 0 && scenario.launch->blockIdentity[axis] == identity)
      value = scenario.block[axis];
  // Arguments past the last bit share it.
  Sources source = Sources{1} << std::min<size_t>(source::firstArgument + assumedValues.size(), 63);
  assumedValues.push_back({place, reader.origin, kind, value, source});
  Lanes lanes = constantLanes(kind == ValueKind::Float ? floatBits(value, reader.bits)
                                                       : wrap(value, reader.bits));
  lanes.doubt = {.sources = source, .sureBits = 0};
  return lanes;
}

Lanes Inputs::newAllocation(unsigned alignedBits, uint64_t offset) {
  Lanes lanes =
      constantLanes(addresses::ofObject(Space::Global, firstAllocation + allocations++) + offset);
  lanes.doubt.baseBits = alignedBits;
  return lanes;
}

Lanes Inputs::standIn(const Operation &reader, Doubt doubt) {
  auto kind = static_cast<ValueKind>(reader.detail);
  auto [entry, isNew] = standIns.try_emplace(reader.origin);
  if (isNew)
    entry->second = kind == ValueKind::Pointer ? newAllocation(0, 0).lane[0]
                    : kind == ValueKind::Float ? floatBits(1, reader.bits)
                    : reader.bits <= 8         ? wrap(1, reader.bits)
                                               : wrap(256 * standIns.size(), reader.bits);
  Lanes lanes = constantLanes(entry->second);
  lanes.doubt = {.sources = doubt.sources, .shape = doubt.shape, .sureBits = 0};
  if (kind == ValueKind::Pointer)
    lanes.doubt.baseBits = 0;
  return lanes;
}

} // namespace warplint::engine
