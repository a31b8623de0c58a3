#pragma once

#include "analysis/report/outcome.h"

namespace warplint {

/// A kind of finding, as SARIF and GitHub's annotations name it.
struct Rule {
  /// Without "warplint-".
  std::string name;
  std::string summary, help;
  Severity severity = Severity::Warning;

  std::string id() const { return "warplint-" + name; }
};

/// The rules that an outcome's findings fall under.
struct Rules {
  std::vector<Rule> all;
  /// For each finding, an index into `all`.
  std::vector<size_t> ofFinding;
};

/// One rule for each check.
Rules checkRules(const Report &report);

} // namespace warplint
