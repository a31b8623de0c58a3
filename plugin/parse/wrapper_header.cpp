#include "plugin/parse/wrapper_header.h"

#include "project/tools/clang_installation.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

class WrapperFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &name) override {
    llvm::ErrorOr<llvm::vfs::Status> found = ProxyFileSystem::status(realName(name));
    return found ? llvm::vfs::Status::copyWithNewName(*found, name) : found;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &name) override {
    return llvm::vfs::File::getWithPath(ProxyFileSystem::openFileForRead(realName(name)), name);
  }

  bool exists(const llvm::Twine &name) override { return ProxyFileSystem::exists(realName(name)); }

private:
  std::string realName(const llvm::Twine &name) {
    constexpr const char *wrapper = "/__clang_cuda_runtime_wrapper.h";
    std::string path = name.str();
    llvm::StringRef folder = path;
    return folder.consume_back(wrapper) && ProxyFileSystem::exists(folder + "/crt/host_defines.h")
               ? clangResources() + "/include" + wrapper
               : path;
  }
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withWrapperInToolkit(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<WrapperFileSystem>(std::move(files));
}

} // namespace warplint
