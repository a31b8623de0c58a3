#pragma once

// The files that this run has read, in this process or in any `Child`. `writeOutput` replaces none
// of them. Parses, compiles and cache hits note theirs, so a command only has to use `readInput`.

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

#include <functional>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

/// Protects the file at `path` under all its names, also if it does not exist yet.
void noteInput(llvm::StringRef path);

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> readInput(llvm::StringRef path);

/// The disk, with a working directory of its own. Each file that is opened through it is noted.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> inputFileSystem();

/// While it lives, `listen` hears of each file that this process reads in either of those ways.
struct InputListener {
  explicit InputListener(std::function<void(const std::string &)> listen);
  InputListener(const InputListener &) = delete;
  InputListener &operator=(const InputListener &) = delete;
  ~InputListener();
};

/// Fails if `path` is an input so far, or an existing source, configuration or database. The latter
/// catches `-o *.cu`, which names a source that the run then does not read.
llvm::Error checkOutput(llvm::StringRef path);

} // namespace warplint
