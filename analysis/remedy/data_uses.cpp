#include "analysis/remedy/data_uses.h"

#include "support/wording.h"

using namespace llvm;

namespace warplint::engine {
namespace {

/// What an edit, which counts in elements, does to the array of another instantiation. None if that
/// is not known: a row that an index computes may have another length there.
std::optional<Remedy> translated(Remedy layout, const ArrayShape &from, const ArrayShape &to) {
  bool isDeclared = from.dimensions > 1 && from.rowLength > 1;
  auto *padding = std::get_if<remedy::PadRows>(&layout.change);
  auto *swizzle = std::get_if<remedy::Swizzle>(&layout.change);
  if (from.elementBytes == 0 || to.elementBytes == 0 ||
      (padding ? !padding->isSkew && !isDeclared : !swizzle))
    return std::nullopt;
  unsigned &element = padding ? padding->elementBytes : swizzle->elementBytes;
  element = element * to.elementBytes / from.elementBytes;
  if (isDeclared)
    (padding ? padding->rowLength : swizzle->rowLength) = to.rowLength;
  return element != 0 ? std::optional(layout) : std::nullopt;
}

} // namespace

void DataUses::add(const CountedLaunch &launch) {
  std::set<std::string> seen;
  for (unsigned number = 0; number < launch.accessCount(); ++number) {
    const Access &access = launch.access(number);
    if (access.space == Space::Global && launch.prediction(number).address.opaque != 0) {
      if (std::optional<Record> record = launch.written(number).record())
        gathered.insert(record->name);
    } else if (access.space == Space::Shared && !access.array.empty() && launch.isCounted(number) &&
               seen.insert(access.array).second) {
      sharedUses[{launch.info().location, access.array}].push_back(
          {access.launch, launch.reportIndex(0), launch.written(number).array(),
           constraintsOn(launch, number), Requests(launch, launch.accessesToArray(number)),
           launch.threshold(number)});
    }
  }
}

std::string DataUses::sideEffect(const SharedUse &use, const Remedy &layout, const Report &report) {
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

std::optional<Advice> DataUses::reviewed(Advice advice, unsigned example,
                                         const Report &report) const {
  // A gather takes one sector for a struct, and would take one for each field.
  if (advice.remedy.as<remedy::SeparateFields>() && gathered.contains(advice.remedy.subject))
    return std::nullopt;
  const Access &access = report.accesses[example];
  auto uses = sharedUses.find({report.kernelOf(access).location, access.array});
  if (uses == sharedUses.end())
    return advice;
  auto own = std::ranges::find(uses->second, access.launch, &SharedUse::launch);
  if (own == uses->second.end())
    return advice;

  std::string effect;
  for (const SharedUse &use : uses->second) {
    std::optional<Remedy> there = translated(advice.remedy, own->array, use.array);
    if (!there || &use == &*own)
      continue;
    // It stays a spare: a fix may adapt its numbers to all instantiations, and is checked in each.
    if (!isLegal(*there, use.constraints))
      advice.note.clear();
    if (effect.empty() && !advice.note.empty())
      effect = sideEffect(use, *there, report);
  }
  if (!advice.note.empty())
    advice.note += effect;
  return advice;
}

} // namespace warplint::engine
