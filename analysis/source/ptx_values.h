#pragma once

#include "analysis/source/ptx_syntax.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

namespace warplint::engine {

/// The registers of one piece of inline PTX, as far as they hold known integers.
class PtxValues {
public:
  explicit PtxValues(llvm::CallInst &call);

  /// A register, a special register or a number, made `bits` wide. Null if it is not known.
  llvm::Value *read(llvm::StringRef operand, unsigned bits, bool isSigned = false);

  /// The condition under which `statement` runs; null if it is not known.
  llvm::Value *guardOf(const PtxStatement &statement);

  bool isPredicate(llvm::StringRef operand) const;

  /// Holds in the lanes that no `exit` is known to have ended.
  llvm::Value *isRunning() const { return running; }

  /// Updates the registers that `statement` writes.
  void execute(const PtxStatement &statement);

  /// Makes the users of each output that is known use its value.
  void replaceOutputs();

private:
  llvm::Value *compute(const PtxStatement &statement);
  llvm::Value *specialRegister(llvm::StringRef name);

  llvm::CallInst &call;
  llvm::IRBuilder<> builder;
  llvm::Value *running;
  llvm::StringMap<llvm::Value *> registers;
  unsigned outputs = 0;
};

} // namespace warplint::engine
