#include "analysis/equivalence/executor.h"

#include "analysis/equivalence/precise.h"

namespace warplint::equivalence {
namespace {

constexpr uint64_t stepsBetweenChecks = 1 << 16;
constexpr size_t mostMemoryBytes = size_t{600} << 20;

size_t bytesOf(const Run &run) {
  return run.allocator.getBytesAllocated() + run.printed.size() * 2 * sizeof(PrintedLine);
}

} // namespace

Executor::Executor(Run &run, Inputs &inputs, const Plan &plan, Meter &meter)
    : run(run), code(*run.code), inputs(inputs), plan(plan), meter(meter),
      memory(run, inputs, plan, ordering) {
  run.ways.resize(code.instructions.size());
  warps.resize(llvm::divideCeil(volumeOf(run.start->block), 32));
  for (auto [number, warp] : llvm::enumerate(warps)) {
    warp.number = number;
    for (unsigned lane = 0; lane < 32; ++lane)
      for (auto [axis, index] : llvm::enumerate(indexIn(run.start->block, number * 32 + lane)))
        warp.threadIndex[axis][lane] = index;
  }
  if (plan.isReversed)
    std::ranges::reverse(warps);
  for (const Preset &preset : code.presets) {
    Value value = Value::constant(preset.value);
    if (preset.kind == Preset::Kind::Undefined) {
      value = memory.garbage(preset.width);
    } else if (preset.kind == Preset::Kind::Variable) {
      value =
          Value::constant(memory.addressOfVariable(code.variables[preset.index]) + preset.value);
    } else if (preset.kind == Preset::Kind::Parameter) {
      const Parameter &parameter = code.parameters[preset.index];
      Start::Scalar given = run.start->argument(parameter);
      value = given.dataKey != 0 ? inputs.argument(given.dataKey, parameter.role)
                                 : Value::constant(given.bits & maskOf(preset.width));
    }
    presets.emplace_back(preset.target, value);
  }
}

Registers Executor::takeRegisters() {
  if (!freeRegisters.empty()) {
    Registers registers = freeRegisters.back();
    freeRegisters.pop_back();
    return registers;
  }
  Registers registers{registerFiles.emplace_back(code.registers).data()};
  for (const auto &[target, value] : presets)
    for (unsigned lane = 0; lane < 32; ++lane)
      registers.set(target, lane, value);
  run.steps += code.registers;
  return registers;
}

void Executor::checkBudget() {
  meter.steps += run.steps - std::exchange(metered, run.steps);
  nextCheck = run.steps + stepsBetweenChecks;
  if (meter.options.proceeds && !meter.isCancelled)
    meter.isCancelled = !meter.options.proceeds(meter.steps);
  if (run.end != Run::End::Finished)
    return;
  if (meter.isCancelled || meter.steps > meter.options.budget.most ||
      bytesOf(run) > mostMemoryBytes)
    run.end = Run::End::TooLong;
  else if (run.steps - blockStart > plan.blockLimit)
    run.end = Run::End::BlockTooLong;
}

void Executor::stop(Run::End end, const Instruction &at) {
  run.end = end;
  run.cause = {code.sites[at.number].text, code.places[at.place].location};
}

bool Executor::runLaunch() {
  uint64_t count = plan.blocks ? plan.blocks->size() : volumeOf(run.start->grid), first = 0;
  for (uint64_t done = 0; done < count && !isStopped(); ++done) {
    // The first block also pays for setting up, so the rest are priced by the second.
    double each = done < 2 ? static_cast<double>(run.steps) / 16
                           : static_cast<double>(run.steps - first) / (done - 1);
    if ((done > 0 && run.steps + each * (count - done) > static_cast<double>(plan.limit)) ||
        (bytesOf(run) > mostMemoryBytes / 16 && bytesOf(run) / done > mostMemoryBytes / count)) {
      run.end = Run::End::TooLong;
      break;
    }
    uint64_t turn = plan.isReversed ? count - 1 - done : done;
    runBlock(plan.blocks ? (*plan.blocks)[turn] : turn);
    if (done == 0)
      first = run.steps;
    if (run.steps >= nextCheck)
      checkBudget();
  }
  blockStart = run.steps;
  checkBudget();
  return !memory.needsRestart;
}

void Executor::runBlock(uint64_t number) {
  blockStart = run.steps;
  blockIndex = indexIn(run.start->grid, number);
  ordering.beginBlock();
  run.blocks.emplace_back(ordering.now(), number);
  threads.clear();
  for (Warp &warp : warps) {
    warp.live = maskOf(std::min<uint64_t>(32, volumeOf(run.start->block) - warp.number * 32));
    warp.groups = {{0, warp.live}};
    memory.beginWarp(warp.number);
  }
  for (;;) {
    bool isLive = false, rests = false;
    for (Warp &warp : warps) {
      runWarp(warp);
      isLive |= warp.live != 0;
    }
    if (!isLive || isStopped())
      return;
    for (Warp &warp : warps)
      for (Group &group : warp.groups)
        if (group.state == State::Resting) {
          group.state = State::Ready;
          rests = true;
        }
    if (!releaseBarriers() && !rests)
      breakDeadlock();
  }
}

void Executor::addGroup(Warp &warp, Group group) {
  if (group.lanes == 0)
    return;
  for (Group &other : warp.groups)
    if (other.at == group.at && other.state == group.state) {
      other.lanes |= group.lanes;
      return;
    }
  warp.groups.push_back(group);
}

void Executor::runWarp(Warp &warp) {
  if (warp.live == 0 || isStopped())
    return;
  if (!warp.registers.slots)
    warp.registers = takeRegisters();
  while (!isStopped()) {
    Group *next = nullptr;
    for (Group &group : warp.groups)
      if (group.state == State::Ready && (!next || group.at < next->at))
        next = &group;
    if (next) {
      Group group = *next;
      warp.groups.erase(next);
      runGroup(warp, group);
    } else if (!wakeLanes(warp)) {
      break;
    }
  }
  if (warp.live == 0)
    freeRegisters.push_back(std::exchange(warp.registers, {}));
}

void Executor::readSpecial(const Instruction &at, Warp &warp, LaneMask lanes) {
  using Kind = engine::SpecialRegister::Kind;
  auto kind = static_cast<Kind>(at.variant);
  Lanes &out = warp.registers(at.result);
  if (kind == Kind::ThreadIndex)
    return assign(out, lanes,
                  [own = warp.threadIndex[at.number].data()](size_t lane) { return own[lane]; });
  if (kind == Kind::Lane)
    return assign(out, lanes, [](size_t lane) { return lane; });
  assign(out, lanes, [value = run.start->special(at, {}).value_or(blockIndex[at.number])](size_t) {
    return value;
  });
}

void Executor::runGroup(Warp &warp, Group group) {
  const Registers registers = warp.registers;
  const LaneMask lanes = group.lanes;
  // Nothing reads the lanes that have left.
  const unsigned count = std::popcount(lanes);
  const LaneMask written = lanes == warp.live && count > 2 ? allLanes : lanes;
  // It runs on while it is the furthest behind.
  uint32_t others = UINT32_MAX;
  for (const Group &other : warp.groups)
    others = std::min(others, other.state == State::Ready ? other.at : 0);
  for (uint32_t position = group.at;;) {
    const Instruction &at = code.instructions[position++];
    run.choseByData |= at.choosesByData;
    ++run.steps;
    if (plan.firstBits)
      roundAlike(at, registers, lanes);
    if (at.op < Op::Compare) {
      computeIntegers(at, registers, written);
      run.overflowed |= plan.notesOverflows && overflows(at, registers, lanes);
    } else if (at.op < Op::FloatAdd) {
      run.sawTie |= computeChoices(at, registers, lanes);
    } else if (at.op < Op::Load) {
      run.steps += count / (at.op <= Op::FloatMultiply ? 12 : at.op <= Op::Negate ? 6 : 2);
      (inputs.isPrecise ? computePrecisely : computeFloats)(at, code, registers, lanes);
      if (at.op == Op::Convert && !inputs.isPrecise)
        keepReals(at, registers, lanes);
      if (at.op == Op::Opaque && !run.opaque)
        run.opaque = {code.sites[at.number].text, code.places[at.place].location};
    } else if (at.op < Op::SyncWarp) {
      run.steps += count / 4;
      if (!access(at, warp, lanes))
        return addGroup(warp, {position, lanes, State::Resting});
    } else if (at.op < Op::ActiveMask) {
      if (Group waiting{position - 1, lanes, State::AwaitsLanes}; missingLanes(warp, waiting) != 0)
        return addGroup(warp, waiting);
      exchange(at, warp, lanes);
    } else if (at.op == Op::Jump || at.op == Op::Branch) {
      LaneMask staying = 0;
      if (at.op == Op::Branch) {
        staying = lanesWithTruth(registers(at.a), lanes);
        run.ways[position - 1] |= (staying != 0) | (staying != lanes) << 1;
      }
      if (run.steps >= nextCheck)
        checkBudget();
      uint32_t next = staying == 0 ? at.number : position;
      if (next >= others || isStopped() || (staying != 0 && staying != lanes)) {
        addGroup(warp, {position, staying});
        return addGroup(warp, {static_cast<uint32_t>(at.number), lanes & ~staying});
      }
      position = next;
    } else if (at.op == Op::Special) {
      readSpecial(at, warp, lanes);
    } else if (at.op == Op::ActiveMask) {
      forEachLane(lanes, [&](unsigned lane) { registers(at.result)[lane] = lanes; });
    } else if (at.op == Op::Print) {
      print(at, warp, lanes);
    } else if (at.op == Op::Barrier) {
      return addGroup(warp, {position - 1, lanes, State::AtBarrier});
    } else if (at.op == Op::Exit) {
      warp.live &= ~lanes;
      return;
    } else {
      return stop(at.op == Op::Trap ? Run::End::Trapped : Run::End::Unsupported, at);
    }
  }
}

Run execute(const Code &code, const Start &start, Inputs &inputs, const Plan &plan, Meter &meter) {
  for (;;) {
    Run run;
    run.code = &code;
    run.start = &start;
    if (!start.isValid(code) || Executor(run, inputs, plan, meter).runLaunch())
      return run;
  }
}

} // namespace warplint::equivalence
