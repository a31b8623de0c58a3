#pragma once

#include "analysis/equivalence/builder.h"
#include "analysis/source/ptx_syntax.h"

#include <llvm/ADT/StringMap.h>

namespace warplint::equivalence {

/// "s32", "f16x2" or "pred"
struct PtxType {
  llvm::Type *element = nullptr;
  unsigned count = 1;
  bool isSigned = false;
  /// For the floats that are held in an `i8`.
  Format narrow = Format::Integer;
};

/// One instruction of an `asm`. Each register is a variable of 64 bits.
class PtxInstruction {
public:
  PtxInstruction(Builder &builder, const engine::PtxStatement &statement,
                 llvm::StringMap<Ir> &registers);

  /// False if it has no meaning here. It may have built something even so.
  bool lower();
  Ir read(llvm::StringRef operand, llvm::Type *type);

private:
  // ptx.cpp
  bool lowerMove();
  bool lowerMemory();
  bool lowerAsyncCopy();
  bool lowerCollective();
  bool lowerBarrier();
  bool lowerTensor();
  llvm::StringRef operand(unsigned index);
  Ir read(unsigned index, llvm::Type *type) { return read(operand(index), type); }
  Ir word(unsigned index) { return read(index, builder.getInt32Ty()); }
  Ir address(unsigned index);
  Ir variable(llvm::StringRef name);
  /// Writes "a", "a|p" or "{a,b}".
  bool write(llvm::ArrayRef<Ir> values);
  bool has(llvm::StringRef modifier) const { return statement.has(modifier); }
  /// The first of `choices` that it has, or nothing.
  llvm::StringRef anyOf(std::initializer_list<llvm::StringRef> choices) const;

  // ptx_arithmetic.cpp
  bool lowerArithmetic();
  bool lowerConversion();
  bool lowerComparison();
  Ir computeFloat(llvm::ArrayRef<Ir> x);
  Ir computeInteger(llvm::ArrayRef<Ir> x);
  Ir computeBits(llvm::ArrayRef<Ir> x);
  Ir finish(Ir value);
  Ir readPart(unsigned index, PtxType type, unsigned part);
  std::optional<RoundingMode> rounding(llvm::StringRef suffix = "") const;

  Builder &builder;
  const engine::PtxStatement &statement;
  llvm::StringMap<Ir> &registers;
  llvm::StringRef name;
  llvm::SmallVector<PtxType, 2> types;
  bool isUnderstood = true;
};

} // namespace warplint::equivalence
