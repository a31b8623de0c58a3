#pragma once

#include "analysis/equivalence/code.h"
#include "analysis/source/owners.h"

#include <llvm/IR/Module.h>

namespace llvm {
class DISubprogram;
} // namespace llvm

namespace warplint::equivalence {

/// A copy of a kernel, as one function without calls but those of primitives.
struct Prepared {
  std::unique_ptr<llvm::Module> module;
  llvm::Function *kernel = nullptr;
  /// A hash of the code that Clang made of each line, with the names in it.
  llvm::DenseMap<std::pair<const llvm::DISubprogram *, unsigned>, uint64_t> signatures;
};

/// Runs only passes that keep every branch of the source and every float operation.
Prepared prepare(const llvm::Function &kernel);

/// Removes all that the addresses of the stores to global memory do not depend on.
void keepOnlyAddresses(Prepared &prepared);

void removeDeadCode(llvm::Function &function);

/// Unrolls the short loops that keep an array from living in registers. Says whether it changed
/// any.
bool unrollOverLocalArrays(llvm::Function &kernel);

Code translate(const Prepared &prepared, const engine::Owners &owners);

/// The scalars that make up a type, with their offsets.
llvm::SmallVector<std::pair<llvm::Type *, uint64_t>, 4> scalarsOf(llvm::Type *type,
                                                                  const llvm::DataLayout &layout);

} // namespace warplint::equivalence
