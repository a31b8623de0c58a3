#include "support/isolate.h"

#include <llvm/Support/Compiler.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/ErrorHandling.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <new>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warplint {
namespace {

// The last byte that a child sends. The exit status cannot serve: the host may ignore SIGCHLD.
constexpr char succeeded = '+';
constexpr char failed = '-';

int replyPipe = -1;

[[noreturn]] void reply(llvm::StringRef text, char verdict) {
  for (llvm::StringRef rest : {text, llvm::StringRef(&verdict, 1)})
    while (!rest.empty()) {
      ssize_t written =
          llvm::sys::RetryAfterSignal(-1, ::write, replyPipe, rest.data(), rest.size());
      if (written < 0)
        _exit(1);
      rest = rest.drop_front(written);
    }
  _exit(0);
}

void lowerLimit(decltype(RLIMIT_CPU) resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

/// The handlers that a compiler installs would delete its output files and print a bug report.
void detachFromHost() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!LLVM_ADDRESS_SANITIZER_BUILD) {
    for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV})
      std::signal(signal, SIG_DFL);
    lowerLimit(RLIMIT_DATA, rlim_t{Child::gibibytesLimit} << 30);
  }
  for (int signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGSYS, SIGTERM, SIGTRAP, SIGXCPU})
    std::signal(signal, SIG_DFL);
  lowerLimit(RLIMIT_CPU, Child::secondsLimit);
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void *, const char *why, bool) { reply(why, failed); });
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { reply("out of memory", failed); });
  std::set_new_handler([] { reply("out of memory", failed); });
}

llvm::Error cannotStart() {
  return llvm::createStringError("cannot start a process: " + llvm::sys::StrError());
}

} // namespace

llvm::Expected<std::unique_ptr<Child>> Child::start(llvm::function_ref<std::string()> work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return cannotStart();
  pid_t process = fork();
  if (process == 0) {
    close(ends[0]);
    replyPipe = ends[1];
    detachFromHost();
    [&]() noexcept { reply(work(), succeeded); }();
  }
  llvm::Error error = process < 0 ? cannotStart() : llvm::Error::success();
  close(ends[1]);
  std::unique_ptr<Child> child(new Child(process, ends[0]));
  if (error)
    return error;
  return child;
}

Child::~Child() {
  close(pipe);
  if (process > 0) {
    kill(process, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, process, nullptr, 0);
  }
}

void Child::interrupt() {
  if (process > 0) {
    kill(process, SIGTERM);
    llvm::consumeError(finish().takeError());
  }
}

bool Child::receive() {
  std::array<char, 65536> buffer;
  ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, pipe, buffer.data(), buffer.size());
  received.append(buffer.data(), std::max<ssize_t>(size, 0));
  return size > 0;
}

llvm::Expected<std::string> Child::finish() {
  while (receive()) {
  }
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(process, 0), &status, 0);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
    return llvm::createStringError("stopped after " + llvm::Twine(secondsLimit) +
                                   " seconds of processor time");
  if (WIFSIGNALED(status))
    return llvm::createStringError(llvm::Twine("crashed: ") + strsignal(WTERMSIG(status)));
  llvm::StringRef text = received;
  if (text.ends_with(succeeded))
    return text.drop_back().str();
  return llvm::createStringError("crashed: " +
                                 (text.ends_with(failed) ? text.drop_back() : "no result"));
}

llvm::Expected<std::string> isolate(llvm::function_ref<std::string()> work) {
  llvm::Expected<std::unique_ptr<Child>> child = Child::start(work);
  if (!child)
    return child.takeError();
  return (*child)->finish();
}

} // namespace warplint
