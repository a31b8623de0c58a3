#include "analysis/remedy/trial.h"

#include "analysis/hardware/blocks.h"
#include "analysis/pattern/spacing.h"
#include "support/wording.h"

#include <cmath>

using namespace llvm;

namespace warplint::engine {
namespace {

/// The classes of requests that one trial looks at, and the bounds on each access's share.
constexpr size_t maxSamples = 192, fewestEach = 7, mostEach = 65;
/// A remedy that leaves a warning must at least bring its access down to this.
constexpr double worthwhileShare = 2.0 / 3;
/// One request stands for all of its class, though a new layout may part them.
constexpr double trialError = 0.02;

bool isWasteful(const CountedLaunch &launch, unsigned number, const Effort &effort) {
  return effort.ratio() >= launch.threshold(number);
}

std::string costText(const CountedLaunch &launch, const Trial &trial, unsigned number,
                     StringRef per) {
  const Effort &effort = trial.after.at(number);
  double each = effort.actual / effort.requests;
  bool isRough = trial.isSampled && std::abs(each - std::round(each)) > 1e-6;
  return (isRough ? "about " : "") + counted(each, launch.unit(number)) + per.str() +
         (isWasteful(launch, number, effort)
              ? " where " + decimal(effort.ideal / effort.requests) + " would do"
              : "");
}

} // namespace

double Trial::total() const {
  double sum = 0;
  for (const Effort &effort : make_second_range(after))
    sum += effort.actual;
  return sum;
}

Requests::Requests(const CountedLaunch &launch, ArrayRef<unsigned> numbers)
    : gpu(launch.options.gpus[0]) {
  const Tally &tally = launch.forecast.run.tally;
  // An odd number of samples meets all residues of the usual periods.
  size_t most =
      std::clamp(maxSamples / std::max<size_t>(numbers.size(), 1), fewestEach, mostEach) | 1;
  for (unsigned number : numbers) {
    ArrayRef<unsigned> sites = launch.prepared.groups[number].sites;
    size_t classes = 0;
    for (unsigned site : sites)
      classes += tally.sites[site].classes.size();
    isSampled |= classes > most;
    double interval = launch.prediction(number).effort.requests / most, passed = interval / 2;
    for (unsigned index : sites)
      for (const RequestClass &one : tally.sites[index].classes) {
        auto weight = static_cast<double>(one.weight);
        if (classes > most) {
          passed += weight;
          weight = std::floor(passed / interval) * interval;
          passed -= weight;
        }
        if (const Site &site = launch.kernel.sites[index]; weight > 0)
          samples.push_back({number, site.kind,
                             requestOf(site, tally.patterns[one.pattern], one.address), weight});
      }
  }

  // Machine code has one space for all shared arrays. This one starts about where it is first used.
  if (!launch.isMachineCode() || samples.empty() || samples[0].request.space != Space::Shared)
    return;
  uint64_t start = ~uint64_t{0};
  for (unsigned number : numbers)
    for (unsigned site : launch.prepared.groups[number].sites)
      for (const RequestClass &one : tally.sites[site].classes)
        start = std::min(start, lowestAddress(requestOf(launch.kernel.sites[site],
                                                        tally.patterns[one.pattern], one.address)));
  for (Sample &sample : samples)
    forEachLane(sample.request.active,
                [&](unsigned lane) { sample.request.address[lane] -= alignDown(start, 16); });
}

Trial Requests::movedBy(Placement place, uint64_t alignment) const {
  Trial trial{.isSampled = isSampled};
  for (const Sample &sample : samples) {
    Request piece = sample.request;
    Site site{.kind = sample.kind, .space = piece.space};
    piece.bytes = std::min<uint64_t>(piece.bytes, alignment);
    for (uint64_t offset = 0; offset < sample.request.bytes; offset += piece.bytes) {
      forEachLane(piece.active, [&](unsigned lane) {
        piece.address[lane] = place(sample.request.address[lane] + offset, piece.bytes);
      });
      Cost cost = headline(gpu, piece.space, countFor(gpu, site, piece));
      trial.after[sample.number] +=
          {sample.weight, sample.weight * cost.actual, sample.weight * cost.ideal};
    }
  }
  return trial;
}

Effort effortWith(const CountedLaunch &launch, unsigned number, double requests,
                  function_ref<uint64_t(unsigned)> addressOf) {
  const Site &site = launch.site(number);
  Request request{site.space, site.op, site.bytes, allLanes};
  for (unsigned lane = 0; lane < warpSize; ++lane)
    request.address[lane] = addressOf(lane);
  const Gpu &gpu = launch.options.gpus[0];
  Cost cost = headline(gpu, site.space, countFor(gpu, site, request));
  return {requests, requests * cost.actual, requests * cost.ideal};
}

bool turnsWasteful(const Effort &before, const Effort &after, double threshold) {
  // A threshold may lie that close to the ideal, or to what the access costs now.
  double near = threshold * (1 - trialError);
  double bound = before.ratio() < near * (1 - trialError) ? near : threshold;
  return before.ratio() < bound && after.ratio() >= bound;
}

std::vector<unsigned> spoiled(const CountedLaunch &launch, const Trial &trial) {
  std::vector<unsigned> numbers;
  for (const auto &[number, effort] : trial.after)
    if (turnsWasteful(launch.prediction(number).effort, effort, launch.threshold(number)))
      numbers.push_back(number);
  sort(numbers, [&](unsigned a, unsigned b) {
    return std::pair(-trial.after.at(a).excess(), a) < std::pair(-trial.after.at(b).excess(), b);
  });
  return numbers;
}

bool helps(const CountedLaunch &launch, const Trial &trial, unsigned number, double share) {
  auto after = trial.after.find(number);
  if (after == trial.after.end())
    return false;
  double before = 0;
  for (unsigned other : make_first_range(trial.after))
    before += launch.prediction(other).effort.actual;
  return trial.total() < share * before &&
         (!isWasteful(launch, number, after->second) ||
          after->second.actual <= worthwhileShare * launch.prediction(number).effort.actual);
}

bool cures(const CountedLaunch &launch, const Trial &trial, unsigned number) {
  return helps(launch, trial, number, 1) && !isWasteful(launch, number, trial.after.at(number)) &&
         spoiled(launch, trial).empty();
}

std::string subjectOf(std::optional<Op> op, const std::string &array) {
  constexpr std::array verbs{"load from ", "store to ", "atomic on "};
  return (op ? verbs[static_cast<size_t>(*op)] : "update of ") +
         (array.empty() ? "memory" : inQuotes(array));
}

std::string outcome(const CountedLaunch &launch, const Trial &trial, unsigned number,
                    StringRef subject) {
  return ": " + subject.str() + " then takes " + costText(launch, trial, number, " per request") +
         sideEffects(launch, trial);
}

std::string sideEffects(const CountedLaunch &launch, const Trial &trial) {
  std::vector<unsigned> numbers = spoiled(launch, trial);
  if (numbers.empty())
    return "";
  const Access &access = launch.access(numbers[0]);
  std::string text = ", but the " + subjectOf(access.op, access.array) + " on line " +
                     std::to_string(access.location.line) + " then takes " +
                     costText(launch, trial, numbers[0], "");
  return numbers.size() == 1
             ? text
             : text + ", and " +
                   counted(numbers.size() - 1, "more access turns", "more accesses turn") +
                   " wasteful";
}

} // namespace warplint::engine
