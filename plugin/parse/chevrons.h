#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {

/// `text` with the chevrons of each launch put together: `k << <1, 32 >> > (p)`, which nvcc takes
/// and Visual Studio writes, becomes `k <<< 1, 32 >>>  (p)`. All else keeps its line and column.
/// None if nothing changes.
std::optional<std::string> joinChevrons(llvm::StringRef text);

/// `files`, with `joinChevrons` applied to all that is read.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withJoinedChevrons(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace warplint
