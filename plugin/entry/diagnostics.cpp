#include "plugin/entry/diagnostics.h"

#include "analysis/report/brief.h"
#include "analysis/report/outcome.h"
#include "support/printable.h"

#include <clang/Basic/Diagnostic.h>

using namespace clang;

namespace warplint {
namespace {

DiagnosticsEngine::Level levelOf(Severity severity) {
  if (severity == Severity::Remark)
    return DiagnosticsEngine::Remark;
  return severity == Severity::Warning ? DiagnosticsEngine::Warning : DiagnosticsEngine::Error;
}

void report(DiagnosticsEngine &diagnostics, SourceFiles &files, DiagnosticsEngine::Level level,
            const Location &location, const std::string &message, const Fix *fix = nullptr) {
  CharSourceRange range = files.findRange(location);
  // Clang has no location in a file that it did not parse, or after a #line directive.
  std::string place = range.isValid() || location.file.empty() ? "" : placeOf(location) + ": ";
  DiagnosticBuilder builder =
      diagnostics.Report(range.getBegin(), diagnostics.getCustomDiagID(level, "%0"));
  builder << printable(place + message);
  if (range.isValid())
    builder << range;
  if (fix != nullptr)
    for (const Edit &edit : fix->edits)
      builder << FixItHint::CreateReplacement(files.findRange(edit.range), edit.text);
}

} // namespace

void emit(DiagnosticsEngine &diagnostics, SourceFiles &files, Severity severity,
          const Location &location, llvm::StringRef message) {
  report(diagnostics, files, levelOf(severity), location, message.str());
}

void emit(DiagnosticsEngine &diagnostics, SourceFiles &files, Severity severity,
          const Finding &finding) {
  const Fix *safe = chooseFix(finding);
  report(diagnostics, files, levelOf(severity), finding.location,
         finding.message + " " + checkLabel(finding), safe);
  for (const Note &note : finding.notes)
    report(diagnostics, files, DiagnosticsEngine::Note, note.location, note.message);
  for (const Fix &fix : finding.fixes)
    report(diagnostics, files, DiagnosticsEngine::Note,
           fix.edits.empty() ? finding.location : fix.edits.front().range, describe(fix),
           &fix == safe ? nullptr : &fix);
}

} // namespace warplint
