// Further runs, which may show that a mismatch is no fault of the new kernel.

#include "analysis/equivalence/check.h"

namespace warplint::equivalence {

bool Check::agree(const Mismatch &mismatch, bool sawTie) {
  return mismatch.match <= Match::Reordered && (sawTie || !mismatch.hasEqualBits);
}

/// Whether only the winner of a tie, or the rounding before a comparison, tells them apart.
bool Check::agreeIfRoundedAlike(bool sawTie) {
  llvm::DenseMap<uint64_t, uint64_t> firstBits;
  inputs.identifiesEquals = sawTie;
  Both<Run> runs;
  for (unsigned side : {0, 1}) {
    Plan plan = planFor(side);
    plan.firstBits = &firstBits;
    runs[side] = execute(side, plan);
  }
  bool areAlike = runs[0].end == Run::End::Finished && runs[1].end == Run::End::Finished &&
                  agree(compareOutputs(runs[0], runs[1], inputs, scope()), sawTie);
  inputs.identifiesEquals = false;
  return areAlike;
}

/// Leaves out what the old kernel takes from unwritten memory, and what only rounding decides. Long
/// runs are repeated only where something in them calls for it.
Mismatch Check::explain(const Run &before, const Run &after, Mismatch mismatch) {
  const bool sawTie = before.sawTie || after.sawTie,
             isShort = before.steps + after.steps <= bench.meter.options.budget.usual;
  Scope counted = scope();
  Run rerun;
  if (!before.hazards.empty() || (isShort && !bench.isNumeric)) {
    Plan plan = planFor(0);
    ++plan.garbage;
    plan.spoilsOutside = true;
    rerun = execute(0, plan);
    counted.rerun = rerun.end == Run::End::Finished ? &rerun : nullptr;
    mismatch = compareOutputs(before, after, inputs, counted);
  }
  if (agree(mismatch, sawTie) || inputs.data.special != DataSet::Special::None)
    return mismatch;
  if (!bench.isNumeric && (isShort || before.choseByData || after.choseByData) &&
      agreeIfRoundedAlike(sawTie))
    return {Match::Reordered};
  if (std::max(before.code->precision, after.code->precision) == Format::Integer || before.opaque ||
      after.opaque || (mismatch.match == Match::Different && !isShort && !bench.isNumeric))
    return mismatch;

  inputs.isPrecise = true;
  const Both<Run> runs{execute(0, planFor(0)), execute(1, planFor(1))};
  inputs.isPrecise = false;
  if (runs[0].end != Run::End::Finished || runs[1].end != Run::End::Finished)
    return mismatch;
  counted.precise = &runs;
  Mismatch precise = compareOutputs(before, after, inputs, counted);
  if (!agree(precise, sawTie))
    return precise;
  // Numbers show an identity only on tame data, and not if they are all 0 or NaN.
  if (!bench.isNumeric && (!precise.isTelling || inputs.data.isWild()))
    return mismatch;
  bench.isNumeric = bench.isInexact = bench.dependsOnData = true;
  return precise;
}

} // namespace warplint::equivalence
