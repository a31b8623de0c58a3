#include "analysis/checks/checks.h"
#include "support/wording.h"

namespace warplint::engine {

void checkSpills(Context &context) {
  std::vector<unsigned> numbers;
  std::array<double, 2> sectors{};
  bool isCounted = hasKnownSize(*context.forecast.scenario.launch);
  for (auto [number, group] : llvm::enumerate(context.prepared.groups))
    for (unsigned site : group.sites) {
      if (!context.kernel.descriptions[site].isSpill)
        continue;
      const Prediction &prediction = context.forecast.sites[site];
      sectors[context.kernel.sites[site].op == Op::Store ? 0 : 1] += prediction.effort.actual;
      isCounted = isCounted && prediction.certainty == Certainty::Exact;
      if (numbers.empty() || numbers.back() != number)
        numbers.push_back(number);
    }
  if (numbers.empty() || sectors[0] + sectors[1] == 0)
    return;

  const KernelInfo &kernel = context.info();
  Draft draft{{.check = Check::RegisterSpill,
               .location = kernel.location,
               .message = "kernel " + inQuotes(kernel.name) + " spills " +
                          counted(kernel.spillBytes.value_or(0), "byte") +
                          " a thread to local memory",
               .waste = wasteOf(sectors[0] + sectors[1])}};
  Finding &finding = draft.finding;
  unsigned busiest = *std::ranges::max_element(
      numbers, {}, [&](unsigned number) { return context.prediction(number).effort.actual; });
  const char *qualifier = isCounted ? ""
                          : hasKnownSize(*context.forecast.scenario.launch)
                              ? "about "
                              : "in an assumed launch ";
  finding.notes.push_back(
      {context.access(busiest).location, "the spills take " +
                                             (qualifier + counted(wasteOf(sectors[0]), "sector")) +
                                             " to store and " + withCommas(wasteOf(sectors[1])) +
                                             " to load again, most of them here"});
  finding.notes.push_back({kernel.location, "it has " +
                                                counted(kernel.registers.value_or(0), "register") +
                                                " a thread; __launch_bounds__ and -maxrregcount "
                                                "lower that limit, and unrolling raises the need"});
  for (unsigned number : numbers)
    finding.accesses.push_back(context.reportIndex(number));
  context.findings.add(std::move(draft));
}

} // namespace warplint::engine
