#pragma once

namespace llvm {
class AAResults;
class DominatorTree;
class Function;
class LoopInfo;
class ScalarEvolution;
} // namespace llvm

namespace warplint::engine {

/// LLVM's analyses of a kernel whose control flow no longer changes.
struct Analyses {
  llvm::Function &function;
  llvm::DominatorTree &dominators;
  llvm::LoopInfo &loops;
  llvm::ScalarEvolution &evolution;
  llvm::AAResults &aliases;
};

} // namespace warplint::engine
