#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace warplint {

/// All that a compiler prints for `command`, a question that compiles nothing; empty if it cannot
/// be run. Each question is put once. It runs in `directory` if that is given.
std::string answerTo(llvm::ArrayRef<std::string> command, const std::string &directory = "",
                     unsigned secondsLimit = 60);

} // namespace warplint
