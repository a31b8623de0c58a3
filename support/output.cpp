#include "support/output.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <sys/stat.h>
#include <unistd.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error cannotWrite(llvm::StringRef path, std::error_code why) {
  return llvm::createStringError("cannot write '" + path + "': " + why.message());
}

std::error_code send(llvm::raw_fd_ostream &out, llvm::StringRef text) {
  // Past `ulimit -f` the write must fail, and not end the process.
  struct sigaction ignore{};
  struct sigaction before{};
  ignore.sa_handler = SIG_IGN;
  sigaction(SIGXFSZ, &ignore, &before);
  out << text;
  out.flush();
  sigaction(SIGXFSZ, &before, nullptr);
  std::error_code error = out.error();
  out.clear_error();
  return error;
}

} // namespace

llvm::Error replaceFiles(const std::map<std::string, std::string> &texts) {
  // From each temporary file to the one it replaces.
  std::map<std::string, std::string> staged;
  llvm::scope_exit discard([&] {
    for (const auto &entry : staged) {
      std::ignore = fs::remove(entry.first);
      llvm::sys::DontRemoveFileOnSignal(entry.first);
    }
  });
  for (const auto &[path, text] : texts) {
    llvm::SmallString<128> target;
    if (fs::real_path(path, target))
      target = path;
    else if (std::error_code error = fs::access(target, fs::AccessMode::Write))
      return cannotWrite(path, error);
    std::string temporary = (target + ".tmp-XXXXXX").str();
    int descriptor = mkstemp(temporary.data());
    if (descriptor < 0)
      return cannotWrite(path, llvm::errnoAsErrorCode());
    staged[temporary] = target.str();
    llvm::sys::RemoveFileOnSignal(temporary);
    llvm::ErrorOr<fs::perms> old = fs::getPermissions(target);
    fchmod(descriptor, old ? static_cast<mode_t>(*old) : 0666 & ~fs::getUmask());
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    if (std::error_code error = send(out, text))
      return cannotWrite(path, error);
    if (fsync(descriptor) != 0)
      return cannotWrite(path, llvm::errnoAsErrorCode());
  }
  for (const auto &[temporary, target] : staged)
    if (std::error_code error = fs::rename(temporary, target))
      return cannotWrite(target, error);
  return llvm::Error::success();
}

llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  if (path.empty() || path == "-" || path == "/dev/stdout") {
    write(llvm::outs());
    llvm::outs().flush();
    return llvm::Error::success();
  }
  std::string text;
  llvm::raw_string_ostream buffer(text);
  write(buffer);
  if (!fs::exists(path) || fs::is_regular_file(path))
    return replaceFiles({{path.str(), std::move(text)}});
  std::error_code error;
  llvm::raw_fd_ostream device(path, error);
  error = error ? error : send(device, text);
  return error ? cannotWrite(path, error) : llvm::Error::success();
}

} // namespace warplint
