#include "project/trust/nvcc_shell.h"

#include "project/flags/nvcc_options.h"
#include "project/flags/nvcc_words.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

// Each `rest...` function returns its text from the first character on that may be syntax.

bool isTextInQuotes(char c) {
  return isPlainForShell(c) || llvm::StringRef(" !#&'()*;<>?[]^{|}~").contains(c);
}

llvm::StringRef restOfBare(llvm::StringRef text) { return text.drop_while(isPlainForShell); }

llvm::StringRef restOfQuoted(llvm::StringRef text) { return text.drop_while(isTextInQuotes); }

/// nvcc removes the double quotes from a list of paths, and escapes those in a macro. Only in a
/// macro does it also remove a backslash, which protects the next character from its own reading.
llvm::StringRef restOfList(llvm::StringRef text, bool isMacro) {
  for (text = restOfQuoted(text); !text.empty(); text = restOfQuoted(text))
    if (!text.consume_front("\"") &&
        !(isMacro &&
          (text.consume_front("\\\"") || text.consume_front("\\,") || text.consume_front("\\ "))))
      break;
  return text;
}

/// A word for the host compiler, as `asListItem(forShell(word))` gives it. In the words for other
/// tools nvcc treats backslashes otherwise, so those must be bare.
llvm::StringRef restOfPassedOn(llvm::StringRef text) {
  std::vector<std::string> words = shellWords(llvm::join(splitList(text), " "));
  if (words.size() != 1 || asListItem(forShell(words[0])) != text)
    return restOfBare(text);
  return text.drop_while([](char c) { return llvm::isPrint(c) || !llvm::isASCII(c); });
}

llvm::StringRef restOf(const NvccArgument &argument) {
  if (!argument.option)
    return argument.value.starts_with("-") ? restOfBare(argument.value)
                                           : restOfQuoted(argument.value);
  using enum NvccUse;
  NvccUse use = argument.option->use;
  if (use == List || use == Paths)
    return restOfList(argument.value, use == List);
  if (use == HostFlags)
    return restOfPassedOn(argument.value);
  if (use == Output)
    return restOfQuoted(argument.value);
  // The host compiler stands as "FOLDER"/NAME.
  if (argument.option->shortName == "ccbin") {
    llvm::StringRef rest = restOfQuoted(argument.value);
    return rest.empty() ? restOfBare(llvm::sys::path::filename(argument.value)) : rest;
  }
  return restOfBare(argument.value);
}

llvm::Error refusal(llvm::StringRef rest, llvm::StringRef word) {
  if (rest.empty())
    return llvm::Error::success();
  return llvm::createStringError("nvcc would hand the '" + rest.take_front() + "' in '" + word +
                                 "' to a shell");
}

} // namespace

llvm::Error checkForShell(llvm::ArrayRef<std::string> arguments) {
  for (const NvccArgument &argument : readNvccArguments(arguments)) {
    if (llvm::Error error = refusal(restOf(argument), argument.written.back()))
      return error;
    // nvcc also passes on where a link to the source leads.
    if (!argument.option && argument.value.starts_with("/"))
      if (std::string real = realPath(argument.value);
          llvm::Error error = refusal(restOfQuoted(real), real))
        return error;
  }
  return llvm::Error::success();
}

} // namespace warplint
