#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warplint {

/// nvcc pastes its arguments into commands for a shell, some between double quotes and some bare.
/// Fails unless each character of `arguments` is known to be mere text in the place that it gets.
llvm::Error checkForShell(llvm::ArrayRef<std::string> arguments);

} // namespace warplint
