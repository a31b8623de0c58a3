#include "analysis/cost/prices.h"

#include "analysis/cost/effect.h"
#include "analysis/cost/runs.h"
#include "analysis/cost/tensor_copies.h"
#include "analysis/report/brief.h"
#include "analysis/report/findings.h"
#include "analysis/report/ranking.h"
#include "support/wording.h"

#include <cmath>

namespace warplint::engine {
namespace {

/// JSON has a digit more than text, so that ratios of its figures are as good as the text's.
constexpr int storedDigits = 3;
/// Pricing a remedy takes time in proportion to the launch's sites, so only the most wasteful
/// findings of a launch get that.
constexpr unsigned mostCures = 64;
/// Waste reaches a level if it multiplies what the same accesses need there by so much, and at
/// least this share of their waste in L1 arrives.
constexpr double noticeableWaste = 1.25, noticeableShare = 0.01;

bool hasCure(Check check) {
  return llvm::is_contained({Check::Uncoalesced, Check::SplitAccess, Check::Misaligned,
                             Check::BankConflict, Check::ConstantDivergence, Check::LocalArray,
                             Check::AtomicContention, Check::RegisterSpill},
                            check);
}

uint64_t stored(double nanoseconds) { return wholeNumber(rounded(nanoseconds, storedDigits)); }

SectorTraffic trafficOf(const Demand &demand) {
  return {wholeNumber(demand.l1Sectors),  wholeNumber(demand.l2Reads),
          wholeNumber(demand.l2Writes),   wholeNumber(demand.dramReads),
          wholeNumber(demand.dramWrites), wholeNumber(demand.sharedCycles)};
}

LaunchCost costOf(const Workload &workload, const Device &device, const Timer &timer,
                  llvm::ArrayRef<unsigned> cured) {
  Timing actual = timer.time(), ideal = timer.time(cured);
  LaunchCost cost{.gpu = device.name,
                  .nanoseconds = stored(actual.nanoseconds),
                  .idealNanoseconds = stored(std::min(ideal.nanoseconds, actual.nanoseconds)),
                  .limit = actual.limit,
                  .traffic = trafficOf(actual.demand),
                  .ideal = trafficOf(ideal.demand),
                  .assumptions = workload.assumptions,
                  .guessesTrips = workload.guessesTrips,
                  .meanRunLength = workload.meanRunLength,
                  .arrays = workload.arrays,
                  .occupancy = rounded(workload.geometry.resident * workload.geometry.warpsOfBlock /
                                           device.warpsPerSm,
                                       storedDigits)};
  auto bound = [&](Demand SiteLoad::*which) {
    return stored(Timer(workload, device, which).time().nanoseconds);
  };
  if (uint64_t least = bound(&SiteLoad::least), most = bound(&SiteLoad::most); least != most) {
    cost.leastNanoseconds = std::min(least, cost.nanoseconds);
    cost.mostNanoseconds = std::max(most, cost.nanoseconds);
  }
  return cost;
}

/// How far the waste of the accesses gets. Empty for the memories on the chip.
std::string reachOf(const Workload &workload, llvm::ArrayRef<unsigned> sites) {
  Demand actual, cured;
  for (unsigned number : sites) {
    actual = actual + workload.sites[number].actual;
    cured = cured + workload.sites[number].cured;
  }
  auto exceeds = [&](auto... fields) {
    double is = ((actual.*fields) + ...), needed = ((cured.*fields) + ...);
    return is > noticeableWaste * needed &&
           is - needed > noticeableShare * (actual.l1Sectors - cured.l1Sectors);
  };
  if (actual.l1Sectors == cured.l1Sectors)
    return "";
  if (exceeds(&Demand::dramReads, &Demand::dramWrites))
    return "the waste reaches DRAM";
  return exceeds(&Demand::l2Reads, &Demand::l2Writes, &Demand::l2Atomics) ? "the waste ends in L2"
                                                                          : "the waste ends in L1";
}

/// Its message leaves out the assumptions that the finding's earlier notes state.
Note noteOn(const Finding &finding, const LaunchCost &cost, double gain, const std::string &reach,
            bool isOfRemedy) {
  const char *condition = isOfRemedy ? "with that change" : "if this were ideal";
  auto time = static_cast<double>(cost.nanoseconds);
  auto ideal = static_cast<double>(cost.idealNanoseconds);
  Note note{.location = finding.location, .kind = NoteKind::Cost, .assumptions = cost.assumptions};
  note.message = (reach.empty() ? "" : reach + "; ") + "limited by " + limitText(cost) +
                 ", the kernel takes " + timeText(cost) + " on " + deviceText(cost) + ", and ";
  std::string now = "about " + durationText(time), device = " on " + deviceText(cost);
  if (gain < noticeableGain) {
    note.message += std::string("no less ") + condition;
    std::string cure = isOfRemedy ? "that" : "a cure";
    note.brief =
        cost.limit == Limit::Launch
            ? "launch overhead hides what " + cure + " gains: " + now + device
            : cure + " gains nothing here: " + now + device + ", limited by " + limitText(cost);
  } else {
    std::string after = durationText(time / gain), ratio = " (" + gainText(gain) + " as fast)";
    note.message += after + " " + condition + ratio;
    note.brief = condition + (", " + now) + " become " + after + device + ratio;
  }
  std::string more;
  if (!finding.gainCondition.empty())
    more = "; but " + gainPhrase(finding);
  if (time / gain > noticeableWaste * ideal)
    more += "; " + durationText(ideal) + " with all its findings cured";
  note.message += more;
  note.brief += more;
  std::vector<std::string> unsaid = cost.assumptions;
  for (const Note &earlier : finding.notes)
    for (const std::string &assumption : earlier.assumptions)
      std::erase(unsaid, assumption);
  note.message = withAssumptions(note.message, unsaid);
  return note;
}

/// For a finding from machine code that gains too little in each of its launches. Returns whether
/// that holds in general. If it gains elsewhere, it gets that gain. Looking there takes time, so it
/// is done only if `maySearch`.
bool gainsNowhere(Finding &finding, llvm::ArrayRef<Effect> effects, bool maySearch) {
  for (const Effect &effect : effects)
    if (std::optional<OtherGain> other =
            maySearch ? gainElsewhere(effect, worthwhileGain) : std::nullopt) {
      finding.gain = rounded(other->gain, storedDigits);
      finding.gainCondition = other->condition;
      return false;
    }
  return llvm::none_of(effects, [&](const Effect &effect) {
    const LaunchCost &cost = *effect.launch.cost;
    bool hasGuesses = cost.guessesTrips || cost.leastNanoseconds != cost.mostNanoseconds;
    return effect.isTooSmall() || (maySearch ? effect.restsOnData() : hasGuesses);
  });
}

/// What the trial of the finding's remedy left of the accesses of `kernel`.
CostShares sharesOf(const Finding &finding, unsigned kernel, const Report &report,
                    const TriedCosts &tried) {
  for (unsigned index : (finding.parts.empty() ? finding : finding.parts[0]).accesses)
    if (auto found = tried.find({finding.check, index});
        found != tried.end() && report.launches[report.accesses[index].launch].kernel == kernel)
      return found->second;
  return {};
}

} // namespace

Prices::Prices(const AnalysisOptions &options)
    : options(options), device(usualDevice(options.gpus[0])) {
  if (device && options.device)
    device = options.device;
}

void Prices::startKernel(const PreparedKernel &prepared) {
  kernel = &prepared;
  taker.reset();
  if (device && !prepared.kernel.work.blocks.empty())
    taker.emplace(prepared.kernel);
}

void Prices::add(const Forecast &forecast, const Report &report, unsigned firstAccess) {
  if (!taker || !report.launches.back().incomplete.empty() || forecast.run.cutShort)
    return;
  std::optional<Census> census = taker->take(forecast.scenario, options);
  if (!census)
    return;
  std::optional<EqualRuns> runs = withEqualRuns(*kernel, forecast);
  std::optional<Census> ofRuns =
      runs ? taker->take(runs->forecast.scenario, options) : std::nullopt;
  const Forecast &priced = ofRuns ? runs->forecast : forecast;
  bool isGuessed = census->guessesTrips || ofRuns;
  if (ofRuns) {
    // A block that runs another number of times with the made-up ends depends on them.
    for (auto [block, plain] : llvm::zip(ofRuns->blocks, census->blocks))
      block.hasGuessedTrips |= plain.hasGuessedTrips || block.times != plain.times;
    census = std::move(ofRuns);
  } else {
    runs.reset();
  }
  RecordedSites recorded = recordedSitesOf(kernel->kernel, forecast);
  if (correctCensus(*census, *kernel, forecast, recorded)) {
    isGuessed = census->guessesTrips = false;
    for (Attendance &block : census->blocks)
      block.hasGuessedTrips = false;
  }
  Workload workload = workloadOf(*kernel, priced, *census, recorded, *device);
  workload.guessesTrips = isGuessed;
  if (runs && isGuessed && runs->fillsArray)
    workload.meanRunLength = runs->length;
  if (runs && isGuessed)
    workload.assumptions.push_back("runs of " + counted(runs->length, "element") +
                                   " where data gives their ends");
  if (addTensorCopies(kernel->kernel, workload) &&
      std::isfinite(Timer(workload, *device).time().nanoseconds))
    launches[report.launches.size() - 1] = {std::move(workload), firstAccess};
}

std::map<unsigned, std::vector<unsigned>> Prices::sitesOf(llvm::ArrayRef<unsigned> accesses,
                                                          const Report &report) const {
  std::map<unsigned, std::vector<unsigned>> byLaunch;
  for (unsigned index : accesses) {
    unsigned launch = report.accesses[index].launch;
    std::vector<unsigned> &sites = byLaunch[launch];
    if (auto priced = launches.find(launch); priced != launches.end())
      llvm::append_range(sites,
                         priced->second.workload.accesses[index - priced->second.firstAccess]);
  }
  for (auto &[launch, sites] : byLaunch) {
    llvm::sort(sites);
    sites.erase(llvm::unique(sites), sites.end());
  }
  return byLaunch;
}

void Prices::apply(Report &report, const TriedCosts &tried) const {
  std::vector<unsigned> curable;
  for (const Finding &finding : report.findings)
    if (hasCure(finding.check))
      llvm::append_range(curable, finding.accesses);
  std::map<unsigned, std::vector<unsigned>> cured = sitesOf(curable, report);
  std::map<unsigned, Timer> timers;
  for (const auto &[number, priced] : launches) {
    const Timer &timer = timers.try_emplace(number, priced.workload, *device).first->second;
    report.launches[number].cost = costOf(priced.workload, *device, timer, cured[number]);
  }
  std::map<unsigned, unsigned> priced;
  std::vector<Finding *> curables;
  for (Finding &finding : report.findings)
    if (hasCure(finding.check) && !finding.accesses.empty())
      curables.push_back(&finding);
  llvm::sort(curables,
             [](auto *a, auto *b) { return std::tie(b->waste, a) < std::tie(a->waste, b); });
  for (Finding *finding : curables)
    priceFinding(*finding, report, timers,
                 ++priced[report.accesses[finding->accesses[0]].launch] <= mostCures ? &tried
                                                                                     : nullptr);
  if (!options.minGain)
    keepJointGains(curables, report, timers);
}

void Prices::keepJointGains(llvm::ArrayRef<Finding *> findings, const Report &report,
                            const std::map<unsigned, Timer> &timers) const {
  std::map<unsigned, std::vector<Finding *>> byLaunch;
  for (Finding *finding : findings)
    if (finding->severity != Severity::Remark)
      byLaunch[report.accesses[finding->accesses[0]].launch].push_back(finding);
  for (const auto &[number, own] : byLaunch) {
    if (own.size() < 2 || !timers.contains(number) ||
        !llvm::all_of(own, [](const Finding *it) { return it->gainsTooLittle; }))
      continue;
    std::vector<unsigned> accesses;
    for (const Finding *finding : own)
      llvm::append_range(accesses, finding->accesses);
    const Timer &timer = timers.at(number);
    double gain =
        timer.time().nanoseconds / timer.time(sitesOf(accesses, report)[number]).nanoseconds;
    if (gain < payingGain)
      continue;
    own[0]->gainsTooLittle = false;
    own[0]->gain = rounded(gain, storedDigits);
    own[0]->gainCondition = "with " + counted(own.size() - 1, "other finding") + " cured too";
  }
}

void Prices::priceFinding(Finding &finding, const Report &report,
                          const std::map<unsigned, Timer> &timers, const TriedCosts *tried) const {
  bool isOfRemedy = tried && !finding.remedies.empty(), isEachPriced = true, isOfMachineCode = true;
  std::vector<Effect> effects;
  double saved = 0;
  for (const auto &[number, sites] : sitesOf(finding.accesses, report)) {
    const LaunchInfo &launch = report.launches[number];
    const Workload *workload = launch.cost ? &launches.at(number).workload : nullptr;
    // Nothing is known of an access that only other arguments than the assumed ones would reach.
    if (!workload ||
        llvm::none_of(sites, [&](unsigned site) { return workload->sites[site].requests > 0; })) {
      isEachPriced = false;
      continue;
    }
    isOfMachineCode &= report.kernels[launch.kernel].code == CodeKind::Machine;
    Effect &effect = effects.emplace_back(Effect{launch, *workload, *device, sites});
    if (isOfRemedy) {
      effect.remedy = &finding.remedies.back();
      effect.shares = sharesOf(finding, launch.kernel, report, *tried);
    }
    effect.estimate(timers.at(number));
    saved += effect.saved() * static_cast<double>(std::max<uint64_t>(launch.launch.times, 1));
  }
  if (effects.empty())
    return;

  // Of the launches that gain enough, if any does, the one that saves most speaks for all.
  auto isEnough = [&](const Effect &effect) {
    return rounded(effect.gain(), storedDigits) >= options.minGain.value_or(worthwhileGain);
  };
  const Effect &best = *std::ranges::max_element(
      effects, {}, [&](const Effect &it) { return std::pair(isEnough(it), it.saved()); });
  finding.gain = rounded(best.gain(), storedDigits);
  finding.savedNanoseconds = stored(saved);
  if (finding.warnsIfCurePays && best.workload.guessesTrips)
    finding.warnsIfCurePays = tried && gainWithFewTrips(best) >= payingGain;
  if (!isEnough(best) && options.minGain)
    finding.gainsTooLittle = isEachPriced;
  else if (!isEnough(best) && isOfMachineCode &&
           options.severityOf(finding.check) == infoOf(finding.check).severity)
    finding.gainsTooLittle =
        gainsNowhere(finding, effects, tried && finding.severity != Severity::Remark) &&
        isEachPriced;
  finding.notes.push_back(noteOn(finding, *best.launch.cost, best.gain(),
                                 reachOf(best.workload, best.sites), isOfRemedy));
}

} // namespace warplint::engine
