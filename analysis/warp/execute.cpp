// Carries out one operation. Those that need more than their operands are written here.

#include "analysis/hardware/blocks.h"
#include "analysis/kernel/addresses.h"
#include "analysis/warp/doubt.h"
#include "analysis/warp/interpreter.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include <numeric>

namespace warplint::engine {
namespace {

std::optional<int64_t> tableEntry(const llvm::LoadInst &load, Space space, uint64_t address) {
  const auto *table = llvm::cast<llvm::GlobalVariable>(
      llvm::getUnderlyingObject(load.getPointerOperand(), /*MaxLookup=*/0));
  llvm::Constant *entry = llvm::ConstantFoldLoadFromConst(
      const_cast<llvm::Constant *>(table->getInitializer()), load.getType(),
      llvm::APInt(64, address - addresses::objectOf(space, address)), load.getDataLayout());
  if (auto *integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(entry))
    return integer->getSExtValue();
  if (auto *real = llvm::dyn_cast_or_null<llvm::ConstantFP>(entry))
    return real->getValue().bitcastToAPInt().getSExtValue();
  return std::nullopt;
}

void readTable(Lanes &out, const Operands &in) {
  in.box.pin(in.a.step);
  Doubt index = in.a.doubt;
  index.baseBits = 64;
  out = {.uniform = false};
  addChoice(out, index);
  for (LaneMask rest = in.active & ~index.opaque; rest != 0; rest &= rest - 1) {
    unsigned n = std::countr_zero(rest);
    std::optional<int64_t> entry =
        tableEntry(*llvm::cast<llvm::LoadInst>(in.operation.origin),
                   static_cast<Space>(in.operation.detail), in.a.lane[n]);
    out.lane[n] = entry.value_or(0);
    if (!entry)
      out.doubt = out.doubt | Doubt{source::data, source::data, LaneMask{1} << n, 0};
  }
}

/// Machine code has a load's address as its last operand.
const Lanes &addressOf(const Operands &in) {
  return llvm::isa<llvm::LoadInst>(in.operation.origin) ? in.a : in.b;
}

Lanes madeUpLanes(const Operands &in, const MadeUpValue &value) {
  const Lanes &address = addressOf(in);
  Lanes out;
  mapLanes(out, address, address, [&](uint64_t at, uint64_t) {
    uint64_t element = (at - addresses::objectOf(Space::Global, at)) / value.elementBytes;
    return wrap(element * value.step + value.start, in.operation.bits);
  });
  for (auto [step, moved] : llvm::zip(out.step, address.step))
    step = moved / value.elementBytes * value.step;
  out.uniform |= value.step == 0;
  return out;
}

/// Lanes that load from one place get the same bits.
Lanes drawnLanes(const Operands &in) {
  Lanes out = opaqueLanes(source::data);
  mapLanes(out, addressOf(in), addressOf(in), [&](uint64_t at, uint64_t) {
    std::array<uint64_t, 2> place{at, in.operation.result};
    return wrap(llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(place.data()), sizeof place}),
                in.operation.bits);
  });
  out.doubt.opaque = in.a.doubt.opaque | in.b.doubt.opaque;
  return out;
}

/// The data that the scenario makes up for a load, if it does.
std::optional<Lanes> madeUpData(const Operands &in, const Scenario &scenario) {
  if ((!scenario.drawsData && scenario.madeUp.empty()) ||
      static_cast<ValueKind>(in.operation.detail) != ValueKind::Integer)
    return std::nullopt;
  const Lanes &address = addressOf(in);
  if (auto found = scenario.madeUp.find(in.operation.origin);
      found != scenario.madeUp.end() && (address.doubt.opaque & in.active) == 0)
    return madeUpLanes(in, found->second);
  return scenario.drawsData && !address.isSameIn(in.active) ? std::optional(drawnLanes(in))
                                                            : std::nullopt;
}

} // namespace

void Interpreter::execute(const Operation &operation, Waiting at) {
  Lanes &out = registers[operation.result];
  Operands in{
      operation, registers[operation.a], registers[operation.b], registers[operation.c], at.lanes,
      box};
  box.inExitTest = operation.isExitTest;
  switch (operation.opcode) {
  case Opcode::Compare:
    return compare(out, in);
  case Opcode::Select:
    return select(out, in);
  case Opcode::ZExt:
  case Opcode::SExt:
  case Opcode::Trunc:
    return resize(out, in);
  case Opcode::Bits:
    return bitFunction(out, in);
  case Opcode::Float:
    return floatFunction(out, in);
  case Opcode::FloatCompare:
    return floatCompare(out, in);
  case Opcode::Shuffle:
    return shuffle(out, in);
  case Opcode::Split:
    return split(out, in);
  case Opcode::Join:
    return join(out, in, scenario.staysApart);
  case Opcode::Match:
    if ((in.b.doubt.opaque & in.active) == 0) {
      unsigned values = 0;
      forEachAlike(in.b, in.active, [&](LaneMask) { ++values; });
      unsigned &most = run.matchedValues[operation.origin];
      most = std::max(most, values);
    }
    return match(out, in);
  case Opcode::Reduce:
    return reduce(out, in);
  case Opcode::IsInSpace:
    return isInSpace(out, in);
  case Opcode::Ballot:
    return ballot(out, in);
  case Opcode::Launch:
    out = launchValue(operation.detail);
    return;
  case Opcode::ReadArgument:
    out = readArgument(in);
    return;
  case Opcode::ReadTable:
    run.steps += 16;
    return readTable(out, in);
  case Opcode::Load:
    if (std::optional<Lanes> data = madeUpData(in, scenario))
      out = *data;
    else
      out = unknownValue(in, source::data);
    return;
  case Opcode::Unmodelled:
    out = unknownValue(in, (scrambled(in).sources & source::data) != 0 ? 0 : source::unmodelled);
    return;
  case Opcode::Access:
    return access(in, at.speculationDepth);
  default:
    return arithmetic(out, in);
  }
}

Lanes Interpreter::launchValue(unsigned which) const {
  unsigned axis = which % 3;
  if (which < static_cast<unsigned>(LaunchValue::GridDim))
    return constantLanes(scenario.block[axis]);
  if (which < static_cast<unsigned>(LaunchValue::BlockIndex))
    return constantLanes(scenario.grid[axis]);
  Lanes value;
  if (which < static_cast<unsigned>(LaunchValue::Thread)) {
    value.fill(warps[axis + 1].first);
    value.step[axis + 1] = warps[axis + 1].count > 1 ? warps[axis + 1].stride : 0;
    return value;
  }
  bool inBlock = which == static_cast<unsigned>(LaunchValue::Thread);
  std::iota(value.lane.begin(), value.lane.end(), inBlock ? warps[0].first * warpSize : 0);
  value.step[0] = inBlock && warps[0].count > 1 ? warps[0].stride * warpSize : 0;
  value.uniform = false;
  return value;
}

Lanes Interpreter::readArgument(const Operands &in) {
  if (in.a.doubt.sources != 0)
    return unknownValue(in, source::data);
  box.pin(in.a.step);
  Lanes out;
  for (LaneMask rest = in.active; rest != 0;) {
    auto address = static_cast<uint64_t>(in.a.first(rest));
    LaneMask same = in.a.lanesLike(in.a.first(rest));
    uint64_t place = address - addresses::ofArgument(0), size = 1 << addresses::onChipShift;
    blend(out, inputs.argument({place / size, place % size}, in.operation), rest & same,
          in.active & ~rest, box);
    rest &= ~same;
  }
  return out;
}

/// An unknown function of operands that all lanes share gives all lanes the same.
Lanes Interpreter::unknownValue(const Operands &in, Sources source) {
  Doubt doubt = in.a.doubt | in.b.doubt;
  doubt.sources |= source;
  if ((doubt.opaque & in.active) != 0 || !in.a.isSameIn(in.active) || !in.b.isSameIn(in.active))
    return opaqueLanes(doubt.sources);
  return inputs.standIn(in.operation, doubt);
}

void Interpreter::access(const Operands &in, unsigned speculationDepth) {
  unsigned number = in.operation.detail;
  const Site &site = sites[number];
  LaneMask active = in.active & site.lanes & (in.b.truth() | in.b.doubt.opaque);
  Doubt control = in.b.doubt | in.c.doubt;
  control.opaque &= in.active;
  run.sites[number].predicate = run.sites[number].predicate | control;
  // As at a branch, what an assumption turns off is run speculatively.
  if (active == 0 && in.b.doubt.sources != 0 && in.b.uniform) {
    active = in.active & site.lanes;
    ++speculationDepth;
  }
  if (site.isGeneric)
    for (LaneMask rest = active & ~in.a.doubt.opaque; rest != 0; rest &= rest - 1)
      run.sites[number].strayed |=
          addresses::tagOf(in.a.first(rest)) != static_cast<uint64_t>(site.space);
  auto request = [&](LaneMask lanes) {
    if (site.destination || site.length)
      return copy(number, in.a, lanes, speculationDepth);
    run.steps += run.tally.add(number, site.space, in.a, site.offset, lanes, speculationDepth);
  };
  run.sites[number].isParted |= active != 0 && !in.c.isSameIn(active);
  if ((in.c.doubt.opaque & active) != 0)
    request(active);
  else
    forEachAlike(in.c, active, request);
}

void Interpreter::copy(unsigned number, Lanes address, LaneMask active, unsigned speculationDepth) {
  /// No block has more shared memory.
  constexpr uint64_t longestCopy = 256 << 10;
  const Site &site = sites[number];
  const Lanes &operand = registers[code.copyOperands[number]];
  // Which lanes share a block does not change if all move alike.
  Sources open = site.length ? operand.doubt.sources : operand.doubt.shape;
  address.doubt.sources |= open;
  address.doubt.shape |= open;
  if (site.length) {
    address.doubt.opaque |= operand.doubt.opaque;
    box.pin(operand.step);
    forEachLane(active, [&](unsigned lane) {
      if (uint64_t length = std::min<uint64_t>(operand.lane[lane], longestCopy))
        run.steps += run.tally.add(number, site.space, address, site.offset, 1U << lane,
                                   speculationDepth, {.length = static_cast<uint32_t>(length)});
    });
    return;
  }
  CopyShape shape;
  if ((operand.doubt.opaque & active) == 0)
    forEachLane(active, [&](unsigned lane) {
      shape.blocks[lane] = std::countr_zero(operand.lanesLike(operand.lane[lane]) & active) + 1;
    });
  run.steps +=
      run.tally.add(number, site.space, address, site.offset, active, speculationDepth, shape);
}

} // namespace warplint::engine
