#include "analysis/equivalence/arithmetic.h"

#include <cmath>
#include <numbers>

namespace warplint::equivalence {
namespace {

/// Keeps 10 bits of the mantissa, and rounds ties away from zero.
double toTf32(double x) {
  return toDouble((fromDouble(x, Format::Float) + 0x1000) & 0xffffe000, Format::Float);
}

double fractionOf(double x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

} // namespace

llvm::ArrayRef<MathFunction> mathFunctions() {
  using std::numbers::pi, std::numbers::sqrt2;
  static constexpr MathFunction functions[] = {
      {"acos", [](double x, double, double) { return std::acos(x); }},
      {"acosh", [](double x, double, double) { return std::acosh(x); }},
      {"asin", [](double x, double, double) { return std::asin(x); }},
      {"asinh", [](double x, double, double) { return std::asinh(x); }},
      {"atan", [](double x, double, double) { return std::atan(x); }},
      {"atan2", [](double x, double y, double) { return std::atan2(x, y); }},
      {"atanh", [](double x, double, double) { return std::atanh(x); }},
      {"cbrt", [](double x, double, double) { return std::cbrt(x); }},
      {"ceil", [](double x, double, double) { return std::ceil(x); }},
      {"copysign", [](double x, double y, double) { return std::copysign(x, y); }},
      {"cos", [](double x, double, double) { return std::cos(x); }},
      {"cosh", [](double x, double, double) { return std::cosh(x); }},
      {"cospi", [](double x, double, double) { return std::cos(x * pi); }},
      {"erf", [](double x, double, double) { return std::erf(x); }},
      {"erfc", [](double x, double, double) { return std::erfc(x); }},
      {"erfcx", [](double x, double, double) { return std::exp(x * x) * std::erfc(x); }},
      {"exp", [](double x, double, double) { return std::exp(x); }},
      {"exp10", [](double x, double, double) { return std::pow(10, x); }},
      {"exp2", [](double x, double, double) { return std::exp2(x); }},
      {"expm1", [](double x, double, double) { return std::expm1(x); }},
      {"fabs", [](double x, double, double) { return std::fabs(x); }},
      {"fdim", [](double x, double y, double) { return std::fdim(x, y); }},
      {"floor", [](double x, double, double) { return std::floor(x); }},
      {"fmod", [](double x, double y, double) { return std::fmod(x, y); }},
      {"frexp", [](double x, double, double) { return fractionOf(x); }},
      {"hypot", [](double x, double y, double) { return std::hypot(x, y); }},
      {"ldexp",
       [](double x, double y, double) {
         return std::ldexp(x, static_cast<int>(std::fmin(std::fmax(y, -9999), 9999)));
       }},
      {"lgamma", [](double x, double, double) { return std::log(std::fabs(std::tgamma(x))); }},
      {"log", [](double x, double, double) { return std::log(x); }},
      {"log10", [](double x, double, double) { return std::log10(x); }},
      {"log1p", [](double x, double, double) { return std::log1p(x); }},
      {"log2", [](double x, double, double) { return std::log2(x); }},
      {"logb", [](double x, double, double) { return std::logb(x); }},
      {"norm3d", [](double x, double y, double z) { return std::hypot(x, y, z); }},
      {"normcdf", [](double x, double, double) { return std::erfc(-x / sqrt2) / 2; }},
      {"pow", [](double x, double y, double) { return std::pow(x, y); }},
      {"rcbrt", [](double x, double, double) { return 1 / std::cbrt(x); }},
      {"remainder", [](double x, double y, double) { return std::remainder(x, y); }},
      {"rhypot", [](double x, double y, double) { return 1 / std::hypot(x, y); }},
      {"rint", [](double x, double, double) { return std::rint(x); }},
      {"rnorm3d", [](double x, double y, double z) { return 1 / std::hypot(x, y, z); }},
      {"round", [](double x, double, double) { return std::round(x); }},
      {"sin", [](double x, double, double) { return std::sin(x); }},
      {"sinh", [](double x, double, double) { return std::sinh(x); }},
      {"sinpi", [](double x, double, double) { return std::sin(x * pi); }},
      {"sqrt", [](double x, double, double) { return std::sqrt(x); }},
      {"tan", [](double x, double, double) { return std::tan(x); }},
      {"tanh", [](double x, double, double) { return std::tanh(x); }},
      {"tf32", [](double x, double, double) { return toTf32(x); }, true},
      {"tgamma", [](double x, double, double) { return std::tgamma(x); }},
      {"trunc", [](double x, double, double) { return std::trunc(x); }},
  };
  return functions;
}

} // namespace warplint::equivalence
