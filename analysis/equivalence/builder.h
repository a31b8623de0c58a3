#pragma once

// Before translation, library calls and inline PTX become plain IR and calls of primitives. A
// primitive is an `Op` that IR has no instruction for.

#include "analysis/equivalence/code.h"

#include <llvm/IR/IRBuilder.h>

namespace warplint::equivalence {

using Ir = llvm::Value *;
using IrList = llvm::SmallVector<Ir, 8>;

struct Primitive {
  Op op = Op::Unsupported;
  uint8_t variant = 0;
  /// Of the result and of the first operand, where their types do not tell.
  Format format = Format::Integer, source = Format::Integer;
  uint32_t number = 0;
};

/// Its operands are the call's arguments from the second on.
std::optional<Primitive> primitiveOf(const llvm::CallBase &call);
llvm::StringRef textOf(const llvm::CallBase &primitive);

Format formatOf(const llvm::Type *type);

inline constexpr unsigned sharedSpace = 3;

/// What `Primitive::number` says of a float operation, so that its hash differs from the plain
/// one's.
inline constexpr uint32_t approximate = 4, onTensorCores = 8;

/// From "rn", "rz", "rd" or "rm", and "ru" or "rp".
std::optional<RoundingMode> roundingNamed(llvm::StringRef name);

class Builder : public llvm::IRBuilder<> {
public:
  using IRBuilder::IRBuilder;

  Ir call(Primitive primitive, llvm::Type *result, llvm::ArrayRef<Ir> operands,
          llvm::StringRef text = "");
  Ir effect(Op op, llvm::ArrayRef<Ir> operands = {}, uint8_t variant = 0) {
    return call({op, variant}, getVoidTy(), operands);
  }

  /// The same low bits as another type.
  Ir reinterpret(Ir value, llvm::Type *type);
  /// The first of `parts` takes the lowest bits.
  Ir pack(llvm::ArrayRef<Ir> parts);
  Ir part(Ir whole, llvm::Type *type, unsigned index);

  /// One of `FloatAdd` to `FloatFma`, which no compiler fuses.
  Ir arithmetic(Op op, llvm::ArrayRef<Ir> operands, RoundingMode mode = toNearest,
                uint32_t number = 0);
  /// A product or a sum that the compiler may fuse.
  Ir fusable(llvm::Instruction::BinaryOps opcode, Ir a, Ir b);
  Ir convert(Ir value, llvm::Type *type, bool isSigned = true, RoundingMode mode = toNearest);
  /// Null if the maths library lacks it.
  Ir function(llvm::StringRef name, llvm::ArrayRef<Ir> operands, bool isApproximate = false);
  Ir roundToWhole(Ir value, RoundingMode mode);
  Ir extreme(bool isMax, bool isSigned, Ir a, Ir b);
  Ir saturate(Ir value);
  Ir absolute(Ir value);
  Ir permute(Ir low, Ir high, Ir selectors);
  Ir funnelShift(bool isLeft, Ir low, Ir high, Ir distance);

  /// From PTX's name, "tid.x". Null if it has no meaning here.
  Ir special(llvm::StringRef name);
  Ir shuffle(Ir value, Ir lane, Ir mask = nullptr);
  /// PTX's `shfl`: the value, and whether its lane was in range.
  std::pair<Ir, Ir> shuffle(llvm::StringRef mode, Ir mask, Ir value, Ir lane, Ir limits);
  Ir vote(llvm::StringRef mode, Ir mask, Ir truth);
  /// The mask or 0, and whether it is the mask.
  std::pair<Ir, Ir> matchAll(Ir mask, Ir value);
  /// `reduction` is "popc", "and", "or", or empty.
  Ir barrier(Ir number, Ir threads, bool isAligned, llvm::StringRef reduction = "",
             Ir truth = nullptr);
  /// Copies `present` bytes, and fills up to `bytes` with zeros. `present` may be null.
  void copyLater(Ir to, Ir from, unsigned bytes, Ir present);

  /// What `emit` builds runs only if `condition` holds.
  void when(Ir condition, llvm::function_ref<void()> emit);
  Ir temporary(llvm::Type *type);
};

/// From PTX's name, "exch".
std::optional<AtomicOp> atomicNamed(llvm::StringRef name, bool isSigned);

/// The results of a call of libdevice (`__nv_`), or none if it is unknown.
Ir lowerLibdevice(Builder &builder, llvm::StringRef name, llvm::Type *type, llvm::ArrayRef<Ir> x);

/// The results of `wmma`, `mma`, `ldmatrix` or `stmatrix`, from the words of their PTX.
std::optional<IrList> lowerMatrix(Builder &builder, llvm::ArrayRef<llvm::StringRef> words,
                                  llvm::ArrayRef<Ir> operands);

/// The outputs of an `asm`.
IrList lowerPtx(Builder &builder, llvm::CallInst &call);

/// Replaces every call that has no body to inline, but those that copy or fill memory.
void lowerCalls(llvm::Function &function);

} // namespace warplint::equivalence
