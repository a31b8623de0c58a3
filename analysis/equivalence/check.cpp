// How much of a launch is run. judge.cpp says what two runs mean.

#include "analysis/equivalence/check.h"

#include "support/wording.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint::equivalence {
namespace {

using Kind = Outcome::Kind;

/// The new kernel may take this many times the old one's steps, as when a warp takes a thread's
/// work.
constexpr uint64_t mostGrowth = 32;

bool isTooLong(const Run &run) {
  return run.end == Run::End::TooLong || run.end == Run::End::BlockTooLong;
}

std::vector<double> thresholdsOf(Both<const Code *> codes) {
  std::set<double> all = codes[0]->thresholds;
  all.insert(codes[1]->thresholds.begin(), codes[1]->thresholds.end());
  return {all.begin(), all.end()};
}

} // namespace

Bench::Bench(Both<const Subject *> subjects, const Options &options)
    : meter{options},
      owners(options.isSystemFile ? options.isSystemFile : [](llvm::StringRef) { return false; }) {
  for (unsigned side : {0, 1}) {
    prepared[side] = prepare(*subjects[side]->function);
    wholes[side] = translate(prepared[side], owners);
    ways[side].resize(wholes[side].instructions.size());
  }
}

Both<const Code *> Bench::slices() {
  if (!sliced) {
    sliced.emplace();
    for (unsigned side : {0, 1}) {
      keepOnlyAddresses(prepared[side]);
      (*sliced)[side] = translate(prepared[side], owners);
    }
  }
  return {&(*sliced)[0], &(*sliced)[1]};
}

Check::Check(Trial trial, Bench &bench)
    : trial(std::move(trial)), bench(bench), inputs(thresholdsOf(bench.codes())) {
  for (const Trial::Buffer &buffer : this->trial.buffers)
    inputs.buffers.push_back({buffer.name});
}

std::vector<bool> Check::writtenBuffers() const {
  std::vector<bool> written;
  written.reserve(inputs.buffers.size());
  for (const Inputs::Buffer &buffer : inputs.buffers)
    written.push_back(buffer.isWritten);
  return written;
}

Plan Check::planFor(unsigned side) const {
  return {.blocks = sample ? std::optional(sample->blocks[side]) : std::nullopt,
          .limit = limit,
          .blockLimit = limit,
          .isReversed = inputs.data.number % 2 != 0,
          .garbage = inputs.data.number,
          .notesOverflows = side == 0 && trial.kind == Trial::Kind::Huge,
          .shufflesZeros = shufflesZeros};
}

Run Check::execute(unsigned side, const Plan &plan) {
  return equivalence::execute(*bench.codes()[side], trial.starts[side], inputs, plan, bench.meter);
}

Outcome Check::runWhole(uint64_t most) {
  Outcome tooLong{.reason = {"the launch at " + trial.sizes + " takes too many steps"}};
  Plan plan = planFor(0);
  // So few blocks are no more than a sample.
  plan.limit = volumeOf(trial.starts[0].grid) <= 2 ? limit : most;
  plan.blockLimit = volumeOf(trial.starts[0].grid) <= 2 ? limit : std::min(limit, most);
  Run before = execute(0, plan);
  oldBlockSteps = before.steps / std::max<size_t>(before.blocks.size(), 1) + 1;
  isTooLarge = isTooLong(before) && plan.blockLimit < limit;
  isTooLarge |= before.end == Run::End::TooLong;
  if (isTooLong(before) || before.overflowed)
    return tooLong;
  plan.limit = std::max(plan.limit, std::min(4 * most, limit));
  plan.blockLimit = before.steps * mostGrowth + bench.meter.options.budget.wholeLaunch;
  Run after = execute(1, plan);
  isTooLarge = after.end == Run::End::TooLong;
  if (after.end == Run::End::BlockTooLong && before.end == Run::End::Finished)
    return {
        .kind = Kind::Unknown,
        .reason = {"at " + trial.sizes + " the new kernel does not finish where the old one does"},
        .isFinal = true};
  return isTooLong(after) && before.end == Run::End::Finished ? tooLong : judge(before, after);
}

Outcome Check::runSample() {
  Run before = execute(0, planFor(0)), after = execute(1, planFor(1));
  if (isTooLong(before) || isTooLong(after))
    return {.reason = {"some blocks at " + trial.sizes + " take too many steps"}};
  return judge(before, after);
}

Outcome Check::run(DataSet data, uint64_t most) {
  inputs.data = data;
  limit = most;
  const Budget &budget = bench.meter.options.budget;
  const uint64_t first = bench.meter.steps, whole = std::min(limit, budget.wholeLaunch);
  auto done = [&](Outcome outcome) {
    steps = bench.meter.steps - first;
    return outcome;
  };
  if (!trial.starts[0].isValid(*bench.codes()[0]) && volumeOf(trial.starts[0].grid) != 0)
    return {.reason = {"no GPU starts the old kernel at " + trial.sizes}};
  bool driftsApart = false, isHuge = trial.kind == Trial::Kind::Huge;
  if (!sample) {
    Outcome outcome = runWhole(mustRunWhole ? limit : isHuge ? whole / 16 : whole);
    if (!isTooLarge || mustRunWhole)
      return done(outcome);
    if (isHuge && overflowsInLastBlock(0))
      return done({.reason = {"the old kernel overflows or goes out of bounds at " + trial.sizes}});
    driftsApart = chooseSample(whole);
  }
  if (sample) {
    Outcome outcome = runSample();
    if (driftsApart ? outcome.kind >= Kind::Different
                    : outcome.kind != Kind::Skipped || !mustRunWhole)
      return done(outcome);
    sample.reset();
  }
  mustRunWhole = true;
  Outcome outcome = runWhole(limit);
  if (isTooLarge && driftsApart)
    return done(
        {Kind::Unknown,
         {"at " + trial.sizes +
          " the first blocks of the two kernels store to the same places, and the last do not"}});
  if (isTooLarge)
    outcome.reason.message = "the launch at " + trial.sizes +
                             " is too large to run whole, and no blocks of the two kernels were "
                             "found that do the same work";
  return done(outcome);
}

/// Smaller sizes have run whole before a huge one, so that gets only a few blocks.
bool Check::chooseSample(uint64_t whole) {
  if (!trial.starts[1].isValid(*bench.codes()[1])) {
    sample = {{{{0}, {}}}};
    return false;
  }
  const bool isHuge = trial.kind == Trial::Kind::Huge;
  Effort effort{.count = static_cast<unsigned>(std::clamp<uint64_t>(
                    whole / (isHuge ? 16 : 4) / oldBlockSteps, isHuge ? 3 : 2, isHuge ? 5 : 16)),
                .limit = limit};
  if (!isHuge) {
    effort.surveys.emplace();
    for (unsigned side : {0, 1}) {
      std::optional<Survey> survey =
          surveyOf(*bench.codes()[side], trial.starts[side], bench.meter);
      if (!survey)
        return false;
      (*effort.surveys)[side] = std::move(*survey);
    }
    effort.spare = std::min<uint64_t>(whole / 4 / oldBlockSteps, 128);
    effort.scanLimit = whole;
  }
  Sampling sampling = chooseBlocks(bench.slices(), trial, inputs, bench.meter, effort);
  sample = std::move(sampling.sample);
  return sampling.driftsApart;
}

bool Check::overflowsInLastBlock(unsigned side) {
  Plan plan = planFor(side);
  plan.blocks = {{volumeOf(trial.starts[side].grid) - 1}};
  plan.notesOverflows = true;
  return leavesBuffers(execute(side, plan));
}

bool Check::onlyNewOverflows() {
  limit = bench.meter.options.budget.wholeLaunch / 16;
  return overflowsInLastBlock(1) && !overflowsInLastBlock(0);
}

bool Check::hasLongBlocks(uint64_t most) {
  return llvm::any_of(std::array{0, 1}, [&](unsigned side) {
    return isTooLong(execute(side, {.blocks = {{0}}, .limit = most, .blockLimit = most}));
  });
}

Outcome Check::runSpikes(uint64_t most) {
  inputs.data = {};
  limit = most;
  Both<llvm::DenseSet<uint64_t>> read;
  for (unsigned side : {0, 1}) {
    auto onInput = [&](uint64_t address) { read[side].insert(address & ~uint64_t{3}); };
    Plan plan = planFor(side);
    plan.onInput = onInput;
    execute(side, plan);
  }
  for (unsigned side : {0, 1}) {
    std::vector<uint64_t> lonely;
    llvm::copy_if(read[side], std::back_inserter(lonely),
                  [&](uint64_t address) { return !read[1 - side].contains(address); });
    llvm::sort(lonely);
    for (unsigned turn = 0; turn < 4 && !lonely.empty(); ++turn) {
      inputs.spikes = {{turn < 2 ? lonely.front() : lonely.back(), turn % 2 == 0}};
      Outcome outcome = run({}, most);
      inputs.spikes.clear();
      if (outcome.kind > Kind::Doubtful)
        return outcome;
    }
  }
  return {};
}

std::optional<Note> Check::overreach() const {
  for (const auto &[buffer, reach] : reaches)
    if (bool isAbove = reach[1].high > reach[0].high; isAbove || reach[1].low < reach[0].low)
      return Note{"at " + trial.sizes + " the new kernel reads further in " +
                      inQuotes(inputs.buffers[buffer].name) +
                      " than the old one, and the size of that is not known",
                  isAbove ? reach[1].highest : reach[1].lowest};
  return std::nullopt;
}

} // namespace warplint::equivalence
