#include "cli/lsp/features.h"

#include "analysis/report/brief.h"
#include "analysis/report/names.h"
#include "support/printable.h"

namespace warplint::lsp {

llvm::json::Value diagnosticOf(const Finding &finding, const Files &files) {
  using llvm::lsp::DiagnosticSeverity;
  llvm::lsp::Diagnostic diagnostic;
  diagnostic.range = files(finding.location.file).text->rangeOf(finding.location);
  diagnostic.severity = finding.severity == Severity::Error     ? DiagnosticSeverity::Error
                        : finding.severity == Severity::Warning ? DiagnosticSeverity::Warning
                                                                : DiagnosticSeverity::Information;
  diagnostic.source = "warplint";
  diagnostic.message = printable(finding.message);
  llvm::json::Array related;
  for (const Note &note : briefNotes(finding)) {
    const Location &place = note.location.line == 0 ? finding.location : note.location;
    File file = files(place.file);
    llvm::json::Object location{{"uri", file.uri}, {"range", file.text->rangeOf(place)}};
    related.push_back(llvm::json::Object{{"location", std::move(location)},
                                         {"message", printable(note.message)}});
  }
  // LLVM's diagnostic has no field for the code.
  llvm::json::Value json = toJSON(diagnostic);
  (*json.getAsObject())["code"] = nameOf(finding.check);
  (*json.getAsObject())["relatedInformation"] = std::move(related);
  return json;
}

} // namespace warplint::lsp
