#include "project/tools/answers.h"

#include "support/process.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <csignal>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace warplint {

std::string answerTo(llvm::ArrayRef<std::string> command, const std::string &directory,
                     unsigned secondsLimit) {
  static std::mutex mutex;
  static std::map<std::pair<std::vector<std::string>, std::string>, std::string> answers;
  std::scoped_lock lock(mutex);
  auto [answer, isNew] = answers.try_emplace({command, directory});
  if (!isNew || command[0].empty())
    return answer->second;
  int log = memfd_create("answer", MFD_CLOEXEC);
  if (std::optional id = llvm::expectedToOptional(startTool(command, directory, log, log))) {
    llvm::sys::ProcessInfo process;
    process.Pid = process.Process = *id;
    // After a time-out, the programs that it started are still there.
    if (llvm::sys::Wait(process, secondsLimit).ReturnCode < 0)
      kill(-*id, SIGKILL);
    if (auto text = llvm::MemoryBuffer::getOpenFile(log, "answer", -1))
      answer->second = (*text)->getBuffer();
  }
  close(log);
  return answer->second;
}

} // namespace warplint
