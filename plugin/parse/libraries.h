#pragma once

namespace clang {
class Decl;
} // namespace clang

namespace warplint {

/// Whether `decl` belongs to the compiler, the system or the CUDA toolkit.
bool isSystem(const clang::Decl &decl);

/// The same, or whether it stands in a header of a well-known library; see `isLibraryHeader`.
bool isInLibrary(const clang::Decl &decl);

} // namespace warplint
