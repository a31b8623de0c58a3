#include "cli/lsp/request_cost.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace warplint::lsp {

Cost typicalCost(const Report &report, const Access &access) {
  const Gpu &gpu = report.gpus.front();
  if (access.typical)
    return headline(gpu, access.space, count(gpu, *access.typical));
  // A measured access has totals, but no lanes. Its mean request serves.
  Counts totals = access.totals.empty() ? Counts() : access.totals.front();
  Cost cost = headline(gpu, access.space, totals);
  cost.actual = llvm::divideNearest(cost.actual, std::max<uint64_t>(totals.requests, 1));
  cost.ideal = llvm::divideNearest(cost.ideal, std::max<uint64_t>(totals.requests, 1));
  return cost;
}

bool isWorse(const Report &report, const Access &first, const Access &second) {
  auto rank = [&](const Access &access) {
    Cost cost = typicalCost(report, access);
    return std::tuple(cost.excess(), cost.actual, access.worst.requests);
  };
  return rank(first) > rank(second);
}

std::string shortCost(const Report &report, const Access &access) {
  const Gpu &gpu = report.gpus.front();
  Cost cost = typicalCost(report, access);
  // An estimate is about how many requests there are, and not about what one of them costs.
  if (cost.actual > 0 && access.certainty != Certainty::Unknown)
    return llvm::formatv("{0}{1}/{2} {3}s",
                         access.certainty == Certainty::Conditional || !access.typical ? "~" : "",
                         cost.actual, cost.ideal, cost.unit);
  uint64_t least = headline(gpu, access.space, access.best).actual;
  uint64_t most = headline(gpu, access.space, access.worst).actual;
  return most == 0 ? "" : llvm::formatv("{0}-{1} {2}s", least, most, cost.unit).str();
}

} // namespace warplint::lsp
