#pragma once

// How nvcc cuts its command line into words, and each word into an option and a list of values.

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace warplint {

/// Splits at commas outside double quotes and brackets. A backslash protects the next character.
std::vector<std::string> splitList(llvm::StringRef text);

/// `text` as one item for `splitList`.
std::string asListItem(llvm::StringRef text);

/// Splits at white space outside double quotes, which stay. So nvcc reads its variables.
std::vector<std::string> splitAtSpaces(llvm::StringRef text);

/// The words that a shell makes of `text`.
std::vector<std::string> shellWords(llvm::StringRef text);

/// Whether a shell takes `c` for text wherever it stands.
bool isPlainForShell(char c);

/// `word` as a shell needs it, unless it holds a line break.
std::string forShell(llvm::StringRef word);

/// Replaces each `@FILE` with the file's words.
llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> arguments,
                                                             llvm::vfs::FileSystem &files,
                                                             llvm::cl::TokenizerCallback tokenize);

/// The words of an `--options-file`, in which a single quote is a character like any other.
llvm::Expected<std::vector<std::string>> readOptionsFile(llvm::StringRef name,
                                                         llvm::vfs::FileSystem &files);

} // namespace warplint
