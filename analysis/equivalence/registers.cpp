#include "analysis/equivalence/code.h"

#include <llvm/ADT/STLExtras.h>

#include <queue>

namespace warplint::equivalence {
namespace {

struct Interval {
  uint32_t first = ~0U, last = 0;
};

/// A register that is live at the start of a loop lives to its end.
std::vector<Interval> intervalsOf(const Code &code) {
  std::vector<Interval> intervals(code.registers), loops;
  for (auto [position, at] : llvm::enumerate(code.instructions)) {
    auto here = static_cast<uint32_t>(position);
    for (Register operand : {at.result, at.a, at.b, at.c})
      intervals[operand.index] = {std::min(intervals[operand.index].first, here), here};
    if ((at.op == Op::Jump || at.op == Op::Branch) && at.number <= here)
      loops.push_back({static_cast<uint32_t>(at.number), here});
  }
  for (Interval &interval : intervals)
    for (const Interval &loop : loops)
      if (interval.first < loop.first && interval.last >= loop.first)
        interval.last = std::max(interval.last, loop.last);
  return intervals;
}

} // namespace

void allocateRegisters(Code &code) {
  constexpr uint32_t none = ~0U;
  std::vector<Interval> intervals = intervalsOf(code);
  std::vector<uint32_t> slots(code.registers, none);
  uint32_t used = 1;
  auto fresh = [&](bool isTraced) { return std::exchange(used, used + (isTraced ? 3 : 1)); };
  slots[0] = 0;
  for (Preset &preset : code.presets)
    preset.target.index = slots[preset.target.index] = fresh(preset.target.isTraced);

  // By whether they are traced: the slots that were given out, the first to be free on top.
  using Lease = std::pair<uint32_t, uint32_t>;
  std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases[2];
  for (auto [position, at] : llvm::enumerate(code.instructions))
    for (Register *operand : {&at.result, &at.a, &at.b, &at.c}) {
      uint32_t &slot = slots[operand->index];
      if (slot == none) {
        auto &queue = leases[operand->isTraced];
        if (!queue.empty() && queue.top().first < position) {
          slot = queue.top().second;
          queue.pop();
        } else {
          slot = fresh(operand->isTraced);
        }
        queue.emplace(intervals[operand->index].last, slot);
      }
      operand->index = slot;
    }
  code.registers = used;
}

} // namespace warplint::equivalence
