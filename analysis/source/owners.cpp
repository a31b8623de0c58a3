#include "analysis/source/owners.h"

#include "support/libraries.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace warplint::engine {

Owner Owners::of(const llvm::DIFile *file) const {
  auto [entry, isNew] = known.try_emplace(file, Owner::System);
  if (isNew && file && (!isSystemFile || !isSystemFile(file->getFilename())))
    entry->second = isLibraryHeader(file->getFilename()) ? Owner::Library : Owner::User;
  return entry->second;
}

bool Owners::isUsers(const llvm::Function &function) const {
  return function.getSubprogram() && of(function.getSubprogram()->getFile()) == Owner::User;
}

} // namespace warplint::engine
