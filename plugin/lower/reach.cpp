#include "plugin/lower/reach.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// Collects what one definition refers to, including the calls that C++ leaves unwritten.
class UseCollector {
public:
  explicit UseCollector(const Decl &definition) : invalid(definition.isInvalidDecl()) {
    if (const auto *function = dyn_cast<FunctionDecl>(&definition)) {
      for (const ParmVarDecl *parameter : function->parameters())
        declare(*parameter);
      visitSpecialMember(*function);
    }
    forEachStatement(definition, [this](const Stmt &statement) { visit(statement); });
  }

  llvm::SetVector<const Decl *> uses;
  bool invalid;

private:
  void visit(const Stmt &statement) {
    if (const auto *expr = dyn_cast<Expr>(&statement))
      invalid |= expr->containsErrors();
    if (const auto *reference = dyn_cast<DeclRefExpr>(&statement)) {
      if (reference->isNonOdrUse() != NOUR_Unevaluated)
        use(reference->getDecl());
    } else if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
      use(member->getMemberDecl());
      invalid |= member->getMemberDecl()->getDeclContext()->isRecord() &&
                 cast<Decl>(member->getMemberDecl()->getDeclContext())->isInvalidDecl();
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) {
      use(construction->getConstructor());
    } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(&statement)) {
      use(inherited->getConstructor());
    } else if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&statement)) {
      use(temporary->getTemporary()->getDestructor());
    } else if (const auto *creation = dyn_cast<CXXNewExpr>(&statement)) {
      use(creation->getOperatorNew());
    } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&statement)) {
      use(deletion->getOperatorDelete());
      destroy(deletion->getDestroyedType());
    } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          declare(*variable);
    }
  }

  void visitSpecialMember(const FunctionDecl &function) {
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    if (method == nullptr)
      return;
    const CXXRecordDecl &record = *method->getParent();
    if (method->isLambdaStaticInvoker() && !record.isGenericLambda())
      use(record.getLambdaCallOperator());
    if (isa<CXXConstructorDecl>(method) && record.isDynamicClass())
      for (const CXXMethodDecl *other : record.methods())
        if (other->isVirtual())
          use(other);
    if (isa<CXXDestructorDecl>(method)) {
      for (const CXXBaseSpecifier &base : record.bases())
        destroy(base.getType());
      for (const FieldDecl *field : record.fields())
        destroy(field->getType());
    }
  }

  void declare(const VarDecl &variable) {
    invalid |= variable.isInvalidDecl();
    QualType type = variable.getType().getNonReferenceType();
    if (const RecordDecl *record = type->getPointeeOrArrayElementType()->getAsRecordDecl())
      invalid |= record->isInvalidDecl();
    destroy(variable.getType());
  }

  void destroy(QualType type) {
    if (type.isNull())
      return;
    const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor())
      use(record->getDestructor());
  }

  void use(const Decl *decl) {
    if (decl == nullptr)
      return;
    invalid |= decl->isInvalidDecl();
    const Decl *definition = nullptr;
    if (const auto *function = dyn_cast<FunctionDecl>(decl))
      definition = function->getDefinition();
    else if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->isFileVarDecl())
      definition = variable->getDefinition();
    if (definition != nullptr && !definition->isTemplated())
      uses.insert(definition);
  }
};

} // namespace

void forEachStatement(const Decl &definition, llvm::function_ref<void(const Stmt &)> visit) {
  // A stack of our own, as generated code can nest deeper than the machine's allows.
  llvm::SmallVector<const Stmt *, 64> pending;
  if (const auto *variable = dyn_cast<VarDecl>(&definition))
    pending.push_back(variable->getInit());
  else
    pending.push_back(definition.getBody());
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      pending.push_back(initializer->getInit());

  while (!pending.empty()) {
    const Stmt *statement = pending.pop_back_val();
    if (statement == nullptr)
      continue;
    visit(*statement);
    // A lambda's body is a function of its own. `append_range` would walk children twice.
    if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
      llvm::append_range(pending, lambda->capture_inits());
    else
      llvm::copy(statement->children(), std::back_inserter(pending));

    if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
      pending.push_back(argument->getExpr());
    else if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(statement))
      pending.push_back(initializer->getExpr());
    else if (const auto *list = dyn_cast<InitListExpr>(statement))
      pending.push_back(list->getArrayFiller());
    else if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(statement))
      pending.push_back(loop->getCommonExpr()->getSourceExpr());
    else if (const auto *declarations = dyn_cast<DeclStmt>(statement))
      for (const Decl *decl : declarations->decls())
        if (const auto *decomposition = dyn_cast<DecompositionDecl>(decl))
          for (const BindingDecl *binding : decomposition->flat_bindings())
            if (const VarDecl *holder = binding->getHoldingVar())
              pending.push_back(holder->getInit());
  }
}

bool contains(const Decl &decl, SourceLocation location) {
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  SourceRange range = sources.getExpansionRange(decl.getSourceRange()).getAsRange();
  return location.isValid() && range.isValid() &&
         sources.isPointWithin(sources.getExpansionLoc(location), range.getBegin(), range.getEnd());
}

const Reach::Node &Reach::node(const Decl &definition) {
  auto [entry, isNew] = nodes.try_emplace(&definition);
  if (isNew) {
    UseCollector collector(definition);
    entry->second = {{collector.uses.begin(), collector.uses.end()}, collector.invalid};
  }
  return entry->second;
}

Reach::Definitions Reach::from(const FunctionDecl &kernel) {
  Definitions reached;
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(node(*reached[next]).uses);
  return reached;
}

std::string Reach::fault(const Definitions &definitions,
                         llvm::ArrayRef<CompileError> errors) const {
  for (const CompileError &error : errors)
    for (const Decl *definition : definitions)
      if (contains(*definition, error.location))
        return "it does not compile: " + error.message;
  for (const Decl *definition : definitions)
    if (nodes.at(definition).invalid)
      return "it does not compile: '" + cast<NamedDecl>(definition)->getNameAsString() +
             "' uses an invalid declaration";
  return "";
}

} // namespace warplint
