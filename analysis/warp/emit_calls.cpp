// The parts of `Emitter` for intrinsics.

#include "analysis/warp/emitter.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace warplint::engine {

Register Emitter::launchValue(LaunchValue which, unsigned axis) {
  SaveAndRestore atStart(operations, &prologue);
  auto [entry, isNew] = launchValues.try_emplace(static_cast<unsigned>(which) + axis);
  if (isNew)
    entry->second = add(Opcode::Launch, 32, 0, 0, 0, entry->first);
  return entry->second;
}

/// Threads fill warps along x first.
Register Emitter::threadIndex(unsigned axis) {
  SaveAndRestore atStart(operations, &prologue);
  auto [entry, isNew] = threadIndices.try_emplace(axis);
  if (!isNew)
    return entry->second;
  Register number = launchValue(LaunchValue::Thread);
  for (unsigned before = 0; before < axis; ++before)
    number = add(Opcode::UDiv, 32, number, launchValue(LaunchValue::BlockDim, before));
  return entry->second = add(Opcode::URem, 32, number, launchValue(LaunchValue::BlockDim, axis));
}

Register Emitter::ofSpecialRegister(SpecialRegister which) {
  using Kind = SpecialRegister::Kind;
  switch (which.kind) {
  case Kind::ThreadIndex:
    return threadIndex(which.axis);
  case Kind::BlockDim:
    return launchValue(LaunchValue::BlockDim, which.axis);
  case Kind::BlockIndex:
    return launchValue(LaunchValue::BlockIndex, which.axis);
  case Kind::GridDim:
    return launchValue(LaunchValue::GridDim, which.axis);
  case Kind::Lane:
    return launchValue(LaunchValue::Lane);
  case Kind::WarpSize:
    return constant(warpSize);
  default:
    break;
  }
  Register own = add(Opcode::Shl, 32, constant(1), launchValue(LaunchValue::Lane));
  Register mask = add(Opcode::Sub, 32, own, constant(1));
  if (which.kind != Kind::MaskLt && which.kind != Kind::MaskGe)
    mask = add(Opcode::Or, 32, mask, own);
  bool isAbove = which.kind == Kind::MaskGt || which.kind == Kind::MaskGe;
  return which.kind == Kind::MaskEq ? own
         : isAbove                  ? add(Opcode::Xor, 32, mask, constant(-1))
                                    : mask;
}

std::optional<Register> Emitter::ofWarpIntrinsic(const CallBase &call, StringRef name) {
  auto argument = [&](unsigned n) { return registerOf(call.getArgOperand(n)); };
  if (name == "activemask")
    return add(Opcode::Ballot, 32, 0, constant(-1));
  if (name.consume_front("shfl.sync.")) {
    auto mode = StringSwitch<ShuffleMode>(name.split('.').first)
                    .Case("up", ShuffleMode::Up)
                    .Case("down", ShuffleMode::Down)
                    .Case("bfly", ShuffleMode::Butterfly)
                    .Default(ShuffleMode::Index);
    return add(Opcode::Shuffle, 32, argument(1), argument(2), argument(3),
               static_cast<uint32_t>(mode));
  }
  if (name != "vote.ballot.sync" && name != "vote.any.sync" && name != "vote.all.sync")
    return std::nullopt;
  bool isAll = name == "vote.all.sync";
  Register votes = add(Opcode::Ballot, 32, 0,
                       isAll ? add(Opcode::Xor, 1, argument(1), constant(-1)) : argument(1));
  votes = add(Opcode::And, 32, votes, argument(0));
  if (name == "vote.ballot.sync")
    return votes;
  return compare(isAll ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, 32, votes, 0);
}

Register Emitter::ofPrimitive(const CallBase &call, Primitive primitive) {
  unsigned bits = bitsOf(call.getType());
  auto argument = [&](unsigned n) {
    return n < call.arg_size() ? registerOf(call.getArgOperand(n)) : 0;
  };
  if (primitive == Primitive::Float)
    return add(Opcode::Float, bits, argument(1), argument(2), argument(3),
               cast<ConstantInt>(call.getArgOperand(0))->getZExtValue(),
               bitsOf(call.getArgOperand(1)->getType()));
  constexpr std::array opcodes{Opcode::Split, Opcode::Join,   Opcode::Ballot,
                               Opcode::Match, Opcode::Reduce, Opcode::IsInSpace};
  return add(opcodes[static_cast<size_t>(primitive)], bits, argument(0), argument(1), argument(2));
}

std::optional<Register> Emitter::ofCall(const CallBase &call) {
  static const std::map<unsigned, BitFunction> bitFunctions{
      {Intrinsic::ctpop, BitFunction::PopCount},
      {Intrinsic::ctlz, BitFunction::LeadingZeros},
      {Intrinsic::cttz, BitFunction::TrailingZeros},
      {Intrinsic::bitreverse, BitFunction::Reverse}};
  unsigned bits = bitsOf(call.getType());
  auto argument = [&](unsigned n) { return registerOf(call.getArgOperand(n)); };
  StringRef name = call.getCalledOperand()->getName();
  if (std::optional<Primitive> primitive = primitiveOf(&call))
    return ofPrimitive(call, *primitive);
  if (std::optional<SpecialRegister> special = specialRegisterOf(&call))
    return ofSpecialRegister(*special);
  if (name.consume_front("llvm.nvvm."))
    return ofWarpIntrinsic(call, name);
  if (name == "__nv_umul64hi")
    return add(Opcode::Bits, 64, argument(0), argument(1), 0,
               static_cast<uint32_t>(BitFunction::MulHigh));
  if (std::optional<BitFunction> function = lookUp(bitFunctions, call.getIntrinsicID()))
    return add(Opcode::Bits, bits, argument(0), 0, 0, static_cast<uint32_t>(*function));
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return add(Opcode::Select, bits,
               compare(extreme->getPredicate(), bits, argument(0), argument(1)), argument(0),
               argument(1));
  switch (call.getIntrinsicID()) {
  case Intrinsic::abs: {
    Register negated = add(Opcode::Sub, bits, 0, argument(0));
    return add(Opcode::Select, bits, compare(CmpInst::ICMP_SLT, bits, argument(0), 0), negated,
               argument(0));
  }
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
    return argument(0);
  case Intrinsic::ptrmask:
    return add(Opcode::And, bits, argument(0), argument(1));
  default:
    return std::nullopt;
  }
}

} // namespace warplint::engine
