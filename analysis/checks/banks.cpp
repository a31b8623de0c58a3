#include "analysis/checks/causes.h"
#include "analysis/checks/checks.h"
#include "analysis/checks/layouts.h"
#include "analysis/checks/spacing.h"
#include "support/wording.h"

namespace warplint::engine {
namespace {

bool isSwizzled(const Context &context, unsigned number) {
  return llvm::any_of(context.written(number).formula().terms, [](const Term &term) {
    return llvm::any_of(term.factors, [](const Variable *factor) { return factor->isXor; });
  });
}

bool isDynamic(const ArrayShape &array) { return array.isVariable && array.bytes == 0; }

bool usesDynamicShared(const Context &context) {
  return llvm::any_of(context.countedIn(Space::Shared),
                      [&](unsigned number) { return isDynamic(context.written(number).array()); });
}

std::string swizzleAdvice(const Context &context, unsigned number, const Rows &rows,
                          const Layout &layout) {
  bool isDeclared = rows.kind == Rows::Kind::Declared;
  uint64_t divisor = layout.rowsPerStep * (isDeclared ? 1 : rows.length / rows.element);
  uint64_t cell = layout.bytes / rows.element;
  std::string mask =
      std::string(isDeclared ? "(r" : "(i") + (divisor > 1 ? " / " + std::to_string(divisor) : "") +
      " % " + std::to_string(layout.period) + (cell > 1 ? " * " + std::to_string(cell) : "") + ")";
  std::string name = context.arrayName(number);
  std::string change =
      isDeclared ? "[r][c ^ " + mask + "] for [r][c]" : "[i ^ " + mask + "] for [i]";
  if (context.written(number).array().elementBytes != rows.element)
    change += ", counting in elements of " + counted(rows.element, "byte");
  return isSwizzled(context, number)
             ? "change the swizzle of " + name + ": on top of it, write " + change +
                   " in every access"
             : "swizzle " + name + ", writing " + change + " in every access";
}

std::string paddingAdvice(const Context &context, unsigned number, const Rows &rows,
                          const Layout &layout) {
  std::string name = context.arrayName(number), text;
  uint64_t length = rows.length / rows.element, amount = layout.bytes / rows.element;
  if (layout.kind == Layout::Kind::Skew)
    text = "skew " + name + ", keeping element i at i + i / " + std::to_string(128 / rows.element) +
           (amount > 1 ? " * " + std::to_string(amount) : "");
  else if (rows.kind == Rows::Kind::Records)
    text = "pad each struct in " + name + " by " + counted(layout.bytes, "byte") + ", from " +
           std::to_string(rows.length) + " to " + std::to_string(rows.length + layout.bytes);
  else
    text = "pad the rows of " + name + " by " + counted(amount, "element") + ", from " +
           std::to_string(length) + " to " + std::to_string(length + amount);

  const ArrayShape &array = context.written(number).array();
  Constraints constraints = constraintsOn(context, number);
  std::vector<std::string> duties;
  if (rows.kind != Rows::Kind::Records && array.elementBytes != rows.element)
    text += ", counting in elements of " + counted(rows.element, "byte");
  if (constraints.hasFragments)
    duties.emplace_back("give wmma the new length");
  if (isDynamic(array))
    duties.emplace_back("give the launch that much more shared memory");
  else if (rows.kind == Rows::Kind::Computed || layout.kind == Layout::Kind::Skew)
    duties.emplace_back("enlarge it to match");
  if (array.bytes != 0 && usesDynamicShared(context)) {
    uint64_t added = array.bytes / layout.row * layout.bytes;
    duties.push_back("make sure that " + counted(added, "more byte") +
                     " fit beside the launch's dynamic shared memory");
  }
  if (constraints.hasCopies)
    duties.emplace_back("expect cp.async to take more sectors");
  return duties.empty() ? text : text + ", and " + listed(duties);
}

Advice remedyOf(const Context &context, unsigned number, const Rows &rows,
                llvm::ArrayRef<TriedLayout> layouts) {
  const std::string &array = context.access(number).array;
  Advice remedy{Advice::Edit::None, array};
  for (const TriedLayout &layout : layouts) {
    if (!helps(context, layout.trial, number, 1) ||
        spoiled(context, layout.trial).size() > spoiled(context, layouts.back().trial).size())
      continue;
    bool isSwizzle = layout.kind == Layout::Kind::Swizzle;
    remedy.edit = Advice::Edit::Layout;
    remedy.amount = rows.length;
    remedy.notes.push_back(
        (isSwizzle ? swizzleAdvice : paddingAdvice)(context, number, rows, layout) +
        outcome(context, layout.trial, number));
    remedy.layouts.push_back(static_cast<const Layout &>(layout));
    auto amount = static_cast<unsigned>(layout.bytes / rows.element);
    auto element = static_cast<unsigned>(rows.element);
    auto length = static_cast<unsigned>(layout.row / element);
    if (isSwizzle && context.written(number).array().elementBytes == rows.element)
      remedy.remedies.push_back(
          {remedy::Swizzle{element, length, amount, layout.rowsPerStep, layout.period}, array});
    else if (layout.kind == Layout::Kind::PadRows && rows.kind == Rows::Kind::Declared)
      remedy.remedies.push_back({remedy::PadRows{element, length, amount}, array});
  }
  return remedy;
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
  std::map<std::pair<const ArrayShape *, Rows>, std::vector<TriedLayout>> layouts;
  for (unsigned number : context.countedIn(Space::Shared)) {
    if (isCollision(context, number) || !context.reaches(number, context.options.bankConflictRatio))
      continue;
    std::optional<Draft> draft = context.draft(Check::BankConflict, number);
    if (!draft)
      continue;
    Finding &finding = draft->finding;
    finding.message = context.comparison(number);
    draft->isOnlyRemark = context.site(number).kind == Site::Kind::AsyncCopy ||
                          bareStride(context, number).has_value();
    finding.notes.push_back(
        {finding.location, "lanes meet in one bank, as " + describeSpacing(context, number)});
    context.noteLaunch(*draft, number);

    Rows rows = rowsOf(context, number);
    auto [entry, isNew] = layouts.try_emplace({&context.written(number).array(), rows});
    if (isNew)
      entry->second = bestLayouts(context, number, rows);
    draft->remedy = remedyOf(context, number, rows, entry->second);
    context.findings.add(std::move(*draft));
  }
}

} // namespace warplint::engine
