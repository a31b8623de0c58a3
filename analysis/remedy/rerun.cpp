#include "analysis/remedy/rerun.h"

using namespace llvm;

namespace warplint::engine {
namespace {

/// Lets a small kernel be run to its end, however few steps its first run took.
constexpr uint64_t fewestSteps = 4000;

/// The code in which warps are filled along `axis` first, and along x in its place. That is what
/// becomes of a kernel if x and `axis` change roles in it and in its launch.
Code withFastest(unsigned axis, Code code, const BlockShape &block) {
  auto newRegister = [&](int64_t value) {
    code.registers.push_back(constantLanes(value));
    return static_cast<Register>(code.registers.size() - 1);
  };
  for (Block &part : code.blocks) {
    auto read = find_if(part.operations, [](const Operation &operation) {
      return operation.opcode == Opcode::Launch &&
             operation.detail == static_cast<unsigned>(LaunchValue::Thread);
    });
    if (read == part.operations.end())
      continue;
    std::vector<Operation> added;
    auto emit = [&](Opcode opcode, Register a, Register b) {
      added.push_back({opcode, 32, 32, false, 0, newRegister(0), a, b, 0, read->origin});
      return added.back().result;
    };
    Register rest = newRegister(0), thread = std::exchange(read->result, rest), sum = 0;
    std::array<unsigned, 3> order{0, 1, 2};
    std::swap(order[0], order[axis]);
    std::array<int64_t, 3> weights{1, block[0], int64_t{block[0]} * block[1]};
    for (unsigned next : order) {
      Register extent = newRegister(block[next]);
      Register index = emit(Opcode::URem, rest, extent);
      rest = emit(Opcode::UDiv, rest, extent);
      sum = emit(Opcode::Add, sum, emit(Opcode::Mul, index, newRegister(weights[next])));
    }
    added.back().result = thread;
    part.operations.insert(read + 1, added.begin(), added.end());
  }
  return code;
}

} // namespace

const Trial &Reruns::with(const BlockShape &block, unsigned fastestAxis) {
  auto [entry, isNew] = trials.try_emplace({block, fastestAxis});
  Trial &trial = entry->second;
  if (!isNew)
    return trial;
  Scenario scenario = launch.forecast.scenario;
  for (unsigned axis = 0; axis < 3; ++axis)
    scenario.grid[axis] = std::min<uint64_t>(
        divideCeil(uint64_t{scenario.grid[axis]} * scenario.block[axis], block[axis]), INT32_MAX);
  scenario.block = block;
  Code code = fastestAxis == 0 ? launch.prepared.code
                               : withFastest(fastestAxis, launch.prepared.code, block);
  Run run = runLaunch(code, launch.kernel.sites, scenario,
                      {std::min(launch.options.stepBudget, launch.forecast.run.steps + fewestSteps),
                       launch.options.shortcuts});

  trial.isSampled = run.sampled;
  const Gpu &gpu = launch.options.gpus[0];
  Costs costs(gpu, run.tally.patterns);
  for (unsigned number = 0; number < launch.accessCount(); ++number) {
    Effort effort;
    for (unsigned index : launch.prepared.groups[number].sites)
      for (const RequestClass &requests : run.tally.sites[index].classes) {
        const Site &site = launch.kernel.sites[index];
        effort += effortOf(gpu, site.space, costs.of(site, requests.pattern, requests.address)[0],
                           requests.weight);
      }
    // Another shape may cover more or less of an assumed grid.
    double requests = launch.prediction(number).effort.requests;
    if (effort.requests > 0 && launch.isCounted(number) &&
        launch.access(number).space != Space::Local)
      trial.after[number] = {requests, effort.actual / effort.requests * requests,
                             effort.ideal / effort.requests * requests};
  }
  return trial;
}

} // namespace warplint::engine
