#pragma once

#include <clang/AST/OperationKinds.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/Support/KnownBits.h>

namespace warplint {

/// The values that an integer may have. Range and bits sharpen each other: below 32 with three low
/// bits clear, as in `for (j = 0; j < 32; j += 8)`, it is 24 at most.
struct Value {
  llvm::ConstantRange range;
  llvm::KnownBits bits;

  Value(const llvm::ConstantRange &range, const llvm::KnownBits &bits);
  explicit Value(const llvm::ConstantRange &range)
      : Value(range, llvm::KnownBits(range.getBitWidth())) {}
  static Value any(unsigned width) { return Value(llvm::ConstantRange::getFull(width)); }
  static Value exactly(uint64_t number) { return Value(llvm::APInt(64, number)); }

  unsigned width() const { return range.getBitWidth(); }
  /// Whether it is from 0 to `limit` - 1. A value in code that is never reached is anything asked.
  bool isBelow(uint64_t limit) const;
  bool isMultipleOf(uint64_t powerOfTwo) const;
  /// Whether a bit is known to be set that a multiple has clear.
  bool isNeverMultipleOf(uint64_t powerOfTwo) const;

  /// As C++ converts from a type that `isSigned`.
  Value resized(unsigned width, bool isSigned) const;
  /// This or `other`.
  Value joined(const Value &other) const;
  /// This plus any number of `step`s, in any range.
  Value stepped(const Value &step) const;
};

/// `left kind right`, wrapping round. Anything, for an operator that is not arithmetic.
Value combine(clang::BinaryOperatorKind kind, const Value &left, const Value &right, bool isSigned);

} // namespace warplint
