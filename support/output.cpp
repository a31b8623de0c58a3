#include "support/output.h"

#include "support/inputs.h"
#include "support/isolate.h"
#include "support/paths.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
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

/// A text of a file, and a copy of it on disk beside that file.
struct Version {
  std::string text;
  std::string copy;
};

struct Staged {
  std::string target;
  bool exists = false;
  /// A renamed file would lack something that the target has.
  bool isInPlace = false;
  /// The old one is kept only where a failure may have to be undone.
  Version fresh, old;
};

/// Gives the new file the old one's owner and mode. Returns whether it can then stand in for it.
bool imitate(int descriptor, const std::string &target, const struct stat &old) {
  bool isOwned = fchown(descriptor, old.st_uid, old.st_gid) == 0;
  return fchmod(descriptor, old.st_mode & ALLPERMS) == 0 && isOwned && old.st_nlink == 1 &&
         getxattr(target.c_str(), "system.posix_acl_access", nullptr, 0) <= 0;
}

std::error_code store(int descriptor, llvm::StringRef text) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  if (std::error_code error = send(out, text))
    return error;
  if (ftruncate(descriptor, static_cast<off_t>(text.size())) != 0 || fsync(descriptor) != 0)
    return llvm::errnoAsErrorCode();
  return {};
}

void discard(Version &version) {
  std::ignore = fs::remove(version.copy);
  llvm::sys::DontRemoveFileOnSignal(std::exchange(version.copy, ""));
}

std::error_code writeCopy(Staged &file, Version &version, const char *suffix) {
  std::string path = file.target + suffix + "-XXXXXX";
  int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0)
    return llvm::errnoAsErrorCode();
  llvm::sys::RemoveFileOnSignal(version.copy = path);
  if (struct stat old{}; stat(file.target.c_str(), &old) == 0)
    file.isInPlace |= !imitate(descriptor, file.target, old);
  else
    fchmod(descriptor, DEFFILEMODE & ~fs::getUmask());
  return store(descriptor, version.text);
}

llvm::Error stage(const std::string &path, Staged &file, bool isAlone) {
  fs::file_status status;
  file.exists = !fs::status(file.target, status);
  // The superuser may write anything, but a file without write permission is meant to stay.
  if (file.exists && (status.permissions() & fs::all_write) == 0)
    return llvm::createStringError("cannot write '" + path + "': the file is read-only");
  std::error_code error =
      file.exists ? fs::access(file.target, fs::AccessMode::Write) : std::error_code();
  error = error ? error : writeCopy(file, file.fresh, ".tmp");
  if (!error && file.exists && (file.isInPlace || !isAlone)) {
    auto old = llvm::MemoryBuffer::getFile(file.target);
    file.old.text = old ? (*old)->getBuffer() : "";
    error = old ? writeCopy(file, file.old, ".old") : old.getError();
  }
  return error ? cannotWrite(path, error) : llvm::Error::success();
}

std::error_code install(const Staged &file, const Version &version) {
  if (!file.isInPlace)
    return fs::rename(version.copy, file.target);
  int descriptor = open(file.target.c_str(), O_WRONLY | O_CLOEXEC);
  return descriptor < 0 ? llvm::errnoAsErrorCode() : store(descriptor, version.text);
}

/// Gives each file its old text again. Returns what to tell of those that could not get it.
std::string undo(std::vector<Staged> &staged) {
  std::string told;
  for (Staged &file : staged) {
    discard(file.fresh);
    auto now = llvm::MemoryBuffer::getFile(file.target);
    if (!file.exists) {
      std::ignore = fs::remove(file.target);
    } else if ((!now || (*now)->getBuffer() != file.old.text) && install(file, file.old)) {
      llvm::sys::DontRemoveFileOnSignal(file.old.copy);
      told += "; the old text of '" + file.target + "' is in '" + std::exchange(file.old.copy, "") +
              "'";
    }
  }
  return told;
}

/// Takes steps that are not one atomic rename. A process of its own session does so, and finishes
/// them if this one is killed. If that one fails or dies, this one undoes them.
llvm::Error commitInSteps(std::vector<Staged> &staged) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  llvm::Expected<std::string> complaint = isolate([&] {
    prctl(PR_SET_PDEATHSIG, 0);
    setsid();
    for (Staged &file : staged) {
      // The copy has reserved the disk space that the text needs.
      if (file.isInPlace)
        discard(file.fresh);
      if (std::error_code error = install(file, file.fresh))
        return llvm::toString(cannotWrite(file.target, error));
    }
    for (Staged &file : staged)
      discard(file.old);
    return std::string();
  });
  std::string why = complaint ? *complaint
                              : "cannot write '" + staged.front().target +
                                    "': " + llvm::toString(complaint.takeError());
  if (!why.empty())
    why += undo(staged);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return why.empty() ? llvm::Error::success() : llvm::createStringError(why);
}

llvm::Error stageAndCommit(const std::map<std::string, std::string> &texts,
                           std::vector<Staged> &staged) {
  for (const auto &[path, text] : texts) {
    staged.push_back({.target = realPath(path), .fresh = {text}});
    if (llvm::Error error = stage(path, staged.back(), texts.size() == 1))
      return error;
  }
  if (staged.empty())
    return llvm::Error::success();
  if (staged.size() > 1 || staged[0].isInPlace)
    return commitInSteps(staged);
  std::error_code error = install(staged[0], staged[0].fresh);
  return error ? cannotWrite(staged[0].target, error) : llvm::Error::success();
}

/// Opens `path`, which it makes if need be, and waits for its lock. The holder before may have
/// renamed another file into its place, whose lock is then the one to take.
int openLocked(const std::string &path) {
  for (;;) {
    int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    fs::file_status opened, named;
    if (descriptor < 0 || llvm::sys::RetryAfterSignal(-1, flock, descriptor, LOCK_EX) != 0 ||
        (!fs::status(descriptor, opened) && !fs::status(path, named) &&
         fs::equivalent(opened, named)))
      return descriptor;
    close(descriptor);
  }
}

} // namespace

llvm::Error replaceFiles(const std::map<std::string, std::string> &texts) {
  std::vector<Staged> staged;
  llvm::Error error = stageAndCommit(texts, staged);
  for (Staged &file : staged) {
    discard(file.fresh);
    discard(file.old);
  }
  return error;
}

llvm::Error updateFile(const std::string &path,
                       llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)> update) {
  bool existed = fs::exists(path);
  if (existed && !fs::is_regular_file(path))
    return llvm::createStringError("cannot update '" + path + "': it is not a regular file");
  int descriptor = openLocked(path);
  if (descriptor < 0)
    return cannotWrite(path, llvm::errnoAsErrorCode());
  llvm::raw_fd_ostream unlocker(descriptor, /*shouldClose=*/true);
  auto old = llvm::MemoryBuffer::getOpenFile(descriptor, path, -1, /*RequiresNullTerminator=*/true,
                                             /*IsVolatile=*/true);
  if (!old)
    return llvm::createFileError(path, old.getError());
  llvm::Expected<std::string> text = update((*old)->getBuffer());
  llvm::Error error = text ? replaceFiles({{path, *text}}) : text.takeError();
  if (error && !existed && (*old)->getBufferSize() == 0)
    std::ignore = fs::remove(realPath(path));
  return error;
}

llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  if (path.empty() || path == "-" || path == "/dev/stdout" || path == "/dev/stderr") {
    llvm::raw_ostream &stream = path == "/dev/stderr" ? llvm::errs() : llvm::outs();
    write(stream);
    stream.flush();
    return llvm::Error::success();
  }
  std::string text;
  llvm::raw_string_ostream buffer(text);
  write(buffer);
  // Only now, as a report reads the sources that it quotes.
  if (llvm::Error error = checkOutput(path))
    return error;
  // A descriptor may be open on a log, which must keep its text.
  bool isDescriptor = path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
  if (!isDescriptor && (!fs::exists(path) || fs::is_regular_file(path)))
    return replaceFiles({{path.str(), std::move(text)}});
  std::error_code error;
  llvm::raw_fd_ostream device(path, error, fs::OF_Append);
  error = error ? error : send(device, text);
  return error ? cannotWrite(path, error) : llvm::Error::success();
}

} // namespace warplint
