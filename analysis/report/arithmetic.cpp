#include "analysis/report/arithmetic.h"

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cmath>

namespace warplint::symbolic {
namespace {

uint64_t truncated(uint64_t bits, Format format) {
  return bits & llvm::maskTrailingOnes<uint64_t>(format.bits);
}

double numberOf(uint64_t bits, Format format) {
  return format.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                           : std::bit_cast<double>(bits);
}

/// `number` as a floating-point value of `format`.
uint64_t bitsOf(auto number, Format format) {
  return format.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                           : std::bit_cast<uint64_t>(static_cast<double>(number));
}

/// Functions come from the C library that the program will call too.
template <class Real>
std::optional<uint64_t> computeReal(Opcode opcode, Format format, Real left, Real right) {
  auto ifNumber = [&](Real result) {
    return std::isnan(result) ? std::nullopt : std::optional(bitsOf(result, format));
  };
  switch (opcode) {
  case Opcode::Add:
    return bitsOf(left + right, format);
  case Opcode::Subtract:
    return bitsOf(left - right, format);
  case Opcode::Multiply:
    return bitsOf(left * right, format);
  case Opcode::Divide:
    return right == 0 ? std::nullopt : std::optional(bitsOf(left / right, format));
  case Opcode::Equal:
    return left == right;
  case Opcode::Less:
    return left < right;
  case Opcode::Ceil:
    return bitsOf(std::ceil(left), format);
  case Opcode::Floor:
    return bitsOf(std::floor(left), format);
  case Opcode::Round:
    return bitsOf(std::round(left), format);
  case Opcode::Sqrt:
    return bitsOf(std::sqrt(left), format);
  case Opcode::Power:
    return ifNumber(std::pow(left, right));
  case Opcode::Minimum:
    return ifNumber(std::fmin(left, right));
  case Opcode::Maximum:
    return ifNumber(std::fmax(left, right));
  case Opcode::Log:
    return ifNumber(std::log(left));
  case Opcode::Log2:
    return ifNumber(std::log2(left));
  case Opcode::Log10:
    return ifNumber(std::log10(left));
  default:
    return std::nullopt;
  }
}

std::optional<uint64_t> computeInteger(Opcode opcode, Format format, uint64_t left,
                                       uint64_t right) {
  bool isSigned = format.kind == Format::Kind::Signed;
  int64_t signedLeft = llvm::SignExtend64(left, format.bits);
  int64_t signedRight = llvm::SignExtend64(right, format.bits);
  switch (opcode) {
  case Opcode::Add:
    return left + right;
  case Opcode::Subtract:
    return left - right;
  case Opcode::Multiply:
    return left * right;
  case Opcode::Divide:
  case Opcode::Remainder:
    if (right == 0 || (isSigned && signedRight == -1 && signedLeft == llvm::minIntN(format.bits)))
      return std::nullopt;
    if (isSigned)
      return opcode == Opcode::Divide ? signedLeft / signedRight : signedLeft % signedRight;
    return opcode == Opcode::Divide ? left / right : left % right;
  case Opcode::ShiftLeft:
  case Opcode::ShiftRight:
    if (right >= format.bits)
      return std::nullopt;
    if (opcode == Opcode::ShiftLeft)
      return left << right;
    return isSigned ? static_cast<uint64_t>(signedLeft >> right) : left >> right;
  case Opcode::And:
    return left & right;
  case Opcode::Or:
    return left | right;
  case Opcode::Xor:
    return left ^ right;
  case Opcode::Equal:
    return left == right;
  case Opcode::Less:
    return isSigned ? signedLeft < signedRight : left < right;
  case Opcode::Maximum:
    return (isSigned ? signedLeft < signedRight : left < right) ? right : left;
  case Opcode::LeadingZeros:
    return left == 0 ? std::nullopt : std::optional(format.bits - std::bit_width(left));
  default:
    return std::nullopt;
  }
}

} // namespace

std::optional<uint64_t> compute(Opcode opcode, Format format, uint64_t left, uint64_t right) {
  if (format.kind == Format::Kind::Float) {
    double x = numberOf(left, format), y = numberOf(right, format);
    return format.bits == 32 ? computeReal<float>(opcode, format, x, y)
                             : computeReal<double>(opcode, format, x, y);
  }
  std::optional<uint64_t> result = computeInteger(opcode, format, left, right);
  return result ? std::optional(truncated(*result, format)) : std::nullopt;
}

std::optional<uint64_t> convertBits(uint64_t bits, Format from, Format to) {
  bool toReal = to.kind == Format::Kind::Float;
  if (from.kind == Format::Kind::Unsigned)
    return toReal ? bitsOf(bits, to) : truncated(bits, to);
  if (from.kind == Format::Kind::Signed) {
    int64_t integer = llvm::SignExtend64(bits, from.bits);
    return toReal ? bitsOf(integer, to) : truncated(integer, to);
  }
  double number = numberOf(bits, from);
  if (toReal)
    return bitsOf(number, to);
  bool isSigned = to.kind == Format::Kind::Signed;
  double limit = std::ldexp(1.0, isSigned ? to.bits - 1 : to.bits);
  number = std::trunc(number);
  if (std::isnan(number) || number >= limit || number < (isSigned ? -limit : 0))
    return std::nullopt;
  return isSigned ? truncated(static_cast<int64_t>(number), to) : static_cast<uint64_t>(number);
}

} // namespace warplint::symbolic
