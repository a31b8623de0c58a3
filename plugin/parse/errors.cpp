#include "plugin/parse/errors.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>

namespace warplint {

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                const clang::Diagnostic &diagnostic) {
  if (level < clang::DiagnosticsEngine::Error)
    return;
  // Under -Werror a warning arrives as an error, but the code it points to is sound.
  const clang::DiagnosticIDs &ids = *diagnostic.getDiags()->getDiagnosticIDs();
  if (!ids.isDefaultMappingAsError(diagnostic.getID()))
    return;
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  unsigned id = diagnostic.getID();
  bool hidesCode = id == clang::diag::err_pp_file_not_found ||
                   id == clang::diag::err_unterminated_block_comment ||
                   id == clang::diag::err_function_definition_not_allowed ||
                   (id == clang::diag::err_expected && message.ends_with("'}'"));
  errors.push_back({diagnostic.getLocation(), message.str().str(), hidesCode});
}

} // namespace warplint
