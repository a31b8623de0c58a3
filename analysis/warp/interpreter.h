#pragma once

#include "analysis/warp/operations.h"
#include "analysis/warp/run.h"

namespace warplint::engine {

/// Runs a warp through the code. Blocks run in their order, each with all lanes that wait at it, so
/// lanes that part come together again as early as they can.
class Interpreter {
public:
  Interpreter(const Code &code, llvm::ArrayRef<Site> sites, const Scenario &scenario,
              bool shortcuts, Run &run);

  /// Runs the first of `warps`, and leaves its requests open in the tally. Returns the box of the
  /// warps that behave alike, unless the box asks for a stride. Loops are sampled from step number
  /// `sampleFrom` on, and abandoned from `stopAt` on.
  const Box &runWarps(const WarpSet &warps, uint64_t sampleFrom, uint64_t stopAt);

  const std::vector<AssumedValue> &assumed() const { return inputs.assumed(); }

private:
  friend class LoopRunner;

  /// The lanes that wait at a block. See `SiteTally::speculationDepth`.
  struct Waiting {
    LaneMask lanes = 0;
    unsigned speculationDepth = 0;
  };

  struct OpenLoop {
    unsigned header, speculationDepth;
    /// Its counter, while it has one.
    std::optional<unsigned> symbol;
  };

  void runBlocks(unsigned first, unsigned end);
  void runBlock(unsigned number);
  void branch(unsigned number, Waiting from);
  void follow(const Edge &edge, Waiting from, bool withValues = true);
  Doubt doubtOf(llvm::ArrayRef<unsigned> branches) const;
  bool wantsRestart() const;

  void execute(const Operation &operation, Waiting at);
  Lanes launchValue(unsigned which) const;
  Lanes readArgument(const Operands &in);
  Lanes unknownValue(const Operands &in, Sources source);
  void access(const Operands &in, unsigned speculationDepth);
  void copy(unsigned site, Lanes address, LaneMask active, unsigned speculationDepth);

  const Code &code;
  llvm::ArrayRef<Site> sites;
  const Scenario &scenario;
  bool shortcuts;
  Run &run;
  Inputs inputs;
  std::vector<Lanes> registers;
  std::vector<Waiting> waiting;
  std::vector<OpenLoop> loops;
  /// By how much each phi of a loop's header grew in the loop's latest iteration.
  std::vector<std::optional<int64_t>> growth;
  /// Whether a speculative path has brought a phi lanes that differ. Their values give way to those
  /// of the assumed path, so that `i` seems uniform after `i = 0; if (mode == 2) i = threadIdx.x;`.
  std::vector<bool> mayDiffer;
  std::vector<Lanes> scratch;

  WarpSet warps;
  Box box;
  uint64_t sampleFrom = 0, stopAt = 0;
};

/// Runs the loop at `header` until no lane is left in it.
void runLoop(Interpreter &interpreter, unsigned header);

} // namespace warplint::engine
