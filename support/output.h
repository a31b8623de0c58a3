#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <map>
#include <string>

namespace warplint {

/// Gives each path its text: all of them, or none, also if the disk fills up or this process is
/// killed. Links, owner and permissions are kept, and a read-only file is an error. A file is
/// renamed into place unless that would lose one of those.
llvm::Error replaceFiles(const std::map<std::string, std::string> &texts);

/// Replaces `path` with what `update` makes of its text, which is empty for a new file. Processes
/// that update one file take turns.
llvm::Error updateFile(const std::string &path,
                       llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)> update);

/// Replaces the file `path` with what `write` prints, unless `checkOutput` objects. "" and "-"
/// stand for stdout. Every file that the user names for a result is written through this.
llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);

} // namespace warplint
