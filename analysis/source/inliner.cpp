#include "analysis/source/inliner.h"

#include "analysis/kernel/special_registers.h"
#include "analysis/source/nvcc_front_end.h"
#include "analysis/source/variable_names.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// In IR instructions.
constexpr size_t maxFunctionSize = 20'000;
constexpr size_t maxKernelSize = 60'000;
/// A function this small, such as the one behind `threadIdx.x`, is inlined whatever the limits.
constexpr size_t tinySize = 4;
constexpr unsigned maxCallDepth = 256;
/// Levels of `__noinline__` and of recursive functions.
constexpr unsigned maxSeparateDepth = 16;
/// Recursion is not followed in a kernel that has grown by this much.
constexpr size_t maxRecursionGrowth = 2'000;

std::vector<CallInst *> callsWithBody(Function &function) {
  std::vector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
        calls.push_back(call);
  return calls;
}

bool isRecursive(Function &function) {
  return any_of(callsWithBody(function),
                [&](CallInst *call) { return call->getCalledFunction() == &function; });
}

bool inlineCall(CallInst &call) {
  // A call's name would replace that of what it returns: `threadIdx.x` is a call.
  std::string name = call.getName().starts_with("$") ? call.getName().str() : "";
  WeakTrackingVH result = &call;
  InlineFunctionInfo info;
  if (!InlineFunction(call, info, false, nullptr, /*InsertLifetime=*/false).isSuccess())
    return false;
  if (!name.empty() && isa_and_nonnull<Instruction>(result) && !isa<AllocaInst>(result))
    result->setName(name);
  return true;
}

void promoteVariables(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
  std::vector<AllocaInst *> slots;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && isAllocaPromotable(slot))
      slots.push_back(slot);
  if (!slots.empty()) {
    DominatorTree dominators(function);
    PromoteMemToReg(slots, dominators);
  }
}

bool hasStructVariables(const Function &function) {
  return any_of(function.getEntryBlock(), [](const Instruction &instruction) {
    const auto *variable = dyn_cast<AllocaInst>(&instruction);
    return variable && variable->getAllocatedType()->isStructTy();
  });
}

/// It takes a pointer, runs straight through, and scales no index. A call operator is left out: the
/// code that calls a lambda or a functor knows nothing of its arrays.
bool looksLikeAccessor(const Function &function) {
  const DISubprogram *subprogram = function.getSubprogram();
  if (!subprogram || subprogram->getName().starts_with("operator()") ||
      function.getInstructionCount() > 40 ||
      none_of(function.args(), [](const auto &arg) { return arg.getType()->isPointerTy(); }))
    return false;
  return all_of(function, [&](const BasicBlock &block) {
    return !block.getTerminator()->hasMetadata(LLVMContext::MD_loop) &&
           none_of(block, [](const Instruction &instruction) {
             return instruction.getOpcode() == Instruction::Mul || instruction.isShift() ||
                    instruction.isIntDivRem() || specialRegisterOf(&instruction);
           });
  });
}

} // namespace

/// The index that a library hands to `operator()(int i)` is called `i`, in all its callers.
void Inliner::passNamesUp(CallInst &call) const {
  Function &callee = *call.getCalledFunction();
  bool isUsers = owners.isUsers(callee);
  for (auto [parameter, value] : zip(callee.args(), call.args())) {
    StringRef name = parameter.getName();
    bool mayBeNamed = isa<BinaryOperator, CastInst, PHINode>(value) ||
                      (isa<llvm::Argument>(value) &&
                       call.getFunction()->getCallingConv() != CallingConv::PTX_Kernel);
    if (mayBeNamed && value->getType()->isIntegerTy() && !name.empty() &&
        (isUsers || name.starts_with("$")))
      value->setName(isUsers ? "$" + name.str() + "$" : name.str());
  }
}

void Inliner::flatten(Function &function, size_t limit, unsigned depth) {
  if (!functions.try_emplace(&function).second)
    return;
  if (compiler == Compiler::Nvcc)
    followNvccFrontEnd(function);
  // The variables of a library mean nothing to its user.
  bool isUsers = owners.isUsers(function);
  if (isUsers)
    keepVariableNames(function);
  promoteVariables(function);
  if (depth > 0 && looksLikeAccessor(function))
    accessors.insert(function.getSubprogram());

  Flattened flat{.size = function.getInstructionCount(), .isDone = true};
  std::vector<CallInst *> calls = callsWithBody(function);
  // Last first: inlining splits the block, which moves all that follows the call.
  for (CallInst *call : reverse(calls)) {
    Function &callee = *call->getCalledFunction();
    if (depth < maxCallDepth)
      flatten(callee, maxFunctionSize, depth + 1);
    Flattened inner = functions.lookup(&callee);
    if (!inner.isDone || callee.hasFnAttribute(Attribute::NoInline))
      continue;
    if (!isUsers)
      passNamesUp(*call);
    if (inner.size > tinySize && (flat.size + inner.size > limit || (inner.isFull && depth > 0)))
      flat.isFull = true;
    else if (inlineCall(*call))
      flat.size += inner.size;
  }
  if (!calls.empty() && depth > 0)
    promoteVariables(function);
  if (depth > 0 && hasStructVariables(function))
    optimizer.promoteStructs(function);
  flat.size = function.getInstructionCount();
  functions[&function] = flat;
}

void Inliner::inlineInto(Function &kernel) { flatten(kernel, maxKernelSize, 0); }

void Inliner::inlineRest(Function &kernel) {
  size_t size = kernel.getInstructionCount();
  const size_t recursionLimit = size + maxRecursionGrowth;
  for (unsigned depth = 0; depth < maxSeparateDepth; ++depth) {
    size_t before = size;
    for (CallInst *call : callsWithBody(kernel)) {
      Function &callee = *call->getCalledFunction();
      // A call through a pointer may have turned out to be a direct one.
      bool isNew = !functions.contains(&callee);
      flatten(callee, maxFunctionSize, 1);
      Flattened &inner = functions[&callee];
      bool isSeparate = isNew || inner.isOptimized || callee.hasFnAttribute(Attribute::NoInline);
      bool mayEnd = size < recursionLimit && any_of(call->args(), IsaPred<ConstantInt>);
      if ((isRecursive(callee) ? !mayEnd : !isSeparate) || &callee == &kernel ||
          size + inner.size > maxKernelSize)
        continue;
      if (!std::exchange(inner.isOptimized, true))
        optimizer.optimize(callee);
      if (inlineCall(*call))
        size += inner.size;
    }
    if (size == before)
      break;
  }
}

} // namespace warplint::engine
