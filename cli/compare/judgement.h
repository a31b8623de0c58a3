#pragma once

// What the user is told of a pair of kernels, in any format.

#include "cli/formats/rules.h"
#include "plugin/compare/sources.h"

namespace warplint {

/// What the user accepts.
struct Tolerance {
  bool reorders = false;
  double maxSlowdown = 1.1;
};

/// From best to worst for the exit status: one rejected pair decides it, whatever the others are.
enum class Standing { Accepted, Undecided, Rejected };

/// One thing to say of a pair, with a place. Of `finding`, only the severity, the location, the
/// message and the notes count.
struct Statement {
  /// One of `comparisonRules`.
  std::string rule;
  Finding finding;
};

struct Judgement {
  Standing standing = Standing::Accepted;
  /// The verdict if there is one, and then the cost.
  std::vector<Statement> statements;
};

Judgement judge(const KernelPair &pair, const Tolerance &tolerance);

/// "same", "different" and the other verdicts; "cost" and "slower".
std::vector<Rule> comparisonRules();

} // namespace warplint
