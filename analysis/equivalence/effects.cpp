// The instructions that access memory or print.

#include "analysis/equivalence/executor.h"

#include "analysis/equivalence/precise.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

namespace warplint::equivalence {
namespace {

/// Lanes that poll this often without a change let the others run.
constexpr unsigned pollsBeforeRest = 200;

} // namespace

Executor::Thread &Executor::threadOf(const Warp &warp, unsigned lane) {
  threads.resize(warps.size() * 32);
  return threads[warp.number * 32 + lane];
}

template <class Visit> void Executor::inTurn(LaneMask lanes, Visit visit) const {
  if (!plan.isReversed)
    return forEachLane(lanes, visit);
  forEachLane(llvm::reverseBits(lanes), [&](unsigned lane) { visit(31 - lane); });
}

/// Says whether memory changed. Of a run of lanes with one address, the first two and the last show
/// every race that the others would, so only those access it.
bool Executor::update(const Instruction &at, Warp &warp, LaneMask lanes) {
  const Registers registers = warp.registers;
  const Lanes &addresses = registers(at.a);
  const auto op = static_cast<AtomicOp>(at.variant);
  bool changes = false;
  unsigned repeats = 0;
  Value value;
  inTurn(lanes, [&](unsigned lane) {
    unsigned thread = warp.number * 32 + lane, next = plan.isReversed ? lane - 1 : lane + 1;
    bool isLast = next >= 32 || (lanes >> next & 1) == 0 || addresses[next] != addresses[lane] ||
                  memory.spaceOf(addresses[lane]) == Space::Local;
    Value old = repeats < 2 ? memory.load(addresses[lane], at.number, thread) : value,
          operand = registers.get(at.b, lane);
    value = inputs.isPrecise && op == AtomicOp::Add && at.format != Format::Integer
                ? preciseValue(preciseNumber(old, at.format) + preciseNumber(operand, at.format),
                               at.format)
                : combine(op, at.format, at.width, old, operand, registers.get(at.c, lane));
    if (repeats < 2 || isLast)
      memory.store(addresses[lane], at.number, thread, value);
    repeats = isLast ? 0 : repeats + 1;
    if (at.result.index != 0)
      registers.set(at.result, lane, old);
    run.sawTie |= at.choosesByData && old.bits == operand.bits && old.hash != operand.hash;
    changes |= value.bits != old.bits;
  });
  return changes;
}

/// A copy may land at any time up to the wait, so it counts as a write at both ends.
void Executor::copyLater(const Instruction &at, Warp &warp, LaneMask lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    Thread &thread = threadOf(warp, lane);
    uint64_t operand = warp.registers(at.a)[lane];
    if (at.op == Op::StoreLater) {
      memory.store(operand, at.number, warp.number * 32 + lane, memory.garbage(at.width));
      thread.pending.push_back({operand, warp.registers.get(at.b, lane),
                                static_cast<uint16_t>(at.number), thread.committed});
    } else if (at.op == Op::CommitGroup) {
      ++thread.committed;
    } else {
      for (; !thread.pending.empty() && thread.pending.front().group + operand < thread.committed;
           thread.pending.pop_front()) {
        const Pending &copy = thread.pending.front();
        memory.store(copy.address, copy.site, warp.number * 32 + lane, copy.value);
      }
    }
  });
}

bool Executor::access(const Instruction &at, Warp &warp, LaneMask lanes) {
  const Registers registers = warp.registers;
  const Lanes &addresses = registers(at.a);
  const unsigned first = warp.number * 32;
  bool changes = at.op == Op::Store;
  switch (at.op) {
  case Op::Load:
    memory.load(at, registers, lanes, first);
    break;
  case Op::Store:
    inTurn(lanes, [&](unsigned lane) {
      memory.store(addresses[lane], at.number, first + lane, registers.get(at.b, lane));
    });
    break;
  case Op::Atomic:
    changes = update(at, warp, lanes);
    run.steps += std::popcount(lanes) / 2;
    break;
  case Op::Fence:
    ordering.fence();
    return true;
  case Op::IsInSpace:
    forEachLane(lanes, [&](unsigned lane) {
      registers(at.result)[lane] =
          memory.spaceOf(addresses[lane]) == static_cast<Space>(at.variant);
    });
    return true;
  default:
    copyLater(at, warp, lanes);
    return true;
  }
  if (changes)
    polls = 0;
  if (const Site &site = code.sites[at.number]; !site.isAtomic && !site.isVolatile)
    return true;
  ordering.signal(at.result.index != 0, at.op != Op::Load);
  return at.result.index == 0 || ++polls % pollsBeforeRest != 0;
}

void Executor::print(const Instruction &at, Warp &warp, LaneMask lanes) {
  run.steps += std::popcount(lanes) * 4;
  forEachLane(lanes, [&](unsigned lane) {
    PrintedLine &line = threadOf(warp, lane).line;
    Value value = warp.registers.get(at.a, lane);
    bool isFloat = at.format != Format::Integer;
    line.text += line.text.empty() ? "printf(" : ", ";
    if (std::optional<llvm::StringRef> literal =
            isFloat ? std::nullopt : memory.stringAt(value.bits)) {
      value = Value::constant(llvm::xxh3_64bits(*literal));
      llvm::raw_string_ostream out(line.text);
      (out << '"').write_escaped(*literal) << '"';
    } else if (isFloat) {
      line.floats.push_back(toDouble(value.bits, at.format));
      line.text += llvm::formatv("{0:e6}", line.floats.back());
    } else {
      line.text += std::to_string(signedOf(value.bits, at.width));
    }
    line.digest = {
        mix(line.digest.bits, value.bits), mix(line.digest.hash, value.hash),
        mix(line.digest.fingerprint, isFloat ? realOf(value, at.format) : value.fingerprint)};
    if (!isFloat)
      line.integers = mix(line.integers, value.bits);
    if (at.variant == 0)
      return;
    line.text += ")";
    line.event = {code.places[at.place].location, blockIndex,
                  indexIn(run.start->block, warp.number * 32 + lane)};
    run.printed.push_back(std::exchange(line, {}));
  });
}

} // namespace warplint::equivalence
