#include "plugin/parse/watched_files.h"

#include "plugin/parse/nvcc_dialect.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

namespace vfs = llvm::vfs;

class WatchedFile : public vfs::File {
public:
  WatchedFile(std::unique_ptr<vfs::File> file, std::string path, Observations &observations)
      : file(std::move(file)), path(std::move(path)), observations(observations) {}

  llvm::ErrorOr<vfs::Status> status() override { return file->status(); }
  llvm::ErrorOr<std::string> getName() override { return file->getName(); }
  std::error_code close() override { return file->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &name, int64_t size, bool needsNull, bool) override {
    // A copy, unlike a mapping, cannot change between our hash and the parse.
    auto buffer = file->getBuffer(name, size, needsNull, /*IsVolatile=*/true);
    observations.insert((buffer ? hashOf((*buffer)->getBuffer()) : "unreadable") + " " + path);
    return buffer;
  }

private:
  std::unique_ptr<vfs::File> file;
  std::string path;
  Observations &observations;
};

class WatchedFileSystem : public vfs::ProxyFileSystem {
public:
  WatchedFileSystem(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files, Observations &observations)
      : ProxyFileSystem(std::move(files)), observations(observations) {}

  bool exists(const llvm::Twine &name) override { return static_cast<bool>(status(name)); }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &name) override {
    llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(name);
    note(name, static_cast<bool>(found));
    return found;
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &name) override {
    auto file = ProxyFileSystem::openFileForRead(name);
    std::string path = note(name, static_cast<bool>(file));
    if (!file || path.empty())
      return file;
    return std::make_unique<WatchedFile>(std::move(*file), path, observations);
  }

private:
  /// Returns the absolute path, or nothing for a file that is not watched.
  std::string note(const llvm::Twine &name, bool isPresent) {
    llvm::SmallString<128> path;
    name.toVector(path);
    if (makeAbsolute(path) || path.starts_with(builtInFolder))
      return "";
    observations.insert(((isPresent ? "present " : "absent ") + path).str());
    return path.str().str();
  }

  Observations &observations;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> watch(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files,
                                                Observations &observations) {
  return llvm::makeIntrusiveRefCnt<WatchedFileSystem>(std::move(files), observations);
}

} // namespace warplint
