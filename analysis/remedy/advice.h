#pragma once

#include "analysis/remedy/trial.h"

namespace warplint::engine {

/// A remedy that passed its trial in the model.
struct Advice {
  Remedy remedy;
  /// What the finding says of it. Empty for a spare, which is only tried as a fix.
  std::string note;
  /// Empty if the remedy is taken to make the finding's accesses ideal.
  Trial trial;
};

/// Within a kernel, one edit cures all findings of a check that have equal decisions.
struct Decision {
  /// The position of the remedy's kind in `remedy::Change`; none if no remedy passed.
  std::optional<size_t> kind;
  std::string subject;
  uint64_t amount = 0;

  auto operator<=>(const Decision &) const = default;
};

Decision decisionOf(const Remedy &remedy);

} // namespace warplint::engine
