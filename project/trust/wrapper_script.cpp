#include "project/trust/wrapper_script.h"

#include "project/flags/nvcc_words.h"
#include "support/inputs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

namespace warplint {

std::vector<std::string> commandOfScript(const std::string &path,
                                         llvm::ArrayRef<std::string> arguments) {
  auto file = readInput(llvm::sys::fs::is_regular_file(path) ? path : "/dev/null");
  auto [first, body] = (file ? (*file)->getBuffer() : "").split('\n');
  if (!first.starts_with("#!") || !llvm::Regex("[/ ](ba|da)?sh( -[eu]+)?$").match(first))
    return {};
  llvm::SmallVector<llvm::StringRef> lines;
  body.split(lines, '\n');
  llvm::Regex idle("^[ \t]*(#.*|set( -[eu]*(o pipefail)?)+ *)?$");
  llvm::erase_if(lines, [&](llvm::StringRef line) { return idle.match(line); });

  // Words of plain characters, with spaces only between quotes.
  std::string word = R"(([[:alnum:]_+=.,/:-]|"[[:alnum:]_+=.,/: -]*"|'[[:alnum:]_+=.,/: -]*')+)";
  llvm::Regex command("^ *(" + word + R"( +)*"\$@"( +)" + word + ")* *$");
  if (lines.size() != 1 || !command.match(lines[0]))
    return {};
  auto [before, after] = lines[0].split("\"$@\"");
  std::vector<std::string> words = shellWords(before);
  if (!words.empty() && words.front() == "exec")
    words.erase(words.begin());
  llvm::append_range(words, arguments);
  llvm::append_range(words, shellWords(after));
  return words;
}

} // namespace warplint
