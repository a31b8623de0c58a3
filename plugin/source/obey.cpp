#include "plugin/source/obey.h"

#include "analysis/report/join.h"
#include "analysis/report/names.h"
#include "analysis/report/outcome.h"
#include "project/comments/suppression.h"
#include "support/paths.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

using namespace clang;

namespace warplint {
namespace {

std::vector<Directive> directivesIn(FileID file, const SourceManager &sources, SourceFiles &files) {
  return findDirectives(sources.getBufferOrFake(file).getBuffer(), [&](size_t begin, size_t end) {
    Location location = files.locate(CharSourceRange::getCharRange(
        sources.getComposedLoc(file, begin), sources.getComposedLoc(file, end)));
    location.file = files.absolute(location.file);
    return location;
  });
}

/// Why `access` cannot be shown to be ideal; empty if it can.
std::string whyNotIdeal(const Report &report, const Access &access) {
  std::string subject = llvm::formatv("the {0} of '{1}'", nameOf(access.op), access.array);
  if (access.certainty == Certainty::Unknown)
    return "the cost of " + subject + " is unknown: " + access.reason;
  if (const std::string &why = report.launches[access.launch].incomplete; !why.empty())
    return "the analysis is incomplete: " + why;
  const Gpu &gpu = report.gpus.front();
  // The typical request is the most wasteful kind, under the assumptions that the report states.
  Counts counts = access.typical ? count(gpu, *access.typical) : access.worst;
  if (Cost cost = headline(gpu, access.space, counts); cost.actual > cost.ideal)
    return llvm::formatv("{0} takes {1} {2}s per request where {3} would do", subject, cost.actual,
                         cost.unit, cost.ideal);
  return "";
}

class DirectiveChecker {
public:
  DirectiveChecker(Report &report, const Settings &settings) : report(report), settings(settings) {}

  void collect(const ASTContext &ast, llvm::ArrayRef<const Decl *> definitions,
               SourceFiles &files) {
    const SourceManager &sources = ast.getSourceManager();
    llvm::SetVector<FileID> ids;
    ids.insert(sources.getMainFileID());
    auto addFileOf = [&](const Finding &finding) {
      if (SourceLocation at = files.find(finding.location); at.isValid())
        ids.insert(sources.getFileID(at));
    };
    for (const Finding &finding : report.findings) {
      addFileOf(finding);
      llvm::for_each(finding.parts, addFileOf);
    }
    mainFile = files.mainFile();
    for (const Decl *definition : definitions) {
      SourceLocation at = sources.getExpansionLoc(definition->getLocation());
      if (at.isInvalid() || sources.isInSystemHeader(at))
        continue;
      ids.insert(sources.getFileID(at));
      Location range = files.locate(definition->getSourceRange());
      range.file = files.absolute(range.file);
      // Another includer may use a header's helpers and templates in other ways.
      const FunctionDecl *function = definition->getAsFunction();
      bool isWhole = range.file == mainFile || (definition->hasAttr<CUDAGlobalAttr>() &&
                                                !function->isTemplateInstantiation());
      analysed[range] |= isWhole;
    }
    std::vector<Directive> found;
    for (FileID id : ids)
      llvm::append_range(found, directivesIn(id, sources, files));
    if (files.isPreprocessed()) {
      std::set<std::string> paths{mainFile};
      for (const Finding &finding : report.findings)
        paths.insert(finding.location.file);
      for (const Location &range : llvm::make_first_range(analysed))
        paths.insert(range.file);
      for (const std::string &path : paths)
        llvm::append_range(found, readDirectives(path));
    }
    for (Directive &directive : found)
      if (!isExcluded(directive.location.file, settings.excluded) &&
          llvm::none_of(directives, [&](const Directive &it) {
            return it.location == directive.location && it.kind == directive.kind;
          }))
        directives.push_back(std::move(directive));
  }

  void run() {
    dropFindings(report.findings, report, [&](const Finding &finding) {
      return isSuppressed(finding, report, directives, used) ||
             isExcluded(finding.location.file, settings.excluded);
    });
    for (const Directive &directive : directives) {
      if (directive.kind == Directive::Kind::Ideal)
        checkIdeal(directive);
      else
        checkStale(directive);
    }
  }

private:
  /// Whether this run has seen all that the directive governs.
  bool isJudged(const Directive &directive) const {
    if (!settings.kernels.empty() || !settings.headers.empty() || settings.onlyRecorded)
      return false;
    bool isAnalysed = false;
    for (const auto &[range, isWhole] : analysed)
      if (range.file == directive.location.file && range.line <= directive.firstLine &&
          directive.firstLine <= range.endLine) {
        if (!isWhole || directive.conditionalLine > range.line)
          return false;
        isAnalysed = true;
      }
    return isAnalysed || (directive.kind == Directive::Kind::Ideal &&
                          directive.location.file == mainFile && directive.conditionalLine == 0);
  }

  /// Whether `pattern` may be there for waste that only a measurement can show.
  bool awaitsMeasurement(const Directive &directive, llvm::StringRef pattern) const {
    return llvm::any_of(report.accesses, [&](const Access &access) {
      Certainty least = settings.recorded.empty() ? Certainty::Unknown : Certainty::Estimated;
      return access.certainty >= least && governs(directive, access) &&
             ((access.space == Space::Global && namesCheck(pattern, Check::Uncoalesced)) ||
              (access.space == Space::Shared && namesCheck(pattern, Check::BankConflict)));
    });
  }

  void checkStale(const Directive &directive) {
    for (const std::string &pattern : directive.patterns) {
      if (!pattern.starts_with("warplint-") || used.contains(&pattern))
        continue;
      auto isNamed = [&](const CheckInfo &info) { return namesCheck(pattern, info.check); };
      auto wasRun = [&](const CheckInfo &info) {
        return !isNamed(info) || settings.analysis.severityOf(info.check);
      };
      if (llvm::none_of(checks, isNamed))
        add(Check::StaleSuppression, directive, "there is no check '" + pattern + "'");
      else if (directive.lastLine == 0)
        add(Check::StaleSuppression, directive, "this NOLINTBEGIN has no matching NOLINTEND");
      else if (isJudged(directive) && llvm::all_of(checks, wasRun) &&
               !awaitsMeasurement(directive, pattern))
        add(Check::StaleSuppression, directive,
            "'" + pattern + "' is suppressed, but not found here");
    }
  }

  void checkIdeal(const Directive &directive) {
    bool hasAccess = false;
    std::string why;
    std::vector<unsigned> failing;
    for (auto [index, access] : llvm::enumerate(report.accesses)) {
      if (!governs(directive, access))
        continue;
      hasAccess = true;
      if (std::string reason = whyNotIdeal(report, access); !reason.empty()) {
        why = failing.empty() ? reason : why;
        failing.push_back(index);
      }
    }
    if (!hasAccess && isJudged(directive))
      why = "no access on it was analysed";
    if (!why.empty())
      add(Check::NotIdeal, directive, "the line is marked ideal, but " + why, failing);
  }

  void add(Check check, const Directive &directive, const std::string &message,
           const std::vector<unsigned> &accesses = {}) {
    if (std::optional<Severity> severity = settings.analysis.severityOf(check))
      report.findings.push_back({check, *severity, directive.location, message, {}, accesses});
  }

  Report &report;
  const Settings &settings;
  std::string mainFile;
  std::vector<Directive> directives;
  /// The analysed definitions, and whether no other translation unit can add to their findings.
  std::map<Location, bool> analysed;
  UsedPatterns used;
};

} // namespace

void obeyDirectives(Report &report, const ASTContext &ast, llvm::ArrayRef<const Decl *> definitions,
                    const Settings &settings, SourceFiles &files) {
  DirectiveChecker obeyer(report, settings);
  obeyer.collect(ast, definitions, files);
  obeyer.run();
}

} // namespace warplint
