#pragma once

#include "analysis/report/launch.h"
#include "plugin/host/memory.h"
#include "plugin/host/origins.h"

namespace warplint::host {

/// The outcome of one branch on the way to a point of the program, linked to those before it.
struct Fact {
  Value condition = nullptr;
  bool holds = false;
  const Fact *earlier = nullptr;
  /// The length of the list.
  unsigned count = 1;
};

/// A launch as the interpreter meets it.
struct SymbolicLaunch {
  std::array<Value, 3> grid{};
  std::array<Value, 3> block{};
  std::vector<Cells> arguments;
  const Fact *path = nullptr;
  /// Null if it is not known.
  Value sharedBytes = nullptr;
  bool mayRaiseSharedLimit = true;
};

/// One launch for each way of deciding the choices in `launch` that its path allows:
/// `<<<n / t, t>>>` after `t = c ? 128 : 256` gives two. Where those are too many, only the block's
/// choices are decided, or none.
std::vector<Launch> variantsOf(SymbolicLaunch launch, Terms &terms, Origins &origins);

/// Drops repeats from the launches of one site. If more than `limit` remain, launches are replaced
/// by what they have in common.
void condense(std::vector<Launch> &launches, size_t limit);

} // namespace warplint::host
