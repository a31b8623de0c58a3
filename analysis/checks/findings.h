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
  /// Alternative cures, the best last. Their notes follow the finding's own.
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
/// in `a[i] += x`. It has the words of the most wasteful draft. Then joins the findings of a kernel
/// that one edit would cure.
class Findings {
public:
  explicit Findings(const AnalysisOptions &options);
  ~Findings();

  /// Notes how the launch uses its data. A remedy that changes an array's layout must suit all
  /// launches, also those without a finding.
  void addLaunch(const CountedLaunch &launch);
  void add(Draft draft);
  /// In no order. `tried` gets the outcomes of their remedies' trials.
  std::vector<Finding> take(const Report &report, TriedCosts &tried);

private:
  struct Entry {
    Finding merged;
    /// The draft whose words the finding gets, and its first access.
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
  KernelLanguage language = KernelLanguage::Cuda;
  std::unique_ptr<DataUses> uses;
  std::map<std::tuple<Location, Check, std::optional<Op>>, Entry> entries;
};

/// `excess` sectors or wavefronts as a `Finding::waste`: clamped to what JSON can hold.
uint64_t wasteOf(double excess);

} // namespace warplint::engine
