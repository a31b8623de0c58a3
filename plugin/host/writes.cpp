#include "plugin/host/writes.h"

#include "plugin/host/owners.h"
#include "plugin/lower/reach.h"
#include "support/words.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint::host {
namespace {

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
  while (!(line = line.drop_until(isInWord)).empty()) {
    words.insert(line.take_while(isInWord));
    line = line.drop_while(isInWord);
  }
}

} // namespace

void WriteFinder::enter(const FunctionDecl *function) {
  isInFunction = function != nullptr;
  reads.clear();
  givenAway.clear();
  wordsAtErrors.clear();
  for (const CompileError &error : errors)
    if (function && contains(*function, error.location))
      addWordsAt(error.location, function->getASTContext().getSourceManager(), wordsAtErrors);
}

void WriteFinder::visit(const Stmt &statement) {
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(&statement)) {
    bool addsConst = cast->getCastKind() == CK_NoOp && cast->getType().isConstQualified();
    const DeclRefExpr *name = enclosingVariable(cast->getSubExpr());
    if (cast->getCastKind() == CK_LValueToRValue || (addsConst && !givenAway.contains(cast)))
      reads.insert(name);
    if (const auto *variable = name && addsConst ? dyn_cast<VarDecl>(name->getDecl()) : nullptr)
      lentAsConst.insert(variable->getCanonicalDecl());
  } else if (const auto *cast = dyn_cast<ExplicitCastExpr>(&statement)) {
    castsConstAway |= dropsConst(*cast);
  } else if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
    visitName(*name->getDecl(), reads.erase(name) || name->isNonOdrUse() == NOUR_Unevaluated);
  } else if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
    visitName(*member->getMemberDecl(), /*isRead=*/false);
  } else if (const auto *call = dyn_cast<CallExpr>(&statement)) {
    if (isElsewhere(call->getDirectCallee()))
      givenAway.insert_range(call->arguments());
  }
}

void WriteFinder::visitName(const ValueDecl &name, bool isRead) {
  const auto *variable = dyn_cast<VarDecl>(&name);
  if (!variable)
    return;
  bool atError = !wordsAtErrors.empty() && variable->getIdentifier() &&
                 !variable->getType().isConstQualified() &&
                 wordsAtErrors.contains(variable->getName());
  if (isRead && !atError)
    return;
  written.insert(variable->getCanonicalDecl());
  if (atError || !isInFunction)
    writtenUnseen.insert(variable->getCanonicalDecl());
}

void WriteFinder::addTo(Survey &survey) const {
  survey.written.insert_range(written);
  survey.writtenUnseen.insert_range(writtenUnseen);
  if (castsConstAway)
    survey.written.insert_range(lentAsConst);
}

} // namespace warplint::host
