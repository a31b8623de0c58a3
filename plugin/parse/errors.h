#pragma once

#include <clang/Basic/Diagnostic.h>

#include <string>
#include <vector>

namespace warplint {

struct CompileError {
  clang::SourceLocation location;
  std::string message;
  /// A file is missing or a brace is left open, so that any declaration after it may be lost.
  bool hidesCode = false;
};

/// Keeps a compile's errors and drops its other diagnostics.
class ErrorLog : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  std::vector<CompileError> errors;
};

} // namespace warplint
