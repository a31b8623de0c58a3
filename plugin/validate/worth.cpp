#include "plugin/validate/worth.h"

#include "support/wording.h"

namespace warplint {
namespace {

constexpr double mostSlowdown = 1.02;
/// By how much the gain must pass the threshold where it is less sure. Source does not show which
/// accesses the compiler merges, or what it spills; counts do not show what limits a kernel.
constexpr double sourceMargin = 1.35, countsMargin = 1.8;
/// A request has 32 lanes, so a larger gain in the same launch comes from another guess at the
/// data.
constexpr double mostGuessedGain = 32;
constexpr double surestGain = 1.3, mostAddedTransactions = 1.05, leastKeptOccupancy = 0.6;
constexpr double priceOfIdleWarps = 0.05;
constexpr double fewestElementsOfLane = 1.9;
/// The sectors of a coalesced request for words.
constexpr uint64_t slightWaste = 4;
constexpr uint64_t largestBlock = 1024, registersOfBlock = 65536, sharedBytesOfBlock = 48 << 10;

/// One launch, in time if it has one.
struct Measure {
  Measure(const Costs &costs, const Costs::Pair &pair) : costs(&costs), pair(&pair) {
    isTime = pair.gain().has_value();
    auto of = [&](const PricedLaunch &launch) {
      return static_cast<double>(
          std::max<uint64_t>(isTime ? launch.cost->nanoseconds : launch.transactions, 1));
    };
    before = of(pair.before);
    after = of(pair.after);
  }

  double gain() const { return before / after; }

  double saved() const {
    // Of two forms that are priced alike, the one with more resident warps hides more latency.
    double idle = isTime ? 1 - pair->after.cost->occupancy : 0;
    return (before - after * (1 + priceOfIdleWarps * idle)) *
           static_cast<double>(std::max<uint64_t>(pair->before.launch.times, 1));
  }

  std::string text() const {
    if (!isTime)
      return "about " + withCommas(pair->before.transactions) + " transactions become " +
             withCommas(pair->after.transactions);
    return "about " + durationText(before) + " become " + durationText(after) + " on " +
           deviceText(*pair->after.cost);
  }

  const Costs *costs;
  const Costs::Pair *pair;
  bool isTime;
  double before, after;
};

uint64_t registersOf(const KernelInfo &kernel, uint64_t threads) {
  // They are handed out to whole warps, in eights.
  return llvm::alignTo(threads, 32) * llvm::alignTo(kernel.registers.value_or(0), 8);
}

uint64_t registersOf(const KernelInfo &kernel, const Launch &launch) {
  uint64_t threads = 1;
  for (std::optional<uint32_t> extent : launch.block)
    threads *= extent.value_or(1);
  return registersOf(kernel, threads);
}

/// Empty if the new launch runs wherever the old one does.
std::string obstacleTo(const Costs &costs, const Costs::Pair &pair) {
  const auto &[before, after] = pair;
  if (before.incomplete.empty() && !after.incomplete.empty())
    return after.incomplete;
  if (before.cost && !after.cost)
    return "the new kernel cannot be priced";
  if (registersOf(costs.after, after.launch) >
      std::max(registersOfBlock, registersOf(costs.before, before.launch)))
    return "a block would need more registers than it can have";
  if (after.sharedBytes > std::max(sharedBytesOfBlock, before.sharedBytes))
    return "a block would need more than 48 KiB of shared memory";
  return "";
}

double threadsOf(const Launch &launch) {
  double threads = 1;
  for (std::optional<uint32_t> extent :
       llvm::concat<const std::optional<uint32_t>>(launch.grid, launch.block))
    threads *= extent.value_or(1);
  return threads;
}

/// Lanes that share runs of one element do nothing but wait. The size of the array that the runs
/// fill tells their mean length, if each lane has several elements even where it is part empty.
bool restsOnRuns(const Measure &measure) {
  const auto &[before, after] = *measure.pair;
  if (!before.cost->guessesTrips)
    return false;
  if (!after.cost->guessesTrips || measure.gain() > mostGuessedGain)
    return true;
  if (before.launch.grid == after.launch.grid && before.launch.block == after.launch.block)
    return false;
  return before.cost->meanRunLength == 0 ||
         after.cost->meanRunLength != before.cost->meanRunLength ||
         static_cast<double>(before.cost->meanRunLength) * threadsOf(before.launch) <
             fewestElementsOfLane * threadsOf(after.launch);
}

/// Whether an access that is always made becomes wasteful, for the sake of some that data may skip.
bool restsOnGuards(const Measure &measure) {
  const auto &[before, after] = *measure.pair;
  return before.guessedWaste > before.sureWaste &&
         after.sureWaste > 2 * before.sureWaste + slightWaste;
}

/// What makes a launch with a small estimated gain likely to lose; empty if nothing does. Such a
/// gain rests on the model's guess at latencies, and on a GPU both kinds were slower.
std::string riskTo(const Measure &measure) {
  const auto &[before, after] = *measure.pair;
  if (!measure.isTime || measure.gain() >= surestGain || after.cost->limit == Limit::Launch)
    return "";
  auto countOf = [](const LaunchCost &cost) {
    return static_cast<double>(cost.traffic.l1 + cost.traffic.sharedWavefronts);
  };
  if (countOf(*after.cost) > mostAddedTransactions * countOf(*before.cost))
    return "it adds transactions to";
  if (before.launch.block == after.launch.block &&
      after.cost->occupancy < leastKeptOccupancy * before.cost->occupancy)
    return "it halves the occupancy of";
  return "";
}

/// For a launch at assumed sizes, one that gains and that its site makes at known sizes, as with
/// a program's defaults; else null.
const Measure *knownBeside(const Measure &measure, llvm::ArrayRef<Measure> all, double minGain) {
  const PricedLaunch &own = measure.pair->before;
  const Measure *known = llvm::find_if(all, [&](const Measure &it) {
    return it.costs == measure.costs && it.pair->before.assumptions.empty() &&
           it.pair->before.launch.location == own.launch.location && it.gain() >= minGain;
  });
  return own.assumptions.empty() || known == all.end() ? nullptr : known;
}

std::string doubtAbout(const Measure &best, llvm::ArrayRef<Measure> all, double minGain) {
  for (const Measure &each : all)
    if (!each.costs->gap.empty() && (best.isTime || !each.pair->before.incomplete.empty()))
      return "a launch cannot be priced: " + each.costs->gap;
  if (minGain > 0 && best.isTime && restsOnRuns(best))
    return "whether it pays depends on how long the runs in the data are";
  if (minGain > 0 && restsOnGuards(best))
    return "whether it pays depends on how often data lets the accesses be made";
  if (!best.isTime && best.gain() < minGain * countsMargin)
    return "counts alone cannot tell whether it pays";
  if (best.costs->after.code == CodeKind::Source && best.gain() < minGain * sourceMargin)
    return "only machine code can tell whether it pays";
  return "";
}

} // namespace

bool startsInFewerBlocks(const Costs &costs) {
  return registersOf(costs.after, largestBlock) >
         std::max(registersOfBlock, registersOf(costs.before, largestBlock));
}

llvm::Expected<Worth> worthOf(llvm::ArrayRef<Costs> costs, double minGain) {
  std::vector<Measure> all;
  for (const Costs &kernel : costs) {
    if (kernel.launches.empty() ||
        (costs.size() == 1 && llvm::none_of(kernel.launches, [](auto &it) {
           return it.before.cost || it.before.transactions != 0;
         })))
      return llvm::createStringError("it cannot be priced: " + kernel.gap);
    for (const Costs::Pair &pair : kernel.launches) {
      if (std::string obstacle = obstacleTo(kernel, pair); !obstacle.empty())
        return llvm::createStringError(obstacle);
      all.emplace_back(kernel, pair);
    }
  }
  if (all.empty())
    return llvm::createStringError("it changes no kernel");
  const Measure &best = *std::ranges::max_element(all, {}, [&](const Measure &it) {
    return std::tuple(it.isTime, it.gain() >= minGain, !knownBeside(it, all, minGain), it.saved());
  });
  if (best.gain() < minGain)
    return llvm::createStringError(
        (best.gain() * mostSlowdown < 1 ? "it is slower: " : "it gains too little: ") +
        best.text());

  Worth worth{.text = best.text(), .doubt = doubtAbout(best, all, minGain)};
  for (const Measure &each : all) {
    // Any edit loses at some size, and one that was assumed too small tells nothing.
    if (const Measure *known = knownBeside(each, all, minGain);
        known && each.before < known->before)
      continue;
    if (each.gain() < std::min(1 / mostSlowdown, minGain))
      return llvm::createStringError("it slows a launch of " +
                                     inQuotes(shortName(each.costs->after.name)) + ": " +
                                     each.text());
    if (std::string risk = minGain > 1 ? riskTo(each) : ""; !risk.empty())
      return llvm::createStringError(risk + " a launch of " +
                                     inQuotes(shortName(each.costs->after.name)));
    if (each.isTime == best.isTime)
      worth.saved += each.saved();
  }
  if (best.isTime) {
    worth.gain = rounded(best.gain(), 3);
    worth.text += " (" + gainText(best.gain()) + " as fast)";
  }
  return worth;
}

} // namespace warplint
