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

} // namespace

void addAggregateSums(const CountedLoop &loop, FormReader &reader, std::vector<Reduction> &found) {
  for (const Touch &touch : loop.body.touches) {
    const VarDecl *variable = touch.place.local();
    if (!variable || loop.body.declared.contains(variable) ||
        !holdsOnlyNumbers(variable->getType(), reader.ast) ||
        llvm::any_of(found, [&](const Reduction &it) { return it.explains(touch); }) ||
        llvm::any_of(loop.body.touches,
                     [&](const Touch &it) { return it.place.local() == variable && !it.adds; }))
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
