#include "analysis/checks/causes.h"
#include "analysis/checks/checks.h"
#include "analysis/pattern/spacing.h"
#include "analysis/remedy/layouts.h"

namespace warplint::engine {
namespace {

/// Whether an atomic's conflicts come from lanes on one word. No layout cures those, and
/// `atomic-contention` reports them.
bool isCollision(Context &context, unsigned number) {
  if (context.access(number).op != Op::Atomic)
    return false;
  Request asStore = *context.prediction(number).typical;
  asStore.op = Op::Store;
  const Gpu &gpu = context.options.gpus[0];
  Cost cost = headline(gpu, Space::Shared, count(gpu, asStore));
  return cost.actual < context.options.bankConflictRatio * cost.ideal;
}

} // namespace

void checkBanks(Context &context) {
  std::map<std::pair<const ArrayShape *, Rows>, Layouts> layouts;
  for (unsigned number : context.countedIn(Space::Shared)) {
    if (isCollision(context, number) || !context.reaches(number, context.options.bankConflictRatio))
      continue;
    std::optional<Draft> draft = context.draft(Check::BankConflict, number);
    if (!draft)
      continue;
    Finding &finding = draft->finding;
    finding.message = context.comparison(number);
    draft->isOnlyRemark = context.site(number).kind == Site::Kind::AsyncCopy ||
                          bareStride(context, number) || context.isSparse(number);
    finding.notes.push_back(
        {finding.location, "lanes meet in one bank, as " + describeSpacing(context, number)});
    context.noteLaunch(*draft, number);

    Rows rows = rowsOf(context, number);
    auto [entry, isNew] = layouts.try_emplace({&context.written(number).array(), rows});
    if (isNew)
      entry->second = searchLayouts(context, number, rows);
    draft->advice = adviseLayouts(context, number, rows, entry->second);
    draft->decision = {std::nullopt, draft->array, draft->advice.empty() ? 0 : rows.length};
    if (draft->advice.empty() && constraintsOn(context, number).isWalked)
      finding.notes.push_back(
          {finding.location, "a bulk copy or a matrix instruction walks through " +
                                 context.arrayName(number) +
                                 " by itself, so its elements can move only by a swizzle that the "
                                 "tensor map or descriptor names too"});
    context.findings.add(std::move(*draft));
  }
}

} // namespace warplint::engine
