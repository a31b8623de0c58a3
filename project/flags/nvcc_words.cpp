#include "project/flags/nvcc_words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/StringSaver.h>

namespace warplint {
namespace {

std::string withEscaped(llvm::StringRef text, llvm::StringRef characters) {
  std::string escaped;
  for (char c : text)
    escaped += characters.contains(c) ? std::string{'\\', c} : std::string{c};
  return escaped;
}

} // namespace

std::vector<std::string> splitList(llvm::StringRef text) {
  std::vector<std::string> items(1);
  bool isQuoted = false;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    isQuoted ^= text[i] == '"';
    depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    if (text[i] == '\\' && i + 1 < text.size())
      items.back() += text[++i];
    else if (text[i] == ',' && !isQuoted && depth <= 0)
      items.emplace_back();
    else
      items.back() += text[i];
  }
  std::erase(items, "");
  return items;
}

std::string asListItem(llvm::StringRef text) { return withEscaped(text, "\\,\""); }

std::vector<std::string> splitAtSpaces(llvm::StringRef text) {
  std::vector<std::string> words(1);
  bool isQuoted = false;
  for (char c : text) {
    isQuoted ^= c == '"';
    if (llvm::isSpace(c) && !isQuoted)
      words.emplace_back();
    else
      words.back() += c;
  }
  std::erase(words, "");
  return words;
}

std::vector<std::string> shellWords(llvm::StringRef text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

bool isPlainForShell(char c) {
  return llvm::isAlnum(c) || !llvm::isASCII(c) || llvm::StringRef("%+,-./:=@_").contains(c);
}

std::string forShell(llvm::StringRef word) {
  std::string escaped;
  for (char c : word)
    escaped += isPlainForShell(c) ? std::string{c} : std::string{'\\', c};
  return escaped;
}

llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> arguments,
                                                             llvm::vfs::FileSystem &files,
                                                             llvm::cl::TokenizerCallback tokenize) {
  llvm::SmallVector<const char *, 64> words;
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, tokenize);
  context.setVFS(&files);
  if (llvm::Error error = context.expandResponseFiles(words))
    return error;
  std::vector<std::string> expanded(words.begin(), words.end());
  for (llvm::StringRef word : expanded)
    if (word.starts_with("@") && llvm::is_contained(arguments, word))
      return llvm::createStringError("cannot read the options file '" + word.drop_front() + "'");
  return expanded;
}

llvm::Expected<std::vector<std::string>> readOptionsFile(llvm::StringRef name,
                                                         llvm::vfs::FileSystem &files) {
  auto tokenize = [](llvm::StringRef text, llvm::StringSaver &saver,
                     llvm::SmallVectorImpl<const char *> &words, bool marksLines) {
    llvm::cl::TokenizeGNUCommandLine(withEscaped(text, "'"), saver, words, marksLines);
  };
  return expandResponseFiles({("@" + name).str()}, files, tokenize);
}

} // namespace warplint
