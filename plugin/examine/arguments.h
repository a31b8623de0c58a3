#pragma once

#include "project/configuration/given_launch.h"

#include <llvm/Support/Error.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// The bytes that `name=text` stands for. `name` is a parameter, its position from 1, or a part of
/// one as in "view.stride[1]". Gives nothing if the kernel has no such parameter.
llvm::Expected<std::optional<ArgumentValue>>
parseArgument(const clang::FunctionDecl &kernel, llvm::StringRef name, llvm::StringRef text);

} // namespace warplint
