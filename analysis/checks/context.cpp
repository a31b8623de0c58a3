#include "analysis/checks/context.h"

#include "analysis/pattern/spacing.h"
#include "analysis/predict/certainty.h"
#include "analysis/predict/scenarios.h"
#include "analysis/report/brief.h"
#include "support/wording.h"

namespace warplint::engine {

bool Context::admitsTrials(unsigned number) {
  constexpr unsigned mostSearches = 64;
  return ++searches[{access(number).array, spacingOf(*prediction(number).typical).distance}] <=
         mostSearches;
}

bool Context::reaches(unsigned number, double ratio) {
  const Prediction &first = prediction(number);
  if (first.effort.ratio() < ratio)
    return false;
  const Launch &launch = *forecast.scenario.launch;
  Sources open =
      first.address.shape | (first.typical->active == allLanes ? 0 : first.control.shape);
  // An offset that all lanes share adds at most one sector.
  if (first.effort.actual - first.effort.requests < ratio * first.effort.ideal)
    open |= first.address.sources;
  if (isKnown(launch.block) && (open & source::arguments) == 0)
    return true;
  if (otherwise.empty())
    otherwise = prepared.effortsOtherwise(launch);
  const Effort &other = otherwise[number];
  return other.requests == 0 || other.ratio() >= ratio;
}

bool Context::isSparse(unsigned number, std::optional<double> ratio) const {
  constexpr double guardedRatio = 4;
  return prediction(number).control.opaque != 0 &&
         ratio.value_or(prediction(number).effort.ratio()) < guardedRatio;
}

std::optional<Draft> Context::draft(Check check, unsigned number) const {
  const std::optional<Location> &location = description(number).place;
  if (!location)
    return std::nullopt;
  return Draft{Finding{.check = check,
                       .location = *location,
                       .accesses = {reportIndex(number)},
                       .waste = wasteOf(prediction(number).effort.excess())},
               access(number).op, access(number).array};
}

std::string Context::comparison(unsigned number) const {
  const Effort &effort = prediction(number).effort;
  return "takes " + counted(effort.actual / effort.requests, unit(number)) + " per request where " +
         decimal(effort.ideal / effort.requests) + " would do";
}

void Context::noteLaunch(Draft &draft, llvm::ArrayRef<unsigned> numbers) const {
  Prediction sum = prediction(numbers[0]);
  for (unsigned number : numbers.drop_front())
    sum.add(prediction(number));
  const Launch &launch = *forecast.scenario.launch;
  std::string text;
  if (isKnown(launch.block))
    text = (launch.location ? "launched here with " : "launched with ") +
           shapeText(forecast.scenario.block) + " threads a block";
  if (!sum.totals.empty()) {
    Cost cost = headline(options.gpus[0], access(numbers[0]).space, sum.totals[0]);
    text += std::string(sum.certainty == Certainty::Estimated ? ": about " : ": ") +
            withCommas(cost.excess()) + " excessive " + cost.unit + "s of " +
            withCommas(cost.actual);
  }
  std::vector<std::string> assumed;
  if (sum.certainty >= Certainty::Conditional) {
    // Of the arguments, only those that part the lanes bear on the finding.
    assumed = assumptionsOf(kernel, forecast.scenario, forecast.run,
                            sum.totals.empty() ? sum.address.shape : sum.address.sources);
    if (sum.control.opaque != 0)
      assumed.emplace_back("that data leaves all lanes active");
    if (sum.address.baseBits == 0)
      assumed.emplace_back("pointers aligned as by cudaMalloc");
  }
  draft.finding.notes.push_back({launch.location.value_or(draft.finding.location),
                                 withAssumptions(text, assumed), NoteKind::Launch, text, assumed});
}

} // namespace warplint::engine
