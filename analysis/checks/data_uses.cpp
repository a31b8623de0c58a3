#include "analysis/checks/data_uses.h"

#include "support/wording.h"

using namespace llvm;

namespace warplint::engine {
namespace {

/// What an edit, which counts in elements, does to the array of another instantiation. None if that
/// is not known: a row that an index computes may have another length there.
std::optional<Layout> translated(Layout layout, const ArrayShape &from, const ArrayShape &to) {
  bool isDeclared = from.dimensions > 1 && from.rowLength > 1;
  if (from.elementBytes == 0 || to.elementBytes == 0 ||
      (layout.kind == Layout::Kind::PadRows && !isDeclared))
    return std::nullopt;
  layout.bytes = layout.bytes * to.elementBytes / from.elementBytes;
  layout.row = isDeclared ? to.rowLength * to.elementBytes
                          : layout.row * to.elementBytes / from.elementBytes;
  return layout.bytes != 0 && layout.row != 0 ? std::optional(layout) : std::nullopt;
}

} // namespace

void DataUses::add(const Context &context) {
  std::set<std::string> seen;
  for (unsigned number = 0; number < context.accessCount(); ++number) {
    const Access &access = context.access(number);
    if (access.space == Space::Global && context.prediction(number).address.opaque != 0) {
      if (std::optional<Record> record = context.written(number).record())
        gathered.insert(record->name);
    } else if (access.space == Space::Shared && !access.array.empty() &&
               context.isCounted(number) && seen.insert(access.array).second) {
      sharedUses[{context.info().location, access.array}].push_back(
          {access.launch, context.reportIndex(0), context.written(number).array(),
           constraintsOn(context, number), Requests(context, context.accessesToArray(number)),
           context.threshold(number)});
    }
  }
}

std::string DataUses::sideEffect(const SharedUse &use, const Layout &layout, const Report &report) {
  Trial now = use.requests.movedBy([](uint64_t offset, unsigned) { return offset; });
  Trial trial = tryLayout(use.requests, layout, use.constraints);
  for (const auto &[number, effort] : trial.after) {
    if (!turnsWasteful(now.after[number], effort, use.threshold))
      continue;
    const Access &access = report.accesses[use.firstAccess + number];
    return "; but in another launch, of " + inQuotes(shortName(report.kernelOf(access).name)) +
           ", the " + subjectOf(access.op, access.array) + " on line " +
           std::to_string(access.location.line) + " then takes " +
           counted(effort.actual / effort.requests, "wavefront") + " where " +
           decimal(effort.ideal / effort.requests) + " would do";
  }
  return "";
}

Advice DataUses::reviewed(Advice remedy, unsigned example, const Report &report) const {
  const Access &access = report.accesses[example];
  // A gather takes one sector for a struct, and would take one for each field.
  if (gathered.contains(remedy.separated))
    return {Advice::Edit::None, access.array};
  auto uses = sharedUses.find({report.kernelOf(access).location, access.array});
  if (remedy.layouts.empty() || uses == sharedUses.end())
    return remedy;
  auto own = std::ranges::find(uses->second, access.launch, &SharedUse::launch);
  if (own == uses->second.end())
    return remedy;

  // The remedies stay, since a fix is proven for all instantiations or says why not.
  std::vector<std::string> notes = std::exchange(remedy.notes, {});
  std::vector<Layout> layouts = std::exchange(remedy.layouts, {});
  for (auto [note, layout] : zip(notes, layouts)) {
    bool isAllowed = true;
    std::string effect;
    for (const SharedUse &use : uses->second)
      if (std::optional<Layout> there = translated(layout, own->array, use.array);
          there && &use != &*own) {
        isAllowed &= isLegal(*there, use.constraints);
        if (isAllowed && effect.empty())
          effect = sideEffect(use, *there, report);
      }
    if (isAllowed) {
      remedy.notes.push_back(note + effect);
      remedy.layouts.push_back(layout);
    }
  }
  return remedy;
}

} // namespace warplint::engine
