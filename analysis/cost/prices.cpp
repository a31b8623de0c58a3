#include "analysis/cost/prices.h"

#include "analysis/cost/timing.h"
#include "analysis/report/findings.h"
#include "support/wording.h"

#include <set>

namespace warplint::engine {
namespace {

/// JSON has a digit more than text, so that ratios of its figures are as good as the text's.
constexpr int storedDigits = 3;
/// A smaller gain is within the error of the model.
constexpr double noticeableGain = 1.05;
/// Waste reaches a level if it multiplies what the same accesses need there by so much, and at
/// least this share of their waste in L1 arrives.
constexpr double noticeableWaste = 1.25, noticeableShare = 0.01;

using AccessSet = std::set<unsigned>;

bool hasCure(Check check) {
  return llvm::is_contained({Check::Uncoalesced, Check::SplitAccess, Check::Misaligned,
                             Check::BankConflict, Check::ConstantDivergence, Check::LocalArray,
                             Check::AtomicContention, Check::RegisterSpill},
                            check);
}

Timing timeWith(const Workload &workload, const Device &device, const AccessSet &cured) {
  return timeOf(workload, device, [&](const SiteLoad &site) -> const Demand & {
    return cured.contains(site.access) ? site.cured : site.actual;
  });
}

uint64_t stored(double nanoseconds) { return wholeNumber(rounded(nanoseconds, storedDigits)); }

SectorTraffic trafficOf(const Demand &demand) {
  return {wholeNumber(demand.l1Sectors),  wholeNumber(demand.l2Reads),
          wholeNumber(demand.l2Writes),   wholeNumber(demand.dramReads),
          wholeNumber(demand.dramWrites), wholeNumber(demand.sharedCycles)};
}

LaunchCost costOf(const Workload &workload, const Device &device, const AccessSet &cured) {
  Timing actual = timeWith(workload, device, {}), ideal = timeWith(workload, device, cured);
  LaunchCost cost{.gpu = device.name,
                  .nanoseconds = stored(actual.nanoseconds),
                  .idealNanoseconds = stored(std::min(ideal.nanoseconds, actual.nanoseconds)),
                  .limit = actual.limit,
                  .traffic = trafficOf(actual.demand),
                  .ideal = trafficOf(ideal.demand),
                  .assumptions = workload.assumptions,
                  .guessesTrips = workload.guessesTrips,
                  .arrays = workload.arrays};
  auto bound = [&](Demand SiteLoad::*which) {
    return stored(timeOf(workload, device, [&](const SiteLoad &site) -> const Demand & {
                    return site.*which;
                  }).nanoseconds);
  };
  if (uint64_t least = bound(&SiteLoad::least), most = bound(&SiteLoad::most); least != most) {
    cost.leastNanoseconds = std::min(least, cost.nanoseconds);
    cost.mostNanoseconds = std::max(most, cost.nanoseconds);
  }
  return cost;
}

/// How far the waste of the accesses gets. Empty for the memories on the chip.
std::string reachOf(const Workload &workload, const AccessSet &accesses) {
  Demand actual, cured;
  for (const SiteLoad &site : workload.sites)
    if (accesses.contains(site.access)) {
      actual = actual + site.actual;
      cured = cured + site.cured;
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

std::string noteOn(const LaunchCost &cost, double gain, const std::string &reach) {
  auto time = static_cast<double>(cost.nanoseconds);
  auto ideal = static_cast<double>(cost.idealNanoseconds);
  std::string text = (reach.empty() ? "" : reach + "; ") + "limited by " + limitText(cost) +
                     ", the kernel takes " + timeText(cost) + " on " + deviceText(cost);
  text += gain < noticeableGain ? ", and no less if this were ideal"
                                : ", and " + durationText(time / gain) + " if this were ideal (" +
                                      gainText(gain) + " as fast)";
  if (time / gain > noticeableWaste * ideal)
    text += "; " + durationText(ideal) + " with all its findings cured";
  if (!cost.assumptions.empty())
    text += "; this assumes " + listed(cost.assumptions);
  return text;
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
  if (std::optional<Census> census = taker->take(forecast.scenario, options))
    launches[report.launches.size() - 1] = {workloadOf(*kernel, forecast, *census, *device),
                                            firstAccess};
}

void Prices::apply(Report &report) const {
  std::map<unsigned, AccessSet> cured;
  for (const Finding &finding : report.findings)
    for (unsigned index : finding.accesses)
      if (auto priced = launches.find(report.accesses[index].launch);
          priced != launches.end() && hasCure(finding.check))
        cured[priced->first].insert(index - priced->second.firstAccess);
  for (const auto &[number, priced] : launches)
    report.launches[number].cost = costOf(priced.workload, *device, cured[number]);
  for (Finding &finding : report.findings)
    if (hasCure(finding.check))
      priceFinding(finding, report);
  rankFindings(report.findings);
}

/// The launch in which it saves the most time speaks for all.
void Prices::priceFinding(Finding &finding, const Report &report) const {
  std::map<unsigned, std::vector<unsigned>> byLaunch;
  for (unsigned index : finding.accesses)
    byLaunch[report.accesses[index].launch].push_back(index);
  double allSaved = 0, mostSaved = -1;
  bool isSmallEverywhere = true;
  std::string note;
  for (const auto &[number, indices] : byLaunch) {
    auto priced = launches.find(number);
    const std::optional<LaunchCost> &cost = report.launches[number].cost;
    AccessSet accesses;
    for (unsigned index : cost ? llvm::ArrayRef(indices) : llvm::ArrayRef<unsigned>())
      accesses.insert(index - priced->second.firstAccess);
    // Nothing is known of an access that only other arguments than the assumed ones would reach.
    if (!cost || llvm::none_of(priced->second.workload.sites, [&](const SiteLoad &site) {
          return site.requests > 0 && accesses.contains(site.access);
        })) {
      isSmallEverywhere = false;
      continue;
    }
    const Workload &workload = priced->second.workload;
    double before = timeWith(workload, *device, {}).nanoseconds;
    double after = std::min(timeWith(workload, *device, accesses).nanoseconds, before);
    allSaved += before - after;
    isSmallEverywhere &= rounded(before / after, storedDigits) < options.minGain;
    if (before - after > mostSaved) {
      mostSaved = before - after;
      finding.gain = rounded(before / after, storedDigits);
      note = noteOn(*cost, before / after, reachOf(workload, accesses));
    }
  }
  if (!finding.gain)
    return;
  finding.savedNanoseconds = stored(allSaved);
  finding.notes.push_back({finding.location, note});
  if (isSmallEverywhere)
    finding.severity = Severity::Remark;
}

} // namespace warplint::engine
