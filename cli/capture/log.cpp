#include "cli/capture/log.h"

#include "project/flags/nvcc_options.h"
#include "project/flags/nvcc_words.h"
#include "support/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <set>

namespace warplint {
namespace {

bool compilesNothing(llvm::StringRef word) {
  return llvm::is_contained(
      {"-cc1", "-E", "--preprocess", "-M", "-MM", "--generate-dependencies", "-dlink"}, word);
}

bool takesValue(llvm::StringRef word, bool isNvcc) {
  if (std::optional<NvccWord> known = isNvcc ? matchNvccOption(word) : std::nullopt)
    return known->option.takesValue && !known->value;
  return llvm::is_contained({"-o", "-include", "-imacros", "-MF", "-MT", "-MQ", "-D"}, word);
}

bool isSource(llvm::StringRef word) {
  return !word.starts_with("-") && llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".C", ".c"},
                                                      llvm::sys::path::extension(word));
}

using Words = std::vector<std::string>;

/// The arguments with the words of their option files, which may name the source. Empty if one of
/// those cannot be read.
Words withOptionFiles(const CompileCommand &command, bool isNvcc) {
  Words words;
  for (const auto &[option, value, written] : readNvccArguments(command.arguments))
    if (isNvcc && option && option->use == NvccUse::OptionsFile)
      for (const std::string &name : splitList(value))
        words.push_back("@" + name);
    else
      llvm::append_range(words, written);
  std::unique_ptr<llvm::vfs::FileSystem> files = llvm::vfs::createPhysicalFileSystem();
  std::ignore = files->setCurrentWorkingDirectory(command.directory);
  return llvm::expectedToOptional(
             expandResponseFiles(words, *files, llvm::cl::TokenizeGNUCommandLine))
      .value_or(Words());
}

class LogReader {
public:
  void add(CompileCommand command, llvm::ArrayRef<llvm::StringRef> words, bool mayExpand = true) {
    bool isNvcc = llvm::sys::path::filename(command.program).starts_with("nvcc");
    std::vector<llvm::StringRef> sources;
    llvm::StringRef output;
    for (size_t n = 0; n < words.size(); ++n) {
      if (compilesNothing(words[n]))
        return;
      if (isSource(words[n])) {
        sources.push_back(words[n]);
        continue;
      }
      command.arguments.push_back(words[n].str());
      if (takesValue(words[n], isNvcc) && n + 1 < words.size()) {
        output = words[n] == "-o" ? words[n + 1] : output;
        command.arguments.push_back(words[++n].str());
      }
    }
    if (Words all = sources.empty() ? withOptionFiles(command, isNvcc) : Words();
        !all.empty() && all != command.arguments && mayExpand)
      return add({.directory = command.directory, .program = command.program},
                 llvm::to_vector_of<llvm::StringRef>(all), /*mayExpand=*/false);
    for (llvm::StringRef source : sources) {
      command.file = absolutePath(source, command.directory);
      if (isCuda(command) && llvm::sys::fs::exists(command.file) &&
          seen.emplace(command.file, absolutePath(output, command.directory)).second)
        commands.emplace_back(command).arguments.push_back(source.str());
    }
  }

  std::vector<CompileCommand> commands;

private:
  /// Sources, each with its object.
  std::set<std::pair<std::string, std::string>> seen;
};

} // namespace

std::vector<CompileCommand> commandsInLog(llvm::StringRef log, std::optional<int> process) {
  llvm::SmallVector<llvm::StringRef> fields;
  log.split(fields, '\0');
  LogReader reader;
  constexpr size_t variables = 5, others = 3 + variables;
  size_t count = 0;
  for (llvm::ArrayRef rest = fields; rest.size() > others && !rest[1].getAsInteger(10, count) &&
                                     count > 0 && count <= rest.size() - others;
       rest = rest.drop_front(others + count)) {
    if (process && rest[2 + count + variables] != std::to_string(*process))
      continue;
    CompileCommand command{.directory = rest[0].str(),
                           .program = rest[2].str(),
                           .arguments = {rest.begin() + 3, rest.begin() + 2 + count}};
    // What the build sets for itself would be missing when its files are linted.
    for (llvm::StringRef variable : rest.slice(2 + count, variables))
      if (auto [name, value] = variable.split('=');
          !value.empty() && llvm::sys::Process::GetEnv(name) != value.str())
        takeVariable(name, value, command);
    Words words = std::exchange(command.arguments, {});
    reader.add(command, llvm::to_vector_of<llvm::StringRef>(words));
  }
  return std::move(reader.commands);
}

} // namespace warplint
