#pragma once

#include "plugin/parse/parse.h"

#include <clang/Basic/SourceLocation.h>

namespace warplint {

/// The conditional directives of the user's files.
struct Conditionals {
  /// The text that was skipped, and the whole of each header beside it that only such text
  /// includes.
  std::vector<clang::SourceRange> skipped;
  /// From each `#if`, `#elif` or `#else` to the next directive of its group, taken or not. Include
  /// guards are left out.
  std::vector<clang::SourceRange> branches;
};

/// Preprocesses again, as a finished parse keeps no record of this. The ranges are in `sources`.
Conditionals findConditionals(const Parse &parse, clang::SourceManager &sources);

} // namespace warplint
