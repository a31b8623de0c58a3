#pragma once

#include "cli/compare/judgement.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// All that is reported of some sources. Each pair has been worded where it was compared.
struct ComparisonReport {
  struct Pair {
    std::string text, json;
    Standing standing = Standing::Accepted;

    bool operator==(const Pair &) const = default;
  };

  /// Its findings are the pairs' statements.
  Outcome outcome;
  /// The name of each finding's rule.
  std::vector<std::string> rules;
  std::vector<Pair> pairs;
  /// The names of the kernels that only one side has.
  std::vector<std::string> added, removed;

  /// Leaves out what it has already, as the kernel of a header that many sources include.
  void add(const ComparisonReport &more);

  size_t count(Standing standing) const;
};

/// Paths below the working directory are made relative to it.
ComparisonReport reportOn(SourceComparison comparison, const Tolerance &tolerance);

/// As bytes, for a pipe.
std::string pack(const ComparisonReport &report);
llvm::Expected<ComparisonReport> unpackComparison(llvm::Expected<std::string> bytes);

} // namespace warplint
