// The part of `Builder` that knows of threads: their registers, exchanges, barriers and copies.

#include "analysis/equivalence/builder.h"

#include "analysis/equivalence/arithmetic.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace warplint::equivalence {

Ir Builder::special(StringRef name) {
  using Kind = engine::SpecialRegister::Kind;
  auto read = [&](Kind kind, uint32_t axis) {
    return call({.op = Op::Special, .variant = static_cast<uint8_t>(kind), .number = axis},
                getInt32Ty(), {});
  };
  if (name == "warpsize" || name == "WARP_SZ")
    return getInt32(32);
  // Cooperative groups keep the barriers of their larger tiles there.
  if (name == "reserved_smem_offset_1") {
    Module &module = *GetInsertBlock()->getModule();
    Type *type = ArrayType::get(getInt8Ty(), 1024);
    return CreatePtrToInt(module.getOrInsertGlobal(name, type,
                                                   [&] {
                                                     return new GlobalVariable(
                                                         module, type, false,
                                                         GlobalValue::InternalLinkage,
                                                         UndefValue::get(type), name, nullptr,
                                                         GlobalValue::NotThreadLocal, sharedSpace);
                                                   }),
                          getInt32Ty());
  }
  if (name == "laneid")
    return read(Kind::Lane, 0);
  if (name.consume_front("lanemask")) {
    Ir own = CreateShl(getInt32(1), read(Kind::Lane, 0)), below = CreateSub(own, getInt32(1));
    Ir upTo = CreateOr(own, below);
    return name.ends_with("eq")   ? own
           : name.ends_with("lt") ? below
           : name.ends_with("le") ? upTo
                                  : CreateNot(name.ends_with("gt") ? upTo : below);
  }
  auto [whole, axis] = name.split('.');
  for (auto [spelling, kind] : {std::pair("tid", Kind::ThreadIndex),
                                {"ntid", Kind::BlockDim},
                                {"ctaid", Kind::BlockIndex},
                                {"nctaid", Kind::GridDim}})
    if (whole == spelling && (axis == "x" || axis == "y" || axis == "z"))
      return read(kind, axis[0] - 'x');
  return nullptr;
}

Ir Builder::shuffle(Ir value, Ir lane, Ir mask) {
  return call({Op::Shuffle}, value->getType(), {mask ? mask : getInt32(allLanes), value, lane});
}

std::pair<Ir, Ir> Builder::shuffle(StringRef mode, Ir mask, Ir value, Ir lane, Ir limits) {
  Ir own = special("laneid"), segment = CreateAnd(CreateLShr(limits, 8), 31),
     first = CreateAnd(own, segment);
  Ir last = CreateOr(first, CreateAnd(CreateAnd(limits, 31), CreateNot(segment)));
  lane = CreateAnd(lane, 31);
  Ir source = mode == "up"     ? CreateSub(own, lane)
              : mode == "down" ? CreateAdd(own, lane)
              : mode == "bfly" ? CreateXor(own, lane)
                               : CreateOr(first, CreateAnd(lane, CreateNot(segment)));
  Ir isInRange = mode == "up" ? CreateICmpSGE(source, last) : CreateICmpSLE(source, last);
  return {shuffle(value, CreateSelect(isInRange, source, own), mask), isInRange};
}

Ir Builder::vote(StringRef mode, Ir mask, Ir truth) {
  auto ballot = [&](Ir of) { return call({Op::Ballot}, getInt32Ty(), {mask, of}); };
  if (mode == "ballot")
    return ballot(truth);
  if (mode == "any")
    return CreateIsNotNull(ballot(truth));
  Ir all = CreateIsNull(ballot(CreateNot(truth)));
  return mode == "all" ? all : CreateOr(all, CreateIsNull(ballot(truth)));
}

std::pair<Ir, Ir> Builder::matchAll(Ir mask, Ir value) {
  Ir equal = call({Op::Match}, getInt32Ty(), {mask, value});
  Ir areAll = CreateICmpEQ(equal, vote("ballot", mask, getTrue()));
  return {CreateSelect(areAll, mask, getInt32(0)), areAll};
}

Ir Builder::barrier(Ir number, Ir threads, bool isAligned, StringRef reduction, Ir truth) {
  threads = threads ? threads : getInt32(0);
  if (reduction.empty())
    return effect(Op::Barrier, {number, threads}, isAligned);
  Ir count = call({Op::Barrier, isAligned}, getInt32Ty(),
                  {number, threads, reduction == "and" ? CreateNot(truth) : truth});
  return reduction == "popc"  ? count
         : reduction == "and" ? CreateIsNull(count)
                              : CreateIsNotNull(count);
}

void Builder::copyLater(Ir to, Ir from, unsigned bytes, Ir present) {
  Type *word = getInt32Ty();
  for (unsigned offset = 0; offset < bytes; offset += 4) {
    Align alignment = commonAlignment(Align(bytes), offset);
    auto load = [&]() -> Ir {
      return CreateAlignedLoad(word, CreatePtrAdd(from, getInt64(offset)), alignment);
    };
    Ir value = present ? temporary(word) : load();
    if (present) {
      CreateStore(getInt32(0), value);
      when(CreateICmpUGT(present, getInt32(offset)), [&] {
        Ir missing = CreateSub(
            getInt32(4), extreme(false, false, CreateSub(present, getInt32(offset)), getInt32(4)));
        CreateStore(CreateAnd(load(), CreateLShr(getInt32(~0U), CreateShl(missing, 3))), value);
      });
      value = CreateLoad(word, value);
    }
    call({.op = Op::StoreLater, .number = static_cast<uint32_t>(alignment.value())}, getVoidTy(),
         {CreatePtrAdd(to, getInt64(offset)), value});
  }
}

} // namespace warplint::equivalence
