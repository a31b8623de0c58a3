#include "analysis/report/findings.h"

#include <llvm/ADT/STLExtras.h>

#include <tuple>

namespace warplint {

bool mergeFinding(Finding &kept, Finding other) {
  bool isWorse = std::tie(other.severity, other.savedNanoseconds, other.waste) >
                 std::tie(kept.severity, kept.savedNanoseconds, kept.waste);
  if (isWorse)
    std::swap(kept, other);
  llvm::append_range(kept.accesses, other.accesses);
  llvm::sort(kept.accesses);
  kept.accesses.erase(llvm::unique(kept.accesses), kept.accesses.end());
  return isWorse;
}

void sortFindings(std::vector<Finding> &findings) {
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(b.severity, b.savedNanoseconds, b.waste, a.location, a.check, a.message) <
           std::tie(a.severity, a.savedNanoseconds, a.waste, b.location, b.check, b.message);
  });
}

} // namespace warplint
