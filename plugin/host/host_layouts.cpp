#include "plugin/host/host_text.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint::host {

size_t HostText::markMeasures(ArrayRef<const NamedDecl *> declarations) {
  layouts.clear();
  llvm::StringSet<> resized;
  for (const NamedDecl *declaration : declarations) {
    const auto *record = dyn_cast<RecordDecl>(declaration);
    const auto *alias = dyn_cast<TypedefNameDecl>(declaration);
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (declaration->getIdentifier() && ((record && layoutDiffers(*record)) ||
                                         (alias && layoutDiffers(alias->getUnderlyingType())) ||
                                         (variable && layoutDiffers(variable->getType()))))
      resized.insert(declaration->getName());
  }
  size_t marked = 0;
  for (auto &[id, file] : files)
    for (Word &word : file.words)
      if (!resized.empty() &&
          llvm::is_contained({"sizeof", "alignof", "__alignof__", "offsetof"}, word.text)) {
        StringRef text = context.getSourceManager().getBufferData(id);
        word.differs |=
            llvm::any_of(file.between(word.offset, text.find_first_of(");", word.offset)),
                         [&](const Word &it) { return resized.contains(it.text); });
        marked += word.differs;
      }
  return marked;
}

bool HostText::layoutDiffers(QualType type) const {
  const Type *element = type->getBaseElementTypeUnsafe();
  if (const auto *complex = element->getAs<ComplexType>())
    return layoutDiffers(complex->getElementType());
  const RecordDecl *record = element->getAsRecordDecl();
  return record ? layoutDiffers(*record) : element->isSpecificBuiltinType(BuiltinType::LongDouble);
}

bool HostText::layoutDiffers(const RecordDecl &record) const {
  const auto *definition = dyn_cast_or_null<CXXRecordDecl>(record.getDefinition());
  if (!definition)
    return false;
  if (auto [known, isNew] = layouts.try_emplace(definition, false); !isNew)
    return known->second;
  bool result = definition->isLambda() || llvm::any_of(definition->bases(), [&](const auto &base) {
                  return layoutDiffers(base.getType());
                });
  // The host may see other members between those that we see.
  SourceLocation end = definition->getBeginLoc();
  for (const Decl *member : definition->decls()) {
    const auto *field = dyn_cast<FieldDecl>(member);
    result =
        result || (field && (layoutDiffers(field->getType()) || differs(field->getSourceRange())));
    if (!member->isImplicit())
      result =
          result || hidesCode({std::exchange(end, member->getEndLoc()), member->getBeginLoc()});
  }
  return layouts[definition] = result || hidesCode({end, definition->getEndLoc()});
}

bool HostText::differs(const Expr &expression) const {
  llvm::SmallVector<const Stmt *> pending{&expression};
  while (!pending.empty()) {
    const Stmt *inner = pending.pop_back_val();
    const auto *size = dyn_cast_or_null<UnaryExprOrTypeTraitExpr>(inner);
    const auto *offset = dyn_cast_or_null<OffsetOfExpr>(inner);
    if ((size && layoutDiffers(size->getTypeOfArgument().getNonReferenceType())) ||
        (offset && layoutDiffers(offset->getTypeSourceInfo()->getType())))
      return true;
    // Compilers spell a function's name each in their own way.
    if (isa_and_nonnull<PredefinedExpr>(inner))
      return true;
    if (inner && !isa<MemberExpr>(inner))
      llvm::append_range(pending, inner->children());
  }
  return differs(expression.getSourceRange());
}

} // namespace warplint::host
