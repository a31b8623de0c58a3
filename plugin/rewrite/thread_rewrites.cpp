#include "plugin/rewrite/kernel_draft.h"
#include "plugin/rewrite/thread_rewriters.h"

namespace warplint {
namespace {

/// Each alternative costs a compile, a comparison and a price, so few of a kind are offered.
class Alternatives {
public:
  /// Returns whether it can be written. Of those that cannot, the first of each kind is kept.
  bool add(std::optional<Rewrite> rewrite) {
    bool isWritten = rewrite && !rewrite->refusal;
    if (isWritten || (rewrite && llvm::none_of(all, [&](const Rewrite &it) {
                        return it.refusal && it.refusal->message == rewrite->refusal->message;
                      })))
      all.push_back(std::move(*rewrite));
    return isWritten;
  }

  bool hasAny() const {
    return llvm::any_of(all, [](const Rewrite &it) { return !it.refusal; });
  }

  std::vector<Rewrite> all;
};

/// The axis, y or z, along which the threads would find one of the accesses in neighbouring places.
std::optional<unsigned> betterAxis(const Occurrence &occurrence) {
  KernelDraft kernel(occurrence, occurrence.kernel);
  for (const Touch &touch : kernel.found(/*inCallees=*/true))
    for (unsigned axis : {1, 2})
      if (kernel.runsAlong(touch, axis))
        return axis;
  return std::nullopt;
}

/// Two sizes of group, a factor of 4 apart, as the length of a row is often a guess.
void addSharedRows(const Occurrence &occurrence, Alternatives &alternatives) {
  for (bool flattens : {true, false}) {
    // What stops two lanes stops more.
    std::optional<Rewrite> fewest = shareRows(occurrence, 2, flattens);
    if (!fewest || fewest->refusal) {
      alternatives.add(std::move(fewest));
      continue;
    }
    unsigned written = 0;
    for (unsigned lanes = warpSize; lanes >= 2 && written < 2; lanes /= 2)
      if (alternatives.add(shareRows(occurrence, lanes, flattens))) {
        written += flattens ? 2 : 1;
        lanes /= 2;
      }
  }
}

void addOtherAxes(const Occurrence &occurrence, unsigned axis, Alternatives &alternatives) {
  bool swaps = alternatives.add(swapAxes(occurrence, axis, false));
  bool widens = swaps && alternatives.add(swapAxes(occurrence, axis, true));
  if (!widens && !alternatives.add(turnGrid(occurrence, axis)) && swaps)
    return;
  if (!swaps)
    alternatives.add(turnBlock(occurrence, axis));
}

} // namespace

std::vector<Rewrite> threadRewritesOf(const Occurrence &occurrence) {
  Alternatives alternatives;
  const Access &access = *occurrence.accesses.front();
  Check check = occurrence.finding.check;
  if (check == Check::AtomicContention) {
    // Where data decides which lanes take part, few warps may be whole.
    if (!occurrence.dependsOnData())
      alternatives.add(combineAtomics(occurrence, false));
    alternatives.add(combineAtomics(occurrence, true));
  } else if (check == Check::BankConflict) {
    if (std::optional<unsigned> axis = betterAxis(occurrence);
        axis && occurrence.finding.remedies.empty())
      alternatives.add(turnBlock(occurrence, *axis));
  } else if (access.space == Space::Global &&
             (check == Check::Uncoalesced || check == Check::SplitAccess)) {
    if (alternatives.add(copyFlatWords(occurrence)))
      return std::move(alternatives.all);
    if (!alternatives.add(tileTranspose(occurrence))) {
      if (std::optional<unsigned> axis = betterAxis(occurrence))
        addOtherAxes(occurrence, *axis, alternatives);
      alternatives.add(exchangeQuotient(occurrence));
      alternatives.add(exchangeWithBlock(occurrence));
    }
    alternatives.add(dealOutPatches(occurrence));
    if (!alternatives.add(mergeBlocks(occurrence)))
      for (bool grows : {false, true})
        alternatives.add(widenBlock(occurrence, grows));
    alternatives.add(exchangeLoops(occurrence));
    bool strides = alternatives.add(strideOverChunks(occurrence)) ||
                   alternatives.add(strideOverRanges(occurrence));
    // Where threads cooperate, a stride may give a thread's sum other terms, and so be rejected.
    bool stridesAlike = strides && !KernelDraft(occurrence, occurrence.kernel).cooperates();
    size_t before = alternatives.all.size();
    addSharedRows(occurrence, alternatives);
    // A tile keeps the order of a row, so it can be had without --reorder.
    bool keepsResults =
        stridesAlike || llvm::any_of(llvm::drop_begin(alternatives.all, before),
                                     [](auto &it) { return !it.refusal && !it.reorders; });
    bool stages = alternatives.add(stageRecords(occurrence, /*takesAll=*/true)) ||
                  alternatives.add(stageRecords(occurrence, false));
    if (!keepsResults && !stages)
      alternatives.add(tileRows(occurrence));
  }
  if (alternatives.hasAny())
    for (Rewrite &rewrite : alternatives.all)
      rewrite.isSpare = rewrite.refusal.has_value();
  return std::move(alternatives.all);
}

} // namespace warplint
