#pragma once

#include "analysis/report/report.h"

#include <map>
#include <set>

namespace warplint::engine {

/// A finding for one launch. Its message is what follows the subject: "takes 32 sectors ...".
struct Draft {
  Finding finding;
  /// For the subject, "store to 'out'". Without an operation, the message stands alone.
  std::optional<Op> op;
  std::string array;
  /// The waste needs values that are not the only plausible ones, so it is at most a remark.
  bool isDoubtful = false;
};

/// Makes one finding of all drafts for one place and operation, and one of the load and the store
/// in `a[i] += x`. The most wasteful speaks for all.
class Findings {
public:
  explicit Findings(const AnalysisOptions &options) : options(options) {}

  void add(Draft draft);
  std::vector<Finding> take(const Report &report);

private:
  struct Entry {
    Finding merged;
    /// The array and the first access of the draft that speaks for all.
    std::string array;
    unsigned example = 0;
    std::set<Op> ops;
    uint64_t waste = 0;
  };

  const AnalysisOptions &options;
  std::map<std::tuple<Location, Check, std::optional<Op>>, Entry> entries;
};

/// The rank of so many sectors or wavefronts.
uint64_t wasteOf(double excess);

} // namespace warplint::engine
