#include "cli/formats/github.h"

#include "analysis/report/brief.h"
#include "cli/formats/source_cache.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

std::string escaped(llvm::StringRef text, llvm::StringRef special) {
  std::string safe;
  for (char c : printable(text))
    safe += special.contains(c) ? "%" + llvm::utohexstr(c) : std::string(1, c);
  return safe;
}

/// Annotations name files from the root of the checkout, wherever the step runs.
std::string repositoryPath(const std::string &file) {
  std::optional<std::string> root = llvm::sys::Process::GetEnv("GITHUB_WORKSPACE");
  return root ? pathBelow(absolutePath(file), absolutePath(*root)) : file;
}

void writeCommand(llvm::raw_ostream &out, llvm::StringRef command, const Location &location,
                  llvm::StringRef title, llvm::ArrayRef<std::string> lines) {
  out << "::" << command << " title=" << title;
  if (!location.file.empty())
    out << ",file=" << escaped(repositoryPath(location.file), "%:,");
  if (location.line != 0)
    out << ",line=" << location.line << ",col=" << location.column;
  if (location.endLine != 0 && location.endLine == location.line)
    out << ",endColumn=" << location.endColumn;
  out << "::";
  llvm::interleave(lines, out, [&](llvm::StringRef line) { out << escaped(line, "%"); }, "%0A");
  out << "\n";
}

} // namespace

void writeGithub(const Outcome &outcome, llvm::raw_ostream &out) {
  writeGithubUnder(checkRules(outcome.report), outcome, out);
}

void writeGithubUnder(const Rules &rules, const Outcome &outcome, llvm::raw_ostream &out) {
  constexpr std::array commands{"notice", "warning", "error"};
  for (const Problem &problem : outcome.problems)
    if (problem.fatal)
      writeCommand(out, "error", problem.location, "warplint", problem.message);
  for (auto [finding, rule] : llvm::zip(outcome.report.findings, rules.ofFinding)) {
    std::vector<std::string> lines{finding.message};
    for (const Note &note : briefNotes(finding))
      lines.push_back(placeOf(note.location) + ": " + note.message);
    for (const Fix &fix : finding.fixes)
      lines.push_back(describe(fix));
    writeCommand(out, commands[static_cast<size_t>(finding.severity)], finding.location,
                 rules.all[rule].id(), lines);
  }
}

} // namespace warplint
