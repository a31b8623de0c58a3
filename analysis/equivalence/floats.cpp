#include "analysis/equivalence/arithmetic.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/Support/xxhash.h>

#include <cmath>

using llvm::APFloat;

namespace warplint::equivalence {
namespace {

RoundingMode roundingOf(const Instruction &at) { return static_cast<RoundingMode>(at.variant); }

uint64_t directedBits(const Instruction &at, uint64_t a, uint64_t b, uint64_t c) {
  APFloat x = apFloatOf(a, at.format), y = apFloatOf(b, at.format);
  if (at.op == Op::FloatAdd)
    x.add(y, roundingOf(at));
  else if (at.op == Op::FloatMultiply)
    x.multiply(y, roundingOf(at));
  else if (at.op == Op::FloatDivide)
    x.divide(y, roundingOf(at));
  else
    x.fusedMultiplyAdd(y, apFloatOf(c, at.format), roundingOf(at));
  return bitsOf(x, at.format);
}

/// The hash of a sum, a product or a quotient.
class Hasher {
public:
  /// Bits 0 and 1 of a sum's `number` say that a or b is a product which the compiler may fuse with
  /// it. Of two such products it fuses one, so then their order counts.
  explicit Hasher(const Instruction &at) {
    uint64_t fused = at.op == Op::FloatAdd ? at.number % 4 : 0;
    uint64_t kind = (at.number - fused) << 24 | at.variant << 16 |
                    static_cast<uint64_t>(at.format) << 8 | static_cast<uint64_t>(at.op);
    first = mix(kind, fused % 2) | 1;
    second = mix(kind, at.op == Op::FloatDivide || fused == 3 ? 2 : fused / 2) | 1;
  }

  uint64_t operator()(uint64_t a, uint64_t b) const {
    uint64_t sum = spread(a, first) + spread(b, second);
    sum = (sum ^ sum >> 32) * 0x9e3779b97f4a7c15;
    return sum ^ sum >> 32;
  }

private:
  static uint64_t spread(uint64_t hash, uint64_t salt) {
    uint64_t product = (hash + salt) * salt;
    return product ^ product >> 29;
  }

  uint64_t first, second;
};

/// The sums and products of floats that have inputs in them, which are most of all steps. Gives the
/// lanes that it leaves to `arithmetic`.
template <class Operation>
LaneMask ofData(const Instruction &at, Registers registers, LaneMask lanes, Operation operation) {
  if (at.format != Format::Float || roundingOf(at) != toNearest || !at.a.isTraced || !at.b.isTraced)
    return lanes;
  const Lanes *__restrict a = &registers(at.a), *__restrict b = &registers(at.b);
  Lanes *__restrict out = &registers(at.result);
  const Hasher hasher(at);
  LaneMask left = 0;
  forEachLane(lanes, [&](unsigned lane) {
    float result = operation(std::bit_cast<float>(static_cast<uint32_t>(a[0][lane])),
                             std::bit_cast<float>(static_cast<uint32_t>(b[0][lane])));
    if (a[0][lane] == a[1][lane] || b[0][lane] == b[1][lane] || std::isnan(result))
      left |= 1U << lane;
    out[0][lane] = std::bit_cast<uint32_t>(result);
    out[1][lane] = static_cast<uint32_t>(hasher(a[1][lane], b[1][lane]));
    out[2][lane] = operation(a[2][lane], b[2][lane]) % widePrime;
  });
  return left;
}

/// The inverses of all lanes, for the price of one and three products each.
Lanes inversesOf(const Instruction &at, Registers registers, LaneMask lanes) {
  Lanes elements{}, inverses{};
  uint64_t product = 1;
  forEachLane(lanes, [&](unsigned lane) {
    elements[lane] = realOf(registers.get(at.b, lane), at.format);
    if (elements[lane] != 0)
      product = reduce((inverses[lane] = product) * elements[lane], at.format);
  });
  product = inverseOf(product, at.format);
  for (unsigned lane = 32; lane-- > 0;)
    if (elements[lane] != 0) {
      inverses[lane] = reduce(inverses[lane] * product, at.format);
      product = reduce(product * elements[lane], at.format);
    }
  return inverses;
}

/// A double holds the exact product of two floats, and rounds their sum and quotient harmlessly.
template <Op op, bool isFloat>
void arithmetic(const Instruction &at, Registers registers, LaneMask lanes) {
  const Format format = isFloat ? Format::Float : at.format;
  const bool isDirected = roundingOf(at) != toNearest;
  const Hasher hasher(at);
  Lanes inverses;
  if (op == Op::FloatDivide)
    inverses = inversesOf(at, registers, lanes);
  forEachLane(lanes, [&, result = at.result, first = at.a, second = at.b](unsigned lane) {
    Value a = registers.get(first, lane), b = registers.get(second, lane), c;
    double x = toDouble(a.bits, format), y = toDouble(b.bits, format), z = 0;
    uint64_t real = realOf(a, format);
    if constexpr (op == Op::FloatAdd) {
      z = x + y;
      real += realOf(b, format);
    } else if constexpr (op == Op::FloatMultiply) {
      z = x * y;
      real *= realOf(b, format);
    } else if constexpr (op == Op::FloatDivide) {
      z = x / y;
      real *= inverses[lane];
    } else {
      c = registers.get(at.c, lane);
      z = toDouble(c.bits, format);
      z = isFloat ? std::fmaf(x, y, z) : std::fma(x, y, z);
      real = real * realOf(b, format) + realOf(c, format);
    }
    uint64_t bits = isDirected ? directedBits(at, a.bits, b.bits, c.bits) : fromDouble(z, format);
    bool isConstant = a.isConstant() && b.isConstant() && c.isConstant();
    uint64_t hash = hasher(a.hash, b.hash);
    hash = (op == Op::FloatFma ? mix(hash, c.hash) : hash) & maskOf(widthOf(format));
    if (op == Op::FloatAdd && b.hash == 0 && b.bits == 0 && at.absorbsZero)
      hash = a.hash;
    registers.set(result, lane, {bits, isConstant ? bits : hash, reduce(real, format)});
  });
}

template <Op op> void arithmetic(const Instruction &at, Registers registers, LaneMask lanes) {
  if (lanes == 0)
    return;
  if (at.format == Format::Float)
    arithmetic<op, true>(at, registers, lanes);
  else
    arithmetic<op, false>(at, registers, lanes);
}

/// A float that does not fit gives the nearest integer that does, and a NaN 0.
uint64_t convertedBits(const Instruction &at, uint64_t bits) {
  bool isSigned = at.number == 1, isExact = false;
  if (at.format == Format::Integer) {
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
  switch (at.op) {
  case Op::FloatAdd:
    return arithmetic<Op::FloatAdd>(at, registers, ofData(at, registers, lanes, std::plus<>()));
  case Op::FloatMultiply:
    return arithmetic<Op::FloatMultiply>(at, registers,
                                         ofData(at, registers, lanes, std::multiplies<>()));
  case Op::FloatDivide:
    return arithmetic<Op::FloatDivide>(at, registers, lanes);
  case Op::FloatFma:
    return arithmetic<Op::FloatFma>(at, registers, lanes);
  default:
    forEachLane(lanes, [&](unsigned lane) {
      Value a = registers.get(at.a, lane), b = registers.get(at.b, lane),
            c = registers.get(at.c, lane);
      registers.set(at.result, lane,
                    at.op == Op::Negate     ? negate(at.format, a)
                    : at.op == Op::Convert  ? convert(at, a)
                    : at.op == Op::Function ? call(at, a, b, c)
                                            : opaque(at, code.sites[at.number].text, a, b, c));
    });
  }
}

} // namespace warplint::equivalence
