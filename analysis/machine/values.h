#pragma once

// The IR that lifting makes of values: halves of pairs, and stand-ins for what is not known.

#include "analysis/kernel/primitives.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

namespace warplint::machine {

/// A value that the code does not tell.
enum class Unknown {
  /// What is in memory at the operand. Lanes with one address find the same.
  Data,
  /// Data that may differ in every lane, as from an atomic or from local memory.
  OwnData,
  /// Some function of the operands, which is the same in all lanes.
  Function,
  /// The result of an instruction that is not known at all.
  Anything,
};

/// An `IRBuilder` that leaves out additions of 0 and the like, of which machine code is full.
class Builder : public llvm::IRBuilder<> {
public:
  explicit Builder(llvm::Function &function)
      : IRBuilder(function.getContext()), function(function) {}

  llvm::Value *number(int64_t value, unsigned bits = 32) {
    return getIntN(bits, value & llvm::maskTrailingOnes<uint64_t>(bits));
  }
  llvm::Value *add(llvm::Value *a, llvm::Value *b);
  llvm::Value *multiply(llvm::Value *a, llvm::Value *b);
  llvm::Value *choose(llvm::Value *condition, llvm::Value *a, llvm::Value *b);
  llvm::Value *widen(llvm::Value *value, bool isSigned) {
    return CreateIntCast(value, getInt64Ty(), isSigned);
  }

  llvm::Value *low(llvm::Value *wide) { return CreateTrunc(wide, getInt32Ty()); }
  llvm::Value *high(llvm::Value *wide) { return low(CreateLShr(wide, 32)); }
  /// Two words as one of 64 bits. `joinPairs` later finds the arithmetic that they came from.
  llvm::Value *pair(llvm::Value *low, llvm::Value *high);

  llvm::Value *floatFunction(engine::FloatMode mode, unsigned bits,
                             llvm::ArrayRef<llvm::Value *> operands);

  /// A fresh unknown, which equals no other. `name` is the instruction that is not modelled, if
  /// there is one.
  llvm::Value *unknown(Unknown kind, unsigned bits, llvm::ArrayRef<llvm::Value *> operands = {},
                       llvm::StringRef name = "");

  /// Holds a site's address, predicate and group through all rewriting, as its operands.
  llvm::CallInst *anchor(llvm::Value *address, llvm::Value *predicate, llvm::Value *group,
                         llvm::Value *copyOperand);

  /// What a call made by `unknown` stands for.
  struct Origin {
    Unknown kind;
    llvm::StringRef name;
  };
  const Origin *originOf(const llvm::Value *value) const;
  bool isPair(const llvm::Value *value) const;

  llvm::Function &function;

private:
  llvm::Function *declare(llvm::Type *result, llvm::ArrayRef<llvm::Value *> operands);

  llvm::Function *pairs = nullptr, *anchors = nullptr;
  std::map<std::tuple<Unknown, llvm::Type *, llvm::StringRef>, llvm::Function *> unknowns;
  llvm::DenseMap<const llvm::Value *, Origin> origins;
  unsigned lastUnknown = 0;
};

/// `wide`, if `value` is `Builder::low(wide)` or `Builder::high(wide)`.
llvm::Value *whoseLow(llvm::Value *value);
llvm::Value *whoseHigh(llvm::Value *value);

/// The first operand of `value`, if that is this function of floats. Null for null.
llvm::Value *floatOperandOf(llvm::Value *value, engine::FloatFunction function);

} // namespace warplint::machine
