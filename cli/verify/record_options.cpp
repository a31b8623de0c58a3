#include "cli/verify/record_options.h"
#include "support/installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Program.h>

namespace warplint {

void RecordOptions::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"--counters", "", "Run the program a second time, silently, for hardware counters",
        &counters},
       {"--counters-only", "", "Read hardware counters instead of per-instruction counts",
        &countersOnly},
       {"--counter", "NAME", "Read only these hardware counters", &onlyCounters},
       {"--repeats", "N", "Record at most N identical launches; default 3, 0 for all", &repeats},
       {"--limit", "N", "Record at most N launches of a kernel; default 100, 0 for all", &limit},
       {"--no-code", "", "Leave the kernels' machine code out of the recording", &noCode},
       {"--cupti", "PATH", "The CUPTI to use: libcupti.so, or its folder", &cupti}});
}

llvm::Expected<std::vector<std::string>>
RecordOptions::commandLine(const std::string &output) const {
  auto recorder =
      llvm::sys::findProgramByName("warplint-record", {(installationRoot() / "bin").string()});
  if (!recorder)
    recorder = llvm::sys::findProgramByName("warplint-record");
  if (!recorder)
    return llvm::createStringError("warplint-record is neither beside warplint nor on the PATH. "
                                   "Install it, or build it with `scripts/warplint record`");

  std::vector<std::string> words{*recorder, "--output=" + output};
  auto add = [&](const char *option, llvm::ArrayRef<std::string> values) {
    for (const std::string &value : values)
      if (!value.empty())
        words.push_back(option + ("=" + value));
  };
  if (counters)
    words.emplace_back("--counters");
  if (countersOnly)
    words.emplace_back("--counters-only");
  if (noCode)
    words.emplace_back("--no-code");
  add("--counter", onlyCounters);
  add("--kernel", kernels);
  add("--repeats", repeats);
  add("--limit", limit);
  add("--cupti", cupti);
  words.emplace_back("--");
  llvm::append_range(words, program);
  return words;
}

} // namespace warplint
