#include "plugin/lower/library_kernels.h"

#include "plugin/lower/reach.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

using Functions = llvm::SmallSetVector<const FunctionDecl *, 2>;

bool isKernel(const FunctionDecl &function) { return function.hasAttr<CUDAGlobalAttr>(); }

bool runsOnHost(const FunctionDecl &function) {
  return !isKernel(function) &&
         (!function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAHostAttr>());
}

/// The function that `statement` names or constructs with.
const FunctionDecl *functionAt(const Stmt &statement) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&statement))
    return name->isNonOdrUse() == NOUR_Unevaluated ? nullptr
                                                   : dyn_cast<FunctionDecl>(name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&statement))
    return dyn_cast<FunctionDecl>(member->getMemberDecl());
  const auto *construction = dyn_cast<CXXConstructExpr>(&statement);
  return construction != nullptr ? construction->getConstructor() : nullptr;
}

const FunctionDecl *definitionOf(const FunctionDecl *function) {
  const FunctionDecl *definition = function != nullptr ? function->getDefinition() : nullptr;
  return definition != nullptr && !definition->isTemplated() ? definition : nullptr;
}

class Search {
public:
  /// Adds a function of the user's to those that are searched.
  void add(const FunctionDecl *function) {
    function = definitionOf(function);
    if (function && runsOnHost(*function) && !isInLibrary(*function))
      own.insert(function);
  }

  LibraryKernels run() {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (size_t next = 0; next < own.size(); ++next)
      forEachStatement(*own[next], [&](const Stmt &statement) { visit(statement); });
    return std::move(found);
  }

private:
  void visit(const Stmt &statement) {
    add(functionAt(statement));
    if (const auto *lambda = dyn_cast<LambdaExpr>(&statement)) {
      add(lambda->getCallOperator());
      if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
        llvm::for_each(generic->specializations(), [&](const auto *each) { add(each); });
    }
    const auto *call = dyn_cast<CallExpr>(&statement);
    if (call == nullptr)
      return;
    // A kernel may be an argument, as of `cudaLaunchKernel`.
    Functions kernels = kernelsBehind(call->getDirectCallee());
    for (const Expr *argument : call->arguments())
      kernels.insert_range(kernelsBehind(functionAt(*argument->IgnoreParenCasts())));
    for (const FunctionDecl *kernel : kernels)
      found[kernel].calls.push_back(call);
  }

  /// The library's kernels that a function of a library is, or names on any path.
  Functions kernelsBehind(const FunctionDecl *function, unsigned depth = 0) {
    constexpr unsigned maxDepth = 128;
    function = definitionOf(function);
    if (!function || depth > maxDepth)
      return {};
    if (auto [known, isNew] = behind.try_emplace(function); !isNew)
      return known->second;
    Functions kernels;
    if (!isInLibrary(*function))
      return kernels;
    if (isKernel(*function))
      kernels.insert(function);
    else if (runsOnHost(*function) && !function->getEnclosingNamespaceContext()->isStdNamespace())
      forEachStatement(*function, [&](const Stmt &statement) {
        kernels.insert_range(kernelsBehind(functionAt(statement), depth + 1));
      });
    return behind[function] = kernels;
  }

  llvm::SetVector<const FunctionDecl *> own;
  llvm::DenseMap<const FunctionDecl *, Functions> behind;
  LibraryKernels found;
};

const FunctionDecl *callbackAmong(const Reach::Definitions &reached) {
  const FunctionDecl *other = nullptr;
  for (const Decl *definition : reached) {
    const auto *function = dyn_cast<FunctionDecl>(definition);
    if (function == nullptr || function->isImplicit() || function->isDefaulted() ||
        isInLibrary(*function))
      continue;
    if (function->getOverloadedOperator() == OO_Call)
      return function;
    other = other != nullptr ? other : function;
  }
  return other;
}

/// With its classes, and only the outermost of its namespaces.
std::string briefName(const NamedDecl &decl) {
  std::string name = decl.getNameAsString();
  for (const DeclContext *outer = decl.getDeclContext(); outer; outer = outer->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(outer); named && named->getIdentifier())
      if (outer->isRecord() || (outer->isNamespace() && outer->getParent()->isTranslationUnit()))
        name.insert(0, named->getNameAsString() + "::");
  return name;
}

} // namespace

LibraryKernels findLibraryKernels(const UserFunctions &functions) {
  Search search;
  for (const FunctionDecl *function : functions.others) {
    search.add(function);
    if (const FunctionTemplateDecl *generic = function->getDescribedFunctionTemplate())
      llvm::for_each(generic->specializations(), [&](const auto *each) { search.add(each); });
  }
  LibraryKernels kernels = search.run();
  Reach reach;
  for (auto &[kernel, use] : kernels)
    use.callback = callbackAmong(reach.from(*kernel));
  return kernels;
}

std::string lambdaName(const CXXRecordDecl &lambda) {
  const DeclContext *outer = &lambda;
  while (outer->isRecord() || isLambdaCallOperator(outer))
    outer = outer->getParent();
  return outer->isFunctionOrMethod() && isa<NamedDecl>(outer)
             ? "lambda in " + briefName(*cast<NamedDecl>(outer))
             : "lambda";
}

std::string libraryKernelName(const LibraryUse &use) {
  const FunctionDecl *entry = use.calls.front()->getDirectCallee();
  std::string callback = briefName(*use.callback);
  if (isLambdaCallOperator(use.callback)) {
    callback = lambdaName(*cast<CXXRecordDecl>(use.callback->getParent()));
  } else if (use.callback->getOverloadedOperator() == OO_Call) {
    callback = briefName(*cast<CXXRecordDecl>(use.callback->getParent()));
  }
  return (entry != nullptr ? briefName(*entry) : "kernel") + "<" + callback + ">";
}

} // namespace warplint
