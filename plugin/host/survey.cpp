#include "plugin/host/survey.h"

#include "plugin/lower/reach.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSet.h>

using namespace clang;

namespace warplint::host {
namespace {

bool runsOnHost(const FunctionDecl &function) {
  return !function.hasAttr<CUDAGlobalAttr>() &&
         (!function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAHostAttr>());
}

bool isLaunch(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return isa<CUDAKernelCallExpr>(call) ||
         (callee && callee->getIdentifier() && callee->getName().starts_with("cudaLaunch") &&
          callee->getName().contains("Kernel"));
}

/// Whether a call of `function`, which is null if it is indirect, runs user code that we cannot
/// see.
bool isElsewhere(const FunctionDecl *function) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(function);
  return !function || (method && method->isVirtual()) ||
         (!function->isDefined() && runsOnHost(*function) && !isLibrary(*function));
}

bool dropsConst(const ExplicitCastExpr &cast) {
  QualType from = cast.getSubExprAsWritten()->getType();
  QualType to = cast.getTypeAsWritten()->getPointeeType();
  if (!cast.isGLValue() && from->isPointerType())
    from = from->getPointeeType();
  return !to.isNull() && !to.isConstQualified() && from.isConstQualified();
}

/// The variable of which `expression` is a part, if it is one.
const DeclRefExpr *enclosingVariable(const Expr *expression) {
  for (;;) {
    expression = expression->IgnoreParens();
    if (const auto *member = dyn_cast<MemberExpr>(expression); member && !member->isArrow()) {
      expression = member->getBase();
    } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression)) {
      const auto *decay = dyn_cast<ImplicitCastExpr>(element->getBase());
      if (!decay || decay->getCastKind() != CK_ArrayToPointerDecay)
        return nullptr;
      expression = decay->getSubExpr();
    } else {
      return dyn_cast<DeclRefExpr>(expression);
    }
  }
}

/// Adds the words of the line that `location` is on.
void addWordsAt(SourceLocation location, const SourceManager &sources, llvm::StringSet<> &words) {
  auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  StringRef text = sources.getBufferData(file);
  StringRef line = text.slice(text.rfind('\n', offset) + 1, text.find('\n', offset));
  auto isLetter = [](char c) { return isAsciiIdentifierContinue(c) || !isASCII(c); };
  while (!(line = line.drop_until(isLetter)).empty()) {
    words.insert(line.take_while(isLetter));
    line = line.drop_while(isLetter);
  }
}

class Surveyor {
public:
  Surveyor(ArrayRef<CompileError> errors, const Handovers &handovers)
      : errors(errors), result{.handovers = handovers} {}

  Survey run(const TranslationUnitDecl &unit) {
    visitContext(unit);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (size_t i = 0; i < functions.size(); ++i)
      visitFunction(functions[i]);
    if (castsConstAway)
      result.written.insert_range(lentAsConst);
    allowForHostText(unit.getASTContext());
    for (const Survey::Site &site : result.sites)
      result.launchers.insert(site.function);
    addUsers(result.launchers);
    addUsers(result.usingGlobals);
    return std::move(result);
  }

private:
  void addUsers(llvm::SetVector<const FunctionDecl *> &used) const {
    for (size_t i = 0; i < used.size(); ++i)
      used.insert_range(users.lookup(used[i]));
  }

  void allowForHostText(const ASTContext &context) {
    const HostText &text = result.text.emplace(context, constants);
    auto hidesCode = [&](const DeclContext *scope) {
      const auto *function = dyn_cast_or_null<FunctionDecl>(scope);
      return !function || text.hidesCode(function->getSourceRange());
    };
    for (const VarDecl *variable : named)
      if (variable->getIdentifier() && text.mayMention(variable->getName()) &&
          hidesCode(variable->getParentFunctionOrMethod()))
        result.written.insert(variable);
    result.usingGlobals.insert_range(llvm::make_filter_range(functions, hidesCode));
    result.templateArgumentsDiffer =
        llvm::any_of(templateUses, [&](SourceRange use) { return text.differs(use); });
  }

  /// Notes what may carry a constant into a type or into another constant.
  void noteConstant(const Decl &declaration) {
    const auto *variable = dyn_cast<VarDecl>(&declaration);
    const FunctionDecl *function = declaration.getAsFunction();
    if (variable && isa_and_nonnull<ClassTemplateSpecializationDecl>(
                        variable->getType().getNonReferenceType()->getAsCXXRecordDecl()))
      templateUses.emplace_back(variable->getTypeSpecStartLoc(), variable->getTypeSpecEndLoc());
    if (const auto *enumeration = dyn_cast<EnumDecl>(&declaration))
      llvm::append_range(constants, enumeration->enumerators());
    if (variable   ? !variable->isLocalVarDecl() || variable->getType().isConstQualified() ||
                         variable->getType()->isArrayType()
        : function ? function->isConstexpr()
                   : isa<TypeDecl, VarTemplateDecl, TypeAliasTemplateDecl>(declaration))
      constants.push_back(cast<NamedDecl>(&declaration));
  }

  void visitContext(const DeclContext &context) {
    for (const Decl *declaration : context.decls())
      if (!isLibrary(*declaration))
        visitDeclaration(*declaration);
  }

  void visitDeclaration(const Decl &declaration) {
    noteConstant(declaration);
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
      if (!variable->isTemplated())
        visitCode(nullptr, variable->getInit());
    } else if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
      visitCode(nullptr, field->getInClassInitializer());
    } else if (const auto *context = dyn_cast<DeclContext>(&declaration)) {
      if (!context->isDependentContext())
        visitContext(*context);
    }
  }

  /// Returns the definition of `function`, if that is host code of the user's.
  const FunctionDecl *add(const FunctionDecl *function) {
    function = function->getDefinition();
    if (!function || function->isDependentContext() || !runsOnHost(*function) ||
        isLibrary(*function))
      return nullptr;
    functions.insert(function);
    return function;
  }

  void reference(const FunctionDecl *user, const FunctionDecl *function) {
    if (user && isElsewhere(function))
      result.usingGlobals.insert(user);
    function = add(function);
    if (!function || function == user)
      return;
    result.referenced.insert(function);
    if (user)
      users[function].push_back(user);
  }

  void visitFunction(const FunctionDecl *function) {
    if (function->isMain())
      result.main = function;
    wordsAtErrors.clear();
    for (const CompileError &error : errors)
      if (contains(*function, error.location))
        addWordsAt(error.location, function->getASTContext().getSourceManager(), wordsAtErrors);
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

  void visitName(const FunctionDecl *function, const ValueDecl *name, bool isRead) {
    if (const auto *callee = dyn_cast<FunctionDecl>(name))
      reference(function, callee);
    const auto *variable = dyn_cast<VarDecl>(name);
    if (!variable)
      return;
    named.insert(variable->getCanonicalDecl());
    if (function && variable->hasGlobalStorage() && !variable->getType().isConstQualified() &&
        !isLibrary(*variable))
      result.usingGlobals.insert(function);
    bool atError = !wordsAtErrors.empty() && variable->getIdentifier() &&
                   !variable->getType().isConstQualified() &&
                   wordsAtErrors.contains(variable->getName());
    if (isRead && !atError)
      return;
    result.written.insert(variable->getCanonicalDecl());
    if (atError || !function)
      result.writtenUnseen.insert(variable->getCanonicalDecl());
  }

  /// `function` is null for an initialiser outside functions.
  void visitCode(const FunctionDecl *function, const Stmt *code) {
    llvm::SmallVector<const Stmt *, 64> pending{code};
    llvm::SmallDenseSet<const Stmt *, 32> reads;
    llvm::SmallDenseSet<const Stmt *, 32> givenAway;
    while (!pending.empty()) {
      const Stmt *statement = pending.pop_back_val();
      if (!statement)
        continue;
      if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
        visitLambda(function, *lambda, pending);
        continue;
      }
      if (const auto *cast = dyn_cast<ImplicitCastExpr>(statement)) {
        bool addsConst = cast->getCastKind() == CK_NoOp && cast->getType().isConstQualified();
        const DeclRefExpr *name = enclosingVariable(cast->getSubExpr());
        if (cast->getCastKind() == CK_LValueToRValue || (addsConst && !givenAway.contains(cast)))
          reads.insert(name);
        if (const auto *variable = name && addsConst ? dyn_cast<VarDecl>(name->getDecl()) : nullptr)
          lentAsConst.insert(variable->getCanonicalDecl());
      } else if (const auto *cast = dyn_cast<ExplicitCastExpr>(statement)) {
        castsConstAway |= dropsConst(*cast);
      } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
        for (const Decl *declaration : declarations->decls())
          noteConstant(*declaration);
      } else if (const auto *region = dyn_cast<CapturedStmt>(statement)) {
        pending.push_back(region->getCapturedStmt());
        continue;
      } else if (const auto *name = dyn_cast<DeclRefExpr>(statement)) {
        if (name->hasExplicitTemplateArgs() || name->hasQualifier())
          templateUses.push_back(name->getSourceRange());
        visitName(function, name->getDecl(),
                  reads.erase(name) || name->isNonOdrUse() == NOUR_Unevaluated);
      } else if (const auto *member = dyn_cast<MemberExpr>(statement)) {
        if (member->hasExplicitTemplateArgs())
          templateUses.push_back(member->getSourceRange());
        visitName(function, member->getMemberDecl(), false);
      } else if (const auto *construction = dyn_cast<CXXConstructExpr>(statement)) {
        reference(function, construction->getConstructor());
      } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement)) {
        pending.push_back(argument->getExpr());
      } else if (const auto *call = dyn_cast<CallExpr>(statement)) {
        if (function && (isLaunch(*call) || result.handovers.contains(call)))
          result.sites.push_back({function, call});
        if (isElsewhere(call->getDirectCallee())) {
          givenAway.insert_range(call->arguments());
          if (function)
            result.usingGlobals.insert(function);
        }
      }
      size_t first = pending.size();
      llvm::append_range(pending, statement->children());
      std::reverse(pending.begin() + first, pending.end());
    }
  }

  ArrayRef<CompileError> errors;
  /// In the function that is being visited.
  llvm::StringSet<> wordsAtErrors;
  Survey result;
  llvm::DenseSet<const VarDecl *> named;
  /// They count as written if any cast in the program drops a `const`.
  llvm::DenseSet<const VarDecl *> lentAsConst;
  bool castsConstAway = false;
  std::vector<const NamedDecl *> constants;
  std::vector<SourceRange> templateUses;
  llvm::SetVector<const FunctionDecl *> functions;
  llvm::DenseMap<const FunctionDecl *, llvm::SmallVector<const FunctionDecl *, 2>> users;
};

} // namespace

bool isLibrary(const Decl &declaration) {
  SourceLocation location = declaration.getLocation();
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration))
    if (function->isImplicit() && function->getBuiltinID() != 0)
      return true;
  return location.isInvalid() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(location);
}

Survey survey(const ASTContext &context, ArrayRef<CompileError> errors,
              const Handovers &handovers) {
  return Surveyor(errors, handovers).run(*context.getTranslationUnitDecl());
}

} // namespace warplint::host
