#pragma once

#include "analysis/report/report.h"
#include "project/comments/directives.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace warplint {

/// Whether the glob `pattern` matches the check's full name.
bool namesCheck(llvm::StringRef pattern, Check check);

/// Whether the directive governs the access's own line, or a call that leads there.
bool governs(const Directive &directive, const Access &access);

/// Elements of `Directive::patterns`.
using UsedPatterns = llvm::SmallPtrSet<const std::string *, 8>;

/// By a comment at the finding, or by one at each of its accesses. Adds to the patterns `used`.
bool isSuppressed(const Finding &finding, const Report &report,
                  llvm::ArrayRef<Directive> directives, UsedPatterns &used);

/// Drops those of `findings` that are suppressed or lie in `excluded` files, where there is no
/// parse: the comments are read from disk.
void dropSuppressed(std::vector<Finding> &findings, const Report &report,
                    llvm::ArrayRef<std::string> excluded);

} // namespace warplint
