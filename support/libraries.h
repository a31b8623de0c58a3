#pragma once

// Whose code a file holds, as far as its path tells.

#include <llvm/ADT/StringRef.h>

namespace warplint {

/// Whether `path` names a header of a well-known CUDA library. Most builds include these with -I,
/// and yet their lines are not the user's to change.
bool isLibraryHeader(llvm::StringRef path);

/// Whether it names a header of a library that comes with the CUDA toolkit, in whatever copy.
bool isToolkitLibraryHeader(llvm::StringRef path);

/// Whether the absolute `path` lies where the system, a toolkit, Triton or Numba is installed. It
/// serves where no parse tells which headers are the system's, and may be of another machine.
bool isSystemPath(llvm::StringRef path);

} // namespace warplint
