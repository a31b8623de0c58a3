#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint {

/// `path` without dots, resolved against `base` or else the working directory.
std::string absolutePath(llvm::StringRef path, llvm::StringRef base = "");

/// `path` without symbolic links, if it exists. Files are told apart by this name.
std::string realPath(llvm::StringRef path);

/// The part of `path` below the folder `base`, or all of `path` if it lies elsewhere.
std::string pathBelow(llvm::StringRef path, llvm::StringRef base);

/// Whether `path` names a file that others include, rather than one that is compiled.
bool isHeader(llvm::StringRef path);

/// Whether one of `globs` matches `path` or a folder above it.
bool isExcluded(llvm::StringRef path, llvm::ArrayRef<std::string> globs);

} // namespace warplint
