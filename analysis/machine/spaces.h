#pragma once

#include "analysis/hardware/request.h"
#include "analysis/machine/values.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint::machine {

/// Recognises generic addresses that are the window of shared or local memory plus an offset. The
/// function's pairs must have been joined.
class Spaces {
public:
  explicit Spaces(llvm::Function &function);

  std::optional<Space> of(const llvm::Value *address) const;

  /// Whether adding it leaves an address in its space.
  bool isOffset(const llvm::Value *value) const;

private:
  /// The values that depend on a constant large enough to be a window's address.
  llvm::DenseSet<const llvm::Value *> large;
};

/// Answers each `Primitive::IsInSpace` that `Spaces` can. Returns whether there was any.
bool resolveSpaces(Builder &builder);

} // namespace warplint::machine
