#pragma once

// The floating-point formats: their bits, and their images in the fingerprints' fields.

#include "analysis/equivalence/value.h"

#include <llvm/ADT/APFloat.h>

#include <array>
#include <bit>

namespace warplint::equivalence {

enum class Format : uint8_t { Integer, E4M3, E5M2, Half, BFloat, Float, Double };

constexpr unsigned widthOf(Format format) {
  constexpr unsigned widths[] = {64, 8, 8, 16, 16, 32, 64};
  return widths[static_cast<int>(format)];
}

constexpr unsigned fractionBitsOf(Format format) {
  constexpr unsigned bits[] = {0, 3, 2, 10, 7, 23, 52};
  return bits[static_cast<int>(format)];
}

/// The one that a GPU makes.
constexpr uint64_t nanOf(Format format) {
  return format == Format::Double ? 0xfff8000000000000 : maskOf(widthOf(format) - 1);
}

using llvm::RoundingMode;
inline constexpr RoundingMode toNearest = RoundingMode::NearestTiesToEven;

llvm::APFloat apFloatOf(uint64_t bits, Format format);
/// Every NaN gives `nanOf`.
uint64_t bitsOf(const llvm::APFloat &number, Format format);

double narrowToDouble(uint64_t bits, Format format);
/// The formats of 8 bits saturate.
uint64_t roundTo(double number, Format format, RoundingMode mode);

inline double toDouble(uint64_t bits, Format format) {
  if (format == Format::Float)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return format == Format::Double ? std::bit_cast<double>(bits) : narrowToDouble(bits, format);
}

inline uint64_t fromDouble(double number, Format format) {
  if (format == Format::Float && number == number)
    return std::bit_cast<uint32_t>(static_cast<float>(number));
  if (format == Format::Double && number == number)
    return std::bit_cast<uint64_t>(number);
  return roundTo(number, format, toNearest);
}

/// The largest primes of 16 and of 32 bits. Floats and doubles share a field, so that a conversion
/// between them keeps the fingerprint.
inline constexpr uint64_t narrowPrime = 65521, widePrime = 4294967291;

constexpr uint64_t primeOf(Format format) {
  return format >= Format::Float ? widePrime : narrowPrime;
}

/// `number % primeOf(format)`, in a form that vectors have: 2^32 is 5 in the wide field.
constexpr uint64_t reduce(uint64_t number, Format format) {
  if (format < Format::Float)
    return number % narrowPrime;
  for (unsigned fold = 0; fold < 2; ++fold)
    number = (number & maskOf(32)) + (number >> 32) * 5;
  return (number + ((number + 5) >> 32) * 5) & maskOf(32);
}

/// The inverse of 0 is 0.
uint64_t inverseOf(uint64_t element, Format format);

/// The image of the rational number that `bits` stand for.
uint64_t imageOf(uint64_t bits, Format format);

/// The element of the field that a float stands for.
inline uint64_t realOf(const Value &value, Format format) {
  return value.isExact() ? imageOf(value.bits, format) : reduce(value.fingerprint, format);
}

} // namespace warplint::equivalence
