#pragma once

#include <vector>

namespace llvm {
class DominatorTree;
class Function;
class LoadInst;
class LoopInfo;
} // namespace llvm

namespace warplint::engine {

/// To nvcc, `__ldg` is a piece of assembly that it may drop or reuse but does not move. Between
/// these two calls it is a call with those properties.
void pinReadOnlyLoads(llvm::Function &function);
void unpinReadOnlyLoads(llvm::Function &function);

/// Answers `__isShared` and its kin where the pointer's space is known. Returns whether it did.
bool foldSpaceTests(llvm::Function &function);

struct Redundancy {
  /// Whether any access may be redundant.
  bool isPossible = false;
  /// Whether a loop accesses one address in all its iterations.
  bool hasInvariant = false;
  /// The loads from an address that a loop before them stores to in each iteration.
  std::vector<llvm::LoadInst *> loadsOfLoopResults;
};

/// Makes accesses use one pointer where theirs are equal but spelled apart, as `a[i + 1 + 1]` and
/// `a[i + 2]` are.
Redundancy shareAddresses(llvm::Function &function, llvm::DominatorTree &dominators,
                          llvm::LoopInfo &loops);

/// Takes it that no assertion fails, so that the code behind one does not depend on its condition.
void ignoreAborts(llvm::Function &kernel);

} // namespace warplint::engine
