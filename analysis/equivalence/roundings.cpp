// What the executor remembers, so that rounding does not hide that two real numbers are equal.

#include "analysis/equivalence/executor.h"

#include <cmath>

namespace warplint::equivalence {

void Executor::roundAlike(const Instruction &at, Registers registers, LaneMask lanes) {
  bool makesInteger = at.op == Op::Convert && at.format == Format::Integer;
  Format format = makesInteger ? at.source : at.format;
  if (format < Format::Float || (!makesInteger && at.op != Op::Compare && at.op != Op::Extreme))
    return;
  for (Register operand : {at.a, at.b})
    forEachLane(lanes, [&](unsigned lane) {
      Value value = registers.get(operand, lane);
      if (value.isExact() || !std::isfinite(toDouble(value.bits, format)))
        return;
      uint64_t key = realOf(value, format) * 2 + (format == Format::Double);
      uint64_t bits = plan.firstBits->try_emplace(key, value.bits).first->second;
      registers.set(operand, lane,
                    {bits, value.isConstant() ? bits : value.hash, value.fingerprint});
    });
}

/// A half has no room for a float's fingerprint. That is kept aside, for when it is widened again.
void Executor::keepReals(const Instruction &at, Registers registers, LaneMask lanes) {
  constexpr size_t mostKept = 1 << 23;
  bool narrows = at.source >= Format::Float;
  if (std::min(at.source, at.format) == Format::Integer || narrows == (at.format >= Format::Float))
    return;
  forEachLane(lanes, [&](unsigned lane) {
    Value narrow = registers.get(narrows ? at.result : at.a, lane);
    if (narrow.isExact())
      return;
    uint64_t key = narrow.bits | narrow.hash << 16 | narrow.fingerprint << 32 |
                   static_cast<uint64_t>(std::min(at.source, at.format)) << 48;
    if (narrows && reals.size() < mostKept)
      reals[key] = realOf(registers.get(at.a, lane), at.source);
    else if (auto kept = reals.find(key); !narrows && kept != reals.end())
      registers(at.result, 2)[lane] = kept->second;
  });
}

} // namespace warplint::equivalence
