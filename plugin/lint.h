#pragma once

// The one path from source to report:
//
//   Source ─ parse/ ─► Unit ─ examine/ ───────────────────────────► Outcome ─ validate/ ─► Outcome
//                             lower/ gives IR, and host/ the launches;
//                             `analyze` counts; source/ adds ranges
//                             and obeys suppressions

#include "analysis/report/outcome.h"
#include "plugin/parse/parse.h"
#include "project/settings.h"
#include "support/observations.h"

namespace warplint {

/// Analyses the kernels of `unit`, and proves the findings' fixes if `settings` ask for them.
Outcome lint(const Unit &unit, const Settings &settings);

/// Parses and lints, in this process.
Outcome lint(const Parse &parse, const Settings &settings);

/// Runs Clang's driver first. What goes wrong is listed among the outcome's problems. What the
/// machine code rests on is added to `compiled`.
Outcome lint(const Source &source, const Settings &settings, Observations *compiled = nullptr);

} // namespace warplint
