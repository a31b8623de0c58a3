#include "analysis/checks/checks.h"
#include "analysis/checks/layouts.h"
#include "analysis/checks/spacing.h"
#include "support/wording.h"

#include <cmath>

namespace warplint::engine {
namespace {

std::string advice(const Layout &layout, const std::string &name) {
  std::string length = std::to_string(layout.rowLength), amount = std::to_string(layout.amount);
  std::string gain = ": its accesses then take " + withCommas(wasteOf(std::round(layout.after))) +
                     " wavefronts instead of " + withCommas(wasteOf(std::round(layout.before)));
  if (layout.kind == Layout::Kind::PadRows)
    return "pad the rows of " + name + " by " + counted(layout.amount, "element") + ", from " +
           length + " to " + std::to_string(layout.rowLength + layout.amount) + gain;
  if (layout.kind == Layout::Kind::Swizzle)
    return "swizzle " + name + ", keeping column c of row r at c ^ (r" +
           (layout.amount > 1 ? " * " + amount : "") + " % " + length + ")" + gain;
  return "skew " + name + ", keeping element i at i + i / " + length +
         (layout.amount > 1 ? " * " + amount : "") + gain;
}

/// Lanes of an atomic that meet on one word are for `atomic-contention`: no layout parts them.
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
  std::map<const ArrayShape *, std::vector<Layout>> layouts;
  for (unsigned number = 0; number < context.accessCount(); ++number) {
    const Prediction &prediction = context.prediction(number);
    if (context.access(number).space != Space::Shared || !prediction.typical ||
        prediction.address.opaque != 0 || isCollision(context, number) ||
        !context.reaches(number, context.options.bankConflictRatio))
      continue;
    std::optional<Draft> draft = context.draft(Check::BankConflict, number);
    if (!draft)
      continue;
    Finding &finding = draft->finding;
    finding.message = context.comparison(number);
    draft->isDoubtful = context.site(number).kind == Site::Kind::AsyncCopy ||
                        bareStride(context, number).has_value();
    finding.notes.push_back(
        {finding.location, "lanes meet in one bank, as " + describeSpacing(context, number)});
    context.noteLaunch(*draft, number);

    auto [entry, isNew] = layouts.try_emplace(&context.written(number).array());
    if (isNew)
      entry->second = bestLayouts(context, number);
    std::string name = draft->array.empty() ? "the array" : inQuotes(draft->array);
    if (entry->second.empty())
      finding.notes.push_back(
          {finding.location, "no padding or swizzle of " + name +
                                 " helps; let neighbouring lanes use neighbouring words"});
    for (auto [rank, layout] : llvm::enumerate(entry->second)) {
      finding.notes.push_back(
          {finding.location, (rank > 0 ? "or better, " : "") + advice(layout, name)});
      if (layout.kind == Layout::Kind::PadRows && layout.isDeclared)
        finding.repairs.push_back({Repair::Kind::PadSharedArray, draft->array, layout.amount});
      if (auto length = static_cast<unsigned>(layout.rowLength);
          layout.kind == Layout::Kind::Swizzle)
        finding.repairs.push_back({Repair::Kind::SwizzleSharedArray, draft->array, layout.amount,
                                   length, 1, length / layout.amount});
    }
    context.findings.add(std::move(*draft));
  }
}

} // namespace warplint::engine
