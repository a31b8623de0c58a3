#pragma once

#include "plugin/rewrite/kernel_draft.h"

namespace warplint {

/// The size of a grid or a block along one axis, at one `<<<>>>`.
struct Extent {
  std::string text = "1";
  /// What it is in each launch that is made there. Empty if one of them is not known.
  std::vector<uint64_t> values{1};
  /// The named constant that it comes from, which another build may define otherwise; or empty.
  std::string constant;
  /// If `over` made it, the text of the larger extent.
  std::string dividend;

  static Extent literal(uint64_t value) { return {std::to_string(value), {value}}; }

  bool isMultipleOf(uint64_t divisor) const;
  /// None if it is not known.
  std::optional<uint64_t> most() const;

  Extent times(const Extent &factor) const;
  /// Rounded up.
  Extent over(uint64_t divisor) const;
};

struct LaunchText {
  std::array<Extent, 3> grid, block;
  Extent sharedBytes = Extent::literal(0);
  /// Constant conditions that the kernel now rests on, each with its message.
  std::vector<std::pair<std::string, std::string>> assertions;
  /// The new launch is right only for the values that the grid has.
  bool restsOnGrid = false;

  /// None if it is not known.
  std::optional<uint64_t> mostThreads() const;
  /// Returns whether `extent` is a multiple of `divisor`, and sees that it stays one.
  bool assertMultiple(const Extent &extent, uint64_t divisor);
};

/// Whether the kernel's launches are all in sight, and written out.
bool canEditLaunches(KernelDraft &kernel);

/// Lets `change` revise each launch of the kernel, or say why it cannot. Refuses a launch that a
/// GPU might then not start.
void editLaunches(KernelDraft &kernel, llvm::function_ref<std::string(LaunchText &)> change);

/// The threads of the largest block, for the size of a shared array. Sees that no launch has more.
/// Where a block is not known, that is the most that CUDA allows.
unsigned limitThreads(KernelDraft &kernel);

/// " and its launch", for the action of a rewrite.
std::string andLaunches(KernelDraft &kernel);

} // namespace warplint
