#pragma once

#include "plugin/rewrite/draft.h"
#include "plugin/rewrite/neighbours.h"

namespace warplint {

/// The local variable that a run of neighbours moves through.
struct LocalVector {
  /// The template that `declareVectorType` gave.
  std::string type, variable;
};

void writeRun(const Neighbours &run, const LocalVector &vector, const Style &style,
              FormReader &reader, Draft &draft, Proof &proof);

} // namespace warplint
