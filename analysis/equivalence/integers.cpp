#include "analysis/equivalence/arithmetic.h"

#include <llvm/ADT/APInt.h>
#include <llvm/Support/MathExtras.h>

namespace warplint::equivalence {
namespace {

/// As a GPU has it, a division by zero gives all ones.
uint64_t divide(const Instruction &at, uint64_t a, uint64_t b) {
  bool isQuotient = at.op == Op::Divide;
  if (b == 0)
    return ~uint64_t{0};
  if (at.variant == 0)
    return isQuotient ? a / b : a % b;
  int64_t x = signedOf(a, at.width), y = signedOf(b, at.width);
  if (y == -1)
    return isQuotient ? -a : 0;
  return isQuotient ? x / y : x % y;
}

/// Right for operands below 2^31. Vectors divide only floats.
uint32_t smallQuotient(uint32_t a, uint32_t b) {
  return static_cast<int32_t>(static_cast<double>(static_cast<int32_t>(a & INT32_MAX)) /
                              std::max(static_cast<int32_t>(b), 1));
}

uint64_t multiplyHigh(const Instruction &at, uint64_t a, uint64_t b) {
  llvm::APInt x(at.width, a), y(at.width, b);
  return (at.variant != 0 ? llvm::APIntOps::mulhs(x, y) : llvm::APIntOps::mulhu(x, y))
      .getZExtValue();
}

void computeWord(const Instruction &at, Registers registers, LaneMask lanes, unsigned word) {
  Lanes &out = registers(at.result, word);
  const uint64_t *a = registers(at.a, word).data(), *b = registers(at.b, word).data();
  const unsigned width = at.width;
  const uint64_t mask = maskOf(width), number = at.number;
  auto each = [&](auto operation) {
    assign(out, lanes, [=](size_t lane) -> uint64_t { return operation(a[lane], b[lane]) & mask; });
  };
  auto inTurn = [&](auto operation) {
    forEachLane(lanes, [&](unsigned lane) { out[lane] = operation(a[lane], b[lane]) & mask; });
  };
  switch (at.op) {
  case Op::Move:
    return each([](uint64_t x, uint64_t) { return x; });
  case Op::Add:
    return each(std::plus<>());
  case Op::Subtract:
    return each(std::minus<>());
  case Op::Multiply:
    return width <= 32 ? each(std::multiplies<uint32_t>()) : each(std::multiplies<>());
  case Op::Index:
    if (uint64_t sign = uint64_t{1} << (width - 1); std::has_single_bit(number))
      return assign(out, lanes, [=, shift = std::countr_zero(number)](size_t lane) {
        return a[lane] + (((b[lane] ^ sign) - sign) << shift);
      });
    return assign(out, lanes,
                  [=](size_t lane) { return a[lane] + signedOf(b[lane], width) * number; });
  case Op::And:
    return each(std::bit_and<>());
  case Op::Or:
    return each(std::bit_or<>());
  case Op::Xor:
    return each(std::bit_xor<>());
  case Op::SignExtend:
    return each(
        [sign = uint64_t{1} << (number - 1)](uint64_t x, uint64_t) { return (x ^ sign) - sign; });
  case Op::MultiplyHigh:
    return inTurn([&](uint64_t x, uint64_t y) { return multiplyHigh(at, x, y); });
  case Op::Divide:
  case Op::Remainder:
    if (width < 32 ||
        lanesWhere(
            lanes, [=](size_t lane) { return (a[lane] | b[lane] | (b[lane] - 1)) >> 31 != 0; }) !=
            0)
      return inTurn([&](uint64_t x, uint64_t y) { return divide(at, x, y); });
    if (at.op == Op::Divide)
      return each([](uint64_t x, uint64_t y) { return smallQuotient(x, y); });
    return each([](uint32_t x, uint32_t y) { return x - smallQuotient(x, y) * y; });
  case Op::ShiftLeft:
    return each([=](uint64_t x, uint64_t y) { return y < width ? x << y : 0; });
  case Op::ShiftRight:
    if (at.variant == 0)
      return each([=](uint64_t x, uint64_t y) { return y < width ? x >> y : 0; });
    return each(
        [=](uint64_t x, uint64_t y) { return signedOf(x, width) >> std::min<uint64_t>(y, 63); });
  case Op::CountOnes:
    return inTurn([](uint64_t x, uint64_t) { return std::popcount(x); });
  case Op::CountLeadingZeros:
    return inTurn([=](uint64_t x, uint64_t) { return width - std::bit_width(x); });
  default:
    return inTurn([=](uint64_t x, uint64_t) { return llvm::reverseBits(x) >> (64 - width); });
  }
}

/// A random divisor or distance would nearly always give 0, and so would the count of a random
/// word's leading zeros. Those results are hashed instead.
void rehash(const Instruction &at, Registers registers, LaneMask lanes, unsigned word) {
  Register decisive = at.op == Op::CountLeadingZeros ? at.a : at.b;
  if (!decisive.isTraced)
    return;
  uint64_t salt = static_cast<uint64_t>(at.op) * 2 + at.variant;
  forEachLane(lanes, [&](unsigned lane) {
    if (registers(decisive, word)[lane] != registers(decisive)[lane])
      registers(at.result, word)[lane] =
          mix(mix(salt, registers(at.a, word)[lane]), registers(at.b, word)[lane]) &
          maskOf(at.width);
  });
}

} // namespace

bool overflows(const Instruction &at, Registers registers, LaneMask lanes) {
  if (at.op == Op::Move || at.op > Op::Multiply || at.number == 0 || at.width != 32 ||
      at.result.isTraced)
    return false;
  bool overflows = false;
  forEachLane(lanes, [&](unsigned lane) {
    int64_t a = signedOf(registers(at.a)[lane], 32), b = signedOf(registers(at.b)[lane], 32);
    overflows |= !llvm::isInt<32>(at.op == Op::Add ? a + b : at.op == Op::Subtract ? a - b : a * b);
  });
  return overflows;
}

void computeIntegers(const Instruction &at, Registers registers, LaneMask lanes) {
  computeWord(at, registers, lanes, 0);
  if (!at.result.isTraced)
    return;
  for (unsigned word : {1, 2}) {
    computeWord(at, registers, lanes, word);
    if ((at.op >= Op::Divide && at.op <= Op::ShiftRight) || at.op == Op::CountLeadingZeros)
      rehash(at, registers, lanes, word);
  }
}

} // namespace warplint::equivalence
