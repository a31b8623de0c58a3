#include "analysis/report/report.h"

#include <llvm/ADT/STLExtras.h>

#include <tuple>

namespace warplint {

void rankFindings(std::vector<Finding> &findings) {
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(b.severity, b.waste, a.location, a.check, a.message) <
           std::tie(a.severity, a.waste, b.location, b.check, b.message);
  });
}

} // namespace warplint
