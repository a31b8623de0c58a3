#pragma once

#include "analysis/report/outcome.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

/// SARIF 2.1.0. Paths are relative to the base `SRCROOT`, which is the root of the repository.
void writeSarif(const Outcome &outcome, llvm::raw_ostream &out);

} // namespace warplint
