#pragma once

// Remedies and rewrites of a small program, before any validation.

#include "analysis/report/report.h"

#include <gtest/gtest.h>

namespace warplint::testing {

/// A rewrite, with the program after it.
struct Rewritten {
  std::string action, text;
  /// "refused: WHY", "unsafe: WHY", "reorders", or empty.
  std::string objection;
};

/// The warnings of `program`, counted from source. It must compile.
std::vector<Finding> findingsOf(const std::string &program);

/// The rewrites whose action has `word`, each once.
std::vector<Rewritten> rewritesOf(const std::string &program, const std::string &word);

/// The program after the first of them, which must have no objection and leave no warning.
std::string cured(const std::string &program, const std::string &word);

/// The objection to the first of them.
std::string objectionTo(const std::string &program, const std::string &word);

/// `text` with a `main` that makes `launch`, for which `a` and `b` are buffers of floats.
std::string launched(const std::string &text, const std::string &launch);

/// Put before a program, so that it may use shuffles and atomics.
inline const std::string warpFunctions = "#include \"" WARP_FUNCTIONS "\"\n";

inline ::testing::AssertionResult has(const std::string &text, const std::string &part) {
  return ::testing::AssertionResult(text.find(part) != std::string::npos) << "looked for\n"
                                                                          << part << "\nin\n"
                                                                          << text;
}

} // namespace warplint::testing
