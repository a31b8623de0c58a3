#include "support/tools.h"

#include "support/isolate.h"
#include "support/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warplint {
namespace {

using Clock = std::chrono::steady_clock;

sigset_t awaitedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    sigaddset(&signals, signal);
  return signals;
}

/// The first line that speaks of an error, else the last.
std::string causeIn(const std::string &log) {
  auto file = llvm::MemoryBuffer::getFile(log);
  llvm::StringRef cause;
  for (llvm::StringRef line : llvm::split(file ? (*file)->getBuffer().trim() : "", '\n')) {
    cause = line.trim();
    if (line.contains_insensitive("error") || line.contains("fatal"))
      break;
  }
  constexpr size_t longest = 400;
  std::string text = cause.take_front(longest).str();
  for (const char *sign :
       {"out of memory", "bad_alloc", "memory exhausted", "cannot allocate memory"})
    if (file && (*file)->getBuffer().contains_insensitive(sign))
      return "it needs more than " + std::to_string(Child::gibibytesLimit) + " GiB of memory (" +
             text + ")";
  return text;
}

} // namespace

Tools::Tools(std::string scratch, unsigned secondsLimit)
    : scratch(std::move(scratch)), secondsLimit(secondsLimit),
      deadline(Clock::now() + std::chrono::seconds(secondsLimit)) {}

llvm::Expected<std::unique_ptr<Tools>> Tools::open(unsigned secondsLimit) {
  sigset_t signals = awaitedSignals();
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  llvm::SmallString<128> scratch;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("warplint", scratch))
    return llvm::createStringError("cannot create a temporary folder: " + error.message());
  std::ignore = llvm::sys::fs::make_absolute(scratch);
  setenv("TMPDIR", scratch.c_str(), 1);
  return std::unique_ptr<Tools>(new Tools(scratch.str().str(), secondsLimit));
}

Tools::~Tools() { std::ignore = llvm::sys::fs::remove_directories(scratch); }

llvm::Error Tools::run(llvm::ArrayRef<std::string> words, const std::string &directory,
                       int output) {
  std::string log = scratch + "/log";
  int errors = -1;
  if (std::error_code error = llvm::sys::fs::openFileForWrite(log, errors))
    return llvm::createFileError(log, error);
  llvm::Expected<int> process = startTool(words, directory, output < 0 ? errors : output, errors);
  close(errors);
  if (!process)
    return process.takeError();
  std::string name = llvm::sys::path::filename(words[0]).str();
  sigset_t signals = awaitedSignals();
  int status = 0;
  while (waitpid(*process, &status, WNOHANG) == 0) {
    timespec pause{.tv_sec = 1};
    int signal = sigtimedwait(&signals, nullptr, &pause);
    bool isLate = Clock::now() > deadline;
    if (!isLate && (signal < 0 || signal == SIGCHLD))
      continue;
    kill(-*process, SIGKILL);
    waitpid(*process, nullptr, 0);
    return llvm::createStringError(name +
                                   (isLate ? " was stopped after " + std::to_string(secondsLimit) +
                                                 " s, which --compile-timeout changes"
                                           : " was interrupted"));
  }
  if (WIFSIGNALED(status))
    return llvm::createStringError(name + " died: " + strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) == 0)
    return llvm::Error::success();
  std::string cause = causeIn(log);
  return llvm::createStringError(
      name +
      " failed: " + (cause.empty() ? "exit status " + std::to_string(WEXITSTATUS(status)) : cause));
}

llvm::Expected<std::string> Tools::outputOf(llvm::ArrayRef<std::string> words) {
  std::string path = scratch + "/output";
  int descriptor = -1;
  if (std::error_code error = llvm::sys::fs::openFileForWrite(path, descriptor))
    return llvm::createFileError(path, error);
  llvm::Error error = run(words, scratch, descriptor);
  close(descriptor);
  if (error)
    return error;
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return (*file)->getBuffer().str();
}

} // namespace warplint
