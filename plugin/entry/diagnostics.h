#pragma once

#include "analysis/report/report.h"
#include "plugin/source/files.h"

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace warplint {

/// Emits one message at `location`, with its range underlined.
void emit(clang::DiagnosticsEngine &diagnostics, SourceFiles &files, Severity severity,
          const Location &location, llvm::StringRef message);

/// Emits `finding` at `severity`, with its notes. The first safe fix is a fix-it of the finding
/// itself, which `-fixit` applies; the others are fix-its of notes, which it leaves.
void emit(clang::DiagnosticsEngine &diagnostics, SourceFiles &files, Severity severity,
          const Finding &finding);

} // namespace warplint
