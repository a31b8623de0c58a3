#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint::lsp {

/// The URI of the file at `path`; empty if that is not absolute.
std::string uriOf(llvm::StringRef path);

/// The file that the document `uri` stands for; empty if its scheme is not ours. An `untitled:`
/// document counts as a source in `root`, which gives it that folder's flags and settings.
std::string pathOf(llvm::StringRef uri, llvm::StringRef root);

} // namespace warplint::lsp
