#include "runtime/compare/instructions.h"

#include "runtime/compare/lines.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {

Instructions::Instructions(llvm::ArrayRef<const Access *> accesses, const RecordedLaunch &launch,
                           llvm::ArrayRef<std::string> files) {
  for (const Access *access : accesses)
    for (const InstructionCounts &each : access->instructions)
      predicted.push_back({access->space, access->op, access->bytes, access->location, each});
  std::ranges::sort(predicted, {}, [](const Entry &it) { return it.counts.offset; });
  if (launch.accesses)
    for (const RecordedAccess &access : *launch.accesses)
      if (!access.isCopy && access.counts.lanes != 0)
        measured.push_back({access.space,
                            access.op,
                            access.bytes,
                            placeOf(access, files),
                            {.totals = access.counts}});
}

bool Instructions::areOfSameCode() const {
  // A recording lacks the instructions that no lane reached.
  auto next = predicted.begin();
  for (const Entry &ran : measured) {
    next = std::find_if(next, predicted.end(), [&](const Entry &it) {
      return it.space == ran.space && it.op == ran.op && it.bytes == ran.bytes &&
             it.place.file == ran.place.file && it.place.line == ran.place.line;
    });
    if (next++ == predicted.end())
      return false;
  }
  return !measured.empty();
}

std::string Instructions::contradictionIn(const Row &row) const {
  auto ran =
      llvm::to_vector<8>(llvm::make_filter_range(measured, [&](auto &it) { return it.isIn(row); }));
  auto exact = llvm::to_vector<8>(llvm::make_filter_range(predicted, [&](const Entry &it) {
    return it.isIn(row) && it.counts.certainty == Certainty::Exact && it.counts.totals &&
           it.counts.totals->lanes != 0;
  }));
  // A loop that was unrolled otherwise can be judged only as a whole.
  if (exact.size() > ran.size())
    return "";
  auto differenceOf = [&](const Entry &ours, const Entry &theirs) {
    return difference(
        {.space = row.space, .predicted = ours.counts.totals, .measured = theirs.counts.totals});
  };
  for (const Entry &ours : exact) {
    auto *same =
        llvm::find_if(ran, [&](const Entry &it) { return differenceOf(ours, it).empty(); });
    if (same == ran.end())
      return llvm::formatv("the instruction at {0:x}: {1}", ours.counts.offset,
                           differenceOf(ours, ran.front()));
    ran.erase(same);
  }
  return "";
}

} // namespace warplint
