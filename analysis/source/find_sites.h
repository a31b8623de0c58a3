#pragma once

#include "analysis/source/tensor_copies.h"

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

struct FoundSites {
  /// In the order of the IR.
  std::vector<IrSite> sites;
  /// The calls whose accesses cannot be seen.
  std::vector<std::pair<const llvm::Instruction *, Reason>> hiddenCalls;
  std::vector<TensorCopy> tensorCopies;
  std::vector<ExpectedBytes> expectedBytes;
};

/// The memory instructions of an optimised kernel, before any are merged.
FoundSites findSites(llvm::Function &kernel);

} // namespace warplint::engine
