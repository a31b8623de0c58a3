// The entry point of `clang++ -fplugin=warplint.so`.

#include "analysis/report/brief.h"
#include "analysis/report/json.h"
#include "analysis/report/merge.h"
#include "analysis/report/packed.h"
#include "plugin/entry/diagnostics.h"
#include "plugin/entry/sibling_compiles.h"
#include "plugin/lint.h"
#include "plugin/parse/errors.h"
#include "plugin/validate/apply.h"
#include "project/compile/machine_code.h"
#include "project/configuration/compile_settings.h"
#include "project/configuration/configuration.h"
#include "support/inputs.h"
#include "support/isolate.h"
#include "support/output.h"

#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace warplint {
namespace {

struct PluginOptions {
  CompileOptions compile;
  std::string json;
  bool noError = false;
  bool fixes = false;
  bool showsAll = false;
};

llvm::Expected<PluginOptions> parseOptions(llvm::ArrayRef<std::string> arguments) {
  PluginOptions options;
  for (llvm::StringRef argument : arguments) {
    auto [name, value] = argument.split('=');
    std::string *target = llvm::StringSwitch<std::string *>(name)
                              .Case("arch", &options.compile.arch)
                              .Case("checks", &options.compile.checks)
                              .Case("code", &options.compile.code)
                              .Case("config", &options.compile.config)
                              .Case("json", &options.json)
                              .Default(nullptr);
    if (target != nullptr && !value.empty())
      *target = value;
    else if (argument == "no-error")
      options.noError = true;
    else if (argument == "fixes")
      options.fixes = true;
    else if (argument == "all")
      options.showsAll = true;
    else
      return llvm::createStringError("bad plugin argument '" + argument +
                                     "'; known are arch=LIST, checks=LIST, code=KIND, config=FILE, "
                                     "json=FILE, all, fixes, no-error and off");
  }
  return options;
}

void reportError(DiagnosticsEngine &diagnostics, llvm::Error error) {
  diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "warplint: %0"))
      << llvm::toString(std::move(error));
}

/// Lists `path` in the output of -MD. Every side of the compile must, as the last one's file stays.
void addDependency(CompilerInstance &compiler, llvm::StringRef path) {
  // The collectors of dependencies list a file that `__has_include` has found.
  if (PPCallbacks *callbacks = compiler.getPreprocessor().getPPCallbacks();
      callbacks != nullptr && llvm::sys::fs::is_regular_file(path))
    callbacks->HasInclude({}, path, /*IsAngled=*/false,
                          compiler.getFileManager().getOptionalFileRef(path), SrcMgr::C_User);
}

class PluginConsumer : public ASTConsumer {
public:
  PluginConsumer(CompilerInstance &compiler, PluginOptions options, Settings settings)
      : compiler(compiler), options(std::move(options)), settings(std::move(settings)) {
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    auto owned = std::make_unique<ErrorLog>();
    log = owned.get();
    DiagnosticConsumer *client = diagnostics.getClient();
    diagnostics.setClient(
        diagnostics.ownsClient()
            ? new ChainedDiagnosticConsumer(diagnostics.takeClient(), std::move(owned))
            : new ChainedDiagnosticConsumer(client, std::move(owned)),
        // -fixit swaps clients in the middle of a diagnostic, which would delete an owned one.
        /*ShouldOwnClient=*/compiler.getFrontendOpts().ProgramAction != frontend::FixIt);
  }

  void HandleTranslationUnit(ASTContext &ast) override {
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    if (diagnostics.hasFatalErrorOccurred())
      return;
    SourceFiles files(ast.getSourceManager(), ast.getLangOpts());
    Outcome outcome = lintInChild(ast, files);
    distrustOtherFiles(outcome);
    if (!options.json.empty()) {
      for (const std::string &file : files.allFiles())
        noteInput(file);
      save(outcome);
    }
    // A diagnostic needs a place in a file that Clang has opened.
    if (files.isPreprocessed())
      forEachLocation(outcome, [&](const Location &at) {
        if (OptionalFileEntryRef file = compiler.getFileManager().getOptionalFileRef(at.file))
          ast.getSourceManager().getOrCreateFileID(*file, SrcMgr::C_User);
      });

    keepOneFixPerKernel(outcome.report);
    bool isSilent = diagnostics.getIgnoreAllWarnings();
    // Clang has already shown its own errors, and what they cost comes as findings.
    if (!isSilent && log->errors.empty())
      for (const Problem &problem : outcome.problems)
        emit(diagnostics, files, Severity::Warning, problem.location,
             "warplint: " + problem.message);
    if (!isSilent)
      for (const std::string &notice : outcome.notices)
        emit(diagnostics, files, Severity::Remark, {}, "warplint: " + notice);
    for (Finding &finding :
         options.showsAll ? std::move(outcome.report.findings) : briefFindings(outcome.report)) {
      if (!options.showsAll && isMinor(finding) && finding.parts.size() > 1)
        finding.message += "; -fplugin-arg-warplint-all lists them";
      Severity severity = finding.severity;
      if (isSilent && severity != Severity::Error)
        continue;
      if (severity != Severity::Remark && options.noError)
        severity = Severity::Warning;
      else if (severity == Severity::Warning && diagnostics.getWarningsAsErrors())
        severity = Severity::Error;
      emit(diagnostics, files, severity, finding);
    }
  }

private:
  void save(Outcome outcome) {
    shortenPaths(outcome);
    auto write = [&](llvm::raw_ostream &out) { writeJson(merge(outcome), out); };
    if (llvm::Error error = writeOutput(options.json, write))
      reportError(compiler.getDiagnostics(), std::move(error));
  }

  /// In a process of its own, nothing that warplint does can change the user's code or end their
  /// compile.
  Outcome lintInChild(ASTContext &ast, SourceFiles &files) {
    std::optional<Source> source;
    if (settings.analysis.code != CodeChoice::Source)
      if (llvm::Error error = sourceOfThisCompile(files.mainFile(), compiler.getTargetOpts().CPU)
                                  .moveInto(source)) {
        std::string why = llvm::toString(std::move(error));
        if (settings.analysis.code == CodeChoice::Machine)
          return failure(files.mainFile(), settings.analysis, "there is no machine code: " + why);
        emit(compiler.getDiagnostics(), files, Severity::Remark, {},
             "warplint: counts are estimated from source: " + why);
      }
    llvm::Expected<Outcome> outcome = unpack(isolate([&] {
      std::vector<CompileError> errors = log->errors;
      compiler.getDiagnostics().setSuppressAllDiagnostics(true);
      std::unique_ptr<MachineCodeJob> machineCode =
          source ? startMachineCode(*source, settings) : nullptr;
      return pack(lint(Unit{ast, compiler.getPreprocessor(), errors, &compiler}, settings));
    }));
    if (outcome)
      return std::move(*outcome);
    return failure(files.mainFile(), settings.analysis,
                   "the file was not analysed: " + llvm::toString(outcome.takeError()));
  }

  CompilerInstance &compiler;
  PluginOptions options;
  Settings settings;
  const ErrorLog *log = nullptr;
};

class PluginAction : public PluginASTAction {
  /// Before the main action, which may free the AST, and which -Werror must be able to stop.
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &compiler, const std::vector<std::string> &given) override {
    arguments = given;
    // The parse that proves a fix turns the plugin off.
    if (llvm::is_contained(given, "off"))
      return false;
    return compiler.getLangOpts().CUDA && !compiler.getLangOpts().HIP;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 llvm::StringRef file) override {
    llvm::Expected<PluginOptions> options = parseOptions(arguments);
    if (options)
      addDependency(compiler, options->compile.config.empty() ? findConfiguration(file)
                                                              : options->compile.config);
    if (!compiler.getLangOpts().CUDAIsDevice || !compiler.getTarget().getTriple().isNVPTX() ||
        !isChosenArchitecture(compiler.getTargetOpts().CPU)) {
      llvm::consumeError(options.takeError());
      return std::make_unique<ASTConsumer>();
    }
    llvm::Expected<Settings> settings =
        options ? settingsForCompile(file, compiler.getTargetOpts().CPU, options->compile)
                : options.takeError();
    if (!settings) {
      reportError(compiler.getDiagnostics(), settings.takeError());
      return std::make_unique<ASTConsumer>();
    }
    settings->proveFixes = options->fixes || compiler.getDiagnosticOpts().ShowParseableFixits ||
                           compiler.getFrontendOpts().ProgramAction == frontend::FixIt;
    // Edits to the preprocessor's output would mean nothing in the source.
    settings->proveFixes &= !compiler.getFrontendOpts().Inputs.front().isPreprocessed();
    return std::make_unique<PluginConsumer>(compiler, std::move(*options), std::move(*settings));
  }

  std::vector<std::string> arguments;
};

const FrontendPluginRegistry::Add<PluginAction>
    registration("warplint", "counts the memory transactions of CUDA kernels");

} // namespace
} // namespace warplint
