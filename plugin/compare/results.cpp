#include "plugin/compare/results.h"

namespace warplint {
namespace {

using namespace equivalence;

std::string at(const std::string &sizes) { return sizes.empty() ? "" : "with " + sizes + ", "; }

} // namespace

Comparison compareResults(const Launched &before, const Launched &after, Options options) {
  for (const Version::Kernel *kernel : {&before.kernel, &after.kernel})
    if (kernel->function == nullptr)
      return {.reason = {kernel->info.skipped, kernel->info.location}};
  options.isSystemFile = [&](llvm::StringRef name) {
    return before.version.systemFiles.contains(name) || after.version.systemFiles.contains(name);
  };
  Comparison comparison =
      compare({before.kernel.function, before.launches, before.kernel.hints},
              {after.kernel.function, after.launches, after.kernel.hints}, options);
  forEachLocation(comparison, [&](Location &place, bool isOld) {
    place.file = (isOld ? before : after).version.absolute(place.file);
  });
  return comparison;
}

void forEachLocation(Comparison &comparison, llvm::function_ref<void(Location &, bool)> visit) {
  if (std::optional<Witness> &witness = comparison.witness) {
    if (witness->before.store)
      visit(witness->before.store->location, true);
    if (witness->after.store)
      visit(witness->after.store->location, false);
  }
  for (Hazard &hazard : comparison.hazards) {
    visit(hazard.event.location, false);
    if (hazard.other)
      visit(hazard.other->location, false);
  }
  for (equivalence::Note &note : comparison.notes)
    if (note.location)
      visit(*note.location, false);
  if (comparison.reason.location)
    visit(*comparison.reason.location, false);
}

warplint::Note objectionIn(const Comparison &comparison) {
  if (!comparison.hazards.empty() && comparison.verdict == Verdict::Hazard) {
    const Hazard &hazard = comparison.hazards.front();
    return {hazard.event.location, at(hazard.sizes) + hazard.message};
  }
  if (const std::optional<Witness> &witness = comparison.witness)
    return {witness->after.store ? witness->after.store->location : Location(),
            at(witness->sizes) + witness->element + " was " + witness->before.value +
                " and is now " + witness->after.value};
  return {comparison.reason.location.value_or(Location()), comparison.reason.message};
}

} // namespace warplint
