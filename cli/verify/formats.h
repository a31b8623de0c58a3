#pragma once

#include "analysis/report/outcome.h"
#include "runtime/compare/verification.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

// `outcome` holds the predictions that `verification` was made from.

void writeVerificationText(const Verification &verification, const Outcome &outcome,
                           llvm::raw_ostream &out);
void writeVerificationJson(const Verification &verification, const Outcome &outcome,
                           llvm::raw_ostream &out);
void writeVerificationHtml(const Verification &verification, const Outcome &outcome,
                           llvm::raw_ostream &out);

/// The contradictions as errors, what was not verified and why, and the tally of verdicts.
void writeVerdicts(const Verification &verification, const Outcome &outcome,
                   llvm::raw_ostream &out);

} // namespace warplint
