#pragma once

#include "plugin/compare/version.h"

namespace warplint {

/// A module with a copy of `kernel` and of all that it uses, under the same names.
std::unique_ptr<llvm::Module> moduleOf(const llvm::Function &kernel);

/// Whether the two compile to the same IR, apart from lines and the names of local variables.
bool haveSameCode(const Version::Kernel &first, const Version::Kernel &second);

/// Whether they are the same launches in the same order, wherever they stand.
bool areSameLaunches(llvm::ArrayRef<Launch> first, llvm::ArrayRef<Launch> second);

} // namespace warplint
