#pragma once

#include "analysis/checks/context.h"

namespace warplint::engine {

/// `uncoalesced`, `split-access` and `misaligned`.
void checkCoalescing(Context &context);

/// `uncoalesced`, where each thread walks a row that starts at a loaded offset.
void checkRaggedRows(Context &context);

/// `misaligned-vector`.
void checkFaults(Context &context);

/// `bank-conflict`.
void checkBanks(Context &context);

/// `constant-divergence`, `local-array` and `atomic-contention`.
void checkOtherSpaces(Context &context);

/// `register-spill`.
void checkSpills(Context &context);

/// For an access whose addresses depend on data: the check of its space, if it is a look-up in a
/// table that has a better place. Returns whether it is.
bool checkLookup(Context &context, unsigned number);

/// `data-dependent` and `not-analysed`.
void checkUnknowns(Context &context);

inline void runChecks(Context &context) {
  context.findings.addLaunch(context);
  checkCoalescing(context);
  checkRaggedRows(context);
  checkFaults(context);
  checkBanks(context);
  checkOtherSpaces(context);
  checkSpills(context);
  checkUnknowns(context);
}

} // namespace warplint::engine
