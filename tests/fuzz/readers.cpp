// A libFuzzer target for the readers of users' files. The input's first byte picks the reader.

#include "analysis/report/json.h"
#include "analysis/report/merge.h"
#include "cli/baseline/baseline.h"
#include "cli/formats/github.h"
#include "cli/formats/html.h"
#include "cli/formats/sarif.h"
#include "cli/formats/text.h"
#include "project/configuration/configuration.h"
#include "project/flags/flags.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace warplint;

namespace {

/// A word on each line. The whole input is also the options file "f".
void readFlags(llvm::StringRef text) {
  llvm::vfs::InMemoryFileSystem files;
  std::ignore = files.setCurrentWorkingDirectory("/");
  files.addFile("f", 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  std::vector<std::string> words;
  for (llvm::StringRef word : llvm::split(text, '\n'))
    words.push_back(word.str());
  llvm::consumeError(translateFlags("", words, files).takeError());
}

/// What is accepted must be fit for every format, and merging must leave it settled.
void readReport(llvm::StringRef text) {
  std::optional<Outcome> read = llvm::expectedToOptional(readJson(text));
  if (!read)
    return;
  // Formats quote the files that a report names, and these must not be the machine's own.
  forEachLocation(*read, [](Location &at) { at.file = "none/" + llvm::toHex(at.file); });
  Outcome merged = merge({*read, *read});
  writeFindings(merged, llvm::nulls());
  writeAccesses(merged, llvm::nulls());
  writeGithub(merged, llvm::nulls());
  writeSarif(merged, llvm::nulls());
  writeHtml(merged, llvm::nulls());
  if (toJson(merge(llvm::cantFail(readJson(toJson(merged))))) != toJson(merged))
    std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::StringRef text(data, size);
  if (text.consume_front("f"))
    readFlags(text);
  else if (text.consume_front("c"))
    llvm::consumeError(parseConfiguration(text, "/p/c").takeError());
  else if (text.consume_front("r"))
    readReport(text);
  else if (text.consume_front("b"))
    if (std::optional<Baseline> baseline = llvm::expectedToOptional(readBaseline(text)))
      writeBaseline(*baseline, llvm::nulls());
  return 0;
}
