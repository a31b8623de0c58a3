#include "plugin/parse/preamble.h"

#include "plugin/parse/cuda_headers.h"
#include "plugin/parse/errors.h"
#include "plugin/parse/nvcc_dialect.h"
#include "plugin/parse/precompile.h"
#include "project/clang_versions.h"
#include "support/paths.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/PrecompiledPreamble.h>
#include <clang/Lex/PreprocessorOptions.h>

using namespace clang;

namespace warplint {
namespace {

/// Finds where a preamble should have ended, and then stops its parse.
class Watcher : public PreambleCallbacks {
public:
  Watcher(const ErrorLog &log, llvm::function_ref<bool(StringRef)> mayChange)
      : log(log), mayChange(mayChange) {}

  /// The offset in the main file of the first thing to leave out.
  std::optional<size_t> end;
  /// What must be left out precedes the main file.
  bool impossible = false;

private:
  struct Includes : PPCallbacks {
    explicit Includes(Watcher &watcher) : watcher(watcher) {}

    void LexedFileChanged(FileID file, LexedFileChangeReason reason,
                          SrcMgr::CharacteristicKind kind, FileID, SourceLocation) override {
      if (reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(kind))
        watcher.entered(file);
    }

    Watcher &watcher;
  };

  void BeforeExecute(CompilerInstance &compiler) override {
    sources = &compiler.getSourceManager();
    compiler.setASTConsumer(
        makeSavingConsumer(compiler.takeASTConsumer(), [this] { return end || impossible; }));
  }

  void AfterExecute(CompilerInstance &) override {
    for (const CompileError &error : log.errors)
      leaveOut(error.location);
  }

  std::unique_ptr<PPCallbacks> createPPCallbacks() override {
    return std::make_unique<Includes>(*this);
  }

  void entered(FileID file) {
    OptionalFileEntryRef entry = sources->getFileEntryRefForID(file);
    if (!entry || file == sources->getMainFileID())
      return;
    llvm::SmallString<128> path(entry->getName());
    sources->getFileManager().makeAbsolutePath(path);
    if (!path.starts_with(builtInFolder) && mayChange(absolutePath(path)))
      leaveOut(sources->getIncludeLoc(file));
  }

  void leaveOut(SourceLocation location) {
    location = sources->getExpansionLoc(location);
    while (location.isValid() && !sources->isWrittenInMainFile(location))
      location = sources->getIncludeLoc(sources->getFileID(location));
    if (location.isInvalid())
      impossible = true;
    else
      end = std::min<size_t>(end.value_or(SIZE_MAX), sources->getFileOffset(location));
  }

  const ErrorLog &log;
  llvm::function_ref<bool(StringRef)> mayChange;
  const SourceManager *sources = nullptr;
};

std::unique_ptr<llvm::MemoryBuffer> mainFileOf(const Parse &parse) {
  auto buffer = parse.files->getBufferForFile(
      parse.invocation->getFrontendOpts().Inputs.front().getFile(), /*FileSize=*/-1,
      /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  return buffer ? std::move(*buffer) : nullptr;
}

/// Without a last line that is unfinished, or continued by a backslash.
StringRef wholeLines(StringRef text) {
  text = text.take_front(text.rfind('\n') + 1);
  while (text.ends_with("\\\n") || text.ends_with("\\\r\n"))
    text = text.take_front(text.drop_back().rfind('\n') + 1);
  return text;
}

Parse copyOf(const Parse &parse) {
  Parse copy = parse;
  copy.invocation = std::make_shared<CompilerInvocation>(*parse.invocation);
  return copy;
}

} // namespace

Preamble::Preamble(PrecompiledPreamble &&built)
    : precompiled(std::make_unique<PrecompiledPreamble>(std::move(built))) {}

Preamble::~Preamble() = default;

std::unique_ptr<Preamble>
Preamble::build(const Parse &parse, llvm::function_ref<bool(StringRef)> mayChange, size_t end) {
  std::unique_ptr<llvm::MemoryBuffer> file = mainFileOf(parse);
  if (!file || (!parse.invocation->getPreprocessorOpts().ImplicitPCHInclude.empty() &&
                !hasCudaHeaders(parse)))
    return nullptr;
  CompilerInvocation invocation = *parse.invocation;
  invocation.getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
  invocation.getLangOpts().PCHInstantiateTemplates = true;
  StringRef head = leadingDirectives(file->getBuffer().take_front(end));
  for (;;) {
    ErrorLog log;
    Watcher watcher(log, mayChange);
    auto diagnostics = CompilerInstance::createDiagnostics(
        *parse.files, invocation.getDiagnosticOpts(), &log, /*ShouldOwnClient=*/false);
    auto built = PrecompiledPreamble::Build(
        invocation, file.get(), {static_cast<unsigned>(head.size()), true},
        forPreamble(diagnostics), parse.files, std::make_shared<PCHContainerOperations>(),
        /*StoreInMemory=*/true, "", watcher);
    if (watcher.impossible || (watcher.end && head.empty()))
      return nullptr;
    if (!watcher.end)
      return built ? std::unique_ptr<Preamble>(new Preamble(std::move(*built))) : nullptr;
    head = leadingDirectives(head.take_front(std::min(*watcher.end, head.size() - 1)));
  }
}

bool Preamble::fits(StringRef text) const { return text.starts_with(precompiled->getContents()); }

Parse Preamble::addTo(const Parse &parse) const {
  Parse quick = copyOf(parse);
  std::unique_ptr<llvm::MemoryBuffer> file = mainFileOf(parse);
  precompiled->AddImplicitPreamble(*quick.invocation, quick.files, file.get());
  // That made `file` stand in for the main file, whose text it has anyway.
  quick.invocation->getPreprocessorOpts().RemappedFileBuffers.pop_back();
  return quick;
}

StringRef leadingDirectives(StringRef text) {
  LangOptions language;
  language.CPlusPlus = true;
  language.LineComment = true;
  // The lexer needs a terminator.
  std::string lines = wholeLines(text).str();
  StringRef head = wholeLines(text.take_front(Lexer::ComputePreamble(lines, language).Size));
  // It must not end inside a comment.
  size_t comment = head.rfind("/*");
  bool isCut = comment != StringRef::npos && !head.substr(comment).contains("*/");
  return isCut ? wholeLines(head.take_front(comment)) : head;
}

bool hasPreamble(const Parse &parse) {
  return parse.invocation->getPreprocessorOpts().PrecompiledPreambleBytes.second;
}

Parse withoutPreamble(const Parse &parse) {
  Parse plain = copyOf(parse);
  PreprocessorOptions &options = plain.invocation->getPreprocessorOpts();
  options.PrecompiledPreambleBytes = {0, false};
  options.ImplicitPCHInclude.clear();
  options.UsePredefines = true;
  return plain;
}

} // namespace warplint
