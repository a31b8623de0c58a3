#pragma once

#include "analysis/report/report.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace warplint {

/// `text` after `edits`, which all belong to its file. Equal edits count once. Edits that overlap
/// or lie outside the text are an error.
llvm::Expected<std::string> applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits);

/// Each fix is proven alone. For tools that apply all safe fixes in one pass, this leaves one for
/// each kernel: repeats of it are dropped, and others become unsafe.
void keepOneFixPerKernel(Report &report);

} // namespace warplint
