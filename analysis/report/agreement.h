#pragma once

#include "analysis/report/outcome.h"

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <set>

namespace warplint {

/// A fix is checked in one compile. It holds for many only if every compile that it touches has a
/// fix that agrees with it: each configuration of an edited source, and each file that has an
/// instance of the kernel. Two fixes agree if they make the same edits to the files that both edit.
class Agreement {
public:
  /// `outcomes` must outlive this.
  explicit Agreement(llvm::ArrayRef<Outcome> outcomes);

  /// Joins `fix` with those of the other compiles, which may edit launches of their own, or makes
  /// it unsafe. `kernels` are the places of the kernels that it is for.
  void settle(Fix &fix, const std::set<Location> &kernels) const;

private:
  std::map<std::string, std::vector<const Outcome *>> bySource;
  std::map<Location, std::set<const Outcome *>> byKernel;
};

/// The places of the kernels that have `finding`.
std::set<Location> kernelsOf(const Finding &finding, const Report &report);

} // namespace warplint
