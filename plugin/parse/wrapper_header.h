#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

/// Clang starts each CUDA source with a header that has `#include "cuda.h"` and the like. Those
/// would find a project's own `cuda.h` through its `-I`, which nvcc does not read unasked. In these
/// files the header also lies among each toolkit's, where such includes then look first.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withWrapperInToolkit(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace warplint
