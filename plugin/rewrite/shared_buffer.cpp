#include "plugin/rewrite/shared_buffer.h"

#include "plugin/rewrite/launch_edits.h"
#include "plugin/rewrite/shared_array.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {

uint64_t staticSharedBytes(const KernelDraft &kernel) {
  uint64_t bytes = 0;
  for (const VarDecl *variable : sharedVariablesIn(kernel.code))
    if (!variable->getType()->isIncompleteArrayType())
      bytes += kernel.reader.sizeOf(variable->getType());
  return bytes;
}

uint64_t spareSharedBytes(KernelDraft &kernel) {
  uint64_t dynamic = 0;
  if (canEditLaunches(kernel) || llvm::any_of(sharedVariablesIn(kernel.code), [](auto *it) {
        return it->getType()->isIncompleteArrayType();
      }))
    editLaunches(kernel, [&](LaunchText &launch) {
      dynamic = std::max(dynamic, launch.sharedBytes.most().value_or(0));
      return launch.sharedBytes.most() ? "" : "the size of its shared memory is not known";
    });
  for (const VarDecl *variable : sharedVariablesIn(kernel.code))
    kernel.proof.restOn(*variable);
  return mostStagedBytes - std::min(mostStagedBytes, staticSharedBytes(kernel) + dynamic);
}

std::string arrayWords(const Touch &touch) {
  const VarDecl *array = touch.place.base ? touch.place.base->variable : nullptr;
  return array ? llvm::convertToSnakeFromCamelCase(array->getName().trim('_')) + "_" : "";
}

std::string sharedType(QualType type, const Expr &element, KernelDraft &kernel, bool asWords) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (type.isVolatileQualified() || type->isArrayType() ||
      !type.isTriviallyCopyableType(kernel.subject.ast) ||
      (record &&
       ((!asWords && !record->hasTrivialDefaultConstructor()) || !record->hasNameForLinkage())))
    kernel.refuse(&element, "its type cannot pass through shared memory");
  return kernel.style.spell(type);
}

uint64_t plannedBytes(const Touch &touch, KernelDraft &kernel) {
  uint64_t bytes = touch.bytes;
  for (const FunctionDecl *instance : kernel.subject.kernels)
    if (const TemplateArgumentList *arguments = instance->getTemplateSpecializationArgs();
        arguments && isSameText(*instance, kernel.kernel))
      for (const TemplateArgument &argument : arguments->asArray())
        if (argument.getKind() == TemplateArgument::Type &&
            argument.getAsType()->isArithmeticType())
          bytes = std::max(bytes, kernel.subject.ast.getTypeSize(argument.getAsType()) / 8);
  return bytes;
}

bool isAsOften(const Stmt &later, const Stmt &first, const Effects &effects, const Code &code) {
  const Stmt *scope = &first;
  while (scope && !code.encloses(scope, later))
    scope = code.parentOf(*scope);
  return scope && isUnconditional(first, *scope, code) && isUnconditional(later, *scope, code) &&
         loopsAround(first, code) == loopsAround(later, code) &&
         llvm::none_of(effects.jumps, [&](const Stmt *jump) {
           const SourceManager &sources =
               code.functionOf(first)->getASTContext().getSourceManager();
           return sources.isBeforeInTranslationUnit(first.getBeginLoc(), jump->getBeginLoc()) &&
                  sources.isBeforeInTranslationUnit(jump->getBeginLoc(), later.getBeginLoc());
         });
}

std::vector<const Expr *> termsOf(const Expr &index, const Effects &inner, FormReader &reader) {
  const Expr *value = index.IgnoreParenImpCasts();
  const VarDecl *variable = variableIn(value);
  if (const Expr *definition =
          inner.declared.contains(variable) ? reader.definitionOf(*variable) : nullptr)
    return termsOf(*definition, inner, reader);
  const auto *sum = dyn_cast<BinaryOperator>(value);
  if (!sum || sum->getOpcode() != BO_Add || sum->getOperatorLoc().isMacroID())
    return {index.IgnoreImpCasts()};
  std::vector<const Expr *> terms = termsOf(*sum->getLHS(), inner, reader);
  llvm::append_range(terms, termsOf(*sum->getRHS(), inner, reader));
  return terms;
}

std::string sumOf(llvm::ArrayRef<const Expr *> terms, Draft &draft) {
  Lines texts;
  for (const Expr *term : terms)
    texts.push_back(asTerm(draft.text(*term)));
  return llvm::join(texts, " + ");
}

void relyOnWholeWarps(KernelDraft &kernel) {
  if (kernel.occurrence.dependsOnData())
    kernel.proof.markUnsafe({}, "it pays only if data leaves most warps whole");
}

WarpNames::WarpNames(KernelDraft &kernel)
    : lane(kernel.style.fresh("lane")), active(kernel.style.fresh("active")),
      isWhole(kernel.style.fresh("is_whole_warp")),
      declarations{"const int " + lane + " = " + asOperand(kernel.threadInBlock()) + " % 32;",
                   "const unsigned " + active + " = __activemask();"} {}

} // namespace warplint
