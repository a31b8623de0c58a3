#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

/// Facts about the disk, each a state, a space and an absolute path. The state is "absent",
/// "present", or the hash of the contents.
using Observations = std::set<std::string>;

/// `files`, but noting in `observations` all that its user finds out. Our built-in headers are
/// left out.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
watch(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, Observations &observations);

bool stillHolds(llvm::StringRef observation);

/// 128 bits, in hexadecimal.
std::string hashOf(llvm::StringRef text);

} // namespace warplint
