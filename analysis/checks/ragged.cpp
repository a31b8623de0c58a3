// Rows of different lengths behind an array of offsets, as in CSR matrices and columns of strings.

#include "analysis/checks/checks.h"
#include "analysis/hardware/blocks.h"
#include "analysis/pattern/spacing.h"
#include "analysis/pattern/strides.h"
#include "analysis/remedy/remedies.h"
#include "support/wording.h"

namespace warplint::engine {
namespace {

/// The loaded value at which each lane's run starts, if nothing else parts the lanes. One that is
/// multiplied picks a row of a table, which many lanes may share.
const Variable *startOf(const Context &context, unsigned number) {
  const Expression &written = context.written(number);
  const Variable *start = nullptr;
  for (const Term &term : written.formula().terms) {
    if ((term.variation() & axesInWarp(context.forecast.scenario)) == 0)
      continue;
    std::optional<Record> record = written.record();
    if (term.factors.size() != 1 || (term.variation() & varies::data) == 0 ||
        llvm::AbsoluteValue(term.coefficient) >
            (record ? record->bytes : context.access(number).bytes))
      return nullptr;
    start = start ? start : term.factors[0];
  }
  return start;
}

/// Without a loop's counter in the address, `t[i - 1] + t[i]` would look like a walk.
bool followsCounter(const Formula &address) {
  return llvm::any_of(address.terms, [](const Term &term) {
    return llvm::any_of(term.factors, [](const Variable *factor) { return factor->isCounter; });
  });
}

} // namespace

void checkRaggedRows(Context &context) {
  for (unsigned number = 0; number < context.accessCount(); ++number) {
    const Prediction &prediction = context.prediction(number);
    const Access &access = context.access(number);
    // Both where a lane starts and how far it goes depend on data.
    if (access.space != Space::Global || prediction.address.opaque == 0 ||
        prediction.control.opaque == 0 || (prediction.address.sources & source::data) == 0 ||
        llvm::none_of(context.prepared.groups[number].sites,
                      [&](unsigned site) { return context.prepared.code.isInLoop(site); }))
      continue;
    const Variable *start = startOf(context, number);
    if (!start || !followsCounter(context.written(number).formula()))
      continue;
    std::optional<Walk> walk = walkOf(context, number);
    std::optional<Draft> draft = context.draft(Check::Uncoalesced, number);
    if (!walk || walk->step != access.bytes || !draft)
      continue;
    double requests = 0;
    unsigned lanes = 0;
    for (unsigned site : context.prepared.groups[number].sites) {
      requests += context.forecast.run.tally.sites[site].opaqueRequests;
      lanes = std::max(lanes, context.forecast.run.tally.sites[site].opaqueLanes);
    }
    uint64_t ideal = llvm::divideCeil(lanes * access.bytes, sectorBytes);
    uint64_t most = lanes;
    if (uint64_t bytes = context.written(number).array().bytes; bytes != 0)
      most = std::min(most, llvm::divideCeil(bytes, sectorBytes));
    if (most < context.options.uncoalescedRatio * ideal)
      continue;

    Finding &finding = draft->finding;
    finding.message = "takes up to " + counted(most, context.unit(number)) + " per request where " +
                      std::to_string(ideal) + " would do";
    finding.waste = wasteOf(requests * (most - ideal));
    draft->isOnlyRemark = context.isSparse(number, static_cast<double>(most) / ideal);
    unsigned perSector = sectorBytes / access.bytes;
    finding.notes = {
        {finding.location,
         "each thread walks a run of its own, from " +
             (start->name.empty() ? "an offset" : inQuotes(start->name) + ", a value") +
             " that it loads; lanes share a sector only where runs are shorter than " +
             counted(perSector, "element")}};
    draft->decision = decisionOf({remedy::ShareRows{}});
    if (std::optional<Advice> advice = shareRaggedRows(context, number, *walk))
      draft->advise(*advice);
    context.findings.add(std::move(*draft));
  }
}

} // namespace warplint::engine
