// What two runs say about their kernels.

#include "analysis/equivalence/check.h"

#include "support/wording.h"

namespace warplint::equivalence {
namespace {

using Kind = Outcome::Kind;

/// An index that has overflowed lands further before its buffer than any halo reaches.
constexpr int64_t overflowed = -(int64_t{1} << 28);

bool has(const Run &run, Hazard::Kind kind) {
  return llvm::any_of(run.hazards, [&](const auto &entry) { return entry.first.kind == kind; });
}

/// Reads of what nothing wrote, and accesses beside a buffer, spoil only the results that use them.
const Hazard *undefinedBehaviour(const Run &run) {
  for (const auto &[key, hazard] : run.hazards) {
    bool isBesideArray = key.kind == Hazard::Kind::OutOfBounds &&
                         (key.detail == 0 || (key.space == Space::Global && !key.array.empty()));
    if (key.kind != Hazard::Kind::UnwrittenRead && !isBesideArray)
      return &hazard;
  }
  return nullptr;
}

/// A variable that the old kernel lacks may be any of its variables under a new name.
bool sharesHazard(const Run &before, const HazardKey &key) {
  bool isRenamed = key.space != Space::Global &&
                   llvm::none_of(before.code->objects,
                                 [&](const Object &object) { return object.name == key.array; });
  return llvm::any_of(llvm::make_first_range(before.hazards), [&](const HazardKey &old) {
    return old.kind == key.kind && old.space == key.space &&
           (isRenamed || old.array == key.array) &&
           (key.kind == Hazard::Kind::Race ? old.detail >= key.detail : old.detail == key.detail);
  });
}

const Hazard *absentLane(const Run &run) {
  auto found = run.hazards.find({Hazard::Kind::UnwrittenRead});
  return found != run.hazards.end() ? &found->second : nullptr;
}

uint64_t bytesStored(const Run &run) {
  uint64_t bytes = 0;
  for (const auto &entry : run.pages)
    bytes += std::popcount(entry.second->written);
  return bytes;
}

Note noteOf(const Witness &witness, const std::string &first, const std::string &last) {
  const std::optional<Event> &store =
      witness.after.store ? witness.after.store : witness.before.store;
  return {first + inQuotes(witness.element) + " is " + witness.before.value + " and then " +
              witness.after.value + " at " + witness.sizes + last,
          store ? std::optional(store->location) : std::nullopt};
}

} // namespace

bool Check::leavesBuffers(const Run &run) {
  return run.overflowed || has(run, Hazard::Kind::OutOfBounds) ||
         llvm::any_of(run.buffers, [](const BufferUse &use) { return use.low < overflowed; });
}

std::vector<Hazard> Check::newHazards(const Run &before, const Run &after, bool areUnlike) {
  std::vector<Hazard> hazards;
  for (const auto &[key, hazard] : after.hazards)
    if (!sharesHazard(before, key) && (areUnlike || key.kind != Hazard::Kind::UnwrittenRead))
      hazards.push_back(hazard);
  for (auto [buffer, use] : llvm::enumerate(after.buffers))
    if (!use.bytes && use.low < overflowed && !leavesBuffers(before))
      hazards.push_back({Hazard::Kind::OutOfBounds,
                         "thread " + std::to_string(use.lowest.thread) + " accesses memory " +
                             withCommas(-use.low) + " bytes before " +
                             inQuotes(inputs.buffers[buffer].name),
                         "", after.eventOf(use.lowest)});
  for (Hazard &hazard : hazards)
    hazard.sizes = trial.sizes;
  return hazards;
}

void Check::keep(const Run &before, const Run &after) {
  // Made-up indices may well be out of range or equal, but ascending ones are not.
  bool isEmpty = llvm::is_contained(llvm::make_second_range(trial.starts[0].bufferBytes), 0U);
  bool isTelling = trial.kind == Trial::Kind::Ordinary && !isEmpty &&
                   (!before.choseByData || inputs.data.kind() == DataSet::Kind::Ascending);
  auto isNoted = [&](const HazardKey &key) {
    return isTelling && (key.kind != Hazard::Kind::OutOfBounds || !before.choseByData);
  };
  for (const auto &[key, hazard] : before.hazards)
    if (key.kind == Hazard::Kind::Race && key.space == Space::Global && !before.choseByData &&
        !oldRace)
      oldRace = Note{hazard.message, hazard.event.location};
  for (auto [side, run] : llvm::enumerate(std::array{&before, &after})) {
    for (auto [all, ways] : llvm::zip(bench.ways[side], run->ways))
      all |= ways;
    for (const auto &[key, hazard] : run->hazards)
      if (isNoted(key) && (side == 0 || !sharesHazard(before, key)) &&
          (key.kind != Hazard::Kind::UnwrittenRead || key.space == Space::Shared))
        bench.notes.try_emplace(key,
                                Note{(side == 1 ? "in the new kernel, to no effect, "
                                      : sharesHazard(after, key) ? "in both kernels, "
                                                                 : "in the old kernel only, ") +
                                         hazard.message + " (at " + trial.sizes + ")",
                                     hazard.event.location});
    for (auto [buffer, use] : llvm::enumerate(run->buffers)) {
      if (sample || use.bytes || use.low > use.high || trial.kind != Trial::Kind::Ordinary)
        continue;
      Reach &reach = reaches[buffer][side];
      // The old kernel's last struct is there whole.
      int64_t record = side == 0 ? std::max(run->code->sites[use.highest.site].recordBytes, 1U) : 1;
      if (int64_t high = (use.high + record - 1) / record * record; high > reach.high) {
        reach.high = high;
        reach.highest = run->eventOf(use.highest).location;
      }
      if (use.low < reach.low) {
        reach.low = use.low;
        reach.lowest = run->eventOf(use.lowest).location;
      }
    }
  }
}

Outcome Check::judge(const Run &before, const Run &after) {
  bench.dependsOnData |= before.choseByData || after.choseByData;
  if (before.end == Run::End::Trapped)
    return {.reason = {"the old kernel ends in " + before.cause.message +
                           " on the sizes and data that were tried",
                       before.cause.location}};
  for (const Run *run : {&before, &after})
    if (run->end == Run::End::Unsupported)
      return {.kind = Kind::Unknown,
              .reason = {run->cause.message + " cannot be run", run->cause.location},
              .isFinal = true};
  if (trial.kind == Trial::Kind::Huge && leavesBuffers(before))
    return {.reason = {"the old kernel overflows or goes out of bounds at " + trial.sizes}};

  bool sawTie = before.sawTie || after.sawTie;
  Mismatch mismatch = compareOutputs(before, after, inputs, scope());
  if (std::optional<Outcome> outcome =
          agree(mismatch, sawTie) ? std::nullopt : judgeShuffles(before, after))
    return *outcome;
  if (after.end == Run::End::Trapped)
    mismatch = {Match::Different, Witness{"",
                                          "the launch",
                                          {"finishes"},
                                          {"ends in " + after.cause.message,
                                           Event{after.cause.location.value_or(Location())}}}};
  else if (!agree(mismatch, sawTie) && newHazards(before, after, false).empty())
    mismatch = explain(before, after, std::move(mismatch));
  bool isAlike = agree(mismatch, sawTie);
  std::vector<Hazard> hazards = newHazards(before, after, !isAlike);
  if (!isAlike || !hazards.empty())
    return judgeMismatch(before, after, std::move(mismatch), std::move(hazards));
  const uint64_t stored = bytesStored(before);
  if (2 * mismatch.spoiled > stored)
    return {.reason = {"at " + trial.sizes +
                       " the old kernel's results come from memory that nothing wrote"}};
  keep(before, after);
  return {.kind = mismatch.match == Match::Reordered ? Kind::Reordered : Kind::Same,
          .isIdle = before.printed.empty() && stored == 0};
}

/// CUDA leaves the value of a lane that takes no part in a shuffle undefined, but much code counts
/// on the 0 that GPUs give. If the old kernel does, so may the new one.
std::optional<Outcome> Check::judgeShuffles(const Run &before, const Run &after) {
  if (!absentLane(before) && !absentLane(after))
    return std::nullopt;
  shufflesZeros = true;
  Outcome outcome = judge(execute(0, planFor(0)), execute(1, planFor(1)));
  if (absentLane(before))
    return outcome;
  shufflesZeros = false;
  if (outcome.kind != Kind::Same && outcome.kind != Kind::Reordered)
    return std::nullopt;
  const Hazard &hazard = *absentLane(after);
  return Outcome{Kind::Unknown,
                 {"at " + trial.sizes + " " + hazard.message +
                      ": the results agree if that gives 0, which CUDA does not promise",
                  hazard.event.location}};
}

Outcome Check::judgeMismatch(const Run &before, const Run &after, Mismatch mismatch,
                             std::vector<Hazard> hazards) {
  Outcome outcome{.hazards = std::move(hazards)};
  if (mismatch.witness)
    mismatch.witness->sizes =
        trial.sizes +
        (trial.starts[1].isValid(*after.code) ? "" : ", where no GPU starts the new launch");
  if (inputs.data.special != DataSet::Special::None) {
    if (outcome.hazards.empty() && !bench.specialDifference)
      bench.specialDifference = noteOf(
          *mismatch.witness, "with NaNs, infinities or zeros of both signs in the input, ", "");
    for (Hazard &hazard : outcome.hazards)
      hazard.sizes += ", and NaNs, infinities or zeros in the input";
    outcome.kind = outcome.hazards.empty()      ? Kind::Reordered
                   : undefinedBehaviour(before) ? Kind::Skipped
                                                : Kind::Hazard;
    return outcome;
  }
  if (const Hazard *hazard = undefinedBehaviour(before)) {
    outcome.kind = Kind::Doubtful;
    outcome.reason = {
        "at " + trial.sizes +
            " the results differ, but the old kernel's are not defined: " + hazard->message,
        hazard->event.location};
    return outcome;
  }
  if (const std::optional<Note> &opaque = before.opaque ? before.opaque : after.opaque)
    return {Kind::Unknown,
            {"the two do not compute alike, and the values of " + inQuotes(opaque->message) +
                 " are not known",
             opaque->location}};
  // Where the two are not one rational function, wild data can take their roundings anywhere.
  if (bench.isInexact && inputs.data.isWild())
    mismatch.match = std::min(mismatch.match, Match::Close);
  // Blocks that are only in proportion may share the terms of a sum, or the lines to print,
  // otherwise.
  bool isUnsure = sample && !sample->required && trial.starts[1].isValid(*after.code) &&
                  (sample->isGuess || mismatch.isInPrinting || before.usedGlobalAtomics ||
                   after.usedGlobalAtomics);
  if (mismatch.match == Match::Different && !isUnsure)
    outcome.witness = mismatch.witness;
  if (!outcome.hazards.empty()) {
    outcome.kind = Kind::Hazard;
    return outcome;
  }
  if (isUnsure) {
    mustRunWhole = true;
    return {};
  }

  Plan plan = planFor(0);
  plan.isReversed = !plan.isReversed;
  if (before.choseByData &&
      compareOutputs(before, execute(0, plan), inputs).match > Match::Reordered)
    return {inputs.data.number % 2 == 0 ? Kind::Unknown : Kind::Skipped,
            {"the results differ, but the old kernel's depend on the order of its atomics"}};
  if (outcome.witness) {
    outcome.kind = Kind::Different;
    return outcome;
  }
  bench.isInexact |= mismatch.match == Match::Close;
  return {Kind::Unknown,
          noteOf(*mismatch.witness, "", ", from computations that were not shown to be equal")};
}

} // namespace warplint::equivalence
