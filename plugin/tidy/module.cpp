// The entry point of `clang-tidy --load=warplint-tidy.so`.

#include "analysis/report/brief.h"
#include "analysis/report/packed.h"
#include "plugin/lint.h"
#include "plugin/source/files.h"
#include "plugin/tidy/source.h"
#include "plugin/validate/apply.h"
#include "project/configuration/compile_settings.h"
#include "support/isolate.h"

#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang/Lex/Preprocessor.h>

#include <set>

using namespace clang;

namespace warplint {
namespace {

llvm::Expected<Outcome> lintAgain(const Preprocessor &preprocessor,
                                  const std::set<Check> &enabled) {
  llvm::Expected<Source> source = sourceOf(preprocessor);
  if (!source)
    return source.takeError();
  llvm::Expected<Settings> settings =
      settingsForCompile(source->file, source->arch, {.code = "source"});
  if (!settings)
    return settings.takeError();
  settings->proveFixes = true;
  for (const CheckInfo &info : checks)
    if (!enabled.contains(info.check))
      settings->analysis.severities[info.check] = std::nullopt;
  return unpack(isolate([&] { return pack(lint(*source, *settings)); }));
}

/// The one analysis of a translation unit, which all its checks report from.
struct SharedRun {
  std::set<Check> enabled;
  std::optional<Report> report;
};

class TidyCheck : public tidy::ClangTidyCheck {
public:
  TidyCheck(StringRef name, tidy::ClangTidyContext *context, Check kind,
            std::shared_ptr<SharedRun> shared)
      : ClangTidyCheck(name, context), kind(kind), shared(std::move(shared)) {
    this->shared->enabled.insert(kind);
  }

  bool isLanguageVersionSupported(const LangOptions &language) const override {
    return language.CUDA && !language.HIP;
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *given, Preprocessor *) override {
    preprocessor = given;
  }

  void registerMatchers(ast_matchers::MatchFinder *finder) override {
    finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &match) override {
    const SourceManager &sources = *match.SourceManager;
    SourceFiles files(sources, match.Context->getLangOpts());
    start = sources.getLocForStartOfFile(sources.getMainFileID());
    if (!shared->report)
      shared->report = analyse(files);
    for (const Finding &finding : shared->report->findings)
      if (finding.check == kind)
        report(files, finding);
  }

private:
  Report analyse(SourceFiles &files) {
    llvm::Expected<Outcome> outcome = lintAgain(*preprocessor, shared->enabled);
    if (!outcome) {
      say(files, {}, "the file was not analysed: " + llvm::toString(outcome.takeError()),
          DiagnosticIDs::Error);
      return {};
    }
    // clang-tidy shows the compiler's errors itself.
    if (!preprocessor->getDiagnostics().hasUncompilableErrorOccurred())
      for (const Problem &problem : outcome->problems)
        if (problem.fatal)
          say(files, problem.location, problem.message, DiagnosticIDs::Warning);
    distrustOtherFiles(*outcome);
    keepOneFixPerKernel(outcome->report);
    return std::move(outcome->report);
  }

  void report(SourceFiles &files, const Finding &finding) {
    // --fix applies the warning's own fix-its, and --fix-notes those of a note.
    const Fix *safe = chooseFix(finding);
    say(files, finding.location, finding.message,
        finding.severity == Severity::Remark ? DiagnosticIDs::Remark : DiagnosticIDs::Warning,
        safe);
    for (const Note &note : briefNotes(finding))
      say(files, note.location, note.message, DiagnosticIDs::Note);
    for (const Fix &fix : finding.fixes)
      say(files, fix.edits.front().range, describe(fix), DiagnosticIDs::Note,
          &fix == safe ? nullptr : &fix);
  }

  void say(SourceFiles &files, const Location &location, const std::string &message,
           DiagnosticIDs::Level level, const Fix *fix = nullptr) {
    CharSourceRange range = files.findRange(location);
    // A header that only the device side includes has no location in this parse.
    std::string place = range.isValid() || location.line == 0 ? "" : placeOf(location) + ": ";
    DiagnosticBuilder builder = diag(range.isValid() ? range.getBegin() : start, "%0", level);
    builder << place + message;
    if (range.isValid())
      builder << range;
    auto isPlaced = [&](const Edit &edit) { return files.find(edit.range).isValid(); };
    if (fix && llvm::all_of(fix->edits, isPlaced))
      for (const Edit &edit : fix->edits)
        builder << FixItHint::CreateReplacement(files.findRange(edit.range), edit.text);
  }

  Check kind;
  std::shared_ptr<SharedRun> shared;
  const Preprocessor *preprocessor = nullptr;
  SourceLocation start;
};

class TidyModule : public tidy::ClangTidyModule {
  void addCheckFactories(tidy::ClangTidyCheckFactories &factories) override {
    // clang-tidy makes its checks anew for each file, so the run lives as long as they do.
    auto current = std::make_shared<std::weak_ptr<SharedRun>>();
    for (const CheckInfo &info : checks)
      factories.registerCheckFactory(
          fullName(info.check),
          [current, kind = info.check](StringRef name, tidy::ClangTidyContext *context) {
            std::shared_ptr<SharedRun> run = current->lock();
            if (!run || run->report)
              *current = run = std::make_shared<SharedRun>();
            return std::make_unique<TidyCheck>(name, context, kind, std::move(run));
          });
  }
};

const llvm::Registry<tidy::ClangTidyModule>::Add<TidyModule>
    registration("warplint", "Counts the memory transactions of CUDA kernels.");

} // namespace
} // namespace warplint
