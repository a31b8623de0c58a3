#include "plugin/parse/precompile.h"

#include "plugin/parse/errors.h"
#include "plugin/parse/nvcc_dialect.h"
#include "project/clang_versions.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace warplint {
namespace {

/// At the end of a CUDA parse, Clang loads every function that its preamble defines, in search of
/// deferred errors. Those of system headers have none to give, and are a fifth of the parse's time.
class DeferredErrorFilter : public SemaConsumer {
  void InitializeSema(Sema &given) override { sema = &given; }

  void HandleTranslationUnit(ASTContext &ast) override {
    sema->DeclsToCheckForDeferredDiags.remove_if([&](const Decl *decl) {
      return ast.getSourceManager().isInSystemHeader(decl->getLocation());
    });
  }

  Sema *sema = nullptr;
};

struct Includes {
  std::set<std::string> names;
  bool hasUsersFile = false;
};

class IncludeWatcher : public PPCallbacks {
public:
  explicit IncludeWatcher(Includes &includes) : includes(includes) {}

private:
  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind kind) override {
    includes.names.insert(name.str());
    includes.hasUsersFile |=
        file && !SrcMgr::isSystem(kind) && !file->getName().starts_with(builtInFolder);
  }

  void HasInclude(SourceLocation, StringRef name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    includes.names.insert(name.str());
  }

  Includes &includes;
};

class PrecompileAction : public ASTFrontendAction {
public:
  std::optional<Precompiled> result;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<IncludeWatcher>(includes));
    return makeSavingConsumer(makeWriterWithoutTimes<PCHGenerator>(compiler, buffer), nullptr);
  }

  void EndSourceFileAction() override {
    if (!buffer->IsComplete || includes.hasUsersFile)
      return;
    result = {{buffer->Data.begin(), buffer->Data.end()}, llvm::join(includes.names, "\n")};
    result->names += "\n\n ";
    for (const auto &identifier : getCompilerInstance().getPreprocessor().getIdentifierTable())
      result->names.append(identifier.getKey()) += ' ';
  }

  std::shared_ptr<PCHBuffer> buffer = std::make_shared<PCHBuffer>();
  Includes includes;
};

} // namespace

std::optional<Precompiled> precompile(const Parse &parse) {
  ErrorLog log;
  CompilerInstance compiler(std::make_shared<CompilerInvocation>(*parse.invocation));
  compiler.getLangOpts().PCHInstantiateTemplates = true;
  compiler.getLangOpts().CompilingPCH = true;
  connect(compiler, parse.files, log);
  PrecompileAction action;
  compiler.ExecuteAction(action);
  return log.errors.empty() ? std::move(action.result) : std::nullopt;
}

std::unique_ptr<ASTConsumer> makeSavingConsumer(std::unique_ptr<ASTConsumer> writer,
                                                std::function<bool()> isCancelled) {
  std::vector<std::unique_ptr<ASTConsumer>> consumers;
  consumers.push_back(makeDialectConsumer(std::move(isCancelled)));
  consumers.push_back(std::make_unique<DeferredErrorFilter>());
  consumers.push_back(std::move(writer));
  return std::make_unique<MultiplexConsumer>(std::move(consumers));
}

void hidePrecompiledLibraries(CompilerInstance &compiler) {
  ASTReader *reader = compiler.getASTReader().get();
  if (reader == nullptr)
    return;
  StringRef mainFile = compiler.getFrontendOpts().Inputs.front().getFile();
  bool hasUsersFile = false;
  for (serialization::ModuleFile &module : reader->getModuleManager())
    reader->visitInputFiles(module, /*IncludeSystem=*/false, /*Complain=*/false,
                            [&](const serialization::InputFile &input, bool) {
                              StringRef name = input.getFile() ? input.getFile()->getName() : "";
                              hasUsersFile |= name != mainFile && !name.starts_with(builtInFolder);
                            });
  if (!hasUsersFile)
    compiler.getASTContext().getTranslationUnitDecl()->setHasExternalLexicalStorage(false);
}

} // namespace warplint
