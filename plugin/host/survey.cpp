#include "plugin/host/survey.h"

#include "plugin/host/owners.h"
#include "plugin/host/side_differences.h"
#include "plugin/host/writes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace warplint::host {
namespace {

bool isLaunch(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return isa<CUDAKernelCallExpr>(call) ||
         (callee && callee->getIdentifier() && callee->getName().starts_with("cudaLaunch") &&
          callee->getName().contains("Kernel"));
}

/// Walks the user's host code, and notes which function names which.
class Surveyor {
public:
  Surveyor(ArrayRef<CompileError> errors, const Handovers &handovers)
      : result{.handovers = handovers}, writes(errors) {}

  Survey run(const TranslationUnitDecl &unit, HostMacros &macros) {
    visitContext(unit);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (size_t i = 0; i < functions.size(); ++i)
      visitFunction(functions[i]);
    writes.addTo(result);
    differences.addTo(result, unit.getASTContext(), macros, functions.getArrayRef());
    for (const FunctionDecl *function : functions)
      if (const auto *method = dyn_cast<CXXMethodDecl>(function); method && method->isVirtual())
        inheritUsers(*method, *method);
    for (const Survey::LaunchCall &site : result.sites)
      result.launchers.insert(site.function);
    addUsers(result.launchers);
    addUsers(result.usingGlobals);
    result.startsWithAddresses = llvm::any_of(constantCalls, [&](const FunctionDecl *function) {
      return function && function->isConstexpr() &&
             result.usingGlobals.contains(function->getDefinition());
    });
    result.startsQuietly = llvm::none_of(startup, [&](const FunctionDecl *function) {
      return isElsewhere(function) || result.usingGlobals.contains(function->getDefinition());
    });
    return std::move(result);
  }

private:
  void addUsers(llvm::SetVector<const FunctionDecl *> &used) const {
    for (size_t i = 0; i < used.size(); ++i)
      used.insert_range(result.users.lookup(used[i]->getCanonicalDecl()));
  }

  /// A call of `overridden` may be one of `method`.
  void inheritUsers(const CXXMethodDecl &method, const CXXMethodDecl &overridden) {
    if (!result.main || isSystem(overridden))
      result.calledUnseen.insert(&method);
    for (const CXXMethodDecl *base : overridden.overridden_methods()) {
      auto callers = result.users.lookup(base->getCanonicalDecl());
      if (!callers.empty())
        result.referenced.insert(&method);
      llvm::append_range(result.users[method.getCanonicalDecl()], callers);
      inheritUsers(method, *base);
    }
  }

  void define(const VarDecl &variable) {
    if (variable.hasGlobalStorage() && variable.isThisDeclarationADefinition() &&
        variable.getIdentifier() && !variable.isTemplated() && !variable.isInvalidDecl())
      result.definitions.insert(&variable);
  }

  void visitContext(const DeclContext &context) {
    for (const Decl *declaration : context.decls())
      if (!isSystem(*declaration))
        visitDeclaration(*declaration);
  }

  void visitDeclaration(const Decl &declaration) {
    differences.visit(declaration);
    if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      add(function);
    } else if (const auto *generic = dyn_cast<FunctionTemplateDecl>(&declaration)) {
      for (const FunctionDecl *instance : generic->specializations())
        add(instance);
    } else if (const auto *generic = dyn_cast<ClassTemplateDecl>(&declaration)) {
      if (generic->isCanonicalDecl())
        for (const CXXRecordDecl *instance : generic->specializations())
          visitContext(*instance);
    } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
      define(*variable);
      if (!variable->isTemplated()) {
        size_t known = startup.size();
        visitCode(nullptr, variable->getInit());
        if (variable->hasConstantInitialization()) {
          llvm::append_range(constantCalls, llvm::drop_begin(startup, known));
          startup.resize(known);
        }
      }
    } else if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
      // It runs with the constructors and lists that use it.
      size_t known = startup.size();
      visitCode(nullptr, field->getInClassInitializer());
      startup.resize(known);
    } else if (const auto *context = dyn_cast<DeclContext>(&declaration)) {
      if (!context->isDependentContext())
        visitContext(*context);
    }
  }

  /// Returns the definition of `function`, if that is host code of the user's.
  const FunctionDecl *add(const FunctionDecl *function) {
    function = function->getDefinition();
    if (!function || function->isDependentContext() || isSystem(*function))
      return nullptr;
    if (!function->isInvalidDecl() &&
        (runsOnHost(*function) || function->hasAttr<CUDAGlobalAttr>()))
      result.definitions.insert(function);
    if (!runsOnHost(*function))
      return nullptr;
    functions.insert(function);
    return function;
  }

  void reference(const FunctionDecl *user, const FunctionDecl *function) {
    if (user && isElsewhere(function))
      result.usingGlobals.insert(user);
    if (!user)
      startup.push_back(function);
    else if (!isSystem(*function) && !declaresSameEntity(function, user))
      result.users[function->getCanonicalDecl()].push_back(user);
    function = add(function);
    if (function && function != user)
      result.referenced.insert(function);
  }

  void visitFunction(const FunctionDecl *function) {
    if (function->isMain())
      result.main = function;
    if (function->hasAttr<ConstructorAttr>())
      startup.push_back(function);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        visitCode(function, initializer->getInit());
    visitCode(function, function->getBody());
  }

  void visitLambda(const FunctionDecl *function, const LambdaExpr &lambda,
                   llvm::SmallVectorImpl<const Stmt *> &pending) {
    if (const FunctionTemplateDecl *generic = lambda.getDependentCallOperator())
      for (const FunctionDecl *instance : generic->specializations())
        reference(function, instance);
    else
      reference(function, lambda.getCallOperator());
    // Capturing a variable does not write it; the body's own uses tell.
    for (auto [capture, value] : llvm::zip(lambda.captures(), lambda.capture_inits()))
      if (lambda.isInitCapture(&capture))
        pending.push_back(value);
  }

  void visitName(const FunctionDecl *function, const ValueDecl *name) {
    if (const auto *callee = dyn_cast<FunctionDecl>(name))
      reference(function, callee);
    const auto *variable = dyn_cast<VarDecl>(name);
    if (function && variable && variable->hasGlobalStorage() &&
        !variable->getType().isConstQualified() && !isSystem(*variable)) {
      result.usingGlobals.insert(function);
      result.globalsUsed.insert(variable->getCanonicalDecl());
    }
  }

  void visitLocal(const Decl &declaration) {
    if (const auto *variable = dyn_cast<VarDecl>(&declaration))
      define(*variable);
    if (const auto *local = dyn_cast<CXXRecordDecl>(&declaration))
      for (const CXXMethodDecl *method : local->methods())
        add(method);
  }

  /// `function` is null for an initialiser outside functions.
  void visitCode(const FunctionDecl *function, const Stmt *code) {
    llvm::SmallVector<const Stmt *, 64> pending{code};
    writes.enter(function);
    while (!pending.empty()) {
      const Stmt *statement = pending.pop_back_val();
      if (!statement)
        continue;
      if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
        visitLambda(function, *lambda, pending);
        continue;
      }
      if (const auto *region = dyn_cast<CapturedStmt>(statement)) {
        pending.push_back(region->getCapturedStmt());
        continue;
      }
      writes.visit(*statement);
      differences.visit(*statement);
      if (const auto *name = dyn_cast<DeclRefExpr>(statement)) {
        visitName(function, name->getDecl());
      } else if (const auto *member = dyn_cast<MemberExpr>(statement)) {
        visitName(function, member->getMemberDecl());
      } else if (const auto *construction = dyn_cast<CXXConstructExpr>(statement)) {
        reference(function, construction->getConstructor());
        if (!function)
          result.calledUnseen.insert(construction->getConstructor()->getDefinition());
      } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement)) {
        pending.push_back(argument->getExpr());
      } else if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(statement)) {
        pending.push_back(initializer->getExpr());
      } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
        for (const Decl *declaration : declarations->decls())
          visitLocal(*declaration);
      } else if (const auto *call = dyn_cast<CallExpr>(statement)) {
        if (!function && call->getDirectCallee())
          result.calledUnseen.insert(call->getDirectCallee()->getDefinition());
        if (function && (isLaunch(*call) || result.handovers.contains(call)))
          result.sites.push_back({function, call});
        if (!function && !call->getDirectCallee())
          startup.push_back(nullptr);
        if (function && isElsewhere(call->getDirectCallee()))
          result.usingGlobals.insert(function);
      }
      size_t first = pending.size();
      llvm::append_range(pending, statement->children());
      std::reverse(pending.begin() + first, pending.end());
    }
  }

  Survey result;
  WriteFinder writes;
  SideDifferences differences;
  llvm::SetVector<const FunctionDecl *> functions;
  /// What may run before `main`; null for an indirect call.
  std::vector<const FunctionDecl *> startup;
  /// What constant initialisers name.
  std::vector<const FunctionDecl *> constantCalls;
};

} // namespace

Survey survey(const Unit &unit, HostMacros &macros, const Handovers &handovers) {
  return Surveyor(unit.errors, handovers).run(*unit.ast.getTranslationUnitDecl(), macros);
}

} // namespace warplint::host
