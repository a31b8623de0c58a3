// Conversions, negations and functions of floats.

#include "analysis/equivalence/arithmetic.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/Support/xxhash.h>

#include <cmath>

using llvm::APFloat;

namespace warplint::equivalence {
namespace {

/// A float that does not fit gives the nearest integer that does, and a NaN 0.
uint64_t convertedBits(const Instruction &at, uint64_t bits) {
  bool isSigned = at.number == 1, isExact = false;
  if (at.format == Format::Integer) {
    if (double number = toDouble(bits, at.source); roundingOf(at) == RoundingMode::TowardZero &&
                                                   at.width >= 32 && number >= 0 && number < 0x1p31)
      return static_cast<uint64_t>(number);
    llvm::APSInt result(at.width, !isSigned);
    apFloatOf(bits, at.source).convertToInteger(result, roundingOf(at), &isExact);
    bool isWideNan =
        std::isnan(toDouble(bits, at.source)) && (at.width == 64 || at.source == Format::Double);
    return isWideNan ? uint64_t{1} << (at.width - 1) : result.getZExtValue();
  }
  if (at.source == Format::Integer && at.width > 32) {
    APFloat result = apFloatOf(0, at.format);
    result.convertFromAPInt(llvm::APInt(at.width, bits), isSigned, roundingOf(at));
    return bitsOf(result, at.format);
  }
  double number = at.source != Format::Integer ? toDouble(bits, at.source)
                  : isSigned                   ? static_cast<double>(signedOf(bits, at.width))
                                               : static_cast<double>(bits);
  return roundingOf(at) == toNearest ? fromDouble(number, at.format)
                                     : roundTo(number, at.format, roundingOf(at));
}

Value convert(const Instruction &at, const Value &value) {
  uint64_t bits = convertedBits(at, value.bits);
  bool isToInteger = at.format == Format::Integer;
  bool keepsField = at.source >= Format::Float && at.format >= Format::Float;
  if (value.isExact() || (value.isConstant() && isToInteger))
    return Value::constant(bits);
  uint64_t mask = maskOf(isToInteger ? at.width : widthOf(at.format));
  uint64_t kind = static_cast<uint64_t>(at.source) * 16 + at.number * 8;
  uint64_t salt = (kind + static_cast<uint64_t>(at.format)) * 8 + at.variant;
  uint64_t real = at.source == Format::Integer ? value.fingerprint : realOf(value, at.source);
  if (!keepsField)
    real = isToInteger ? mix(salt, real) & mask : reduce(mix(kind, real), at.format) & mask;
  return {bits, value.isConstant() ? bits : mix(salt, value.hash) & mask, real};
}

/// `number` parts a fast form of a function from the accurate one, which has the same fingerprint.
Value call(const Instruction &at, const Value &a, const Value &b, const Value &c) {
  Format format = at.format;
  uint64_t bits =
      fromDouble(mathFunctions()[at.variant].compute(
                     toDouble(a.bits, format), toDouble(b.bits, format), toDouble(c.bits, format)),
                 format);
  uint64_t real =
      mix(mix(mix(at.variant, realOf(a, format)), realOf(b, format)), realOf(c, format));
  if (mathFunctions()[at.variant].onlyRounds)
    real = realOf(a, format);
  // The bits of a fast form are not known, so it gives no constant.
  if (at.number == 0 && a.isConstant() && b.isConstant() && c.isConstant())
    return {bits, bits, a.isExact() && b.isExact() && c.isExact() ? bits : reduce(real, format)};
  uint64_t hash = mix(mix(mix(at.variant + 256 * at.number, a.hash), b.hash), c.hash);
  return {bits, hash & maskOf(widthOf(format)), reduce(real, format)};
}

Value opaque(const Instruction &at, llvm::StringRef name, const Value &a, const Value &b,
             const Value &c) {
  auto word = [&](uint64_t Value::*which, uint64_t salt) {
    return mix(mix(mix(llvm::xxh3_64bits(name) + salt, a.*which), b.*which), c.*which) &
           maskOf(at.width);
  };
  uint64_t bits = word(&Value::bits, 0);
  return {at.format == Format::Integer ? bits : fromDouble(bits % 1024 / 512.0, at.format),
          word(&Value::hash, 1), word(&Value::fingerprint, 2)};
}

Value negate(Format format, const Value &value) {
  uint64_t sign = uint64_t{1} << (widthOf(format) - 1);
  if (value.isExact())
    return Value::constant(value.bits ^ sign);
  return {value.bits ^ sign, value.hash ^ sign,
          reduce(primeOf(format) - realOf(value, format), format)};
}

} // namespace

void computeFloats(const Instruction &at, const Code &code, Registers registers, LaneMask lanes) {
  if (at.op <= Op::FloatFma)
    return computeSums(at, registers, lanes);
  std::optional<std::array<Value, 3>> previous;
  Value result;
  forEachLane(lanes, [&](unsigned lane) {
    Value a = registers.get(at.a, lane), b = registers.get(at.b, lane),
          c = registers.get(at.c, lane);
    if (std::array operands{a, b, c}; std::exchange(previous, operands) != operands)
      result = at.op == Op::Negate     ? negate(at.format, a)
               : at.op == Op::Convert  ? convert(at, a)
               : at.op == Op::Function ? call(at, a, b, c)
                                       : opaque(at, code.sites[at.number].text, a, b, c);
    registers.set(at.result, lane, result);
  });
}

} // namespace warplint::equivalence
