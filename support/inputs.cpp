#include "support/inputs.h"

#include "support/paths.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <atomic>
#include <sys/mman.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

/// A set of hashes in memory that forked processes share. 0 marks a free slot.
class SharedSet {
public:
  /// Returns whether `hash` was there, and adds it if `adds`. A full set holds everything.
  bool find(uint64_t hash, bool adds) {
    hash |= uint64_t{1} << 63;
    for (size_t probe = 0; slots != MAP_FAILED && probe < size; ++probe) {
      uint64_t found = 0;
      static_cast<std::atomic<uint64_t> *>(slots)[(hash + probe) % size].compare_exchange_strong(
          found, adds ? hash : 0);
      if (found == 0 || found == hash)
        return found == hash;
    }
    return true;
  }

private:
  static constexpr size_t size = 1 << 19;
  void *slots = mmap(nullptr, size * sizeof(uint64_t), PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
};

/// Made at start-up, so that it precedes every fork.
SharedSet inputs;

std::function<void(const std::string &)> listener;

/// The time tells a new file from a deleted one whose number it got.
uint64_t identityOf(const auto &status) {
  return llvm::hash_combine(status.getUniqueID().getDevice(), status.getUniqueID().getFile(),
                            status.getLastModificationTime().time_since_epoch().count());
}

/// For a file that is yet to be made.
uint64_t nameOf(llvm::StringRef path) {
  std::string full = realPath(absolutePath(path));
  return llvm::hash_combine(realPath(llvm::sys::path::parent_path(full)),
                            llvm::sys::path::filename(full));
}

bool isNamedAsInput(llvm::StringRef path) {
  return isHeader(path) ||
         llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c", ".ptx", ".py"},
                            llvm::sys::path::extension(path)) ||
         llvm::is_contained({".warplint.toml", "compile_commands.json"},
                            llvm::sys::path::filename(path));
}

class NotingFileSystem : public vfs::ProxyFileSystem {
public:
  NotingFileSystem() : ProxyFileSystem(vfs::createPhysicalFileSystem().release()) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &name) override {
    auto file = ProxyFileSystem::openFileForRead(name);
    if (llvm::ErrorOr<vfs::Status> status = file ? (*file)->status() : file.getError())
      inputs.find(identityOf(*status), /*adds=*/true);
    if (listener)
      listener(absolutePath(name.str(), getCurrentWorkingDirectory().get()));
    return file;
  }
};

} // namespace

void noteInput(llvm::StringRef path) {
  if (fs::file_status status; !fs::status(path, status))
    inputs.find(identityOf(status), /*adds=*/true);
  else
    inputs.find(nameOf(path), /*adds=*/true);
}

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> readInput(llvm::StringRef path) {
  noteInput(path);
  if (listener)
    listener(absolutePath(path));
  return llvm::MemoryBuffer::getFile(path);
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> inputFileSystem() {
  return llvm::makeIntrusiveRefCnt<NotingFileSystem>();
}

InputListener::InputListener(std::function<void(const std::string &)> listen) {
  listener = std::move(listen);
}

InputListener::~InputListener() { listener = nullptr; }

llvm::Error checkOutput(llvm::StringRef path) {
  fs::file_status status;
  bool exists = !fs::status(path, status);
  if (path.empty() || path == "-" || (exists && !fs::is_regular_file(status)))
    return llvm::Error::success();
  if ((exists && inputs.find(identityOf(status), /*adds=*/false)) ||
      inputs.find(nameOf(path), /*adds=*/false))
    return llvm::createStringError("will not write '" + path + "': it is an input of this run");
  if (status.getSize() != 0 && (isNamedAsInput(path) || isNamedAsInput(realPath(path))))
    return llvm::createStringError("will not write '" + path +
                                   "': it is a source or a setting of the project");
  return llvm::Error::success();
}

} // namespace warplint
