#include "analysis/equivalence/prepare.h"

#include "analysis/equivalence/builder.h"
#include "analysis/source/variable_names.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

/// Calls past these limits stay, and end a run that comes to them.
constexpr size_t mostInstructions = 300'000;
constexpr unsigned deepestRecursion = 8;

template <class Pass> void runPass(Pass pass, Function &function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return PostDominatorTreeAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return TargetLibraryAnalysis(); });
  pass.run(function, analyses);
}

void simplify(Function &function) {
  removeUnreachableBlocks(function);
  runPass(SROAPass(SROAOptions::PreserveCFG), function);
  runPass(EarlyCSEPass(), function);
  removeUnreachableBlocks(function);
  for (BasicBlock &block : make_early_inc_range(function))
    MergeBlockIntoPredecessor(&block);
}

SetVector<const Function *> reachedFrom(const Function &kernel) {
  SetVector<const Function *> reached;
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const llvm::Instruction &instruction : instructions(*reached[next]))
      for (const Use &operand : instruction.operands())
        if (const auto *callee = dyn_cast<Function>(operand))
          reached.insert(callee);
  return reached;
}

uint64_t signatureOf(const llvm::Value *operand) {
  if (const auto *integer = dyn_cast<ConstantInt>(operand))
    return integer->getLimitedValue();
  if (const auto *real = dyn_cast<ConstantFP>(operand))
    return real->getValue().bitcastToAPInt().getLimitedValue();
  if (const auto *assembly = dyn_cast<InlineAsm>(operand))
    return xxh3_64bits(assembly->getAsmString());
  operand = isa<Constant>(operand) ? operand->stripPointerCasts() : operand;
  if (const auto *literal = dyn_cast<GlobalValue>(operand); literal && literal->hasPrivateLinkage())
    return 0;
  if (isa<AllocaInst, GlobalVariable>(operand))
    return xxh3_64bits(engine::variableName(operand));
  return isa<Function>(operand) ? xxh3_64bits(operand->getName()) : operand->getValueID();
}

void signLines(const Function &function, Prepared &prepared) {
  for (const llvm::Instruction &instruction : instructions(function)) {
    const DILocation *location = instruction.getDebugLoc();
    if (!location || instruction.isTerminator() || isa<PHINode>(instruction))
      continue;
    uint64_t &signature =
        prepared.signatures[{location->getScope()->getSubprogram(), location->getLine()}];
    const auto *comparison = dyn_cast<CmpInst>(&instruction);
    signature = mix(signature,
                    instruction.getOpcode() + (comparison ? 256 * comparison->getPredicate() : 0));
    for (const Use &operand : instruction.operands())
      signature = mix(signature, signatureOf(operand));
  }
}

/// Each scalar of an argument becomes a primitive, so that a struct is one more local variable.
void readArguments(Function &kernel) {
  Builder builder(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::Argument &argument : kernel.args()) {
    Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    auto *copy = cast<AllocaInst>(builder.temporary(type));
    engine::declareName(*copy, argument.getName());
    for (auto [scalar, offset] : scalarsOf(type, kernel.getDataLayout()))
      builder.CreateAlignedStore(
          builder.call({.op = Op::Parameter, .number = static_cast<uint32_t>(offset)}, scalar,
                       builder.getInt32(argument.getArgNo())),
          builder.CreatePtrAdd(copy, builder.getInt64(offset)),
          commonAlignment(copy->getAlign(), offset));
    argument.replaceAllUsesWith(argument.hasByValAttr() ? static_cast<Ir>(copy)
                                                        : builder.CreateLoad(type, copy));
  }
}

/// From the last call to the first, so that the part of a block that is split off stays short.
bool inlineCalls(Function &kernel) {
  struct Call {
    CallBase *call;
    SmallVector<const Function *, 8> callers;
  };
  std::vector<Call> calls;
  for (llvm::Instruction &instruction : instructions(kernel))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      calls.push_back({call, {}});
  size_t size = kernel.getInstructionCount();
  bool changes = false, recurs = false;
  while (!calls.empty() && size < mostInstructions) {
    auto [call, callers] = std::move(calls.back());
    calls.pop_back();
    Function *callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration() || callee == &kernel)
      continue;
    InlineFunctionInfo info;
    if (count(callers, callee) >= deepestRecursion ||
        !InlineFunction(*call, info, false, nullptr, false).isSuccess()) {
      recurs = true;
      continue;
    }
    changes = true;
    size += callee->getInstructionCount();
    callers.push_back(callee);
    for (CallBase *inner : info.InlinedCallSites)
      calls.push_back({inner, callers});
  }
  return changes && !recurs;
}

/// A short one becomes its loads and then its stores, and a long one a loop.
void expand(MemIntrinsic &intrinsic) {
  Builder builder(&intrinsic);
  auto *copy = dyn_cast<MemTransferInst>(&intrinsic);
  auto *length = dyn_cast<ConstantInt>(intrinsic.getLength());
  Align to = intrinsic.getDestAlign().valueOrOne(),
        from = copy ? copy->getSourceAlign().valueOrOne() : to;
  Align unit =
      length ? commonAlignment(std::min({to, from, Align(4)}), length->getZExtValue()) : Align(1);
  Type *type = builder.getIntNTy(8 * unit.value());
  auto read = [&](Ir index, Align alignment) -> Ir {
    if (copy)
      return builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index),
                                       alignment);
    return builder.pack(IrList(unit.value(), cast<MemSetInst>(intrinsic).getValue()));
  };
  auto write = [&](Ir value, Ir index, Align alignment) {
    builder.CreateAlignedStore(value, builder.CreateGEP(type, intrinsic.getRawDest(), index),
                               alignment);
  };
  if (length && length->getZExtValue() <= 64 * unit.value()) {
    IrList values;
    while (values.size() * unit.value() < length->getZExtValue())
      values.push_back(read(builder.getInt64(values.size()), values.empty() ? from : unit));
    for (auto [index, value] : enumerate(values))
      write(value, builder.getInt64(index), index == 0 ? to : unit);
  } else if (isa<MemMoveInst>(intrinsic)) {
    return;
  } else {
    Ir count = builder.CreateLShr(intrinsic.getLength(), Log2(unit));
    builder.when(builder.CreateIsNotNull(count), [&] {
      auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, builder.GetInsertPoint());
      body->getParent()->getTerminator()->setDebugLoc({});
      builder.SetInsertPoint(body);
      builder.SetCurrentDebugLocation(intrinsic.getDebugLoc());
      write(read(index, unit), index, unit);
    });
  }
  intrinsic.eraseFromParent();
}

} // namespace

SmallVector<std::pair<Type *, uint64_t>, 4> scalarsOf(Type *type, const DataLayout &layout) {
  SmallVector<std::pair<Type *, uint64_t>, 4> scalars;
  auto append = [&](Type *member, uint64_t start) {
    for (auto [scalar, offset] : scalarsOf(member, layout))
      scalars.emplace_back(scalar, start + offset);
  };
  if (auto *record = dyn_cast<StructType>(type)) {
    for (auto [index, member] : enumerate(record->elements()))
      append(member, layout.getStructLayout(record)->getElementOffset(index));
  } else if (type->isArrayTy() || type->isVectorTy()) {
    Type *element = type->getContainedType(0);
    uint64_t count = type->isArrayTy() ? type->getArrayNumElements()
                                       : cast<FixedVectorType>(type)->getNumElements();
    for (uint64_t index = 0; index < count; ++index)
      append(element, index * layout.getTypeAllocSize(element));
  } else if (!type->isVoidTy()) {
    scalars.emplace_back(type, 0);
  }
  return scalars;
}

Prepared prepare(const Function &kernel) {
  SetVector<const Function *> reached = reachedFrom(kernel);
  ValueToValueMapTy copies;
  Prepared prepared;
  prepared.module = CloneModule(*kernel.getParent(), copies, [&](const GlobalValue *value) {
    return !isa<Function>(value) || reached.contains(cast<Function>(value));
  });
  Function &copy = *(prepared.kernel = cast<Function>(copies[&kernel]));
  for (const Function *original : reached) {
    if (original->isDeclaration())
      continue;
    Function &function = *cast<Function>(copies[original]);
    signLines(function, prepared);
    lowerCalls(function);
    if (&function != &copy)
      runPass(SROAPass(SROAOptions::PreserveCFG), function);
  }
  readArguments(copy);
  // A call through a pointer may become a plain one.
  for (unsigned round = 0; round < 4; ++round) {
    bool mayGainMore = inlineCalls(copy);
    simplify(copy);
    if (!mayGainMore)
      break;
  }
  if (unrollOverLocalArrays(copy))
    simplify(copy);
  SmallVector<MemIntrinsic *> intrinsics;
  for (llvm::Instruction &instruction : instructions(copy))
    if (auto *intrinsic = dyn_cast<MemIntrinsic>(&instruction))
      intrinsics.push_back(intrinsic);
  for (MemIntrinsic *intrinsic : intrinsics)
    expand(*intrinsic);
  removeDeadCode(copy);
  return prepared;
}

void removeDeadCode(Function &function) {
  runPass(ADCEPass(), function);
  removeUnreachableBlocks(function);
}

} // namespace warplint::equivalence
