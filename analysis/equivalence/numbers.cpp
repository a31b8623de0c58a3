#include "analysis/equivalence/numbers.h"

#include <cmath>
#include <optional>
#include <vector>

using llvm::APFloat;

namespace warplint::equivalence {
namespace {

const llvm::fltSemantics &semanticsOf(Format format) {
  switch (format) {
  case Format::E4M3:
    return APFloat::Float8E4M3FN();
  case Format::E5M2:
    return APFloat::Float8E5M2();
  case Format::Half:
    return APFloat::IEEEhalf();
  case Format::BFloat:
    return APFloat::BFloat();
  case Format::Float:
    return APFloat::IEEEsingle();
  default:
    return APFloat::IEEEdouble();
  }
}

/// A double is an integer times 2 to a power from this one on.
constexpr int lowestExponent = -1074;

std::vector<uint32_t> powersOfTwo(Format format) {
  std::vector<uint32_t> powers(2048);
  uint64_t power = 1, half = (primeOf(format) + 1) / 2;
  for (int exponent = 0; exponent > lowestExponent; --exponent)
    power = reduce(power * half, format);
  for (uint32_t &entry : powers) {
    entry = power;
    power = reduce(power * 2, format);
  }
  return powers;
}

/// For a format of 16 bits, where the result is 0 or normal. `APFloat` takes ten times as long.
std::optional<uint64_t> nearestNormal(double number, Format format) {
  const unsigned kept = fractionBitsOf(format), dropped = 52 - kept, bias = maskOf(14 - kept);
  uint64_t magnitude = std::bit_cast<uint64_t>(number) & maskOf(63),
           sign = std::signbit(number) ? 0x8000 : 0;
  if (magnitude == 0)
    return sign;
  if (uint64_t exponent = magnitude >> 52; exponent <= 1023 - bias || exponent >= 1023 + bias)
    return std::nullopt;
  magnitude += maskOf(dropped - 1) + (magnitude >> dropped & 1);
  return sign | ((magnitude >> dropped) - (uint64_t{1023 - bias} << kept));
}

} // namespace

APFloat apFloatOf(uint64_t bits, Format format) {
  return {semanticsOf(format), llvm::APInt(widthOf(format), bits & maskOf(widthOf(format)))};
}

uint64_t bitsOf(const APFloat &number, Format format) {
  if (number.isNaN())
    return nanOf(format);
  return number.bitcastToAPInt().getZExtValue();
}

double narrowToDouble(uint64_t bits, Format format) {
  if (format == Format::BFloat)
    return toDouble(bits << 16, Format::Float);
  if (bits == 0)
    return 0;
  // A normal half needs only another bias.
  if (uint64_t exponent = bits >> 10 & 31; format == Format::Half && exponent % 31 != 0)
    return toDouble((bits & 0x8000) << 16 | ((bits & 0x7fff) + (112 << 10)) << 13, Format::Float);
  return apFloatOf(bits, format).convertToDouble();
}

uint64_t roundTo(double number, Format format, RoundingMode mode) {
  if (std::optional<uint64_t> bits =
          mode == toNearest && widthOf(format) == 16 ? nearestNormal(number, format) : std::nullopt)
    return *bits;
  if (widthOf(format) == 8 && !std::isnan(number)) {
    double largest = APFloat::getLargest(semanticsOf(format)).convertToDouble();
    number = std::clamp(number, -largest, largest);
  }
  APFloat result(number);
  bool losesBits = false;
  result.convert(semanticsOf(format), mode, &losesBits);
  return bitsOf(result, format);
}

uint64_t inverseOf(uint64_t element, Format format) {
  uint64_t result = 1;
  for (uint64_t exponent = primeOf(format) - 2; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0)
      result = reduce(result * element, format);
    element = reduce(element * element, format);
  }
  return result;
}

uint64_t imageOf(uint64_t bits, Format format) {
  static const std::vector<uint32_t> narrow = powersOfTwo(Format::Half),
                                     wide = powersOfTwo(Format::Float);
  if (bits == 0)
    return 0;
  auto number = std::bit_cast<uint64_t>(toDouble(bits, format));
  uint64_t exponent = number >> 52 & 2047, mantissa = number & maskOf(52);
  if (exponent != 0) {
    mantissa |= uint64_t{1} << 52;
    --exponent;
  }
  uint64_t power = (format >= Format::Float ? wide : narrow)[exponent];
  uint64_t magnitude = reduce(reduce(mantissa, format) * power, format);
  return number >> 63 != 0 ? reduce(primeOf(format) - magnitude, format) : magnitude;
}

} // namespace warplint::equivalence
