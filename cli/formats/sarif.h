#pragma once

#include "analysis/report/outcome.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

/// SARIF 2.1.0. Relative paths stay relative, to the base `SRCROOT`.
void writeSarif(const Outcome &outcome, llvm::raw_ostream &out);

} // namespace warplint
