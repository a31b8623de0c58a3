#include "cli/lsp/features.h"

#include "analysis/report/outcome.h"
#include "support/json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace warplint::lsp {
namespace {

llvm::json::Value actionOf(std::string title, llvm::ArrayRef<Edit> edits, const Finding &finding,
                           bool isPreferred, const Files &files) {
  llvm::lsp::WorkspaceEdit change;
  for (const Edit &edit : edits) {
    File file = files(edit.range.file);
    change.changes[file.uri].push_back({file.text->rangeOf(edit.range), validUtf8(edit.text)});
  }
  title[0] = llvm::toUpper(title[0]);
  return llvm::json::Object{{"title", validUtf8(title)},
                            {"kind", "quickfix"},
                            {"isPreferred", isPreferred},
                            {"diagnostics", llvm::json::Array{diagnosticOf(finding, files)}},
                            {"edit", change}};
}

/// A comment above the finding's line, or one more name in the comment that is there.
std::optional<Edit> suppressionOf(const Finding &finding, const Lines &lines) {
  const Location &place = finding.location;
  llvm::StringRef above = lines[place.line - 1];
  if (finding.check == Check::StaleSuppression || above.ends_with("\\") ||
      (finding.check == Check::NotAnalysed && finding.severity != Severity::Remark))
    return std::nullopt;
  llvm::StringRef opening = "NOLINTNEXTLINE(";
  std::string name = fullName(finding.check);
  if (size_t start = above.find(opening); start != llvm::StringRef::npos)
    return Edit{{place.file, place.line - 1, static_cast<unsigned>(start + opening.size() + 1)},
                name + ", "};
  llvm::StringRef indent = lines[place.line].take_while(llvm::isSpace);
  return Edit{{place.file, place.line, 1},
              (indent + "// " + opening + name + ")" + lines.ending()).str()};
}

} // namespace

std::vector<const Finding *> findingsAt(const Report &report, const std::string &path,
                                        llvm::lsp::Range range) {
  std::vector<const Finding *> found;
  for (const Finding &finding : report.findings) {
    const Location &place = finding.location;
    if (place.file == path && place.line <= range.end.line + 1U &&
        std::max(place.line, place.endLine) >= range.start.line + 1U)
      found.push_back(&finding);
  }
  return found;
}

llvm::json::Value codeActions(llvm::ArrayRef<const Finding *> findings, const Files &files) {
  llvm::json::Array actions;
  std::set<std::string> titles;
  for (const Finding *finding : findings)
    for (const Fix &fix : finding->fixes) {
      std::string title = fix.title + (fix.reorders ? "; it may change rounding" : "");
      if (!fix.unsafe.empty())
        title = llvm::formatv("unsafe: {0} ({1})", title, fix.unsafe).str();
      if (titles.insert(title).second)
        actions.push_back(actionOf(title, fix.edits, *finding, fix.isSafe(), files));
    }
  for (const Finding *finding : findings) {
    std::string title = "suppress " + fullName(finding->check) + " on line " +
                        std::to_string(finding->location.line);
    std::optional<Edit> edit = suppressionOf(*finding, files(finding->location.file).text->lines);
    if (edit && titles.insert(title).second)
      actions.push_back(actionOf(title, *edit, *finding, false, files));
  }
  return actions;
}

} // namespace warplint::lsp
