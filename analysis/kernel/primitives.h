#pragma once

// Operations of a GPU that LLVM's IR has no exact instruction for. In a `Kernel` they are calls.

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/FloatingPointMode.h>

#include <optional>

namespace llvm {
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace warplint::engine {

/// Lanes that a branch has parted make separate requests, even at one instruction, until they
/// reconverge. So each lane carries the label of its *group*, and lanes with equal labels run
/// together. If lanes 0 to 7 take a branch, their label becomes 0xff and the others' 0xffffff00.
enum class Primitive {
  /// `(group, way)`: the label after a branch that sends lanes with equal `way` to one place.
  Split,
  /// `(group, label, isUnsure)`: `label`, which regroups the lanes. With `isUnsure` they may also
  /// stay as they are.
  Join,
  /// `(group, condition)`: the lanes of the group in which the condition holds.
  Ballot,
  /// `(group, value)`: the lanes of the group that have the same value.
  Match,
  /// `(group, value, reduction)`: the `Reduction` of the values of the group's lanes.
  Reduce,
  /// `(space, address)`: whether a generic address lies in the `Space`.
  IsInSpace,
  /// `(mode, a, b, c)`: a function of floats, which are given as their bits. `mode` is a
  /// `FloatMode`.
  Float,
};

enum class Reduction { Sum, And, Or, Xor, SignedMin, SignedMax, UnsignedMin, UnsignedMax };

enum class FloatFunction : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Min,
  Max,
  Fma,
  /// `a * b + c`, which the compiler may or may not fuse.
  MulAdd,
  Neg,
  Abs,
  Floor,
  Ceil,
  Truncate,
  Round,
  RoundToEven,
  Sqrt,
  Reciprocal,
  ReciprocalSqrt,
  Log2,
  Exp2,
  Pow,
  Resize,
  /// From the low 16 bits of its operand.
  FromHalf,
  /// Into the low 16 bits of the result.
  ToHalf,
  ToBfloat,
  FromSigned,
  FromUnsigned,
  ToSigned,
  ToUnsigned,
};

struct FloatMode {
  FloatFunction function = FloatFunction::Add;
  llvm::RoundingMode rounding = llvm::RoundingMode::NearestTiesToEven;
  /// Subnormal operands and results count as zero.
  bool flushes = false;
  /// The GPU's result is only near the true one.
  bool isApproximate = false;
};

llvm::Value *createPrimitive(llvm::IRBuilderBase &builder, Primitive primitive, llvm::Type *type,
                             llvm::ArrayRef<llvm::Value *> operands);

/// The primitive that `value` calls, if it does.
std::optional<Primitive> primitiveOf(const llvm::Value *value);

/// Whether a function without a body is the CUDA runtime's, whose accesses are not the user's.
bool isRuntimeFunction(llvm::StringRef symbol);

} // namespace warplint::engine
