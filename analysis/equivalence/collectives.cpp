// The instructions at which threads wait for each other. A thread that has left counts as arrived.

#include "analysis/equivalence/executor.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint::equivalence {

Event Executor::eventOf(const Warp &warp, Group group) const {
  return {code.places[code.instructions[group.at].place].location, blockIndex,
          indexIn(run.start->block, warp.number * 32 + std::countr_zero(group.lanes))};
}

void Executor::report(const Warp &warp, Group group, llvm::StringRef problem, const Event *other,
                      Hazard::Kind kind) {
  HazardKey key{kind, code.instructions[group.at].op == Op::Barrier};
  if (run.hazards.contains(key))
    return;
  run.hazards[key] = {.kind = key.kind,
                      .message =
                          llvm::formatv("thread {0} {1}",
                                        warp.number * 32 + std::countr_zero(group.lanes), problem),
                      .event = eventOf(warp, group),
                      .other = other ? std::optional(*other) : std::nullopt};
}

LaneMask Executor::missingLanes(const Warp &warp, Group group) const {
  if (group.lanes == warp.live)
    return 0;
  LaneMask named = 0;
  const Lanes &masks = warp.registers(code.instructions[group.at].a);
  forEachLane(group.lanes, [&](unsigned lane) { named |= masks[lane]; });
  return named & warp.live & ~group.lanes;
}

void Executor::exchange(const Instruction &at, Warp &warp, LaneMask lanes) {
  const Registers registers = warp.registers;
  const Lanes &masks = registers(at.a), &operands = registers(at.b);
  run.steps += at.op >= Op::Match ? 32 : 2;
  if (at.op == Op::Shuffle) {
    const uint64_t *named = masks.data(), *sources = registers(at.c).data();
    LaneMask usual = lanesWhere(lanes, [=, lanes = uint64_t{lanes}](size_t lane) {
      return named[lane] >> lane & (named[lane] & lanes) >> sources[lane] % 32 & 1;
    });
    if (usual == lanes) {
      for (unsigned word = 0; word < 3; ++word)
        forEachLane(lanes, [&out = registers(at.result, word), &in = registers(at.b, word),
                            sources](unsigned lane) { out[lane] = in[sources[lane] % 32]; });
      return;
    }
  }
  LaneMask truths = lanesWithTruth(operands, lanes), synced = 0;
  forEachLane(lanes, [&](unsigned lane) {
    LaneMask members = masks[lane] & lanes, self = 1U << lane;

    Group own{static_cast<uint32_t>(&at - code.instructions.data()), self};
    if ((members & self) == 0)
      report(warp, own, "gives a mask of lanes that leaves out its own");
    Value result;
    if (at.op == Op::SyncWarp) {
      if ((synced & self) == 0)
        ordering.syncLanes(warp.number, members, members == warp.live);
      synced |= members;
      return;
    }
    if (at.op == Op::Shuffle) {
      unsigned source = registers(at.c)[lane] % 32;
      if ((members >> source & 1) != 0) {
        result = registers.get(at.b, source);
      } else if (!plan.shufflesZeros) {
        result = memory.garbage(at.width);
        report(warp, own, "shuffles from a lane that takes no part", nullptr,
               Hazard::Kind::UnwrittenRead);
      }
    } else if (at.op == Op::Ballot) {
      result.bits = truths & members;
    } else if (at.op == Op::Match) {
      forEachLane(members, [&](unsigned other) {
        result.bits |= uint64_t{operands[other] == operands[lane]} << other;
      });
      run.sawTie |= at.choosesByData && result.bits != self;
    } else {
      result = registers.get(at.b, lane);
      forEachLane(members & ~self, [&](unsigned other) {
        result = combine(static_cast<AtomicOp>(at.variant), Format::Integer, 32, result,
                         registers.get(at.b, other));
      });
      run.sawTie |= static_cast<AtomicOp>(at.variant) >= AtomicOp::Max;
    }
    if (at.result.index != 0)
      registers.set(at.result, lane, result);
  });
}

/// Lanes may also meet at different calls of `__syncwarp`.
bool Executor::wakeLanes(Warp &warp) {
  auto syncs = [&](const Group &group) {
    return group.state == State::AwaitsLanes && code.instructions[group.at].op == Op::SyncWarp;
  };
  LaneMask syncing = 0;
  for (const Group &group : warp.groups)
    syncing |= syncs(group) ? group.lanes : 0;
  for (Group &group : warp.groups) {
    if (group.state != State::AwaitsLanes)
      continue;
    LaneMask missing = missingLanes(warp, group), members = missing | group.lanes;
    if (missing == 0) {
      group.state = State::Ready;
      return true;
    }
    if (!syncs(group) || (missing & ~syncing) != 0)
      continue;
    ordering.syncLanes(warp.number, members, members == warp.live);
    for (Group other : std::exchange(warp.groups, {})) {
      addGroup(warp, {other.at + 1, other.lanes & members});
      addGroup(warp, {other.at, other.lanes & ~members, other.state});
    }
    return true;
  }
  return false;
}

bool Executor::releaseBarriers() {
  struct Arrivals {
    llvm::SmallVector<std::pair<Warp *, Group *>, 32> groups;
    unsigned threads = 0, wanted = 0, truths = 0;
    LaneMask warps = 0;
  };
  llvm::SmallDenseMap<unsigned, Arrivals, 2> barriers;
  unsigned live = 0;
  for (Warp &warp : warps) {
    live += std::popcount(warp.live);
    for (Group &group : warp.groups) {
      if (group.state != State::AtBarrier)
        continue;
      const Instruction &at = code.instructions[group.at];
      unsigned lane = std::countr_zero(group.lanes);
      Arrivals &arrivals = barriers[warp.registers(at.a)[lane] % 16];
      arrivals.groups.emplace_back(&warp, &group);
      arrivals.threads += std::popcount(group.lanes);
      arrivals.wanted = warp.registers(at.b)[lane];
      arrivals.warps |= 1U << warp.number;
      if (at.result.index != 0)
        forEachLane(group.lanes,
                    [&](unsigned each) { arrivals.truths += warp.registers(at.c)[each]; });
    }
  }
  bool releases = false;
  for (auto &[number, arrivals] : barriers) {
    if (arrivals.threads < live && (arrivals.wanted == 0 || arrivals.threads < arrivals.wanted))
      continue;
    if (arrivals.threads == live)
      ordering.syncBlock();
    else
      ordering.syncWarps(arrivals.warps);
    const Warp &firstWarp = *arrivals.groups.front().first;
    const Group first = *arrivals.groups.front().second;
    for (auto [warp, group] : arrivals.groups) {
      const Instruction &at = code.instructions[group->at];
      if (group->at != first.at && at.variant != 0) {
        Event other = eventOf(firstWarp, first);
        report(*warp, *group, "waits at one barrier while others of its block wait at another",
               &other);
      }
      if (at.result.index != 0)
        forEachLane(group->lanes, [&, registers = warp->registers, truths = arrivals.truths](
                                      unsigned lane) { registers(at.result)[lane] = truths; });
      *group = {group->at + 1, group->lanes};
    }
    releases = true;
    polls = 0;
  }
  return releases;
}

/// Lets one group go on without those that it waits for.
void Executor::breakDeadlock() {
  for (State state : {State::AwaitsLanes, State::AtBarrier})
    for (Warp &warp : warps)
      for (Group &group : warp.groups) {
        if (group.state != state)
          continue;
        std::optional<Event> other;
        for (const Group &peer : warp.groups)
          if (&peer != &group)
            other = eventOf(warp, peer);
        report(warp, group,
               state == State::AtBarrier ? "waits at a barrier for threads that never come"
                                         : "waits for lanes in its mask that never come",
               other ? &*other : nullptr);
        if (state == State::AwaitsLanes)
          exchange(code.instructions[group.at], warp, group.lanes);
        group = {group.at + 1, group.lanes};
        return;
      }
}

} // namespace warplint::equivalence
