#include "plugin/rewrite/conditionals.h"

#include "plugin/parse/errors.h"
#include "plugin/parse/nvcc_dialect.h"
#include "project/clang_versions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace warplint {
namespace {

class Recorder : public PPCallbacks {
public:
  Recorder(Preprocessor &preprocessor, SourceManager &target, Conditionals &found)
      : preprocessor(preprocessor), target(target), found(found) {}

private:
  struct Branch {
    SourceLocation start;
    /// The macro that an `#ifndef` tests.
    const IdentifierInfo *guard = nullptr;
  };

  void If(SourceLocation at, SourceRange, ConditionValueKind) override { open.push_back({at}); }
  void Ifdef(SourceLocation at, const Token &, const MacroDefinition &) override {
    open.push_back({at});
  }
  void Ifndef(SourceLocation at, const Token &name, const MacroDefinition &) override {
    open.push_back({at, name.getIdentifierInfo()});
  }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind, SourceLocation) override {
    turn(at);
  }
  void Else(SourceLocation at, SourceLocation) override { turn(at); }

  void Endif(SourceLocation at, SourceLocation) override {
    if (open.empty())
      return;
    if (!open.back().guard || !open.back().guard->hasMacroDefinition())
      turn(at);
    open.pop_back();
  }

  void turn(SourceLocation at) {
    if (open.empty())
      return;
    if (SourceRange branch = translate({open.back().start, at}); branch.isValid())
      found.branches.push_back(branch);
    open.back() = {at};
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation last) override {
    if (SourceRange skipped = translate({range.getBegin(), last}); skipped.isValid())
      found.skipped.push_back(skipped);
  }

  /// Invalid in a system header.
  SourceRange translate(SourceRange range) const {
    const SourceManager &own = preprocessor.getSourceManager();
    OptionalFileEntryRef entry = own.getFileEntryRefForID(own.getFileID(range.getBegin()));
    if (!entry || own.isInSystemHeader(range.getBegin()))
      return {};
    entry = target.getFileManager().getOptionalFileRef(entry->getName());
    FileID file = entry ? target.translateFile(*entry) : FileID();
    if (file.isInvalid())
      return {};
    return {target.getComposedLoc(file, own.getFileOffset(range.getBegin())),
            target.getComposedLoc(file, own.getFileOffset(range.getEnd()))};
  }

  Preprocessor &preprocessor;
  SourceManager &target;
  Conditionals &found;
  std::vector<Branch> open;
};

/// It only preprocesses, but unlike a `PreprocessOnlyAction` it can start from precompiled headers.
class RecordAction : public ASTFrontendAction {
public:
  explicit RecordAction(SourceManager &target) : target(target) {}

  Conditionals found;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    defineImpliedMacros(preprocessor);
    preprocessor.addPPCallbacks(std::make_unique<Recorder>(preprocessor, target, found));
    preprocessor.IgnorePragmas();
    preprocessor.EnterMainSourceFile();
    preprocessor.LexTokensUntilEOF();
  }

  SourceManager &target;
};

void addHeadersOf(SourceRange region, SourceManager &sources, std::vector<SourceRange> &skipped) {
  static const llvm::Regex include("#[ \t]*include[ \t]*\"([^\"]+)\"");
  auto [file, offset] = sources.getDecomposedLoc(region.getBegin());
  StringRef text =
      sources.getBufferData(file).slice(offset, sources.getFileOffset(region.getEnd()));
  llvm::SmallVector<StringRef, 2> match;
  while (include.match(text, &match)) {
    text = text.substr(match[0].end() - text.begin());
    llvm::SmallString<128> path(sources.getFileEntryRefForID(file)->getDir().getName());
    llvm::sys::path::append(path, match[1]);
    OptionalFileEntryRef header = sources.getFileManager().getOptionalFileRef(path);
    if (!header || sources.translateFile(*header).isValid())
      continue;
    FileID id = sources.createFileID(*header, region.getBegin(), SrcMgr::C_User);
    if (id.isValid())
      skipped.emplace_back(sources.getLocForStartOfFile(id), sources.getLocForEndOfFile(id));
  }
}

} // namespace

Conditionals findConditionals(const Parse &parse, SourceManager &sources) {
  ErrorLog log;
  CompilerInstance compiler(std::make_shared<CompilerInvocation>(*parse.invocation));
  connect(compiler, parse.files, log);
  compiler.getDiagnostics().setFatalsAsError(true);
  RecordAction action(sources);
  compiler.ExecuteAction(action);
  std::vector<SourceRange> &skipped = action.found.skipped;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < skipped.size(); ++next)
    addHeadersOf(skipped[next], sources, skipped);
  return std::move(action.found);
}

} // namespace warplint
