// The functions of NVIDIA's maths library, which Clang leaves for a later link.

#include "analysis/equivalence/builder.h"

using namespace llvm;

namespace warplint::equivalence {
namespace {

Ir lowerInteger(Builder &builder, StringRef name, Type *type, ArrayRef<Ir> x) {
  bool isSigned = !name.consume_front("u");
  name.consume_front("ll");
  name.consume_back("ll");
  auto resize = [&](Ir value, unsigned bits) {
    return builder.CreateIntCast(value, builder.getIntNTy(bits), isSigned);
  };
  auto unary = [&](Op op, Ir value) { return builder.call({op}, value->getType(), value); };
  if (name == "min" || name == "max")
    return builder.extreme(name == "max", isSigned, x[0], x[1]);
  if (name == "abs")
    return builder.absolute(x[0]);
  if (name == "popc" || name == "clz" || name == "brev")
    return builder.reinterpret(unary(name == "popc"  ? Op::CountOnes
                                     : name == "clz" ? Op::CountLeadingZeros
                                                     : Op::ReverseBits,
                                     x[0]),
                               type);
  if (name == "ffs") {
    Ir zeros =
        builder.reinterpret(unary(Op::CountLeadingZeros, unary(Op::ReverseBits, x[0])), type);
    return builder.CreateSelect(builder.CreateIsNull(x[0]), builder.getInt32(0),
                                builder.CreateAdd(zeros, builder.getInt32(1)));
  }
  // nvcc takes the signed one not to overflow: it folds `__mul24(a, a) < 0` to false.
  if (name == "mul24")
    return builder.CreateMul(resize(resize(x[0], 24), 32), resize(resize(x[1], 24), 32), "", false,
                             isSigned);
  if (name == "mulhi" || name == "mul64hi")
    return builder.call({Op::MultiplyHigh, isSigned}, type, x);
  if (name == "hadd" || name == "rhadd") {
    Ir sum = builder.CreateAdd(resize(x[0], 64), resize(x[1], 64));
    return resize(builder.CreateAShr(builder.CreateAdd(sum, builder.getInt64(name == "rhadd")), 1),
                  32);
  }
  if (name == "sad")
    return builder.CreateAdd(x[2], builder.CreateSub(builder.extreme(true, isSigned, x[0], x[1]),
                                                     builder.extreme(false, isSigned, x[0], x[1])));
  if (name == "byte_perm")
    return builder.permute(x[0], x[1], builder.CreateAnd(x[2], 0x7777));
  return nullptr;
}

/// "float2int_rz", "fadd_rn" and their kin.
Ir lowerRounded(Builder &builder, StringRef name, RoundingMode mode, Type *type, ArrayRef<Ir> x) {
  if (name == "float2half")
    return builder.reinterpret(builder.convert(x[0], builder.getHalfTy()), type);
  if (name.contains('2'))
    return builder.convert(x[0], type, !name.starts_with("u") && !name.contains("2u"), mode);
  if (name.starts_with("fma"))
    return builder.arithmetic(Op::FloatFma, x, mode);
  name = name.drop_front();
  if (name == "add" || name == "sub")
    return builder.arithmetic(Op::FloatAdd, {x[0], name == "add" ? x[1] : builder.CreateFNeg(x[1])},
                              mode);
  if (name == "mul" || name == "div")
    return builder.arithmetic(name == "mul" ? Op::FloatMultiply : Op::FloatDivide, x, mode);
  if (name == "rcp")
    return builder.arithmetic(Op::FloatDivide, {ConstantFP::get(type, 1), x[0]}, mode);
  return mode == toNearest && name == "sqrt" ? builder.function(name, x) : nullptr;
}

Ir lowerClassification(Builder &builder, StringRef name, Ir x) {
  Ir infinity = ConstantFP::getInfinity(x->getType());
  if (name.starts_with("isnan"))
    return builder.CreateFCmpUNO(x, x);
  if (name.starts_with("isinf"))
    return builder.CreateFCmpOEQ(builder.absolute(x), infinity);
  if (name.contains("finite"))
    return builder.CreateFCmpOLT(builder.absolute(x), infinity);
  if (name.starts_with("signbit"))
    return builder.CreateIsNeg(
        builder.reinterpret(x, builder.getIntNTy(widthOf(formatOf(x->getType())))));
  return nullptr;
}

Ir lowerMath(Builder &builder, StringRef name, Type *type, ArrayRef<Ir> x) {
  bool isFast = name.consume_front("fast_");
  if (x[0]->getType()->isFloatTy())
    name.consume_back("f");
  auto function = [&](StringRef which) { return builder.function(which, x[0], isFast); };
  if (name == "fmin" || name == "fmax")
    return builder.extreme(name == "fmax", true, x[0], x[1]);
  if (name == "fma")
    return builder.arithmetic(Op::FloatFma, x);
  if (name == "fdivide")
    return builder.arithmetic(Op::FloatDivide, x, toNearest, approximate);
  if (name == "saturate")
    return builder.saturate(x[0]);
  if (name == "llrint" || name == "llround")
    return builder.convert(function(name.drop_front(2)), type);
  if (name == "sincos" || name == "sincospi") {
    builder.CreateStore(function(name == "sincos" ? "sin" : "sinpi"), x[1]);
    return builder.CreateStore(function(name == "sincos" ? "cos" : "cospi"), x[2]);
  }
  if (name == "modf") {
    builder.CreateStore(function("trunc"), x[1]);
    return builder.CreateFSub(x[0], function("trunc"));
  }
  if (name == "frexp") {
    Ir exponent = builder.CreateAdd(builder.convert(function("logb"), builder.getInt32Ty()),
                                    builder.getInt32(1));
    Ir isZero = builder.CreateFCmpOEQ(x[0], ConstantFP::getZero(type));
    builder.CreateStore(builder.CreateSelect(isZero, builder.getInt32(0), exponent), x[1]);
    return function(name);
  }
  if (name == "ilogb")
    return builder.convert(function("logb"), type);
  if (x.size() > 3)
    return nullptr;
  return builder.function(name == "nearbyint" ? "rint"
                          : name == "scalbn"  ? "ldexp"
                          : name == "powi"    ? "pow"
                                              : name,
                          x, isFast || name == "powi");
}

Ir lowerKnown(Builder &builder, StringRef name, Type *type, ArrayRef<Ir> x) {
  if (name.contains("_as_") || name == "double2loint")
    return builder.reinterpret(x[0], type);
  if (name == "double2hiint")
    return builder.part(x[0], type, 1);
  if (name == "hiloint2double")
    return builder.reinterpret(builder.pack({x[1], x[0]}), type);
  if (name == "half2float")
    return builder.convert(builder.reinterpret(x[0], builder.getHalfTy()), type);
  if (std::optional<RoundingMode> mode = roundingNamed(name.rsplit('_').second))
    return lowerRounded(builder, name.split('_').first, *mode, type, x);
  if (x[0]->getType()->isIntegerTy())
    return lowerInteger(builder, name, type, x);
  if (Ir truth = lowerClassification(builder, name, x[0]))
    return builder.CreateZExt(truth, type);
  return lowerMath(builder, name, type, x);
}

} // namespace

Ir lowerLibdevice(Builder &builder, StringRef name, Type *type, ArrayRef<Ir> x) {
  if (x.empty() || x[0]->getType()->isPointerTy() || name.contains("_impl"))
    return nullptr;
  if (Ir result = lowerKnown(builder, name, type, x))
    return result;
  if (x.size() > 3 || type->isVoidTy() ||
      any_of(x, [](Ir value) { return value->getType()->isPointerTy(); }))
    return nullptr;
  return builder.call({Op::Opaque}, type, x, name);
}

} // namespace warplint::equivalence
