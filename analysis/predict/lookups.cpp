#include "analysis/predict/lookups.h"

#include "analysis/hardware/blocks.h"

#include <set>

namespace warplint::engine {
namespace {

constexpr uint64_t largestTable = 1 << 26, fewestSteps = 2000;
constexpr size_t mostSamples = 8;
/// Lanes that meet on fewer entries were clamped, or chose among a few places.
constexpr size_t fewestEntries = 6;

std::optional<Lookup> lookupOf(const Site &site, const Tally &tally, unsigned number) {
  const SiteSweeps &sweeps = tally.sweeps.sites[number];
  if (sweeps.lowest >= sweeps.highest || sweeps.highest - sweeps.lowest >= largestTable)
    return std::nullopt;
  Lookup lookup{sweeps.highest - sweeps.lowest + site.bytes};
  for (const RequestClass &requests : tally.sites[number].classes) {
    Request request = requestOf(site, tally.patterns[requests.pattern], requests.address);
    std::set<uint64_t> entries;
    forEachLane(request.active, [&](unsigned lane) { entries.insert(request.address[lane]); });
    // If the lanes stay in a small part, the rest of the index does not come from data.
    if (entries.size() >= fewestEntries &&
        *entries.rbegin() - *entries.begin() >= lookup.tableBytes / 8)
      lookup.samples.push_back(request);
    if (lookup.samples.size() == mostSamples)
      break;
  }
  return lookup.samples.empty() ? std::nullopt : std::optional(std::move(lookup));
}

} // namespace

std::map<unsigned, Lookup> findLookups(const PreparedKernel &prepared, const Forecast &forecast) {
  std::vector<unsigned> gathers;
  for (auto [number, site, tally] :
       llvm::enumerate(prepared.kernel.sites, forecast.run.tally.sites))
    if (tally.opaqueRequests != 0 && tally.classes.empty() &&
        (tally.doubt.sources & source::data) != 0 && site.op == Op::Load &&
        site.kind == Site::Kind::Plain && site.space != Space::Local &&
        site.space != Space::Texture)
      gathers.push_back(number);
  if (gathers.empty())
    return {};
  Scenario scenario = forecast.scenario;
  scenario.drawsData = true;
  uint64_t steps = fewestSteps + 4 * prepared.code.registers.size();
  Run run = runLaunch(prepared.code, prepared.kernel.sites, scenario,
                      {.steps = std::min(steps, prepared.options.stepBudget), .isCoarse = true});
  std::map<unsigned, Lookup> lookups;
  for (unsigned number : gathers)
    if (std::optional<Lookup> lookup = lookupOf(prepared.kernel.sites[number], run.tally, number))
      lookups[number] = std::move(*lookup);
  return lookups;
}

Effort effortOf(const Gpu &gpu, const Site &site, const Lookup &lookup) {
  Effort effort;
  for (const Request &request : lookup.samples)
    effort += effortOf(gpu, site.space, countFor(gpu, site, request), 1);
  return effort;
}

} // namespace warplint::engine
