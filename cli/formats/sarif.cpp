#include "cli/formats/sarif.h"

#include "analysis/report/names.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/wording.h"
#include "generated/build_info.h"
#include "plugin/parse/watched_files.h"
#include "support/json.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

using llvm::json::Array;
using llvm::json::Object;

const char *levelOf(Severity severity) {
  return std::array{"note", "warning", "error"}[static_cast<size_t>(severity)];
}

/// In a message, brackets would start a link and braces a placeholder.
Object message(llvm::StringRef text) {
  std::string literal;
  for (char c : printable(text)) {
    if (c == '[' || c == ']')
      literal += '\\';
    else if (c == '{' || c == '}')
      literal += c;
    literal += c;
  }
  return Object{{"text", literal}};
}

/// The nearest folder from `path` upward that is a checkout; empty if there is none.
std::string checkoutOf(llvm::StringRef path) {
  while (!path.empty() && !llvm::sys::fs::exists(path + "/.git"))
    path = llvm::sys::path::parent_path(path);
  return path.str();
}

/// What code scanning resolves paths against. The working directory's checkout comes first, as the
/// sources may begin in a submodule of it.
std::string sourceRoot(const Outcome &outcome) {
  std::string here = realPath(absolutePath("."));
  std::string source = outcome.files.empty() ? here : realPath(absolutePath(outcome.files.front()));
  for (const std::string &root :
       {checkoutOf(here), checkoutOf(source),
        realPath(llvm::sys::Process::GetEnv("GITHUB_WORKSPACE").value_or(here))})
    if (!root.empty() && pathBelow(source, root) != source)
      return root;
  return here;
}

Object artifactAt(llvm::StringRef path) {
  std::string uri;
  for (char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::utohexstr(static_cast<unsigned char>(c), false, 2);
  if (path.starts_with("/"))
    return Object{{"uri", "file://" + uri}};
  return Object{{"uri", uri}, {"uriBaseId", "SRCROOT"}};
}

Array descriptorsOf(const Rules &rules) {
  Array all;
  for (const Rule &rule : rules.all)
    all.push_back(Object{{"id", rule.id()},
                         {"shortDescription", message(rule.summary)},
                         {"fullDescription", message(rule.summary)},
                         {"help", message(rule.help)},
                         {"defaultConfiguration", Object{{"level", levelOf(rule.severity)}}},
                         {"properties", Object{{"tags", Array{"performance"}}}}});
  return all;
}

class SarifWriter {
public:
  SarifWriter(const Rules &rules, const Outcome &outcome)
      : rules(rules), outcome(outcome), root(sourceRoot(outcome)) {}

  Object run() {
    Array results;
    for (auto [finding, rule, print] :
         llvm::zip(outcome.report.findings, rules.ofFinding, fingerprints()))
      results.push_back(result(finding, rule, print));
    Array notifications;
    for (const Problem &problem : outcome.problems) {
      Object notification{{"level", problem.fatal ? "error" : "note"},
                          {"message", message(problem.message)}};
      if (!problem.location.file.empty())
        notification["locations"] = Array{place(problem.location)};
      notifications.push_back(std::move(notification));
    }
    return Object{
        {"tool", Object{{"driver", Object{{"name", "warplint"},
                                          {"version", version},
                                          {"rules", descriptorsOf(rules)}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"invocations", Array{Object{{"executionSuccessful", !outcome.failed()},
                                     {"toolExecutionNotifications", std::move(notifications)}}}},
        {"results", std::move(results)}};
  }

private:
  std::string pathOf(llvm::StringRef file) const {
    return pathBelow(realPath(absolutePath(file)), root);
  }

  Object artifact(llvm::StringRef file) const { return artifactAt(pathOf(file)); }

  int64_t column(const std::string &file, unsigned line, unsigned byteColumn) {
    llvm::StringRef text = sources.line(file, line);
    if (text.empty() || byteColumn == 0)
      return std::max(byteColumn, 1U);
    return 1 + llvm::count_if(printable(text.take_front(byteColumn - 1)),
                              [](char c) { return (c & 0xc0) != 0x80; });
  }

  Object region(const Location &at) {
    Object region{{"startLine", at.line}, {"startColumn", column(at.file, at.line, at.column)}};
    if (at.endLine != 0) {
      region["endLine"] = at.endLine;
      region["endColumn"] = column(at.file, at.endLine, at.endColumn);
    }
    return region;
  }

  Object place(const Location &at) {
    Object physical{{"artifactLocation", artifact(at.file)}};
    if (at.line != 0)
      physical["region"] = region(at);
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Object fix(const Fix &fix) {
    std::map<std::string, Array> replacements;
    for (Edit edit : fix.edits) {
      if (edit.range.endLine == 0)
        edit.range = {edit.range.file, edit.range.line, edit.range.column, edit.range.line,
                      edit.range.column};
      replacements[edit.range.file].push_back(
          Object{{"deletedRegion", region(edit.range)},
                 {"insertedContent", Object{{"text", validUtf8(edit.text)}}}});
    }
    Array changes;
    for (auto &[file, inFile] : replacements)
      changes.push_back(
          Object{{"artifactLocation", artifact(file)}, {"replacements", std::move(inFile)}});
    return Object{{"description", message(describe(fix))}, {"artifactChanges", std::move(changes)}};
  }

  Object result(const Finding &finding, size_t rule, const std::string &fingerprint) {
    Array related;
    for (auto [id, note] : llvm::enumerate(finding.notes)) {
      Object entry = place(note.location.file.empty() ? finding.location : note.location);
      entry["id"] = id;
      entry["message"] = message(note.message);
      related.push_back(std::move(entry));
    }
    Array fixes;
    for (const Fix &each : finding.fixes)
      fixes.push_back(fix(each));
    return Object{{"ruleId", rules.all[rule].id()},
                  {"ruleIndex", rule},
                  {"level", levelOf(finding.severity)},
                  {"message", message(finding.message)},
                  {"locations", Array{place(finding.location)}},
                  {"relatedLocations", std::move(related)},
                  {"fixes", std::move(fixes)},
                  // GitHub matches alerts by the second alone.
                  {"partialFingerprints",
                   Object{{"warplint/v1", fingerprint}, {"primaryLocationLineHash", fingerprint}}},
                  {"properties", Object{{"waste", finding.waste}}}};
  }

  /// They outlast moved lines and changed counts. Findings alike are numbered in source order.
  std::vector<std::string> fingerprints() const {
    const Report &report = outcome.report;
    std::map<std::string, std::multimap<Location, size_t>> alike;
    for (auto [index, finding] : llvm::enumerate(report.findings)) {
      std::string subject = finding.message;
      if (!finding.accesses.empty()) {
        const Access &access = report.accesses[finding.accesses.front()];
        subject = llvm::join_items("\n", plainName(report.kernelOf(access)), access.array,
                                   nameOf(access.op));
      }
      alike[llvm::join_items("\n", rules.all[rules.ofFinding[index]].name,
                             pathOf(finding.location.file), subject)]
          .emplace(finding.location, index);
    }
    std::vector<std::string> prints(report.findings.size());
    for (const auto &[key, members] : alike)
      for (auto [number, member] : llvm::enumerate(members))
        prints[member.second] = hashOf(key) + ":" + std::to_string(number + 1);
    return prints;
  }

  const Rules &rules;
  const Outcome &outcome;
  std::string root;
  SourceCache sources;
};

} // namespace

void writeSarif(const Outcome &outcome, llvm::raw_ostream &out) {
  writeSarifUnder(checkRules(outcome.report), outcome, out);
}

void writeSarifUnder(const Rules &rules, const Outcome &outcome, llvm::raw_ostream &out) {
  Object log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{SarifWriter(rules, outcome).run()}}};
  out << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(log)));
}

} // namespace warplint
