#include "analysis/predict/certainty.h"

#include "analysis/predict/scenarios.h"
#include "support/wording.h"

namespace warplint::engine {

std::string Judge::whatIsOpaque(Sources sources) const {
  constexpr size_t mostNames = 3;
  if ((sources & source::data) != 0)
    return "data in memory";
  if ((sources & source::undefined) != 0)
    return "a division by zero";
  std::vector<std::string> names(code.unmodelled.begin(), code.unmodelled.end());
  names.resize(std::min(names.size(), mostNames));
  return "an operation that is not modelled" + (names.empty() ? "" : " (" + listed(names) + ")");
}

std::vector<std::string> assumptionsOf(const Kernel &kernel, const Scenario &scenario,
                                       const Run &run, Sources sources, size_t mostValues) {
  std::vector<AssumedValue> values, ofGrid;
  for (const AssumedValue &value : run.assumed)
    if ((value.source & sources) != 0)
      (llvm::any_of(scenario.names,
                    [&](const HostName &it) { return it.makesGrid && it.place == value.place; })
           ? ofGrid
           : values)
          .push_back(value);
  size_t omitted = values.size() - std::min(values.size(), mostValues);
  values.resize(values.size() - omitted);
  llvm::append_range(values, ofGrid);
  std::vector<std::string> assumptions = describeChoice(scenario, values, *kernel.explainer);
  if (omitted > 0)
    assumptions.push_back("values for " + counted(omitted, "more argument"));
  return assumptions;
}

Reason Judge::whyUnknown(unsigned site, const Prediction &prediction) const {
  const Doubt &address = prediction.address, &control = prediction.control;
  if (!kernel.sites[site].address)
    return kernel.sites[site].unmodelled;
  if (run.sites[site].strayed)
    return {Why::SeveralSpaces};
  if (address.opaque != 0 || (address.shape & (source::data | source::unmodelled)) != 0)
    return {Why::OpaqueAddresses, whatIsOpaque(address.sources)};
  if (control.opaque != 0)
    return {Why::OpaqueLanes, whatIsOpaque(control.sources)};
  return {run.endlessLoop ? Why::EndlessLoop : Why::None};
}

const std::vector<std::string> &Judge::assumptionsFor(Sources sources) const {
  auto [entry, isNew] = assumptionLists.try_emplace(sources);
  if (isNew)
    entry->second = assumptionsOf(kernel, scenario, run, sources);
  return entry->second;
}

Reason Judge::conditionOf(unsigned site, const Prediction &prediction) const {
  const Doubt &address = prediction.address, &control = prediction.control;
  std::vector<std::string> assumptions = assumptionsFor(address.sources | control.sources);
  if (address.baseBits == 0 || (address.sources & source::pointer) != 0) {
    const std::string &name = kernel.descriptions[site].array;
    assumptions.push_back((name.empty() ? "the pointer" : inQuotes(name)) +
                          " aligned as by cudaMalloc");
  }
  constexpr Sources hidden = source::data | source::unmodelled;
  if ((address.sources & hidden) != 0)
    assumptions.push_back("an offset that is a multiple of 256 and comes from " +
                          whatIsOpaque(address.sources));
  if ((control.sources & hidden) != 0)
    assumptions.push_back("a branch taken that depends on " + whatIsOpaque(control.sources));
  if ((control.sources & source::pointer) != 0)
    assumptions.emplace_back("aligned pointers that are not null");
  if (((address.sources | control.sources) & source::placement) != 0)
    assumptions.emplace_back("separate allocations");
  return assumptions.empty() ? Reason{} : Reason{Why::Assumptions, listed(assumptions)};
}

Reason Judge::whyEstimated(unsigned site, const Prediction &prediction) const {
  if (run.sampled || run.cutShort)
    return {Why::Sampled};
  Sources sources = prediction.address.sources | prediction.control.sources;
  if ((sources & source::rounding) != 0)
    return {Why::Rounding};
  if (kernel.caveat || kernel.sites[site].caveat)
    return kernel.caveat ? kernel.caveat : kernel.sites[site].caveat;
  if (run.sites[site].isParted)
    return {Why::ChanceMeeting};
  return {(sources & source::reconvergence) != 0 ? Why::Reconvergence : Why::None};
}

void Judge::decide(unsigned site, Prediction &prediction) const {
  if (Reason unknown = whyUnknown(site, prediction)) {
    prediction.certainty = Certainty::Unknown;
    prediction.reason = unknown;
  } else if (Reason condition = conditionOf(site, prediction)) {
    prediction.certainty = Certainty::Conditional;
    prediction.reason = condition;
  } else if (Reason doubt = whyEstimated(site, prediction)) {
    prediction.certainty = Certainty::Estimated;
    prediction.reason = doubt;
  }

  if (prediction.certainty == Certainty::Unknown || run.cutShort ||
      (prediction.control.sources & ~(source::rounding | source::reconvergence)) != 0 ||
      !hasKnownSize(*scenario.launch))
    prediction.totals.clear();
}

} // namespace warplint::engine
