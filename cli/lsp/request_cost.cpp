#include "cli/lsp/request_cost.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint::lsp {

Cost typicalCost(const Report &report, const Access &access) {
  const Gpu &gpu = report.gpus.front();
  return headline(gpu, access.space, access.typical ? count(gpu, *access.typical) : Counts());
}

bool isWorse(const Report &report, const Access &first, const Access &second) {
  auto rank = [&](const Access &access) {
    Cost cost = typicalCost(report, access);
    return std::tuple(cost.actual - std::min(cost.actual, cost.ideal), cost.actual,
                      access.worst.requests);
  };
  return rank(first) > rank(second);
}

std::string shortCost(const Report &report, const Access &access) {
  const Gpu &gpu = report.gpus.front();
  Cost cost = typicalCost(report, access);
  // An estimate is about how many requests there are, and not about what one of them costs.
  if (cost.actual > 0 && access.certainty != Certainty::Unknown)
    return llvm::formatv("{0}{1}/{2} {3}s", access.certainty == Certainty::Conditional ? "~" : "",
                         cost.actual, cost.ideal, cost.unit);
  uint64_t least = headline(gpu, access.space, access.best).actual;
  uint64_t most = headline(gpu, access.space, access.worst).actual;
  return most == 0 ? "" : llvm::formatv("{0}-{1} {2}s", least, most, cost.unit).str();
}

} // namespace warplint::lsp
