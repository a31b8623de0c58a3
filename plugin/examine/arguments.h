#pragma once

#include "analysis/report/launch.h"

#include <llvm/Support/Error.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

struct ArgumentValue {
  /// The position of the kernel's parameter.
  unsigned parameter = 0;
  ArgumentField field;
};

/// The bytes that `name=text` stands for. `name` is a parameter, or a part of one as in
/// "view.stride[1]". Gives nothing if the kernel has no such parameter.
llvm::Expected<std::optional<ArgumentValue>>
parseArgument(const clang::FunctionDecl &kernel, llvm::StringRef name, llvm::StringRef text);

} // namespace warplint
