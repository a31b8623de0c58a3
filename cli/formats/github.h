#pragma once

#include "cli/formats/rules.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

/// Workflow commands, which GitHub Actions shows as annotations of a pull request.
void writeGithub(const Outcome &outcome, llvm::raw_ostream &out);

/// The same for findings that no check made.
void writeGithubUnder(const Rules &rules, const Outcome &outcome, llvm::raw_ostream &out);

} // namespace warplint
