#pragma once

// What each instruction means. A meaning serves every generation, and the instruction's uniform
// twin: UIADD3 is IADD3.

#include "analysis/machine/thread.h"

namespace warplint::machine {

struct Meaning {
  llvm::StringLiteral name;
  void (*lift)(Step &);
};

/// Sums, products and comparisons of integers.
llvm::ArrayRef<Meaning> arithmeticMeanings();
/// Moves, logic, shifts and fields of bits.
llvm::ArrayRef<Meaning> bitMeanings();
llvm::ArrayRef<Meaning> floatMeanings();
llvm::ArrayRef<Meaning> halfMeanings();
/// Loads, stores and atomics.
llvm::ArrayRef<Meaning> memoryMeanings();
/// Bulk and tensor copies, and the barriers that they signal.
llvm::ArrayRef<Meaning> copyMeanings();
/// What involves other lanes, and special registers.
llvm::ArrayRef<Meaning> warpMeanings();

bool hasMeaning(llvm::StringRef name);

/// Lifts any instruction but a jump. One without a meaning, or of a form that its meaning does not
/// cover, makes its results unknown.
void liftInstruction(Thread &thread, const Instruction &instruction);

/// Writes the results of a comparison: `result op C` and `!result op C`, where a modifier names the
/// operation.
void writeTest(Step &step, const Operand &first, const Operand &second, llvm::Value *result,
               llvm::Value *other);

/// Compares the bits of two floats or doubles by the instruction's relation.
llvm::Value *compareFloats(Step &step, llvm::Value *x, llvm::Value *y);

struct PlainAccess {
  /// None for a generic address.
  std::optional<Space> space;
  Op op;
};

/// What a load, store or atomic of each lane's own address does. None for all other instructions.
std::optional<PlainAccess> plainAccessOf(llvm::StringRef name);

/// The next operand, as an offset into shared or local memory, or as an address of 64 bits.
llvm::Value *nextOffset(Step &step);
llvm::Value *nextAddress(Step &step);

enum class HalfType { Half, Bfloat };

/// The type that the modifier F16 or BF16 names.
std::optional<HalfType> halfTypeOf(Step &step);
/// The next operand, which is one half of a register, as a float.
llvm::Value *nextHalf(Step &step, HalfType type);
/// A float or a double, rounded to the nearest, in the low 16 bits of a word.
llvm::Value *toHalf(Builder &builder, llvm::Value *value, HalfType type);

/// True in the lowest of the lanes that carry the instruction out. In a loop that serves lanes one
/// at a time, it is true in all.
llvm::Value *isFirstLane(Step &step);

/// `a op b` for the instruction's AND, OR or XOR.
llvm::Value *combine(Step &step, llvm::Value *a, llvm::Value *b);

} // namespace warplint::machine
