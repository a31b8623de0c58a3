#include "analysis/cost/prices.h"

#include "analysis/cost/runs.h"
#include "analysis/cost/tensor_copies.h"
#include "analysis/report/brief.h"
#include "analysis/report/findings.h"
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

/// Whether a launch's estimate is sure enough to say that a cure gains nothing.
bool isTelling(const LaunchCost &cost, const KernelInfo &kernel) {
  return kernel.code == CodeKind::Machine && cost.limit != Limit::Launch && !cost.guessesTrips &&
         cost.leastNanoseconds == cost.mostNanoseconds;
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
  if (ofRuns)
    census = std::move(ofRuns);
  else
    runs.reset();
  RecordedSites recorded = recordedSitesOf(kernel->kernel, forecast);
  if (correctCensus(*census, *kernel, forecast, recorded))
    isGuessed = census->guessesTrips = false;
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
}

/// The launch in which it saves the most time speaks for all.
void Prices::priceFinding(Finding &finding, const Report &report,
                          const std::map<unsigned, Timer> &timers, const TriedCosts *tried) const {
  double allSaved = 0, mostSaved = -1;
  bool isSmallEverywhere = true;
  Note note;
  for (const auto &[number, sites] : sitesOf(finding.accesses, report)) {
    const std::optional<LaunchCost> &cost = report.launches[number].cost;
    // Nothing is known of an access that only other arguments than the assumed ones would reach.
    if (!cost || llvm::none_of(sites, [&](unsigned site) {
          return launches.at(number).workload.sites[site].requests > 0;
        })) {
      isSmallEverywhere = false;
      continue;
    }
    double before = timers.at(number).time().nanoseconds;
    const Workload &workload = launches.at(number).workload;
    unsigned kernel = report.launches[number].kernel;
    bool isOfRemedy = tried && !finding.remedies.empty();
    std::optional<Cure> cure;
    if (isOfRemedy)
      cure = cureOf(workload, sites, finding.remedies.back(),
                    sharesOf(finding, kernel, report, *tried), *device);
    double after = std::min(before, (cure ? Timer(cure->workload, *device).time(cure->cured)
                                          : timers.at(number).time(sites))
                                        .nanoseconds);
    allSaved += (before - after) *
                static_cast<double>(std::max<uint64_t>(report.launches[number].launch.times, 1));
    isSmallEverywhere &=
        rounded(before / after, storedDigits) < options.minGain.value_or(worthwhileGain);
    if (isSmallEverywhere && !options.minGain)
      isSmallEverywhere = options.severityOf(finding.check) == infoOf(finding.check).severity &&
                          isTelling(*cost, report.kernels[kernel]) &&
                          !(tried && gainsElsewhere(workload, cure ? *cure : Cure{workload, sites},
                                                    *device, worthwhileGain));
    if (before - after > mostSaved) {
      mostSaved = before - after;
      finding.gain = rounded(before / after, storedDigits);
      note = noteOn(finding, *cost, before / after, reachOf(workload, sites), isOfRemedy);
    }
  }
  if (!finding.gain)
    return;
  finding.savedNanoseconds = stored(allSaved);
  finding.notes.push_back(std::move(note));
  finding.gainsTooLittle = isSmallEverywhere;
}

} // namespace warplint::engine
