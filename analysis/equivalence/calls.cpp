// The intrinsics of LLVM and NVVM, and the functions that the GPU's runtime provides.

#include "analysis/equivalence/builder.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

/// A call's values: none, one, or the members of a struct.
using Results = std::optional<IrList>;

Results one(Ir value) { return value ? Results(IrList{value}) : std::nullopt; }

Results lowerWarpCall(Builder &builder, ArrayRef<StringRef> words, Type *type, ArrayRef<Ir> x) {
  StringRef first = words[0];
  auto active = [&] { return builder.call({Op::ActiveMask}, builder.getInt32Ty(), {}); };
  bool hasMask = is_contained(words, "sync");
  if (first == "activemask")
    return one(active());
  if (first == "shfl") {
    ArrayRef<Ir> rest = x.drop_front(hasMask);
    auto [value, isInRange] =
        builder.shuffle(words[1 + hasMask], hasMask ? x[0] : active(), rest[0], rest[1], rest[2]);
    return IrList{value, isInRange};
  }
  if (first == "vote")
    return one(builder.vote(words[1], hasMask ? x[0] : active(), x.back()));
  if (first == "match" && words[1] == "any")
    return one(builder.call({Op::Match}, type, x));
  if (first == "match") {
    auto [mask, areAll] = builder.matchAll(x[0], x[1]);
    return IrList{mask, areAll};
  }
  if (std::optional<AtomicOp> op = first == "redux" ? atomicNamed(words[2], true) : std::nullopt)
    return one(builder.call({Op::Reduce, static_cast<uint8_t>(*op)}, type, {x[1], x[0]}));
  if (first == "bar" && words[1] == "warp")
    return one(builder.effect(Op::SyncWarp, x));
  if (first == "barrier" && words[1] == "cta" && words[2] != "arrive")
    return one(builder.barrier(x[0], words.back() == "count" ? x[1] : nullptr,
                               is_contained(words, "aligned"), words[2] == "red" ? words[3] : "",
                               x.back()));
  // Clang 21 has these for `__syncthreads_count` and its kin.
  if (first == "barrier0" && words.size() == 2)
    return one(builder.CreateZExt(builder.barrier(builder.getInt32(0), nullptr, true, words[1],
                                                  builder.CreateIsNotNull(x[0])),
                                  type));
  return std::nullopt;
}

Results lowerAsyncCopy(Builder &builder, ArrayRef<StringRef> words, ArrayRef<Ir> x) {
  unsigned bytes = 0;
  if (words[2] == "commit" || words.back() == "all")
    builder.effect(Op::CommitGroup);
  if (words[2] == "wait")
    builder.effect(Op::WaitGroups, x);
  else if ((words[2] == "ca" || words[2] == "cg") && !words[5].getAsInteger(10, bytes))
    builder.copyLater(x[0], x[1], bytes, x.size() > 2 ? x[2] : nullptr);
  else if (words[2] != "commit")
    return std::nullopt;
  return IrList{};
}

Results lowerNvvm(Builder &builder, StringRef name, Type *type, ArrayRef<Ir> x) {
  if (name.consume_front("read.ptx.sreg."))
    return one(builder.special(name));
  SmallVector<StringRef> words(split(name, '.'));
  StringRef first = words[0];
  if (first == "membar" || name == "fence.sc.cluster")
    return one(builder.effect(Op::Fence));
  if (first == "nanosleep" || first == "prefetch")
    return IrList{};
  if (first == "exit")
    return one(builder.effect(Op::Exit));
  if (first == "ldu" || first == "ldg")
    return one(builder.CreateAlignedLoad(type, x[0], cast<ConstantInt>(x[1])->getAlignValue()));
  if (name == "prmt")
    return one(builder.permute(x[0], x[1], x[2]));
  if (first == "isspacep" && words[1] != "const") {
    Space space = words[1] == "global"   ? Space::Global
                  : words[1] == "shared" ? Space::Shared
                                         : Space::Local;
    return one(builder.call({Op::IsInSpace, static_cast<uint8_t>(space)}, type, x));
  }
  if (std::optional<AtomicOp> op = first == "atomic" ? atomicNamed(words[1], true) : std::nullopt)
    return one(builder.call({Op::Atomic, static_cast<uint8_t>(*op)}, type, x));
  if (name.starts_with("cp.async."))
    return lowerAsyncCopy(builder, words, x);
  if (first == "wmma" || first == "ldmatrix")
    return lowerMatrix(builder, words, x);
  return lowerWarpCall(builder, words, type, x);
}

Results lowerIntrinsic(Builder &builder, CallInst &call, ArrayRef<Ir> x) {
  Intrinsic::ID id = call.getIntrinsicID();
  Type *type = call.getType();
  StringRef name = Intrinsic::getBaseName(id).drop_front(sizeof "llvm");
  auto unary = [&](Op op, Ir value) { return builder.call({op}, type, value); };
  if (name.consume_front("nvvm."))
    return lowerNvvm(builder, name, type, x);
  if (type->isVectorTy())
    return std::nullopt;
  if (is_contained({"smax", "smin", "umax", "umin", "maxnum", "minnum"}, name))
    return one(builder.extreme(name.contains("max"), name[0] == 's', x[0], x[1]));
  switch (id) {
  case Intrinsic::expect:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
    return one(x[0]);
  case Intrinsic::is_constant:
    return one(builder.getFalse());
  case Intrinsic::trap:
    return one(builder.call({Op::Trap}, type, {}, "a trap"));
  case Intrinsic::abs:
    return one(builder.absolute(x[0]));
  case Intrinsic::ctpop:
    return one(unary(Op::CountOnes, x[0]));
  case Intrinsic::ctlz:
    return one(unary(Op::CountLeadingZeros, x[0]));
  case Intrinsic::cttz:
    return one(unary(Op::CountLeadingZeros, unary(Op::ReverseBits, x[0])));
  case Intrinsic::bitreverse:
    return one(unary(Op::ReverseBits, x[0]));
  case Intrinsic::bswap: {
    IrList bytes;
    for (unsigned index = type->getIntegerBitWidth() / 8; index-- > 0;)
      bytes.push_back(builder.part(x[0], builder.getInt8Ty(), index));
    return one(builder.pack(bytes));
  }
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return one(builder.funnelShift(
        id == Intrinsic::fshl, x[1], x[0],
        builder.CreateURem(x[2], ConstantInt::get(type, type->getIntegerBitWidth()))));
  case Intrinsic::ptrmask:
    return one(builder.reinterpret(
        builder.CreateAnd(builder.reinterpret(x[0], x[1]->getType()), x[1]), type));
  case Intrinsic::fma:
    return one(builder.arithmetic(Op::FloatFma, x));
  case Intrinsic::fmuladd:
    return one(builder.fusable(BinaryOperator::FAdd,
                               builder.fusable(BinaryOperator::FMul, x[0], x[1]), x[2]));
  case Intrinsic::is_fpclass:
    if (auto test = static_cast<FPClassTest>(cast<ConstantInt>(x[1])->getZExtValue());
        is_contained({fcNan, fcInf, fcFinite}, test))
      return one(builder.CreateFCmp(test == fcNan   ? CmpInst::FCMP_UNO
                                    : test == fcInf ? CmpInst::FCMP_OEQ
                                                    : CmpInst::FCMP_OLT,
                                    builder.absolute(x[0]),
                                    ConstantFP::getInfinity(x[0]->getType())));
    return std::nullopt;
  default:
    return type->isFloatingPointTy() && !x.empty()
               ? one(builder.function(name == "nearbyint" ? "rint" : name, x))
               : std::nullopt;
  }
}

/// Clang passes the arguments of `printf` in a struct on the stack.
Results lowerPrint(Builder &builder, ArrayRef<Ir> x) {
  IrList items{x[0]};
  const auto *stack = dyn_cast<AllocaInst>(x[1]);
  if (auto *type = stack ? dyn_cast<StructType>(stack->getAllocatedType()) : nullptr)
    for (auto [index, member] : enumerate(type->elements()))
      items.push_back(builder.CreateLoad(member, builder.CreateStructGEP(type, x[1], index)));
  else if (!isa<ConstantPointerNull>(x[1]))
    return std::nullopt;
  for (auto [index, item] : enumerate(items))
    builder.effect(Op::Print, item, index + 1 == items.size());
  return one(builder.getInt32(items.size() - 1));
}

Results lowerCall(Builder &builder, CallInst &call) {
  if (call.isInlineAsm())
    return lowerPtx(builder, call);
  IrList x(call.args());
  StringRef name = call.getCalledFunction()->getName();
  if (isa<IntrinsicInst>(call))
    return lowerIntrinsic(builder, call, x);
  if (name == "__nvvm_get_smem_pointer" || name.starts_with("__nv_cvta_"))
    return one(x[0]);
  if (name == "vprintf")
    return lowerPrint(builder, x);
  if (name == "__assertfail")
    return one(builder.call({Op::Trap}, call.getType(), {}, "a failed assertion"));
  return name.consume_front("__nv_") ? one(lowerLibdevice(builder, name, call.getType(), x))
                                     : std::nullopt;
}

bool isLeftAlone(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (call.isInlineAsm())
    return false;
  return !callee || !callee->isDeclaration() || primitiveOf(call) || isa<MemIntrinsic>(call);
}

} // namespace

void lowerCalls(Function &function) {
  SmallVector<CallInst *> calls;
  for (llvm::Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction); call && !isLeftAlone(*call))
      calls.push_back(call);
  for (CallInst *call : calls) {
    Builder builder(call);
    Type *type = call->getType();
    const auto *hint = dyn_cast<IntrinsicInst>(call);
    Results results = hint && hint->isAssumeLikeIntrinsic() && type->isVoidTy()
                          ? IrList{}
                          : lowerCall(builder, *call);
    if (!results)
      builder.call({Op::Unsupported}, builder.getVoidTy(), {},
                   "'" + demangle(call->getCalledOperand()->getName()) + "'");
    Ir value = type->isVoidTy() ? nullptr : PoisonValue::get(type);
    if (results && type->isStructTy())
      for (auto [index, member] : enumerate(cast<StructType>(type)->elements()))
        value =
            builder.CreateInsertValue(value, builder.reinterpret((*results)[index], member), index);
    else if (results && value)
      value = builder.reinterpret(results->front(), type);
    if (value)
      call->replaceAllUsesWith(value);
    call->eraseFromParent();
  }
}

} // namespace warplint::equivalence
