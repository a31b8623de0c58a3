// Several sums in one variable: `acc[j] += ...` of a private array, or `force += ...` of a float4.

#include "plugin/rewrite/reductions.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

/// Each takes five shuffles.
constexpr uint64_t mostParts = 32;

bool holdsOnlyNumbers(QualType type, const ASTContext &ast) {
  if (const ConstantArrayType *array = ast.getAsConstantArrayType(type))
    return array->getZExtSize() <= mostParts && isNumber(array->getElementType());
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && !record->isUnion() && record->getNumBases() == 0 &&
         llvm::all_of(record->fields(), [](const FieldDecl *field) {
           return isNumber(field->getType()) && !field->isBitField() &&
                  field->getAccess() == AS_public;
         });
}

/// Whether `use` is one of the two in `sum = sum + term`, with an operator or with `cuCadd`.
bool isInSum(const DeclRefExpr &use, const Code &code) {
  const auto *whole = dyn_cast<Expr>(&statementOf(use, code));
  const auto *assignment =
      dyn_cast_or_null<CXXOperatorCallExpr>(whole ? whole->IgnoreImplicit() : nullptr);
  if (!assignment || assignment->getOperator() != OO_Equal)
    return false;
  auto bare = [](const Expr *it) { return it->IgnoreUnlessSpelledInSource(); };
  const auto *sum = dyn_cast<CallExpr>(bare(assignment->getArg(1)));
  const FunctionDecl *callee = sum && sum->getNumArgs() == 2 ? sum->getDirectCallee() : nullptr;
  if (!callee ||
      (callee->getOverloadedOperator() != OO_Plus && !identifierOf(callee).starts_with("cuCadd")))
    return false;
  const Expr *target = bare(assignment->getArg(0));
  bool isSecond = variableIn(bare(sum->getArg(0))) != use.getDecl();
  const Expr *operand = bare(sum->getArg(isSecond));
  return variableIn(target) == use.getDecl() && variableIn(operand) == use.getDecl() &&
         (&use == target || &use == operand);
}

bool isOnlyAddedTo(const VarDecl &variable, const CountedLoop &loop, const Code &code) {
  return llvm::all_of(loop.body.touches,
                      [&](const Touch &it) { return it.place.local() != &variable || it.adds; }) ||
         llvm::all_of(code.usesOf(variable), [&](const DeclRefExpr *use) {
           return !code.encloses(loop.statement, *use) || isInSum(*use, code);
         });
}

} // namespace

void addAggregateSums(const CountedLoop &loop, FormReader &reader, std::vector<Reduction> &found) {
  for (const Touch &touch : loop.body.touches) {
    const VarDecl *variable = touch.place.local();
    if (!variable || loop.body.declared.contains(variable) ||
        !holdsOnlyNumbers(variable->getType(), reader.ast) ||
        llvm::any_of(found, [&](const Reduction &it) { return it.explains(touch); }) ||
        !isOnlyAddedTo(*variable, loop, reader.code))
      continue;
    const auto *use = llvm::find_if(reader.code.usesOf(*variable), [&](const DeclRefExpr *it) {
      return reader.code.encloses(loop.turn, *it);
    });
    if (use == reader.code.usesOf(*variable).end())
      continue;
    std::erase_if(found, [&](const Reduction &it) { return it.place.local() == variable; });
    found.push_back(
        {.kind = Reduction::Kind::Parts, .mentions = {*use}, .place = reader.placeOf(**use)});
  }
}

} // namespace warplint
