#pragma once

#include "plugin/rewrite/kernel_draft.h"
#include "plugin/rewrite/reductions.h"

namespace warplint {

/// A loop whose turns different threads could run, or a nest of them.
struct ParallelLoop {
  /// Outermost first. Each but the last holds only the next.
  std::vector<CountedLoop> nest;
  std::vector<Reduction> reductions;
  /// Only a single loop may have these. Their last values are not used.
  std::vector<Induction> inductions;

  const CountedLoop &outer() const { return nest.front(); }
};

/// Why the turns depend on each other.
struct Dependence {
  const clang::Stmt *where = nullptr;
  std::string why;
};

/// Two turns may still store to one element, if its index has other counters or sizes. Running the
/// rewritten kernel shows that as a race.
std::variant<ParallelLoop, Dependence> asParallel(std::vector<CountedLoop> nest,
                                                  FormReader &reader);

/// The bytes by which `touch` moves in each turn of `loop`; none if that is not constant.
std::optional<int64_t> strideIn(const CountedLoop &loop, const Touch &touch, FormReader &reader);

} // namespace warplint
