#include "plugin/lower/reach.h"
#include "plugin/rewrite/rewriters.h"
#include "project/clang_versions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

StringRef nameOf(const CXXRecordDecl &record) {
  const TypedefNameDecl *alias = record.getTypedefNameForAnonDecl();
  return alias ? alias->getName() : record.getName();
}

/// The struct called `name` among the types of the kernel's expressions, if there is just one.
const CXXRecordDecl *findStruct(const Code &code, StringRef name) {
  llvm::SetVector<const CXXRecordDecl *> found;
  for (const Decl *definition : code.definitions)
    forEachStatement(*definition, [&](const Stmt &statement) {
      const auto *expression = dyn_cast<Expr>(&statement);
      if (!expression || expression->getType().isNull())
        return;
      const CXXRecordDecl *record =
          expression->getType()->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
      if (record && record->hasDefinition() && nameOf(*record) == name)
        found.insert(record->getDefinition());
    });
  return found.size() == 1 ? found.front() : nullptr;
}

} // namespace

Rewrite alignStruct(const Occurrence &occurrence, StringRef recordName, unsigned bytes) {
  Subject &subject = occurrence.subject;
  const FunctionDecl &kernel = occurrence.kernel;
  std::string name = plainName(recordName);
  std::string action = llvm::formatv("align '{0}' to {1} bytes", name, bytes);
  Proof proof(subject);
  Editor editor(proof);
  const CXXRecordDecl *record = findStruct(subject.codeOf(kernel), name);
  const CXXRecordDecl *written = record ? record->getTemplateInstantiationPattern() : nullptr;
  written = written ? written : record;
  if (!record || record->isInvalidDecl() || record->isLambda() || written->getQualifier() ||
      !llvm::isPowerOf2_32(bytes)) {
    proof.refuse({}, "no single plain struct has that name");
    return editor.finish(action);
  }

  // nvcc takes the two spellings only in one order, so follow the one that is there.
  bool hasAttribute = llvm::any_of(written->attrs(), [](const Attr *attribute) {
    return !attribute->isImplicit() && attribute->isGNUAttribute();
  });
  editor.insertBefore(written->getIdentifier() ? written->getLocation()
                                               : written->getBraceRange().getBegin(),
                      llvm::formatv(hasAttribute ? "__align__({0}) " : "alignas({0}) ", bytes));

  uint64_t size = subject.ast.getTypeSizeInChars(typeOfRecord(*record)).getQuantity();
  uint64_t aligned = llvm::alignTo(size, bytes);
  proof.unsafe =
      aligned == size
          ? llvm::formatv("changes the layout of what holds a '{0}', and each must then be aligned",
                          name)
                .str()
          : llvm::formatv("changes the layout of '{0}', which grows from {1} to {2} bytes", name,
                          size, aligned)
                .str();
  return editor.finish(action, /*affectsAllKernels=*/true);
}

} // namespace warplint
