#pragma once

#include "cli/formats/rules.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

/// SARIF 2.1.0. Paths are relative to the base `SRCROOT`, which is the root of the repository.
void writeSarif(const Outcome &outcome, llvm::raw_ostream &out);

/// The same for findings that no check made.
void writeSarifUnder(const Rules &rules, const Outcome &outcome, llvm::raw_ostream &out);

} // namespace warplint
