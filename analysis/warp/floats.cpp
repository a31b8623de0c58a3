// Floating-point operations are computed for single values only: they pin what their operands
// move with.

#include "analysis/warp/doubt.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/IR/InstrTypes.h>

#include <algorithm>
#include <cmath>

namespace warplint::engine {
namespace {

double decode(int64_t value, unsigned bits) {
  return bits == 32 ? std::bit_cast<float>(static_cast<int32_t>(value))
                    : std::bit_cast<double>(value);
}

/// Saturates, as the GPU does.
int64_t toInteger(double value, unsigned bits, bool isSigned) {
  Wide low = isSigned ? -(Wide{1} << (bits - 1)) : 0, high = low + (Wide{1} << bits) - 1;
  Wide whole = std::isnan(value) ? 0 : static_cast<Wide>(std::clamp(value, -0x1p70, 0x1p70));
  return wrap(static_cast<uint64_t>(std::clamp(whole, low, high)), bits);
}

int64_t narrowed(double value, const llvm::fltSemantics &type) {
  llvm::APFloat result(value);
  bool isInexact = false;
  result.convert(type, llvm::APFloat::rmNearestTiesToEven, &isInexact);
  // The GPU has one NaN.
  return result.isNaN() ? 0x7fff : static_cast<int64_t>(result.bitcastToAPInt().getZExtValue());
}

/// A `double` holds the result of one operation on floats closely enough to round it correctly.
int64_t compute(FloatFunction function, const Operation &operation, int64_t x, int64_t y,
                int64_t z) {
  unsigned bits = operation.bits, from = operation.operandBits;
  double a = decode(x, from), b = decode(y, from), c = decode(z, from);
  switch (function) {
  case FloatFunction::Add:
    return floatBits(a + b, bits);
  case FloatFunction::Sub:
    return floatBits(a - b, bits);
  case FloatFunction::Mul:
    return floatBits(a * b, bits);
  case FloatFunction::Div:
    return floatBits(a / b, bits);
  case FloatFunction::Rem:
    return floatBits(std::fmod(a, b), bits);
  case FloatFunction::Min:
    return floatBits(std::fmin(a, b), bits);
  case FloatFunction::Max:
    return floatBits(std::fmax(a, b), bits);
  case FloatFunction::Fma:
    return bits == 32 ? floatBits(std::fma(static_cast<float>(a), static_cast<float>(b),
                                           static_cast<float>(c)),
                                  bits)
                      : floatBits(std::fma(a, b, c), bits);
  case FloatFunction::MulAdd:
    return floatBits(decode(floatBits(a * b, bits), bits) + c, bits);
  case FloatFunction::Neg:
    return floatBits(-a, bits);
  case FloatFunction::Abs:
    return floatBits(std::fabs(a), bits);
  case FloatFunction::Floor:
    return floatBits(std::floor(a), bits);
  case FloatFunction::Ceil:
    return floatBits(std::ceil(a), bits);
  case FloatFunction::Truncate:
    return floatBits(std::trunc(a), bits);
  case FloatFunction::Round:
    return floatBits(std::round(a), bits);
  case FloatFunction::RoundToEven:
    return floatBits(std::nearbyint(a), bits);
  case FloatFunction::Sqrt:
    return floatBits(std::sqrt(a), bits);
  case FloatFunction::Reciprocal:
    return floatBits(1 / a, bits);
  case FloatFunction::ReciprocalSqrt:
    return floatBits(1 / std::sqrt(a), bits);
  case FloatFunction::Log2:
    return floatBits(std::log2(a), bits);
  case FloatFunction::Exp2:
    return floatBits(std::exp2(a), bits);
  case FloatFunction::Pow:
    return floatBits(std::pow(a, b), bits);
  case FloatFunction::Resize:
    return floatBits(a, bits);
  case FloatFunction::FromHalf:
    return floatBits(
        llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, x & 0xffff)).convertToFloat(),
        bits);
  case FloatFunction::ToHalf:
    return narrowed(a, llvm::APFloat::IEEEhalf());
  case FloatFunction::ToBfloat:
    return narrowed(a, llvm::APFloat::BFloat());
  case FloatFunction::FromSigned:
    return floatBits(x, bits);
  case FloatFunction::FromUnsigned:
    return floatBits(unsignedValue(x, from), bits);
  case FloatFunction::ToSigned:
  case FloatFunction::ToUnsigned:
    return toInteger(a, bits, function == FloatFunction::ToSigned);
  }
  return 0;
}

llvm::APFloat exactly(int64_t value, unsigned bits) {
  return {bits == 32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble(),
          llvm::APInt(bits, unsignedValue(value, bits))};
}

/// For the functions that can round in another direction than to the nearest.
int64_t computeDirected(FloatMode mode, const Operation &operation, int64_t x, int64_t y,
                        int64_t z) {
  unsigned from = operation.operandBits;
  llvm::APFloat result = exactly(0, operation.bits);
  if (mode.function == FloatFunction::Fma) {
    result = exactly(x, from);
    result.fusedMultiplyAdd(exactly(y, from), exactly(z, from), mode.rounding);
  } else if (bool isInexact = false; mode.function == FloatFunction::Resize) {
    const llvm::fltSemantics &type = result.getSemantics();
    result = exactly(x, from);
    result.convert(type, mode.rounding, &isInexact);
  } else {
    result.convertFromAPInt(llvm::APInt(64, x), mode.function == FloatFunction::FromSigned,
                            mode.rounding);
  }
  return result.bitcastToAPInt().getSExtValue();
}

int64_t compute(FloatMode mode, const Operation &operation, int64_t x, int64_t y, int64_t z) {
  auto flushed = [&](int64_t value, unsigned bits) {
    constexpr int64_t exponent = 0x7f800000;
    return mode.flushes && bits == 32 && (value & exponent) == 0 ? value & INT32_MIN : value;
  };
  for (int64_t *operand : {&x, &y, &z})
    *operand = flushed(*operand, operation.operandBits);
  return flushed(mode.rounding == llvm::RoundingMode::NearestTiesToEven
                     ? compute(mode.function, operation, x, y, z)
                     : computeDirected(mode, operation, x, y, z),
                 operation.bits);
}

/// Starts the result. Returns whether any lane is left to compute.
bool pinOperands(Lanes &out, const Operands &in) {
  out.doubt = scrambled(in);
  out.step = {};
  out.uniform = false;
  if ((in.active & ~out.doubt.opaque) == 0)
    return false;
  for (const Lanes *operand : {&in.a, &in.b, &in.c})
    in.box.pin(operand->step);
  return true;
}

} // namespace

void floatFunction(Lanes &out, const Operands &in) {
  if (!pinOperands(out, in))
    return;
  auto mode = std::bit_cast<FloatMode>(in.operation.detail);
  bool uniform = in.a.uniform && in.b.uniform && in.c.uniform;
  for (unsigned n = 0; n < (uniform ? 1 : warpSize); ++n) {
    auto lane = [&](FloatMode how) {
      return compute(how, in.operation, in.a.lane[n], in.b.lane[n], in.c.lane[n]);
    };
    out.lane[n] = lane(mode);
    if (mode.isApproximate ||
        (mode.function == FloatFunction::MulAdd && out.lane[n] != lane({FloatFunction::Fma})))
      out.doubt = out.doubt | Doubt{source::rounding, uniform ? 0 : source::rounding, 0, 0};
  }
  if (uniform)
    out.fill(out.lane[0]);
}

void floatCompare(Lanes &out, const Operands &in) {
  // Which lanes pass `weight * threadIdx.x > 1` under a stand-in for the weight tells nothing.
  if (Sources sources = in.a.doubt.sources | in.b.doubt.sources;
      ((in.a.doubt.shape | in.b.doubt.shape) & source::data) != 0) {
    out = opaqueLanes(sources);
    return;
  }
  if (!pinOperands(out, in))
    return;
  mapLanes(out, in.a, in.b, [&](int64_t x, int64_t y) {
    using llvm::CmpInst;
    double a = decode(x, in.operation.operandBits), b = decode(y, in.operation.operandBits);
    // A predicate is the set of the outcomes for which it holds.
    unsigned outcome = a == b  ? CmpInst::FCMP_OEQ
                       : a < b ? CmpInst::FCMP_OLT
                       : a > b ? CmpInst::FCMP_OGT
                               : CmpInst::FCMP_UNO;
    return -static_cast<int64_t>((in.operation.detail & outcome) != 0);
  });
}

} // namespace warplint::engine
