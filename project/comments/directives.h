#pragma once

#include "analysis/report/location.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace warplint {

/// A comment that speaks to warplint.
struct Directive {
  enum class Kind {
    /// NOLINT, NOLINTNEXTLINE, or NOLINTBEGIN up to its NOLINTEND.
    Suppress,
    /// `warplint: ideal`, for its own line, or for the next if it stands alone.
    Ideal,
  };

  Kind kind = Kind::Suppress;
  /// The comment.
  Location location;
  /// The lines it governs.
  unsigned firstLine = 0;
  unsigned lastLine = 0;
  /// Globs of the suppressed checks' full names.
  std::vector<std::string> patterns;
  /// The line of the innermost #if around it, or 0. The parse may have skipped what it governs.
  unsigned conditionalLine = 0;

  bool governs(const Location &place) const {
    return place.line >= firstLine && place.line <= lastLine && place.file == location.file;
  }
};

/// The directives in C++ `text`, which a zero byte must follow. `locate` gives the place of the
/// bytes between two offsets, and is asked in the order of the text.
std::vector<Directive> findDirectives(llvm::StringRef text,
                                      llvm::function_ref<Location(size_t, size_t)> locate);

/// The directives in a file of C++ or Python on disk, with `path` in their locations. None if it
/// cannot be read.
std::vector<Directive> readDirectives(const std::string &path);

} // namespace warplint
