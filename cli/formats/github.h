#pragma once

#include "analysis/report/outcome.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

/// Workflow commands, which GitHub Actions shows as annotations of a pull request.
void writeGithub(const Outcome &outcome, llvm::raw_ostream &out);

} // namespace warplint
