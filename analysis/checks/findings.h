#pragma once

#include "analysis/predict/tried_costs.h"
#include "analysis/remedy/advice.h"

#include <map>
#include <memory>
#include <set>

namespace warplint::engine {

class DataUses;

/// A finding for one launch. Its message is what follows the subject: "takes 32 sectors ...".
struct Draft {
  Finding finding;
  /// For the subject, "store to 'out'". Without an operation, the message stands alone.
  std::optional<Op> op;
  std::string array;
  /// The waste needs values that are not the only plausible ones, so it is at most a remark.
  bool isOnlyRemark = false;
  /// The highest severity that the check has by default on this evidence.
  Severity ceiling = Severity::Error;
  /// Other ways to cure it, each better than the one before. Their notes come last.
  std::vector<Advice> advice;
  /// Without one, the finding is joined with no other.
  std::optional<Decision> decision;
  /// A wider access would fault in this launch, whatever other launches allow.
  bool forbidsVector = false;

  void advise(Advice only) {
    decision = decisionOf(only.remedy);
    advice = {std::move(only)};
  }
};

/// Makes one finding of all drafts for one place and operation, and one of the load and the store
/// in `a[i] += x`. The most wasteful speaks for all. Then joins the findings of a kernel that one
/// edit would cure.
class Findings {
public:
  explicit Findings(const AnalysisOptions &options);
  ~Findings();

  /// Every launch has a say in a remedy that changes its data, also if it has no finding.
  void addLaunch(const CountedLaunch &launch);
  void add(Draft draft);
  /// In no order. `tried` gets the outcomes of their remedies' trials.
  std::vector<Finding> take(const Report &report, TriedCosts &tried);

private:
  struct Entry {
    Finding merged;
    /// The draft that speaks for all, and its first access.
    Draft speaker;
    unsigned example = 0;
    CostShares shares;
    bool forbidsVector = false;
    std::set<Op> ops;
    uint64_t waste = 0;
  };

  const AnalysisOptions &options;
  /// The launch that is being checked.
  const CountedLaunch *current = nullptr;
  std::unique_ptr<DataUses> uses;
  std::map<std::tuple<Location, Check, std::optional<Op>>, Entry> entries;
};

/// The rank of so many sectors or wavefronts.
uint64_t wasteOf(double excess);

} // namespace warplint::engine
