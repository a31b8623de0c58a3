// A helper that other kernels or the host use too cannot change. The kernel gets a copy of its own.

#include "plugin/rewrite/kernel_draft.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {

void KernelDraft::borrowHelpers(StringRef ending) {
  suffix = ending;
  const SourceManager &sources = subject.ast.getSourceManager();
  for (const Decl *definition : code.definitions)
    if (const auto *helper = dyn_cast<FunctionDecl>(definition);
        helper && helper->getBody() && !owns(helper) && !isSystem(*helper) &&
        helper->getIdentifier() && !isa<CXXMethodDecl>(helper) &&
        !helper->hasAttr<CUDAGlobalAttr>() && isFound(*helper->getBody()))
      borrowed.push_back(helper);
  llvm::sort(borrowed, [&](const FunctionDecl *a, const FunctionDecl *b) {
    return sources.isBeforeInTranslationUnit(a->getLocation(), b->getLocation());
  });
  llvm::append_range(own, borrowed);
  style = Style(own, subject.unit.preprocessor);
}

void KernelDraft::copyHelper(const FunctionDecl &helper) {
  const FunctionDecl *pattern = helper.getTemplateInstantiationPattern();
  const Decl *text = pattern && pattern->getDescribedFunctionTemplate()
                         ? cast<Decl>(pattern->getDescribedFunctionTemplate())
                         : &helper;
  Draft::Span whole = draft.spanOf(
      subject.ast.getSourceManager().getExpansionRange(text->getSourceRange()).getAsRange());
  if (!draft.changes(whole))
    return;
  if (!text->isFirstDecl() || helper.isConstexpr() ||
      helper.getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
    return proof.refuse(helper.getLocation(),
                        "'" + helper.getName() + "' serves other code too, and cannot be copied");
  std::string name =
      style.fresh(llvm::convertToSnakeFromCamelCase(helper.getName()) + "_" + suffix);
  draft.replace(draft.spanOf(helper.getLocation()), name);
  if (const auto *host = helper.getAttr<CUDAHostAttr>()) {
    Draft::Span word =
        draft.spanOf(subject.ast.getSourceManager().getExpansionLoc(host->getLocation()));
    bool isBoth = draft.text(word) != "__host__";
    draft.replace({word.begin, word.end.getLocWithOffset(!isBoth)},
                  isBoth ? "inline __device__" : "");
  }
  draft.keepOriginal(whole);
  for (const DeclRefExpr *use : code.usesOf(helper)) {
    if (!owns(code.functionOf(*use)))
      refuse(use, "'" + helper.getName() + "' is called from code that cannot change");
    draft.rename(draft.spanOf(use->getLocation()), helper.getName(), name);
  }
}

std::optional<Rewrite> inOwnHelpers(const Occurrence &occurrence, const Rewrite &rewrite) {
  std::optional<Rewrite> own =
      rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
        kernel.borrowHelpers("padded");
        for (const auto &[range, text] : rewrite.edits) {
          Draft::Span span{kernel.subject.files.find(range),
                           kernel.subject.files.find({range.file, range.endLine, range.endColumn})};
          if (llvm::none_of(kernel.own, [&](auto *it) { return contains(*it, span.begin); }))
            return std::nullopt;
          kernel.draft.replace(span, text);
        }
        kernel.proof.unsafe = rewrite.unsafe;
        return rewrite.action + ", in a helper of its own for '" + kernel.kernel.getNameAsString() +
               "'";
      });
  return own && !own->refusal ? own : std::nullopt;
}

} // namespace warplint
