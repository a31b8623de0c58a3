#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace warplint {

/// All that a compiler prints for `command`, a question that compiles nothing; empty if it cannot
/// be run. Each question is put once.
std::string answerTo(llvm::ArrayRef<std::string> command);

} // namespace warplint
