#include "plugin/parse/libraries.h"

#include "support/libraries.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {

bool isSystem(const Decl &decl) {
  // A builtin is declared at its first use, and the user's code may declare it again.
  if (const auto *function = dyn_cast<FunctionDecl>(&decl);
      function && !function->isDefined() && function->getBuiltinID() != 0)
    return true;
  SourceLocation location = decl.getLocation();
  return location.isInvalid() || decl.getASTContext().getSourceManager().isInSystemHeader(location);
}

bool isInLibrary(const Decl &decl) {
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  return isSystem(decl) ||
         isLibraryHeader(sources.getFilename(sources.getExpansionLoc(decl.getLocation())));
}

} // namespace warplint
