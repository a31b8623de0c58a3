#pragma once

#include "plugin/source/files.h"
#include "project/settings.h"

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace warplint {

struct Report;

/// Drops the findings that are suppressed or lie in excluded files, and adds those for stale
/// suppressions and for failed assertions. `definitions` were analysed. Paths must be absolute.
void obeyDirectives(Report &report, const clang::ASTContext &ast,
                    llvm::ArrayRef<const clang::Decl *> definitions, const Settings &settings,
                    SourceFiles &files);

} // namespace warplint
