// The copy engine, and the barriers in shared memory that it signals.

#include "analysis/machine/meanings.h"

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::Site;
using engine::Why;

void noteTransfer(Step &step, Transfer::Kind kind, Value *anchor) {
  step.thread.transfers.push_back({kind, anchor, step.thread.sites.size() - 1});
}

/// `UBLKCP.S.G [UR4], [UR6], UR8` copies UR8 times 16 bytes from global to shared memory, once for
/// the whole warp. The upper half of UR8 names the blocks of a multicast.
void liftBulkCopy(Step &step) {
  Builder &b = step.builder;
  ArrayRef<StringRef> spaces = ArrayRef(step.instruction.modifiers).take_front(2);
  if (!is_contained(spaces, "G"))
    return step.reject();
  bool isLoad = spaces[0] != "G";
  Value *to = nextAddress(step), *from = nextAddress(step);
  Value *length = b.CreateShl(b.CreateAnd(step.integer(), 0xffff), 4);
  Op op = isLoad ? Op::Load : step.instruction.name == "UBLKRED" ? Op::Atomic : Op::Store;
  step.guard = b.CreateAnd(step.guard, isFirstLane(step));
  Site &site = step.addSite(isLoad ? from : to, Space::Global, op, 16, length);
  site.length = length;
  site.caveat = {Why::BulkCopy};
  if (isLoad)
    noteTransfer(step, Transfer::Kind::BulkLoad, site.at);
  step.ignoreModifiers();
  step.ignoreOperands();
}

/// `UTMALDG.2D [UR8], [UR12]` loads a tile of the tensor whose map is at UR12. The registers from
/// UR8 on hold the tile's place in shared memory, the barrier, and its coordinates.
///
/// Only the map knows where a tile lies. But tiles are the same just if their coordinates are, so a
/// made-up address that keeps them apart tells what the caches can share.
void liftTensorCopy(Step &step) {
  constexpr std::array<uint64_t, 5> distances{1, 4099, 67, 1031, 16411};
  constexpr uint64_t largestTile = 64 << 10;
  Builder &b = step.builder;
  StringRef name = step.instruction.name;
  std::optional<unsigned> lastAxis = step.which({"1D", "2D", "3D", "4D", "5D"});
  const Operand &block = step.next();
  Value *map = nextAddress(step), *place = b.number(0, 64);
  if (!lastAxis || block.uniform < variables::firstUniform ||
      block.uniform + 2 + *lastAxis >= variables::firstPredicate)
    return step.reject();
  Op op = name == "UTMALDG" ? Op::Load : name == "UTMASTG" ? Op::Store : Op::Atomic;
  for (unsigned axis = 0; axis <= *lastAxis && op == Op::Load; ++axis)
    place = b.add(place, b.multiply(b.widen(step.get(block.uniform + 2 + axis), true),
                                    b.getInt64(distances[axis] * largestTile)));
  step.guard = b.CreateAnd(step.guard, isFirstLane(step));
  Site &site = step.addSite(place, Space::Global, op, 0, b.low(map));
  site.unmodelled = {Why::TensorMap};
  if (op == Op::Load)
    noteTransfer(step, Transfer::Kind::TensorLoad, site.at);
  step.ignoreModifiers();
  step.ignoreOperands();
}

/// Lanes that ask one barrier get one answer, so only different barriers can part them.
void liftWait(Step &step) {
  Builder &b = step.builder;
  const Operand &isOver = step.next();
  Value *barrier = nextOffset(step);
  step.write(isOver,
             b.unknown(Unknown::Function, 1, {barrier, step.integer()}, "a barrier's phase"));
  step.set(variables::group, createPrimitive(b, engine::Primitive::Split, b.getInt32Ty(),
                                             {step.get(variables::group), barrier}));
  step.ignoreModifiers();
}

/// SYNCS. An arrival's last operand is the bytes to expect, unless a modifier such as A1T0 or ART0
/// says that there are none, or A0TX that they have come.
void liftMbarrier(Step &step) {
  Builder &b = step.builder;
  if (step.has("PHASECHK"))
    return liftWait(step);
  bool expects = step.has("ARRIVE") && none_of(step.instruction.modifiers, [](StringRef modifier) {
                   return modifier.ends_with("T0") || modifier.ends_with("TX");
                 });
  if (expects && !step.instruction.operands.empty())
    noteTransfer(step, Transfer::Kind::Expectation,
                 b.anchor(b.number(0, 64), b.getTrue(), b.number(-1),
                          step.bitsOf(step.instruction.operands.back())));
  // Its result is the barrier's state, which is data.
  step.reject();
}

} // namespace

ArrayRef<Meaning> copyMeanings() {
  static constexpr Meaning meanings[] = {{"UBLKCP", liftBulkCopy},     {"UBLKRED", liftBulkCopy},
                                         {"UTMALDG", liftTensorCopy},  {"UTMASTG", liftTensorCopy},
                                         {"UTMAREDG", liftTensorCopy}, {"SYNCS", liftMbarrier}};
  return meanings;
}

} // namespace warplint::machine
