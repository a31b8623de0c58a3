#include "support/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

namespace warplint {

namespace fs = llvm::sys::fs;

std::string absolutePath(llvm::StringRef path, llvm::StringRef base) {
  llvm::SmallString<128> full(llvm::sys::path::is_absolute(path) ? "" : base);
  llvm::sys::path::append(full, path);
  std::ignore = fs::make_absolute(full);
  llvm::SmallString<128> plain(full);
  llvm::sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
  // After a symbolic link, ".." does not undo the step before it.
  llvm::SmallString<128> real;
  if (full.str().contains("/..") && !fs::equivalent(full, plain) && !fs::real_path(full, real))
    return real.str().str();
  return plain.str().str();
}

std::string realPath(llvm::StringRef path) {
  llvm::SmallString<128> real;
  return (fs::real_path(path, real) ? path : real.str()).str();
}

std::string pathBelow(llvm::StringRef path, llvm::StringRef base) {
  llvm::StringRef rest = path;
  if (base != "/" && rest.consume_front(base) && rest.consume_front("/"))
    return rest.str();
  return path.str();
}

bool isHeader(llvm::StringRef path) {
  return llvm::is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl"},
                            llvm::sys::path::extension(path));
}

bool isExcluded(llvm::StringRef path, llvm::ArrayRef<std::string> globs) {
  for (const std::string &pattern : globs)
    if (auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern)))
      for (llvm::StringRef part = path; !part.empty(); part = llvm::sys::path::parent_path(part))
        if (glob->match(part))
          return true;
  return false;
}

} // namespace warplint
