#include "plugin/parse/parse.h"

#include "plugin/parse/chevrons.h"
#include "plugin/parse/cuda_headers.h"
#include "plugin/parse/errors.h"
#include "plugin/parse/lambda_layout.h"
#include "plugin/parse/nvcc_dialect.h"
#include "plugin/parse/precompile.h"
#include "plugin/parse/wrapper_header.h"
#include "project/clang_versions.h"
#include "project/flags/targets.h"
#include "project/tools/clang_installation.h"
#include "project/tools/toolkit.h"
#include "support/encoding.h"
#include "support/inputs.h"

#include <clang/Basic/OffloadArch.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace warplint {
namespace {

class UnitAction : public ASTFrontendAction {
public:
  UnitAction(const Settings &settings, const ErrorLog &log,
             llvm::function_ref<Outcome(const Unit &)> use)
      : settings(settings), log(log), use(use) {}

  /// False if Clang refused the precompiled headers.
  bool hasStarted = false;
  std::optional<Outcome> outcome;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, llvm::StringRef) override {
    return makeDialectConsumer(settings.isCancelled);
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    hasStarted = true;
    hidePrecompiledLibraries(compiler);
    if (settings.analysis.compiler == Compiler::Nvcc)
      layOutLambdasAsNvcc(compiler.getASTContext());
    ASTFrontendAction::ExecuteAction();
    if (settings.isCancelled && settings.isCancelled())
      return;
    std::vector<CompileError> errors = log.errors;
    outcome = use(Unit{compiler.getASTContext(), compiler.getPreprocessor(), errors, &compiler});
  }

  const Settings &settings;
  const ErrorLog &log;
  llvm::function_ref<Outcome(const Unit &)> use;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystemFor(const Source &source) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  addDialectHeaders(*memory);
  for (const auto &[path, text] : source.contents)
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text, path));
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(inputFileSystem());
  files->pushOverlay(memory);
  std::ignore = files->setCurrentWorkingDirectory(source.directory);
  return withJoinedChevrons(withWrapperInToolkit(files));
}

std::vector<std::string> commandFor(const Source &source) {
  // Clang has no architectures for families. Their macros come with the flags.
  std::string arch = llvm::StringRef(source.arch).rtrim('f').str();
  unsigned capability = capabilityOf(arch);
  bool isTooNew = capability >= 100 && !IsNVIDIAOffloadArch(StringToOffloadArch(arch));
  if (isTooNew)
    arch = firstOfFamily(arch);
  std::vector<std::string> command{clangPath(),
                                   "-resource-dir=" + clangResources(),
                                   "-fsyntax-only",
                                   "--cuda-device-only",
                                   "--cuda-gpu-arch=" + arch,
                                   "-nocudalib",
                                   "--no-cuda-version-check",
                                   "-ferror-limit=0",
                                   "-fno-spell-checking",
                                   "-fno-caret-diagnostics",
                                   "-Wno-everything"};
  if (isTooNew)
    llvm::append_values(command, "-U__CUDA_ARCH__",
                        "-D__CUDA_ARCH__=" + std::to_string(capability * 10));
  llvm::append_range(command, hostLibraryFlags(source));
  bool usesToolkit = !llvm::is_contained(source.flags, "-nocudainc");
  // Without a toolkit in one of its usual places, Clang would take PTX 4.2, which has no shuffles.
  if (!usesToolkit)
    command.emplace_back("--cuda-feature=+ptx88");
  llvm::append_range(command, source.flags);
  if (usesToolkit) {
    llvm::append_range(command, toolkitFlags(source.toolkit));
    command.push_back(std::string("-idirafter") + builtInFolder + "/fallback");
  }
  command.insert(command.end(), {"-x", "cuda", source.file});
  return command;
}

} // namespace

Parse::Parse() = default;
Parse::Parse(const Parse &) = default;
Parse &Parse::operator=(const Parse &) = default;
Parse::~Parse() = default;

llvm::Expected<Parse> prepare(const Source &source) {
  Parse parse;
  parse.files = fileSystemFor(source);
  auto file = parse.files->getBufferForFile(source.file);
  if (!file)
    return llvm::createStringError("cannot read the file: " + file.getError().message());
  if (llvm::Error error = refuseUtf16((*file)->getBuffer()))
    return error;

  std::vector<std::string> command = commandFor(source);
  std::vector<const char *> arguments;
  arguments.reserve(command.size());
  for (const std::string &argument : command)
    arguments.push_back(argument.c_str());
  ErrorLog log;
  DiagnosticOptions options;
  parse.invocation = createInvocation(
      arguments, {.Diags = CompilerInstance::createDiagnostics(*parse.files, options, &log, false),
                  .VFS = parse.files});
  if (!log.errors.empty() || !parse.invocation)
    return llvm::createStringError("bad compiler flags: " +
                                   (log.errors.empty() ? "no compile" : log.errors[0].message));
  parse.invocation->getFrontendOpts().DisableFree = false;
  includeDialectHeaders(parse.invocation->getPreprocessorOpts());
  return parse;
}

Outcome withUnit(const Parse &parse, const Settings &settings,
                 llvm::function_ref<Outcome(const Unit &)> use) {
  ErrorLog log;
  UnitAction action(settings, log, use);
  auto run = [&](const Parse &chosen) {
    log.errors.clear();
    CompilerInstance compiler(std::make_shared<CompilerInvocation>(*chosen.invocation));
    connect(compiler, chosen.files, log);
    // After a fatal error, such as a missing header, Clang would instantiate no more templates.
    compiler.getDiagnostics().setFatalsAsError(true);
    compiler.ExecuteAction(action);
  };
  if (std::optional<Parse> quick = withCudaHeaders(parse, settings.cacheDirectory))
    run(*quick);
  if (!action.hasStarted)
    run(parse);
  if (action.outcome)
    return std::move(*action.outcome);
  return failure(parse.invocation->getFrontendOpts().Inputs.front().getFile().str(),
                 settings.analysis,
                 log.errors.empty() ? "the parse was stopped" : log.errors.front().message);
}

} // namespace warplint
