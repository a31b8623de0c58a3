#include "plugin/lower/instances.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Regex.h>

namespace warplint {

// The star of `col<float *>` follows a type, and that of `col<*>` is a glob's.
bool namesOneInstance(llvm::StringRef pattern) {
  return llvm::Regex("^[^<*?[]+<.*>$").match(pattern) &&
         !llvm::Regex("[<,] *\\*|\\?").match(pattern);
}

std::string instantiationOf(llvm::StringRef kernel, llvm::StringRef function) {
  return ("const void *" + function + "() { return (const void *)&" + kernel + "; }\n").str();
}

} // namespace warplint
