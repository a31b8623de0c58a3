#include "analysis/checks/context.h"

#include "analysis/checks/spacing.h"
#include "analysis/kernel/addresses.h"
#include "analysis/predict/certainty.h"
#include "analysis/predict/scenarios.h"
#include "support/wording.h"

#include <llvm/Support/Path.h>

namespace warplint::engine {

unsigned Context::typicalSite(unsigned number) const {
  return *llvm::max_element(prepared.groups[number].sites, [&](unsigned a, unsigned b) {
    return forecast.sites[a].typicalScore < forecast.sites[b].typicalScore;
  });
}

unsigned Context::sourceBytes(unsigned number) const {
  unsigned bytes = description(number).sourceBytes;
  return bytes != 0 ? bytes : access(number).bytes;
}

std::string Context::arrayName(unsigned number) const {
  return access(number).array.empty() ? "the array" : inQuotes(access(number).array);
}

bool Context::isMachineCode() const { return kernel.caveat.why != Why::SourceCode; }

bool Context::isCalledByLibrary(unsigned number) const {
  std::vector<Frame> frames = written(number).frames();
  const std::vector<Location> &chain = description(number).chain;
  return !frames.empty() && !chain.empty() &&
         llvm::sys::path::filename(frames.back().file) !=
             llvm::sys::path::filename(chain.back().file);
}

bool Context::admitsTrials(unsigned number) {
  constexpr unsigned mostSearches = 64;
  return ++searches[{access(number).array, spacingOf(*prediction(number).typical).distance}] <=
         mostSearches;
}

std::vector<unsigned> Context::countedIn(Space space) const {
  std::vector<unsigned> numbers;
  for (unsigned number = 0; number < accessCount(); ++number)
    if (access(number).space == space && isCounted(number))
      numbers.push_back(number);
  return numbers;
}

std::vector<unsigned> Context::accessesToArray(unsigned number) const {
  Space space = access(number).space;
  auto allocationOf = [&](unsigned access) -> std::optional<uint64_t> {
    const SiteTally &tally = forecast.run.tally.sites[typicalSite(access)];
    if (tally.classes.empty())
      return std::nullopt;
    return addresses::objectOf(space, tally.classes[0].address);
  };
  std::vector<unsigned> numbers;
  // An access that the source does not explain may be to any array that its addresses allow.
  for (unsigned other = 0; other < accessCount(); ++other)
    if (access(other).space == space && (written(number).object && written(other).object
                                             ? written(number).object == written(other).object
                                             : allocationOf(number) == allocationOf(other)))
      numbers.push_back(other);
  return numbers;
}

const char *Context::unit(unsigned number) const {
  return headline(options.gpus[0], access(number).space, {}).unit;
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
            withCommas(cost.actual - std::min(cost.actual, cost.ideal)) + " excessive " +
            cost.unit + "s of " + withCommas(cost.actual);
  }
  if (sum.certainty >= Certainty::Conditional) {
    // Of the arguments, only those that part the lanes bear on the finding.
    std::vector<std::string> assumed =
        assumptionsOf(kernel, forecast.scenario, forecast.run,
                      sum.totals.empty() ? sum.address.shape : sum.address.sources);
    if (sum.control.opaque != 0)
      assumed.emplace_back("that data leaves all lanes active");
    if (sum.address.baseBits == 0)
      assumed.emplace_back("pointers aligned as by cudaMalloc");
    if (!assumed.empty())
      text += (text.empty() ? "this assumes " : "; this assumes ") + listed(assumed);
  }
  draft.finding.notes.push_back({launch.location.value_or(draft.finding.location), text});
}

std::optional<int64_t> Context::knownValue(const Variable &value) const {
  const Launch &launch = *forecast.scenario.launch;
  if (value.bits != 0 && value.argument) {
    std::optional<uint64_t> known = knownBits(launch, *value.argument, (value.bits + 7) / 8);
    return known ? std::optional(wrap(*known, value.bits)) : std::nullopt;
  }
  if (value.isExtent())
    return (value.special->kind == SpecialRegister::Kind::BlockDim
                ? launch.block
                : launch.grid)[value.special->axis];
  return std::nullopt;
}

std::optional<int64_t> Context::usedValue(const Variable &value) const {
  for (const AssumedValue &assumed : forecast.run.assumed)
    if (assumed.place == value.argument)
      return assumed.value;
  if (value.isExtent())
    return (value.special->kind == SpecialRegister::Kind::BlockDim
                ? forecast.scenario.block
                : forecast.scenario.grid)[value.special->axis];
  return knownValue(value);
}

std::optional<int64_t> Context::valueOf(const Formula &formula, bool mayAssume) const {
  uint64_t sum = formula.constant;
  for (const Term &term : formula.terms) {
    uint64_t product = term.coefficient;
    for (const Variable *factor : term.factors) {
      std::optional<int64_t> value = mayAssume ? usedValue(*factor) : knownValue(*factor);
      if (!value)
        return std::nullopt;
      product *= *value;
    }
    sum += product;
  }
  return static_cast<int64_t>(sum);
}

} // namespace warplint::engine
