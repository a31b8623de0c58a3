#pragma once

#include "analysis/report/outcome.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// Explains a check or a metric, by any of its names. An unknown name is an error that suggests
/// the nearest.
llvm::Error explainTopic(llvm::StringRef name, llvm::raw_ostream &out);

void listTopics(llvm::raw_ostream &out);

/// Draws the accesses that stand at `place`, or that a call there leads to. Its column may be 0.
llvm::Error explainLine(const Outcome &outcome, const Location &place, llvm::raw_ostream &out);

/// Prints each line of `text` after `indent` spaces.
void writeIndented(llvm::StringRef text, unsigned indent, llvm::raw_ostream &out);

} // namespace warplint
