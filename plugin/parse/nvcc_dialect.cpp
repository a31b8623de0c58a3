#include "plugin/parse/nvcc_dialect.h"

#include "plugin/parse/launch_braces.h"
#include "support/libraries.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace warplint {
namespace {

constexpr std::array<std::pair<const char *, const char *>, 5> headers{{
    {
        "before.h",
#include "generated/before.h.inc"
    },
    {
        "nvcc_compat.h",
#include "generated/nvcc_compat.h.inc"
    },
    {
        "after.h",
#include "generated/after.h.inc"
    },
    {
        "fallback/omp.h",
#include "generated/omp.h.inc"
    },
    {
        "fallback/curand_mtgp32_kernel.h",
#include "generated/curand_mtgp32_kernel.h.inc"
    },
}};

/// With this before its name, a macro is defined in the user's own files only.
constexpr llvm::StringLiteral usersOnly = "__WARPLINT_USERS_";

std::string builtIn(llvm::StringRef name) { return (builtInFolder + ("/" + name)).str(); }

/// Users hide device code behind `#ifdef __NVCC__`. NVIDIA's libraries take the macro as a promise
/// of nvcc's built-ins, so it is undefined while one of their files is being read.
class NvccMacros : public PPCallbacks {
public:
  explicit NvccMacros(Preprocessor &preprocessor) : preprocessor(preprocessor) {
    for (const auto &macro : preprocessor.getPreprocessorOpts().Macros)
      if (auto [name, value] = llvm::StringRef(macro.first).split('=');
          name.consume_front(usersOnly))
        macros.emplace_back(preprocessor.getIdentifierInfo(name), value.empty() ? "1" : value);
  }

  void FileChanged(SourceLocation at, FileChangeReason, SrcMgr::CharacteristicKind kind,
                   FileID) override {
    llvm::StringRef file = preprocessor.getSourceManager().getFilename(at);
    bool isUsers = !SrcMgr::isSystem(kind) && !file.empty() && !isToolkitLibraryHeader(file);
    if (isUsers == std::exchange(areDefined, isUsers))
      return;
    for (const auto &[name, value] : macros) {
      if (isUsers) {
        MacroInfo *macro = preprocessor.AllocateMacroInfo(at);
        Token token;
        token.startToken();
        token.setKind(tok::numeric_constant);
        preprocessor.CreateString(value, token);
        macro->setTokens(token, preprocessor.getPreprocessorAllocator());
        preprocessor.appendDefMacroDirective(name, macro);
      } else {
        auto *undefine = preprocessor.getPreprocessorAllocator().Allocate<UndefMacroDirective>();
        preprocessor.appendMacroDirective(name, std::construct_at(undefine, at));
      }
    }
  }

private:
  Preprocessor &preprocessor;
  std::vector<std::pair<IdentifierInfo *, std::string>> macros;
  std::optional<bool> areDefined;
};

/// nvcc takes `%laneid` in inline PTX, where Clang wants `%%laneid`.
class RegisterEscaper {
public:
  explicit RegisterEscaper(Preprocessor &preprocessor) : preprocessor(&preprocessor) {}

  void operator()(Token &token) {
    if (token.is(tok::kw_asm))
      isInTemplate = true;
    else if (token.isOneOf(tok::colon, tok::coloncolon, tok::r_paren))
      isInTemplate = false;
    else if (isInTemplate && token.is(tok::string_literal))
      escape(token);
  }

private:
  void escape(Token &token) const {
    llvm::StringRef text(token.getLiteralData(), token.getLength());
    std::string escaped;
    for (size_t i = 0; i < text.size(); ++i) {
      escaped += text[i];
      if (text.substr(i, 2) == "%%")
        escaped += text[++i];
      else if (text[i] == '%' && text.substr(i + 1).take_while(llvm::isAlpha).size() >= 2)
        escaped += '%';
    }
    if (escaped.size() != text.size())
      preprocessor->CreateString(escaped, token, token.getLocation(), token.getLocation());
  }

  Preprocessor *preprocessor;
  bool isInTemplate = false;
};

/// nvcc takes `extern __shared__ Stage stage;`. Clang wants an array without a size, unless the
/// code is relocatable, so it is told that for the length of each `extern` declaration.
class ExternShared {
public:
  explicit ExternShared(const LangOptions &options)
      : options(const_cast<LangOptions *>(&options)),
        isRelocatable(options.GPURelocatableDeviceCode) {}

  void operator()(const Token &token) {
    // The parser has looked at the `;` by the time that it acts on the declaration.
    if (token.is(tok::kw_extern))
      options->GPURelocatableDeviceCode = true;
    else if (hasEnded)
      options->GPURelocatableDeviceCode = isRelocatable;
    hasEnded = token.isOneOf(tok::semi, tok::l_brace);
  }

private:
  LangOptions *options;
  bool isRelocatable, hasEnded = false;
};

/// Makes the pointer parameters of each kernel in `declaration` restrict pointers.
void restrictPointers(Decl &declaration) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (Decl *inner : cast<DeclContext>(declaration).decls())
      restrictPointers(*inner);
  } else if (auto *kernel = dyn_cast<FunctionDecl>(&declaration);
             kernel != nullptr && kernel->hasAttr<CUDAGlobalAttr>()) {
    for (ParmVarDecl *parameter : kernel->parameters())
      if (parameter->getType()->isObjectPointerType() || parameter->getType()->isVoidPointerType())
        parameter->setType(parameter->getType().withRestrict());
  }
}

class DialectConsumer : public SemaConsumer {
public:
  explicit DialectConsumer(std::function<bool()> isCancelled)
      : isCancelled(std::move(isCancelled)) {}

  void InitializeSema(Sema &sema) override {
    Preprocessor &preprocessor = sema.getPreprocessor();
    preprocessor.setTokenWatcher(
        [escape = RegisterEscaper(preprocessor), name = LaunchBraces(preprocessor),
         allow = ExternShared(sema.getLangOpts())](const Token &seen) mutable {
          auto &token = const_cast<Token &>(seen); // It is on its way to the parser.
          escape(token);
          name(token);
          allow(token);
        });
    defineImpliedMacros(preprocessor);
    restricts = llvm::is_contained(preprocessor.getPreprocessorOpts().Macros,
                                   std::pair(std::string(restrictMacro), false));
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    // Each instantiation of a template comes here too.
    if (restricts)
      for (Decl *declaration : group)
        restrictPointers(*declaration);
    return !isCancelled || !isCancelled();
  }

  /// nvcc accepts `__shared__ cuda::barrier<...>`, whose destructor does nothing.
  void HandleTagDeclDefinition(TagDecl *tag) override {
    auto *record = dyn_cast<CXXRecordDecl>(tag);
    if (record == nullptr || record->getIdentifier() == nullptr ||
        !record->getName().contains("barrier") ||
        !record->getASTContext().getSourceManager().isInSystemHeader(record->getLocation()))
      return;
    if (CXXDestructorDecl *destructor = record->getDestructor())
      destructor->setTrivial(true);
  }

private:
  std::function<bool()> isCancelled;
  bool restricts = false;
};

} // namespace

void addDialectHeaders(llvm::vfs::InMemoryFileSystem &files) {
  for (auto [name, text] : headers)
    files.addFile(builtIn(name), 0, llvm::MemoryBuffer::getMemBuffer(text));
}

void includeDialectHeaders(PreprocessorOptions &options) {
  auto own = llvm::find(options.Includes, "__clang_cuda_runtime_wrapper.h");
  if (own == options.Includes.end())
    return;
  options.Includes.insert(own + 1, {builtIn("nvcc_compat.h"), builtIn("after.h")});
  options.Includes.insert(options.Includes.begin(), builtIn("before.h"));
}

size_t countOfCudaIncludes(const PreprocessorOptions &options) {
  constexpr size_t count = 4;
  return options.Includes.size() >= count && options.Includes[count - 1] == builtIn("after.h")
             ? count
             : 0;
}

std::string impliedMacroFlag(llvm::StringRef macro) {
  auto [name, value] = macro.split('=');
  bool isForAll = name.starts_with("__CUDA_ARCH") || !llvm::all_of(value, llvm::isDigit) ||
                  llvm::is_contained({"__CUDACC_EXTENDED_LAMBDA__", "__CUDACC_RELAXED_CONSTEXPR__",
                                      "CUDA_API_PER_THREAD_DEFAULT_STREAM"},
                                     name);
  return ("-D" + (isForAll ? "" : usersOnly.str()) + macro).str();
}

void defineImpliedMacros(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<NvccMacros>(preprocessor));
}

std::unique_ptr<ASTConsumer> makeDialectConsumer(std::function<bool()> isCancelled) {
  return std::make_unique<DialectConsumer>(std::move(isCancelled));
}

} // namespace warplint
