#include "plugin/lower/parts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace warplint {
namespace {

/// As many as a tensor has dimensions.
constexpr uint64_t mostElements = 8;

StringRef nameOf(const FieldDecl &field) {
  const auto &record = *cast<CXXRecordDecl>(field.getParent());
  if (!record.isLambda())
    return field.getName();
  const LambdaCapture &capture = *record.getCapture(field.getFieldIndex());
  return capture.capturesVariable() ? capture.getCapturedVar()->getName() : "";
}

void walk(const ASTContext &ast, const ArgumentPart &part,
          llvm::function_ref<void(const ArgumentPart &)> visit) {
  visit(part);
  auto enter = [&](uint64_t offset, QualType type, StringRef name = "",
                   std::optional<uint64_t> index = std::nullopt) {
    walk(ast, {part.parameter, part.offset + offset, type, name, index, &part}, visit);
  };
  if (const ConstantArrayType *array = ast.getAsConstantArrayType(part.type))
    for (uint64_t n = 0; n < std::min(array->getZExtSize(), mostElements); ++n)
      enter(n * ast.getTypeSize(array->getElementType()) / 8, array->getElementType(), "", n);
  const CXXRecordDecl *record = part.type->getAsCXXRecordDecl();
  if (record == nullptr || !record->isCompleteDefinition() || record->isInvalidDecl())
    return;
  const ASTRecordLayout &layout = ast.getASTRecordLayout(record);
  for (const CXXBaseSpecifier &base : record->bases())
    if (!base.isVirtual())
      enter(layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(),
            base.getType());
  for (const FieldDecl *field : record->fields())
    if (!field->isBitField())
      enter(layout.getFieldOffset(field->getFieldIndex()) / 8, field->getType(), nameOf(*field));
}

} // namespace

const ArgumentPart *ArgumentPart::within(StringRef className) const {
  for (const ArgumentPart *outer = whole; outer != nullptr; outer = outer->whole)
    if (const RecordDecl *record = outer->type->getAsRecordDecl();
        record != nullptr && record->getName() == className)
      return outer;
  return nullptr;
}

void forEachPart(const FunctionDecl &kernel, llvm::function_ref<void(const ArgumentPart &)> visit) {
  for (auto [number, parameter] : llvm::enumerate(kernel.parameters()))
    walk(kernel.getASTContext(),
         {static_cast<unsigned>(number), 0, parameter->getType(), parameter->getName()}, visit);
}

} // namespace warplint
