#include "cli/lsp/uri.h"

#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/LSP/Protocol.h>
#include <llvm/Support/xxhash.h>

namespace warplint::lsp {

using llvm::lsp::URIForFile;

std::string uriOf(llvm::StringRef path) {
  return llvm::expectedToOptional(URIForFile::fromFile(path)).value_or(URIForFile()).uri().str();
}

std::string pathOf(llvm::StringRef uri, llvm::StringRef root) {
  if (uri.starts_with("untitled:"))
    return absolutePath("untitled-" + llvm::utohexstr(llvm::xxh3_64bits(uri)) + ".cu", root);
  return llvm::expectedToOptional(URIForFile::fromURI(uri)).value_or(URIForFile()).file().str();
}

} // namespace warplint::lsp
