#include "analysis/equivalence/equivalence.h"

namespace warplint::equivalence {

llvm::StringRef nameOf(Verdict verdict) {
  static constexpr const char *names[] = {"same", "reordered", "different", "hazard", "unknown"};
  return names[static_cast<int>(verdict)];
}

Comparison compare(const Subject &, const Subject &, const Options &) {
  return {.reason = {"kernels cannot be run yet"}};
}

std::string describe(const Coverage &) { return "nothing was checked"; }

} // namespace warplint::equivalence
