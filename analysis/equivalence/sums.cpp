// Sums, products and quotients of floats, which are most of all steps. Each of the three words is
// computed for the whole warp at once.

#include "analysis/equivalence/arithmetic.h"

#include <cmath>

using llvm::APFloat;

namespace warplint::equivalence {
namespace {

template <Op op, class Number> Number calculate(Number x, Number y, Number z) {
  if constexpr (op == Op::FloatFma)
    return std::fma(x, y, z);
  return op == Op::FloatAdd ? x + y : op == Op::FloatMultiply ? x * y : x / y;
}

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

/// A double holds the exact product of two halves, and rounds their sum and quotient harmlessly.
template <Op op> void computeBits(const Instruction &at, Registers registers, LaneMask lanes) {
  const uint64_t *a = registers(at.a).data(), *b = registers(at.b).data(),
                 *c = registers(at.c).data();
  Lanes &out = registers(at.result);
  auto natively = [&]<class Number, class Word>(Number, Word nan) {
    assign(out, lanes, [=](size_t lane) -> uint64_t {
      auto read = [](uint64_t bits) { return std::bit_cast<Number>(static_cast<Word>(bits)); };
      Number result = calculate<op>(read(a[lane]), read(b[lane]), read(c[lane]));
      return std::isnan(result) ? nan : std::bit_cast<Word>(result);
    });
  };
  if (roundingOf(at) != toNearest)
    forEachLane(lanes,
                [&](unsigned lane) { out[lane] = directedBits(at, a[lane], b[lane], c[lane]); });
  else if (at.format == Format::Float)
    natively(float{}, static_cast<uint32_t>(nanOf(Format::Float)));
  else if (at.format == Format::Double)
    natively(double{}, nanOf(Format::Double));
  else
    forEachLane(lanes, [&, format = at.format](unsigned lane) {
      out[lane] = fromDouble(calculate<op>(toDouble(a[lane], format), toDouble(b[lane], format),
                                           toDouble(c[lane], format)),
                             format);
    });
}

/// A bijection for each odd `salt`.
template <class Word> Word scramble(Word word, Word salt) {
  word = (word + salt) * salt;
  return word ^ word >> (4 * sizeof(Word) - 1);
}

/// Bits 0 and 1 of a sum's `number` say that a or b is a product which the compiler may fuse with
/// it. Of two such products it fuses one, so then their order counts.
template <Op op, class Word>
void computeHashes(const Instruction &at, Registers registers, LaneMask lanes) {
  const uint64_t fused = op == Op::FloatAdd ? at.number % 4 : 0;
  const uint64_t kind = (at.number - fused) << 24 | at.variant << 16 |
                        static_cast<uint64_t>(at.format) << 8 | static_cast<uint64_t>(op);
  const Word first = mix(kind, fused % 2) | 1,
             second = mix(kind, op == Op::FloatDivide || fused == 3 ? 2 : fused / 2) | 1,
             third = mix(kind, 3) | 1, mask = maskOf(widthOf(at.format));
  const uint64_t *a = registers(at.a, 1).data(), *b = registers(at.b, 1).data(),
                 *c = registers(at.c, 1).data();
  Lanes &out = registers(at.result, 1);
  assign(out, lanes, [=](size_t lane) -> uint64_t {
    Word sum = scramble<Word>(a[lane], first) + scramble<Word>(b[lane], second);
    if constexpr (op == Op::FloatFma)
      sum += scramble<Word>(c[lane], third);
    return scramble<Word>(sum, static_cast<Word>(0x9e3779b97f4a7c15)) & mask;
  });
}

/// The result of constants is one, and adding 0 may change nothing.
void foldConstants(const Instruction &at, Registers registers, LaneMask lanes) {
  const uint64_t *a = registers(at.a, 1).data(), *b = registers(at.b, 1).data(),
                 *bitsOfA = registers(at.a).data(), *bitsOfB = registers(at.b).data();
  LaneMask candidates = lanesWhere(lanes, [=](size_t lane) {
    return (b[lane] == bitsOfB[lane]) & ((a[lane] == bitsOfA[lane]) | (b[lane] == 0));
  });
  forEachLane(candidates, [&, &out = registers(at.result, 1)](unsigned lane) {
    if (a[lane] == bitsOfA[lane] && registers.get(at.c, lane).isConstant())
      out[lane] = registers(at.result)[lane];
    else if (at.absorbsZero && b[lane] == 0)
      out[lane] = a[lane];
  });
}

/// The field's elements for an operand, each below 2^32: its own fingerprints, or `scratch`. Only
/// the lanes of `constants` may be exact.
const uint64_t *realsOf(Register operand, Format format, Registers registers, LaneMask constants,
                        Lanes &scratch) {
  const uint64_t *bits = registers(operand).data(), *hashes = registers(operand, 1).data(),
                 *fingerprints = registers(operand, 2).data();
  LaneMask exact = constants == 0 ? 0 : lanesWhere(constants, [=](size_t lane) {
    return (((bits[lane] ^ hashes[lane]) | (bits[lane] ^ fingerprints[lane])) == 0) &
           (bits[lane] != 0);
  });
  if (exact == 0 && format != Format::Double)
    return fingerprints;
  assign(scratch, allLanes, [=](size_t lane) { return reduce(fingerprints[lane], Format::Float); });
  while (exact != 0) {
    uint64_t number = bits[std::countr_zero(exact)], image = imageOf(number, format);
    LaneMask equal = lanesWhere(exact, [=](size_t lane) { return bits[lane] == number; });
    assign(scratch, equal, [=](size_t) { return image; });
    exact &= ~equal;
  }
  return scratch.data();
}

/// The inverses of all lanes, for the price of one and three products each.
Lanes inversesOf(const uint64_t *reals, Format format, LaneMask lanes) {
  Lanes elements{}, inverses{};
  uint64_t product = 1;
  forEachLane(lanes, [&](unsigned lane) {
    elements[lane] = reduce(reals[lane], format);
    if (elements[lane] != 0)
      product = reduce((inverses[lane] = product) * elements[lane], format);
  });
  product = inverseOf(product, format);
  for (unsigned lane = 32; lane-- > 0;)
    if (elements[lane] != 0) {
      inverses[lane] = reduce(inverses[lane] * product, format);
      product = reduce(product * elements[lane], format);
    }
  return inverses;
}

template <Op op>
void computeFingerprints(const Instruction &at, Registers registers, LaneMask lanes,
                         LaneMask constants) {
  std::array<Lanes, 3> scratch;
  const uint64_t *a = realsOf(at.a, at.format, registers, constants, scratch[0]),
                 *b = realsOf(at.b, at.format, registers, constants, scratch[1]),
                 *c = op == Op::FloatFma
                          ? realsOf(at.c, at.format, registers, constants, scratch[2])
                          : registers(Register{}).data();
  if (op == Op::FloatDivide) {
    scratch[2] = inversesOf(b, at.format, lanes);
    b = scratch[2].data();
  }
  auto whole = [=](size_t lane) {
    return op == Op::FloatAdd ? a[lane] + b[lane]
                              : (a[lane] & maskOf(32)) * (b[lane] & maskOf(32)) +
                                    (op == Op::FloatFma ? c[lane] : 0);
  };
  if (at.format >= Format::Float)
    assign(registers(at.result, 2), lanes,
           [=](size_t lane) { return reduce(whole(lane), Format::Float); });
  else
    forEachLane(lanes, [&](unsigned lane) {
      registers(at.result, 2)[lane] = reduce(whole(lane), Format::Half);
    });
}

template <Op op> void compute(const Instruction &at, Registers registers, LaneMask lanes) {
  computeBits<op>(at, registers, lanes);
  if (at.format == Format::Double)
    computeHashes<op, uint64_t>(at, registers, lanes);
  else
    computeHashes<op, uint32_t>(at, registers, lanes);
  const uint64_t *a = registers(at.a).data(), *hashesOfA = registers(at.a, 1).data(),
                 *b = registers(at.b).data(), *hashesOfB = registers(at.b, 1).data(),
                 *c = registers(at.c).data(), *hashesOfC = registers(at.c, 1).data();
  const LaneMask constants = lanesWhere(lanes, [=](size_t lane) {
    return (a[lane] == hashesOfA[lane]) | (b[lane] == hashesOfB[lane]) |
           (op == Op::FloatFma && c[lane] == hashesOfC[lane]);
  });
  if (constants != 0)
    foldConstants(at, registers, constants);
  computeFingerprints<op>(at, registers, lanes, constants);
}

} // namespace

void computeSums(const Instruction &at, Registers registers, LaneMask lanes) {
  switch (at.op) {
  case Op::FloatAdd:
    return compute<Op::FloatAdd>(at, registers, lanes);
  case Op::FloatMultiply:
    return compute<Op::FloatMultiply>(at, registers, lanes);
  case Op::FloatDivide:
    return compute<Op::FloatDivide>(at, registers, lanes);
  default:
    return compute<Op::FloatFma>(at, registers, lanes);
  }
}

} // namespace warplint::equivalence
