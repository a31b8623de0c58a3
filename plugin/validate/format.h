#pragma once

#include "analysis/report/report.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

/// `edits` of the file `path`, with the lines that they change laid out as its `.clang-format`
/// says. They stay as they are if it has none, or one that cannot be read.
std::vector<Edit> inUsersStyle(llvm::ArrayRef<Edit> edits, const std::string &path,
                               llvm::StringRef text, llvm::vfs::FileSystem &files);

} // namespace warplint
