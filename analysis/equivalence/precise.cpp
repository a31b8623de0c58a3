#include "analysis/equivalence/precise.h"

#include <algorithm>
#include <cmath>

namespace warplint::equivalence {
namespace {

/// What 1 stands for in the rest of `rounded`, which is finite.
double unitOf(double rounded, Format format) {
  double binade = std::bit_cast<double>(std::bit_cast<uint64_t>(rounded) & uint64_t{2047} << 52);
  return binade / static_cast<double>(uint64_t{1} << (fractionBitsOf(format) + widthOf(format)));
}

double resultOf(const Instruction &at, double x, double y, double z) {
  switch (at.op) {
  case Op::FloatAdd:
    return x + y;
  case Op::FloatMultiply:
    return x * y;
  case Op::FloatDivide:
    return x / y;
  case Op::FloatFma:
    return std::fma(x, y, z);
  case Op::Negate:
    return -x;
  case Op::Function:
    return mathFunctions()[at.variant].onlyRounds ? x
                                                  : mathFunctions()[at.variant].compute(x, y, z);
  default:
    return x;
  }
}

} // namespace

double preciseNumber(const Value &value, Format format) {
  double rounded = toDouble(value.bits, format);
  if (format == Format::Double || value.fingerprint == value.bits || !std::isfinite(rounded))
    return rounded;
  return rounded +
         signedOf(value.fingerprint ^ value.bits, widthOf(format)) * unitOf(rounded, format);
}

Value preciseValue(double number, Format format) {
  uint64_t bits = fromDouble(number, format);
  double rounded = toDouble(bits, format);
  if (format == Format::Double || rounded == 0 || !std::isfinite(rounded))
    return Value::constant(bits);
  auto most = static_cast<double>(maskOf(widthOf(format) - 1));
  auto rest =
      static_cast<int64_t>(std::clamp((number - rounded) / unitOf(rounded, format), -most, most));
  uint64_t word = bits ^ (rest & maskOf(widthOf(format)));
  return {bits, word, word};
}

void computePrecisely(const Instruction &at, const Code &code, Registers registers,
                      LaneMask lanes) {
  bool converts = at.op == Op::Convert;
  if (at.op == Op::Opaque || (converts && std::min(at.source, at.format) == Format::Integer)) {
    computeFloats(at, code, registers, lanes);
    return forEachLane(lanes, [&](unsigned lane) {
      registers.set(at.result, lane, Value::constant(registers(at.result)[lane]));
    });
  }
  forEachLane(lanes, [&, format = converts ? at.source : at.format](unsigned lane) {
    auto read = [&](Register operand) {
      return preciseNumber(registers.get(operand, lane), format);
    };
    registers.set(at.result, lane,
                  preciseValue(resultOf(at, read(at.a), read(at.b), read(at.c)), at.format));
  });
}

} // namespace warplint::equivalence
