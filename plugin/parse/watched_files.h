#pragma once

#include "support/observations.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

/// `files`, but noting in `observations` all that its user finds out. Our built-in headers are
/// left out.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
watch(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, Observations &observations);

} // namespace warplint
