#pragma once

#include "project/source.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// The file that `preprocessor` read, with its flags, for a parse of our own. clang-tidy's will not
/// do: it may be for the host side, and a check does not get to see its errors.
llvm::Expected<Source> sourceOf(const clang::Preprocessor &preprocessor);

} // namespace warplint
