#pragma once

#include "analysis/report/outcome.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

/// In the manner of a compiler, with the source line and all notes.
void writeFindings(const Outcome &outcome, llvm::raw_ostream &out);

/// The same in the short form of analysis/report/brief.h.
void writeBrief(const Outcome &outcome, llvm::raw_ostream &out);

/// One line for each finding, with its fix or its gain.
void writeConcise(const Outcome &outcome, llvm::raw_ostream &out);

/// Errors, and the number of those that cost nothing; `verbose` shows them too.
void writeProblems(const Outcome &outcome, llvm::raw_ostream &out, bool verbose = false);

/// A table for each launch, with every access's predicted cost beside the ideal.
void writeAccesses(const Outcome &outcome, llvm::raw_ostream &out);

void writeSummary(const Outcome &outcome, llvm::raw_ostream &out);

} // namespace warplint
