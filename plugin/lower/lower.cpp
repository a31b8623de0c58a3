#include "plugin/lower/lower.h"

#include "plugin/lower/casts.h"
#include "plugin/lower/kernels.h"
#include "plugin/lower/names.h"
#include "plugin/lower/reach.h"
#include "plugin/lower/tables.h"
#include "plugin/parse/errors.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTDiagnostic.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/CodeGenOptions.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace warplint {
namespace {

/// CodeGen discards its whole module after one error. This notes the error and makes it forget.
class ForgivingLog : public ErrorLog {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    ErrorLog::HandleDiagnostic(level, diagnostic);
    engine->Reset(/*soft=*/true);
  }

  DiagnosticsEngine *engine = nullptr;
};

/// Independent of the user's own, so that counts do not follow their -O and -g.
CodeGenOptions privateOptions() {
  CodeGenOptions options;
  options.OptimizationLevel = 3;
  options.setInlining(CodeGenOptions::NormalInlining);
  options.UnrollLoops = true;
  options.StructPathTBAA = true;
  // With them, a return or a break passes through a block that all ways out of a scope share.
  options.DisableLifetimeMarkers = true;
  options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  options.DebugColumnInfo = true;
  options.EmitDeclMetadata = true;
  // With nothing but the root in common, CodeGen leaves file names as the parser has them.
  options.DebugCompilationDir = "/";
  return options;
}

GlobalDecl deviceSide(const FunctionDecl &kernel) { return {&kernel, KernelReferenceKind::Kernel}; }

std::string symbolOf(const FunctionDecl &kernel, MangleContext &mangler) {
  if (kernel.isTemplated() || kernel.isInvalidDecl())
    return "";
  if (!mangler.shouldMangleDeclName(&kernel))
    return kernel.getNameAsString();
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler.mangleName(deviceSide(kernel), out);
  return symbol;
}

} // namespace

std::string kernelSymbol(const FunctionDecl &kernel) {
  std::unique_ptr<MangleContext> mangler(kernel.getASTContext().createMangleContext());
  return symbolOf(kernel, *mangler);
}

Lowered lower(const Unit &unit, llvm::ArrayRef<const FunctionDecl *> kernels, Compiler compiler) {
  Lowered lowered{.context = std::make_unique<llvm::LLVMContext>()};
  Reach reach;
  Reach::Definitions needed;
  for (const FunctionDecl *kernel : kernels) {
    KernelInfo &info = lowered.kernels.emplace_back().info;
    info.name = kernelName(*kernel);
    info.symbol = kernelSymbol(*kernel);
    if (kernel->isTemplated()) {
      info.skipped = "the template is never instantiated";
      continue;
    }
    Reach::Definitions reached = reach.from(*kernel);
    info.skipped = reach.fault(reached, unit.errors);
    if (info.skipped.empty())
      needed.insert_range(reached);
  }

  BelievedCasts casts(unit.ast);
  if (compiler == Compiler::Nvcc)
    for (const Decl *definition : needed)
      casts.believeIn(*definition);

  ForgivingLog log;
  DiagnosticOptions diagnosticOptions;
  DiagnosticsEngine diagnostics(llvm::makeIntrusiveRefCnt<DiagnosticIDs>(), diagnosticOptions, &log,
                                /*ShouldOwnClient=*/false);
  log.engine = &diagnostics;
  diagnostics.setSourceManager(&unit.ast.getSourceManager());
  diagnostics.SetArgToStringFn(&FormatASTNodeDiagnosticArgument, &unit.ast);
  diagnostics.setIgnoreAllWarnings(true);

  CodeGenOptions options = privateOptions();
  std::unique_ptr<CodeGenerator> generator(CreateLLVMCodeGen(
      diagnostics, "warplint", unit.preprocessor.getFileManager().getVirtualFileSystemPtr(),
      unit.preprocessor.getHeaderSearchInfo().getHeaderSearchOpts(),
      unit.preprocessor.getPreprocessorOpts(), options, *lowered.context));
  generator->Initialize(unit.ast);
  for (const Decl *definition : needed)
    generator->HandleTopLevelDecl(DeclGroupRef(const_cast<Decl *>(definition)));

  // Taking its address makes CodeGen emit a kernel that is static, inline or an instantiation.
  std::vector<std::string> names(kernels.size());
  for (auto [decl, kernel, name] : llvm::zip(kernels, lowered.kernels, names))
    if (kernel.info.skipped.empty()) {
      generator->GetAddrOfGlobal(deviceSide(*decl), /*isForDefinition=*/false);
      name = generator->GetMangledName(deviceSide(*decl));
    }
  generator->HandleTranslationUnit(unit.ast);
  declareNames(*generator, needed.getArrayRef());
  if (compiler == Compiler::Nvcc)
    placeTablesAsNvcc(*generator);
  lowered.module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());

  for (auto [decl, kernel, name] : llvm::zip(kernels, lowered.kernels, names)) {
    if (kernel.info.skipped.empty() && !log.errors.empty())
      kernel.info.skipped = reach.fault(reach.from(*decl), log.errors);
    if (!kernel.info.skipped.empty())
      continue;
    llvm::Function *function = lowered.module->getFunction(name);
    if (function != nullptr && !function->isDeclaration())
      kernel.function = function;
    else
      kernel.info.skipped = "Clang generated no code for it";
  }
  lowered.definitions.assign(needed.begin(), needed.end());
  return lowered;
}

} // namespace warplint
