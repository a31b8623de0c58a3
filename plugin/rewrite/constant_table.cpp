// Constant memory serves one address at a time. As a `__device__` variable the same table is read
// through L1, and the host's `cudaMemcpyToSymbol` works on both.

#include "plugin/lower/reach.h"
#include "plugin/rewrite/rewriters.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

const CUDAConstantAttr *writtenSpace(const VarDecl &variable) {
  const auto *space = variable.getAttr<CUDAConstantAttr>();
  return space && !space->isImplicit() && !space->isInherited() ? space : nullptr;
}

} // namespace

std::optional<Rewrite> moveTableToGlobal(const Occurrence &occurrence, StringRef table) {
  Subject &subject = occurrence.subject;
  const SourceManager &sources = subject.ast.getSourceManager();
  std::string name = plainName(table);
  const VarDecl *variable = nullptr;
  for (const Decl *definition : subject.codeOf(occurrence.kernel).definitions)
    forEachStatement(*definition, [&](const Stmt &part) {
      if (const VarDecl *used = isa<DeclRefExpr>(part) ? variableIn(&cast<Expr>(part)) : nullptr;
          used && identifierOf(used) == name && used->hasAttr<CUDAConstantAttr>())
        variable = used;
    });
  if (!variable)
    return std::nullopt;

  Proof proof(subject);
  Editor editor(proof);
  for (const VarDecl *each : variable->redecls()) {
    if (each->hasExternalStorage())
      proof.markUnsafe(each->getLocation(), "other files may declare '" + name + "' too");
    const CUDAConstantAttr *space = writtenSpace(*each);
    if (!space)
      continue;
    SourceLocation word = sources.getExpansionLoc(space->getLocation());
    if (editor.textOf(word) != "__constant__")
      proof.refuse(word, "a macro hides the text to change");
    const auto *device = each->getAttr<CUDADeviceAttr>();
    if (device && !device->isImplicit() && !device->isInherited())
      editor.add(
          CharSourceRange::getCharRange(
              word, word.getLocWithOffset(
                        static_cast<int>(strlen("__constant__")) +
                        StringRef(sources.getCharacterData(word)).starts_with("__constant__ "))),
          "");
    else
      editor.replace(word, "__device__");
  }
  proof.restOnNoWord(subject.codeOf(occurrence.kernel), [](StringRef word) {
    return word.contains("onstant") || word.contains("asm");
  });
  return editor.finish("move '" + name + "' from constant to global memory",
                       /*affectsAllKernels=*/true);
}

} // namespace warplint
