// The loads of a whole warp. Most have no hazard, and need less than `Memory::load` does for each
// lane.

#include "analysis/equivalence/memory.h"

namespace warplint::equivalence {
namespace {

/// The lanes whose access is aligned, and lies within the `bytes` from `start`.
LaneMask lanesWithin(const Lanes &addresses, LaneMask lanes, const Site &site, uint64_t start,
                     uint64_t bytes) {
  if (bytes < site.bytes)
    return 0;
  return lanesWhere(lanes, [=, own = addresses.data(), last = bytes - site.bytes,
                            lowBits = uint64_t{site.alignment - 1}](size_t lane) {
    return (own[lane] - start <= last) & ((own[lane] & lowBits) == 0);
  });
}

} // namespace

LaneMask Memory::loadShared(const Instruction &at, Registers registers, LaneMask lanes,
                            unsigned first) {
  const Site &site = code.sites[at.number];
  const Lanes &addresses = registers(at.a);
  const size_t window = windowAt(addresses[std::countr_zero(lanes)]);
  const uint64_t start = uint64_t{window} << windowBits, origin = start - objects[window].offset;
  if (site.alignment < std::min<unsigned>(site.bytes, 4))
    return lanes;
  LaneMask done = lanesWithin(addresses, lanes, site, start, objects[window].bytes);
  // Two readers of one address show every race that more would. Each eight lanes keep two.
  const LaneMask likeFirst = lanesWhere(
      done, [own = addresses.data()](size_t lane) { return own[lane] == own[lane & ~size_t{7}]; });
  const LaneMask repeats = likeFirst & (likeFirst & likeFirst >> 1 & 0x01010101) * 0xfc;
  const unsigned granuleBits = code.granuleBits;
  for (unsigned byte = 0; byte < site.bytes; byte += 1U << granuleBits)
    for (LaneMask rest = done & ~repeats; rest != 0; rest &= rest - 1) {
      const unsigned lane = std::countr_zero(rest);
      History &history = sharedHistory[(addresses[lane] - origin + byte) >> granuleBits];
      if (!ordering.isSettled(history.writes[0]))
        return lanes;
      ordering.remember(
          history.reads,
          {ordering.now(), static_cast<uint16_t>(first + lane), static_cast<uint16_t>(at.number)},
          false);
    }
  for (unsigned word = 0; word < 3; ++word) {
    const uint8_t *plane = shared.planes.data() + word * shared.stride;
    const uint64_t mask = maskOf(8 * site.bytes);
    Lanes &out = registers(at.result, word);
    auto read = [&](unsigned lane) {
      uint64_t bytes = 0;
      std::memcpy(&bytes, plane + (addresses[lane] - origin), 8);
      out[lane] = bytes & mask;
    };
    if (done == allLanes)
      for (unsigned lane = 0; lane < 32; ++lane)
        read(lane);
    else
      forEachLane(done, read);
  }
  return lanes & ~done;
}

LaneMask Memory::loadInputs(const Instruction &at, Registers registers, LaneMask lanes,
                            unsigned first) {
  const Site &site = code.sites[at.number];
  const Lanes &addresses = registers(at.a);
  const uint64_t buffer = bufferAt(addresses[std::countr_zero(lanes)]), start = addressOf(buffer);
  if (buffer >= run.buffers.size() || run.buffers[buffer].variable || plan.onInput ||
      (inputs.buffers[buffer].isWritten && !plan.onStore))
    return lanes;
  BufferUse &use = run.buffers[buffer];
  const uint64_t room = uint64_t{1} << (bufferBits - 1);
  LaneMask inside =
      lanesWithin(addresses, lanes, site, start, std::min(use.bytes.value_or(room), room));
  if (inside == 0)
    return lanes;
  use.wasRead = true;
  LaneMask further = lanesWhere(inside, [=, own = addresses.data(), low = use.low, high = use.high,
                                         bytes = site.bytes](size_t lane) {
    auto offset = static_cast<int64_t>(own[lane] - start);
    return (offset < low) | (offset + bytes > high);
  });
  forEachLane(further, [&](unsigned lane) {
    use.reach(
        addresses[lane] - start, site.bytes,
        {ordering.now(), static_cast<uint16_t>(first + lane), static_cast<uint16_t>(at.number)});
  });
  return (lanes & ~inside) | inputs.loadWords(at, site, registers, inside);
}

void Memory::load(const Instruction &at, Registers registers, LaneMask lanes, unsigned first) {
  const Lanes &addresses = registers(at.a);
  const Space space = spaceOf(addresses[std::countr_zero(lanes)]);
  if (space != Space::Local)
    lanes = space == Space::Shared ? loadShared(at, registers, lanes, first)
                                   : loadInputs(at, registers, lanes, first);
  // Two readers of one address show every race that more would.
  unsigned previous = 0, repeats = 0;
  Value value;
  forEachLane(lanes, [&](unsigned lane) {
    repeats = addresses[lane] == addresses[previous] ? repeats + 1 : 1;
    if (repeats <= 2 || spaceOf(addresses[lane]) == Space::Local)
      value = load(addresses[lane], at.number, first + lane);
    registers.set(at.result, previous = lane, value);
  });
}

} // namespace warplint::equivalence
