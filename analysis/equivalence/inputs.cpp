#include "analysis/equivalence/inputs.h"

#include <cmath>

namespace warplint::equivalence {
namespace {

using Data = DataSet::Kind;

/// Lists and trees in the input end at this depth, or when there are this many buffers.
constexpr unsigned deepestPointer = 4, mostBuffers = 1 << 18;

/// In words. The usual one is a multiple of most small structs.
constexpr uint32_t usualPeriod = 960;

size_t periodFor(uint32_t recordBytes) {
  size_t words = recordBytes % 4 == 0 ? recordBytes / 4 : 1;
  return words == 0 || usualPeriod % words == 0 || words > 65536
             ? usualPeriod
             : words * (usualPeriod / words + 1);
}

double specialReal(DataSet::Special special, unsigned choice, double sign, double unit) {
  using enum DataSet::Special;
  switch (special) {
  case Scattered:
    return choice % 16 < 2 ? NAN
                           : sign * (choice % 16 == 2  ? INFINITY
                                     : choice % 16 < 6 ? 0
                                                       : 2 * unit);
  case SignedZeros:
    return sign * 0;
  case Signs:
    return sign * (choice % 4 == 0);
  default:
    return special == NotANumber ? NAN : special == Infinity ? INFINITY : -INFINITY;
  }
}

uint64_t randomAt(uint64_t address, DataSet data) {
  return mix(address + data.number * 0x9e3779b97f4a7c15);
}

/// A word's hash in the low half, and its fingerprint in the high one.
uint64_t tracesOf(uint64_t key, DataSet data) {
  return mix(~key + data.number * 0xd1342543de82ef95);
}

/// From -2 to 2.
float mixedFloat(uint64_t random) {
  return static_cast<float>(static_cast<int32_t>(random >> 32)) * 0x1p-30F;
}

} // namespace

size_t Inputs::bufferFor(llvm::StringRef key, llvm::StringRef name) {
  auto [entry, isNew] = byKey.try_emplace(key, buffers.size());
  if (isNew)
    buffers.push_back({name.str()});
  return entry->second;
}

double Inputs::realAt(uint64_t random, int64_t index, Format format) const {
  double unit = static_cast<double>(static_cast<int64_t>(random >> 11) + 1) * 0x1p-53;
  double sign = random % 2 != 0 ? -1 : 1;
  unsigned choice = random >> 1 & 1023;
  if (data.special != DataSet::Special::None)
    return specialReal(data.special, choice, sign, unit);
  switch (data.kind()) {
  case Data::Mixed:
    return format == Format::Float ? mixedFloat(random) : unit * 4 - 2;
  case Data::Ascending:
    return (static_cast<double>(index % (1 << 22)) + unit / 2 + 1) / 1024;
  case Data::Descending:
    return -(static_cast<double>(index % (1 << 22)) + unit / 2 + 1) / 1024;
  case Data::Ties:
    return static_cast<int>(choice % 4) - 1;
  case Data::Positive:
    return unit;
  case Data::Thresholds:
    if (!thresholds.empty()) {
      double threshold = thresholds[choice / 4 % thresholds.size()];
      return choice % 4 < 2 ? threshold
                            : threshold + sign * unit * (threshold != 0 ? threshold : 1e-6);
    }
    [[fallthrough]];
  case Data::Wide: {
    int reach = format <= Format::Half ? 6 : 24;
    return std::ldexp(sign * (1 + unit), static_cast<int>(choice) % (2 * reach) - reach);
  }
  case Data::Sparse:
    return choice % 8 == 0 ? sign * unit : 0;
  default:
    return 0;
  }
}

uint64_t Inputs::integerAt(uint64_t random, int64_t index, Role role) const {
  bool isNumber = role.kind == Role::Kind::Number, isBound = role.kind == Role::Kind::Bound;
  // Bounds pass two warps' worth of lanes. Indices stay within most tables.
  uint64_t range = isNumber ? 1000 : isBound ? 80 : role.bytes == 1 ? 128 : 16;
  auto below = [&](uint64_t end) { return (random >> 32) * end >> 32; };
  switch (data.kind()) {
  case Data::Ascending:
    return isBound ? index * 3 + random % 3 : index;
  case Data::Descending:
    return isNumber ? -1 - index : isBound ? index * 40 + random % 40 : index / 3;
  case Data::Ties:
    return random % (isNumber ? 4 : 3);
  case Data::Thresholds:
    if (!thresholds.empty()) {
      double threshold = thresholds[(random >> 8) % thresholds.size()];
      if (std::fabs(threshold) < (isNumber ? 0x1p62 : 4096))
        return static_cast<int64_t>(threshold) + (isNumber ? random % 3 - 1 : random % 2);
    }
    return below(range);
  case Data::Wide:
    return isNumber ? random : below(range * 2);
  case Data::Sparse:
    return random % 8 == 0 ? below(range) : 0;
  case Data::Zeros:
    return 0;
  default:
    return isNumber && role.bytes == 1 ? random : below(range) + (data.kind() == Data::Positive);
  }
}

uint64_t Inputs::elementAt(uint64_t address, Role role) const {
  uint64_t random = randomAt(address, data);
  int64_t index = offsetAt(address) >> std::countr_zero(role.bytes);
  auto spike = spikes.empty() ? spikes.end() : spikes.find(address & ~uint64_t{3});
  bool isSpike = spike != spikes.end() && role.kind <= Role::Kind::Real;
  if (role.kind == Role::Kind::Real)
    return fromDouble(isSpike ? (spike->second ? 64 : -64) : realAt(random, index, role.format),
                      role.format);
  uint64_t mask = maskOf(role.bytes * 8);
  return isSpike ? mask / 2 + !spike->second : integerAt(random, index, role) & mask;
}

uint64_t Inputs::pointerAt(uint64_t address) {
  const Buffer &holder = buffers[bufferAt(address)];
  if (holder.depth >= deepestPointer || data.kind() == Data::Zeros)
    return 0;
  if (auto known = byPointer.find(address); known != byPointer.end())
    return addressOf(known->second);
  if (buffers.size() >= mostBuffers)
    return 0;
  byPointer[address] = buffers.size();
  Buffer target{.name = holder.name + "[" + std::to_string(offsetAt(address) / 8) + "]",
                .depth = holder.depth + 1};
  buffers.push_back(std::move(target));
  return addressOf(buffers.size() - 1);
}

Role Inputs::roleAt(uint64_t address, const Site &site) {
  Buffer &buffer = buffers[bufferAt(address)];
  std::vector<Role> &roles = buffer.roles;
  if (roles.empty())
    roles.resize(buffer.depth == 0 ? periodFor(site.recordBytes) : 48);
  auto word = static_cast<uint32_t>(address >> 2), period = static_cast<uint32_t>(roles.size());
  uint32_t index = period == usualPeriod ? word % usualPeriod : word % period;
  if (roles[index].kind == Role::Kind::None) {
    roles[index] = site.role.kind == Role::Kind::None ? Role{Role::Kind::Number} : site.role;
    buffer.floats += roles[index].format == Format::Float;
    if (roles[index].bytes == 8 && (index ^ 1) < roles.size()) {
      buffer.floats -= roles[index ^ 1].format == Format::Float;
      roles[index ^ 1] = roles[index];
    }
  }
  return roles[index];
}

Value Inputs::wordAt(uint64_t address, const Site &site, unsigned first, unsigned end) {
  Role role = roleAt(address, site);
  uint64_t bits = 0, whole = address & ~uint64_t{7}, shift = (address - whole) * 8;
  if (role.kind == Role::Kind::Pointer)
    return Value::constant(pointerAt(whole) >> shift & maskOf(32));
  if (role.bytes == 8)
    bits = elementAt(whole, role) >> shift & maskOf(32);
  else
    for (unsigned byte = first & -role.bytes; byte < end; byte += role.bytes)
      bits |= elementAt(address + byte, role) << byte * 8;
  uint64_t traces = tracesOf(identifiesEquals ? bits : address, data);
  return isPrecise ? Value::constant(bits) : Value{bits, traces & maskOf(32), traces >> 32};
}

LaneMask Inputs::loadWords(const Instruction &at, const Site &site, Registers registers,
                           LaneMask lanes) {
  const uint64_t *addresses = registers(at.a).data();
  const Buffer &buffer = buffers[bufferAt(addresses[std::countr_zero(lanes)])];
  if (site.bytes != 4 || site.alignment < 4 || identifiesEquals || isPrecise)
    return lanes;
  Lanes &bits = registers(at.result);
  LaneMask left = 0;
  if (buffer.floats != 0 && buffer.floats == buffer.roles.size() && data.kind() == Data::Mixed &&
      data.special == DataSet::Special::None && spikes.empty())
    assign(bits, lanes, [=, data = data](size_t lane) -> uint64_t {
      return std::bit_cast<uint32_t>(mixedFloat(randomAt(addresses[lane], data)));
    });
  else
    forEachLane(lanes, [&](unsigned lane) {
      if (lane != 0 && (lanes & ~left & 1U << (lane - 1)) != 0 &&
          addresses[lane] == addresses[lane - 1])
        bits[lane] = bits[lane - 1];
      else if (Role role = roleAt(addresses[lane], site); role.bytes == 4)
        bits[lane] = elementAt(addresses[lane], role);
      else
        left |= 1U << lane;
    });
  Lanes traces{};
  assign(traces, lanes, [=, data = data](size_t lane) { return tracesOf(addresses[lane], data); });
  assign(registers(at.result, 1), lanes, [&](size_t lane) { return traces[lane] & maskOf(32); });
  assign(registers(at.result, 2), lanes, [&](size_t lane) { return traces[lane] >> 32; });
  return left;
}

Value Inputs::load(uint64_t address, const Site &site) {
  if (site.bytes == 4 && address % 4 == 0)
    return wordAt(address, site);
  Value value;
  for (unsigned done = 0; done < site.bytes;) {
    unsigned skipped = (address + done) % 4, taken = std::min(4 - skipped, site.bytes - done);
    Value word = wordAt(address + done - skipped, site, skipped, skipped + taken);
    for (uint64_t Value::*which : {&Value::bits, &Value::hash, &Value::fingerprint})
      value.*which |= (word.*which >> skipped * 8 & maskOf(taken * 8)) << done * 8;
    done += taken;
  }
  return value;
}

Value Inputs::argument(uint64_t key, Role role) const {
  uint64_t random = mix(key, data.number), mask = maskOf(role.bytes * 8);
  uint64_t bits = fromDouble(realAt(random, random % 1024, role.format), role.format);
  return isPrecise ? Value::constant(bits)
                   : Value{bits, mix(random, 1) & mask, mix(random, 2) & mask};
}

} // namespace warplint::equivalence
