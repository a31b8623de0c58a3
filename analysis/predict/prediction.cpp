#include "analysis/predict/prediction.h"

#include "analysis/predict/certainty.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::engine {
namespace {

/// Totals stay below this, so that they can be summed and written as JSON.
constexpr uint64_t largestTotal = uint64_t{1} << 62;
/// With more classes than this, it is not worked out whether an unknown offset matters.
constexpr size_t maxShiftedClasses = 512;

/// Returns whether all figures are still in range.
bool addScaled(std::vector<Counts> &totals, llvm::ArrayRef<Counts> each, Weight weight) {
  bool fits = true;
  for (auto [total, counts] : llvm::zip(totals, each))
    for (const CountField &field : countFields) {
      total.*field.member =
          llvm::SaturatingMultiplyAdd(counts.*field.member, weight, total.*field.member);
      fits &= total.*field.member <= largestTotal;
    }
  return fits;
}

class Predictor {
public:
  Predictor(const Run &run, llvm::ArrayRef<Gpu> gpus)
      : run(run), gpus(gpus), costs(gpus, run.tally.patterns) {}

  /// All but the certainty. Leaves in `address` only the doubt that changes a count.
  Prediction sum(const Site &site, const SiteTally &tally, const Doubt &control, bool isInLoop,
                 bool &fits) {
    Prediction prediction{
        .totals = std::vector<Counts>(gpus.size()), .address = tally.doubt, .control = control};
    const RequestClass *typical = nullptr;
    LaneMask lanes = 0;
    bool hasFullWarp = false;
    for (const RequestClass &requests : tally.classes) {
      llvm::ArrayRef<Counts> each = costs.of(site, requests.pattern, requests.address);
      fits &= addScaled(prediction.totals, each, requests.weight);
      prediction.range.include(each[0]);
      Effort effort = effortOf(gpus[0], site.space, each[0], requests.weight);
      prediction.effort += effort;
      double score =
          effort.excess() > 0 ? effort.excess() : effort.requests * each[0].lanes * 0x1p-80;
      if (score > prediction.typicalScore) {
        prediction.typicalScore = score;
        typical = &requests;
      }
      lanes |= run.tally.patterns[requests.pattern].active;
      hasFullWarp |= each[0].lanes == warpSize;
    }
    if (typical)
      prediction.typical = requestOf(site, run.tally.patterns[typical->pattern], typical->address);

    // Other values may take a loop to iterations that were not seen.
    if (control.sources != 0 && isInLoop)
      for (const RequestClass &requests :
           llvm::ArrayRef(tally.classes).take_front(maxShiftedClasses))
        prediction.range.include(
            costs.whenShifted(site, requests.pattern, requests.address, 0).range);
    bool isOpen = tally.opaqueRequests != 0 || prediction.address.shape != 0 ||
                  !weighOffset(site, tally, prediction) || (control.shape != 0 && !hasFullWarp) ||
                  (control.sources != 0 && tally.classes.empty());
    if (isOpen && site.bytes != 0)
      prediction.range.include(
          anyAddresses(gpus[0], site, 1,
                       control.sources != 0 || tally.opaqueRequests != 0 ? site.lanes : lanes));
    else if (control.shape != 0)
      prediction.range.include(anyAddresses(gpus[0], site, 1, 1));
    return prediction;
  }

private:
  /// Takes in what the requests cost if all lanes move by an unknown. Returns false if there are
  /// too many to try.
  bool weighOffset(const Site &site, const SiteTally &tally, Prediction &prediction) {
    Doubt &doubt = prediction.address;
    unsigned sureBits = std::min(doubt.sureBits, doubt.baseBits);
    bool matters = sureBits < static_cast<unsigned>(std::countr_zero(costPeriod(site.space)));
    if (matters && tally.classes.size() > maxShiftedClasses)
      return false;
    bool isSteady = true;
    for (const RequestClass &requests :
         llvm::ArrayRef(tally.classes).take_front(matters ? maxShiftedClasses : 0)) {
      const Costs::Shifted &shifted =
          costs.whenShifted(site, requests.pattern, requests.address, sureBits);
      prediction.range.include(shifted.range);
      isSteady &= shifted.isSteady;
    }
    if (isSteady)
      doubt = {};
    else if (doubt.sureBits >= 8)
      doubt.sources = 0;
    return true;
  }

  const Run &run;
  llvm::ArrayRef<Gpu> gpus;
  Costs costs;
};

void dropTotals(Prediction &prediction) {
  prediction.totals.clear();
  if (prediction.certainty <= Certainty::Estimated) {
    prediction.certainty = Certainty::Estimated;
    prediction.reason = {Why::Overflow};
  }
}

} // namespace

std::vector<Doubt> controlDoubts(const Code &code, const Run &run) {
  std::vector<Doubt> doubts(code.blocks.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (auto [block, doubt] : llvm::zip(code.blocks, doubts))
      for (unsigned controller : block.controllers) {
        Doubt more = doubt | doubts[controller] | run.branches[controller];
        changed |= std::exchange(doubt, more) != more;
      }
  }
  return doubts;
}

Effort effortOf(const Gpu &gpu, Space space, const Counts &each, Weight requests) {
  Cost cost = headline(gpu, space, each);
  auto weight = static_cast<double>(requests);
  return {weight, weight * cost.actual, weight * cost.ideal};
}

void Prediction::add(const Prediction &more) {
  if (more.certainty > certainty) {
    certainty = more.certainty;
    reason = more.reason;
  }
  if (more.totals.empty())
    totals.clear();
  else if (!addScaled(totals, more.totals, 1))
    dropTotals(*this);
  range.include(more.range);
  effort += more.effort;
  if (more.typicalScore > typicalScore) {
    typicalScore = more.typicalScore;
    typical = more.typical;
  }
  address = address | more.address;
  control = control | more.control;
}

std::vector<Prediction> predict(const Kernel &kernel, const Code &code, const Scenario &scenario,
                                const Run &run, llvm::ArrayRef<Gpu> gpus) {
  std::vector<Doubt> doubts = controlDoubts(code, run);
  Judge judge(kernel, code, scenario, run);
  Predictor predictor(run, gpus);
  std::vector<Prediction> predictions;
  for (auto [number, site] : llvm::enumerate(kernel.sites)) {
    bool fits = true;
    Doubt control = doubts[code.siteBlocks[number]] | run.sites[number].predicate;
    Prediction &prediction = predictions.emplace_back(
        predictor.sum(site, run.tally.sites[number], control, code.isInLoop(number), fits));
    judge.decide(number, prediction);
    if (!fits)
      dropTotals(prediction);
  }
  return predictions;
}

} // namespace warplint::engine
