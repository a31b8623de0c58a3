#pragma once

// From prepared IR to `Code`. A vector or a struct is a list of registers.

#include "analysis/equivalence/builder.h"
#include "analysis/equivalence/prepare.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <map>

namespace warplint::equivalence {

class Translator {
public:
  Translator(const Prepared &prepared, const engine::Owners &owners);

  Code run();

private:
  using List = llvm::SmallVector<Register, 4>;

  // translate.cpp: control flow, and what every instruction needs.
  void translateLoop(const llvm::Loop *loop, llvm::ArrayRef<llvm::BasicBlock *> order);
  void translateTerminator(const llvm::Instruction &terminator);
  void branch(Register condition, const llvm::BasicBlock *from, const llvm::BasicBlock *to,
              bool leavesLoop);
  void jump(const llvm::BasicBlock *from, const llvm::BasicBlock *to);
  void noteControls();
  uint32_t placeOf(const llvm::DILocation *location);
  Register fresh() { return {code.registers++}; }
  /// Gives it a result.
  Register emit(Instruction instruction);
  void emitEffect(Instruction instruction);
  void emitNamed(Op op, const llvm::Twine &text);
  uint32_t addSite(Site site);

  // operands.cpp
  List listOf(const llvm::Value *value);
  Register registerOf(const llvm::Value *value) { return listOf(value).front(); }
  Register constant(uint64_t bits);
  Register preset(Preset preset);
  Register scalarConstant(const llvm::Constant *value);
  Register addressOf(const llvm::GlobalVariable &variable, int64_t offset);
  uint32_t objectOf(const llvm::Value *value);
  Register parameter(const llvm::CallInst &call, Primitive primitive);
  unsigned widthOf(llvm::Type *type) const { return layout.getTypeSizeInBits(type); }

  // instructions.cpp
  List translate(const llvm::Instruction &instruction);
  Register translateScalar(const llvm::Instruction &instruction, unsigned index);
  List translateAggregate(const llvm::Instruction &instruction);
  List translateCall(const llvm::CallInst &call);
  Register integer(Op op, unsigned width, Register a, uint64_t b);
  Register truncate(Register value, unsigned width);

  // accesses.cpp
  List translateAtomic(const llvm::Instruction &instruction);
  List translateAccess(const llvm::Instruction &instruction);
  Register translateAddress(const llvm::GetElementPtrInst &address);
  Site siteFor(const llvm::Value *pointer, llvm::Type *type, llvm::Align alignment, bool stores);
  Register atomic(AtomicOp op, const llvm::Value *pointer, llvm::Type *type, Register b, Register c,
                  bool isUsed);

  const Prepared &prepared;
  const engine::Owners &owners;
  const llvm::DataLayout &layout;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  Code code;
  uint32_t place = 0;
  llvm::DenseMap<const llvm::Value *, List> lists;
  std::map<uint64_t, Register> constants;
  llvm::DenseMap<const llvm::Value *, uint32_t> objects, variables;
  llvm::DenseMap<const llvm::DILocation *, uint32_t> places;
  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> starts;
  std::vector<std::pair<size_t, const llvm::BasicBlock *>> jumps;
  std::vector<std::pair<Register, Register>> controls;
  uint32_t dynamicShared = 0;
  /// Why the instruction at hand cannot be run.
  std::string lack;
};

} // namespace warplint::equivalence
