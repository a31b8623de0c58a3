#pragma once

// Another program cannot read `Source::contents`, so it gets a tree that mirrors the source's
// folders. With /p/k.h edited:
//
//   FOLDER/warplint-edited/p/k.h        the edited text
//   FOLDER/warplint-edited/p/main.cu    a link to /p/main.cu, whose `#include "k.h"` finds that
//   text

#include "project/source.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace warplint {

/// Builds the tree in `folder`, and returns a source without `contents` that compiles to the same.
/// `inputs` are the absolute paths of the files that the source reads.
llvm::Expected<Source> writeEditedTree(const Source &source, llvm::ArrayRef<std::string> inputs,
                                       const std::string &folder);

/// What `path` mirrors if it lies in such a tree, and else itself.
llvm::StringRef originalPath(llvm::StringRef path);

/// A compiler's message, with each path in the tree of `folder` replaced by the one that it
/// mirrors.
std::string withoutTree(std::string message, const std::string &folder);

/// `disassembly` with each path in such a tree replaced by the one that it mirrors. It is an error
/// if the compiler found a way past the tree to a file that `source` replaces.
llvm::Expected<std::string> withOriginalPaths(llvm::StringRef disassembly, const Source &source);

} // namespace warplint
