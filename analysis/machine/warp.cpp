#include "analysis/kernel/special_registers.h"
#include "analysis/machine/meanings.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::Primitive;
using Kind = Operand::Kind;

Value *ballot(Step &step, Value *condition) {
  Builder &b = step.builder;
  return createPrimitive(b, Primitive::Ballot, b.getInt32Ty(),
                         {step.get(variables::group), b.CreateAnd(condition, step.guard)});
}

void regroup(Step &step, Value *label, Value *isUnsure) {
  Builder &b = step.builder;
  step.set(variables::group, createPrimitive(b, Primitive::Join, b.getInt32Ty(),
                                             {step.get(variables::group), label, isUnsure}));
}

Variable nextBarrier(Step &step) {
  if (step.nextIs(Kind::Barrier))
    return step.next().variable;
  step.reject();
  return variables::firstBarrier;
}

Variable yieldOf(Variable barrier) {
  return barrier - variables::firstBarrier + variables::firstYield;
}

/// BSSY notes the group that BSYNC will put together again. BREAK needs no meaning: the lanes that
/// it takes out of the barrier go elsewhere, and keep their own labels.
void liftSaveGroup(Step &step) {
  Variable barrier = nextBarrier(step);
  step.set(barrier, step.get(variables::group));
  step.set(yieldOf(barrier), step.builder.getFalse());
  step.ignoreModifiers();
  step.ignoreOperands();
}

void liftReconverge(Step &step) {
  Variable barrier = nextBarrier(step);
  regroup(step, step.get(barrier), step.get(yieldOf(barrier)));
  step.ignoreModifiers();
}

/// Lanes that wait at a BSYNC may go on without those that yield.
void liftYield(Step &step) {
  for (unsigned n = 0; n < variables::barriers; ++n)
    step.set(variables::firstYield + n, step.builder.getTrue());
  step.ignoreOperands();
}

/// BMOV keeps a barrier in a register while a callee uses it.
void liftMoveBarrier(Step &step) {
  const Operand &to = step.next(), &from = step.next();
  if (to.kind == Kind::Barrier || to.kind == Kind::Register)
    step.set(to.variable, step.get(from.variable));
  step.ignoreModifiers();
}

/// WARPSYNC puts together the lanes of its mask. Where that is not the whole warp, the GPU may do
/// the same for several masks at once.
void liftWarpSync(Step &step) {
  Builder &b = step.builder;
  Value *mask = step.operandsLeft() == 0 ? b.number(-1) : step.integer();
  regroup(step, mask, b.CreateICmpNE(mask, b.number(-1)));
  step.ignoreModifiers();
  step.ignoreOperands();
}

/// A barrier for the block or the cluster puts the warp together, but one that only arrives does
/// not.
void liftBarrier(Step &step) {
  if (!step.has("ARV"))
    regroup(step, step.builder.number(-1), step.builder.getFalse());
  step.ignoreModifiers();
  step.ignoreOperands();
}

/// Its predicate tells whether the source lane lies within the segment.
void liftShuffle(Step &step) {
  Builder &b = step.builder;
  constexpr std::array intrinsics{
      Intrinsic::nvvm_shfl_sync_idx_i32, Intrinsic::nvvm_shfl_sync_up_i32,
      Intrinsic::nvvm_shfl_sync_down_i32, Intrinsic::nvvm_shfl_sync_bfly_i32};
  unsigned mode = step.which({"IDX", "UP", "DOWN", "BFLY"}).value_or(0);
  const Operand &inRange = step.next(), &result = step.next();
  Value *value = step.integer(), *operand = step.integer(), *bounds = step.integer();
  step.write(result, b.CreateIntrinsic(intrinsics[mode], {b.number(-1), value, operand, bounds}));
  if (inRange.variable == variables::truth)
    return;
  Value *lane = engine::createRead(b, {engine::SpecialRegister::Kind::Lane});
  Value *segment = b.CreateAnd(b.CreateLShr(bounds, 8), 31), *inside = b.CreateXor(segment, 31);
  Value *first = b.CreateAnd(lane, segment),
        *limit = b.CreateOr(first, b.CreateAnd(bounds, inside));
  operand = b.CreateAnd(operand, 31);
  step.write(inRange,
             mode == 1 ? b.CreateICmpSGE(b.CreateSub(lane, operand), limit)
                       : b.CreateICmpSLE(mode == 0 ? b.CreateOr(first, b.CreateAnd(operand, inside))
                                         : mode == 2 ? b.CreateAdd(lane, operand)
                                                     : b.CreateXor(lane, operand),
                                         limit));
}

Value *firstLane(Step &step) {
  Builder &b = step.builder;
  return b.CreateBinaryIntrinsic(Intrinsic::cttz, ballot(step, b.getTrue()), b.getFalse());
}

/// `ELECT P1, UR4, PT` picks one lane, and gives all its number.
void liftElect(Step &step) {
  Value *guard = step.guard;
  const Operand &isChosen = step.next(), &number = step.next();
  step.guard = step.builder.CreateAnd(guard, step.predicate());
  step.write(isChosen, isFirstLane(step));
  step.write(number, firstLane(step));
  step.guard = guard;
}

void liftVote(Step &step) {
  Builder &b = step.builder;
  unsigned mode = step.which({"ANY", "ALL", "EQ"}).value_or(0);
  Variable mask = step.nextIs(Kind::Register) ? step.next().variable : variables::zero;
  const Operand &verdict = step.next();
  Value *vote = step.predicate(), *votes = ballot(step, vote);
  step.set(mask, votes);
  if (verdict.variable == variables::truth)
    return;
  Value *all = b.CreateIsNull(ballot(step, b.CreateNot(vote)));
  step.write(verdict, mode == 0   ? b.CreateIsNotNull(votes)
                      : mode == 1 ? all
                                  : b.CreateOr(all, b.CreateIsNull(votes)));
}

void liftMatch(Step &step) {
  Builder &b = step.builder;
  bool isAll = step.which({"ANY", "ALL"}) == 1;
  const Operand &verdict = step.nextPredicate(), &result = step.next();
  Value *lanes = ballot(step, b.getTrue());
  Value *alike = b.CreateAnd(lanes, createPrimitive(b, Primitive::Match, b.getInt32Ty(),
                                                    {step.get(variables::group),
                                                     step.integer(step.has("U64") ? 64 : 32)}));
  Value *agree = b.CreateICmpEQ(alike, lanes);
  step.write(result, isAll ? b.choose(agree, lanes, b.number(0)) : alike);
  step.write(verdict, agree);
}

/// REDUX, whose default is AND.
void liftReduce(Step &step) {
  using enum engine::Reduction;
  Builder &b = step.builder;
  bool isSigned = step.has("S32");
  std::array reductions{
      And, Sum, Or, Xor, isSigned ? SignedMin : UnsignedMin, isSigned ? SignedMax : UnsignedMax};
  engine::Reduction reduction =
      reductions[step.which({"AND", "SUM", "OR", "XOR", "MIN", "MAX"}).value_or(0)];
  const Operand &result = step.next();
  Value *group = createPrimitive(b, Primitive::Split, b.getInt32Ty(),
                                 {step.get(variables::group), step.guard});
  step.write(result,
             createPrimitive(b, Primitive::Reduce, b.getInt32Ty(),
                             {group, step.integer(), b.number(static_cast<int>(reduction))}));
}

/// QSPC asks whether a generic address lies in a space.
void liftSpaceTest(Step &step) {
  Builder &b = step.builder;
  step.has("E");
  std::optional<unsigned> space = step.which({"G", "S", "L"});
  const Operand &verdict = step.next(), &result = step.next(), &address = step.next();
  if (!space || result.variable != variables::zero || address.kind != Kind::Address)
    return step.reject();
  Value *whole = b.add(step.get(address.variable, 64), step.get(address.uniform, 64));
  step.write(verdict,
             createPrimitive(b, Primitive::IsInSpace, b.getInt1Ty(), {b.number(*space), whole}));
}

Value *specialRegister(Builder &b, StringRef name) {
  using Special = engine::SpecialRegister::Kind;
  auto [stem, axis] = name.split('.');
  auto kind = StringSwitch<std::optional<Special>>(stem)
                  .Case("SR_TID", Special::ThreadIndex)
                  .Case("SR_CTAID", Special::BlockIndex)
                  .Case("SR_LANEID", Special::Lane)
                  .Case("SR_EQMASK", Special::MaskEq)
                  .Case("SR_LTMASK", Special::MaskLt)
                  .Case("SR_LEMASK", Special::MaskLe)
                  .Case("SR_GTMASK", Special::MaskGt)
                  .Case("SR_GEMASK", Special::MaskGe)
                  .Default(std::nullopt);
  bool hasAxis = kind == Special::ThreadIndex || kind == Special::BlockIndex;
  if (kind && (!hasAxis || is_contained({"X", "Y", "Z"}, axis)))
    return engine::createRead(b, {*kind, hasAxis ? static_cast<unsigned>(axis[0] - 'X') : 0});
  if (name == "SR_SWINHI" || name == "SR_LWINHI")
    return b.number(windowOf(name == "SR_SWINHI" ? Space::Shared : Space::Local) >> 32);
  // Only some are known to be the same in all lanes.
  bool isShared = any_of(std::array{"SR_Cga", "SR_CLOCK", "SR_GLOBALTIMER", "SR_VIRT", "SR_PM",
                                    "SR_SMEM", "SR_GpcLocal"},
                         [&](StringRef start) { return name.starts_with(start); });
  return b.unknown(isShared ? Unknown::Function : Unknown::Anything, 32, {}, name);
}

/// S2R, and CS2R, which writes a pair unless it is marked .32.
void liftSpecialRegister(Step &step) {
  Builder &b = step.builder;
  bool isPair = step.instruction.name.starts_with("C") && !step.has("32");
  const Operand &result = step.next();
  StringRef name = step.next().text;
  // It chooses between the driver's tables for a kernel's own shape of cluster and a preferred one.
  bool isOwnShape = name == "SR_CgaSize" && step.thread.constants.hasClusterShape();
  if (name == "SRZ" || isOwnShape)
    step.write(result, b.number(0, isPair ? 64 : 32));
  else
    step.write(result,
               isPair ? b.unknown(Unknown::Function, 64, {}, name) : specialRegister(b, name));
}

} // namespace

Value *isFirstLane(Step &step) {
  Builder &b = step.builder;
  if (step.thread.node->isSerial)
    return b.getTrue();
  return b.CreateICmpEQ(engine::createRead(b, {engine::SpecialRegister::Kind::Lane}),
                        firstLane(step));
}

ArrayRef<Meaning> warpMeanings() {
  static constexpr Meaning meanings[] = {
      {"BSSY", liftSaveGroup},       {"BSYNC", liftReconverge},     {"YIELD", liftYield},
      {"BMOV", liftMoveBarrier},     {"WARPSYNC", liftWarpSync},    {"BAR", liftBarrier},
      {"UCGABAR_WAIT", liftBarrier}, {"SHFL", liftShuffle},         {"VOTE", liftVote},
      {"ELECT", liftElect},          {"VOTEU", liftVote},           {"MATCH", liftMatch},
      {"REDUX", liftReduce},         {"CREDUX", liftReduce},        {"QSPC", liftSpaceTest},
      {"S2R", liftSpecialRegister},  {"S2UR", liftSpecialRegister}, {"CS2R", liftSpecialRegister},
      {"CS2UR", liftSpecialRegister}};
  return meanings;
}

} // namespace warplint::machine
