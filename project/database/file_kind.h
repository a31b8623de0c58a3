#pragma once

#include "analysis/report/outcome.h"

namespace warplint {

enum class FileKind {
  /// Also whatever cannot be read, and text of no other kind: only the parse can tell.
  Source,
  Ptx,
  Cubin,
  /// A fatbin, an object, a library or an executable.
  Container,
  Other,
};

/// By its contents, unless it is named as a source.
FileKind kindOfFile(const std::string &path);

/// Whether `path` is a cubin with Triton's description of it beside it.
bool isTritonCubin(llvm::StringRef path);

inline constexpr const char *otherKindMessage =
    "this is not CUDA source, PTX, a cubin, a fatbin, an object, a library or an executable";

/// If `path` failed to parse and shows no sign of being meant as a source, puts `otherKindMessage`
/// in place of Clang's errors.
void explainOtherKind(const std::string &path, Outcome &outcome);

} // namespace warplint
