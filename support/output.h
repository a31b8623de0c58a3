#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <map>
#include <string>

namespace warplint {

/// Gives each path its text. No file is replaced before all the new texts are on disk. Links,
/// owner and permissions are kept, and a read-only file is an error. A file is renamed into place,
/// and so never seen half written, unless that would lose one of those.
llvm::Error replaceFiles(const std::map<std::string, std::string> &texts);

/// Replaces the file `path` with what `write` prints. "" and "-" stand for stdout.
llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);

} // namespace warplint
