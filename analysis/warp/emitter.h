#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/warp/code.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/InstrTypes.h>

#include <map>

namespace llvm {
class GEPOperator;
} // namespace llvm

namespace warplint::engine {

template <class Key, class Result>
std::optional<Result> lookUp(const std::map<Key, Result> &table, Key key) {
  auto found = table.find(key);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

/// Turns IR values into operations on registers.
class Emitter {
public:
  Emitter(Code &code, const Kernel &kernel);

  /// The width of a type's values, or 0 if a register cannot hold them.
  static unsigned bitsOf(const llvm::Type *type);

  /// The values that `emit` will ask for.
  static llvm::SmallVector<const llvm::Value *, 3> inputsOf(const llvm::Instruction &instruction);

  /// Operations go to the end of this block from now on.
  void moveTo(Block &block) { operations = &block.operations; }

  void emit(const llvm::Instruction &instruction, bool isExitTest);
  void emitAccess(unsigned number, const Site &site);
  Register addPhi(const llvm::Value *phi) { return registers[phi] = newRegister(); }

  /// Of a constant, an argument, or an instruction that has been emitted.
  Register registerOf(const llvm::Value *value);

  /// What is the same for the whole kernel is computed before its first block's operations.
  std::vector<Operation> prologue;

private:
  Register newRegister(const Lanes &value = {});
  Register constant(int64_t value);
  Register add(Opcode opcode, unsigned bits, Register a = 0, Register b = 0, Register c = 0,
               uint32_t detail = 0, unsigned operandBits = 0);
  Register compare(llvm::CmpInst::Predicate predicate, unsigned bits, Register a, Register b);
  Register resized(Register value, unsigned from, unsigned to, bool isSigned);
  Register unknown(Opcode opcode, const llvm::Value &value, Register a = 0, Register b = 0);

  Register ofConstant(const llvm::Constant &value);
  Register ofInstruction(const llvm::Instruction &instruction);
  Register ofAddress(const llvm::GEPOperator &address);
  Register ofLoad(const llvm::Instruction &load);
  Register ofCounter(const llvm::Instruction &atomic, int64_t step);
  std::optional<Register> ofFloat(const llvm::Instruction &instruction);
  std::optional<Register> ofCall(const llvm::CallBase &call);
  std::optional<Register> ofWarpIntrinsic(const llvm::CallBase &call, llvm::StringRef name);
  Register ofPrimitive(const llvm::CallBase &call, Primitive primitive);
  Register ofSpecialRegister(SpecialRegister which);
  Register launchValue(LaunchValue which, unsigned axis = 0);
  Register threadIndex(unsigned axis);

  Code &code;
  const Kernel &kernel;
  const llvm::DataLayout &layout;
  std::vector<Operation> *operations = nullptr;
  const llvm::Value *origin = nullptr;
  llvm::DenseMap<const llvm::Value *, Register> registers;
  std::map<int64_t, Register> constants;
  std::map<unsigned, Register> launchValues, threadIndices;
  unsigned objects = 0;
};

} // namespace warplint::engine
