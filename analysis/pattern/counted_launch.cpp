#include "analysis/pattern/counted_launch.h"

#include "analysis/kernel/addresses.h"
#include "analysis/predict/scenarios.h"
#include "support/wording.h"

#include <llvm/Support/Path.h>

namespace warplint::engine {

unsigned CountedLaunch::typicalSite(unsigned number) const {
  return *llvm::max_element(prepared.groups[number].sites, [&](unsigned a, unsigned b) {
    return forecast.sites[a].typicalScore < forecast.sites[b].typicalScore;
  });
}

unsigned CountedLaunch::sourceBytes(unsigned number) const {
  unsigned bytes = description(number).sourceBytes;
  return bytes != 0 ? bytes : access(number).bytes;
}

std::string CountedLaunch::arrayName(unsigned number) const {
  return access(number).array.empty() ? "the array" : inQuotes(access(number).array);
}

bool CountedLaunch::isMachineCode() const { return kernel.caveat.why != Why::SourceCode; }

bool CountedLaunch::isCalledByLibrary(unsigned number) const {
  std::vector<Frame> frames = written(number).frames();
  const std::vector<Location> &chain = description(number).chain;
  return !frames.empty() && !chain.empty() &&
         llvm::sys::path::filename(frames.back().file) !=
             llvm::sys::path::filename(chain.back().file);
}

std::vector<unsigned> CountedLaunch::countedIn(Space space) const {
  std::vector<unsigned> numbers;
  for (unsigned number = 0; number < accessCount(); ++number)
    if (access(number).space == space && isCounted(number))
      numbers.push_back(number);
  return numbers;
}

std::vector<unsigned> CountedLaunch::accessesToArray(unsigned number) const {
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

const char *CountedLaunch::unit(unsigned number) const {
  return headline(options.gpus[0], access(number).space, {}).unit;
}

std::optional<int64_t> CountedLaunch::knownValue(const Variable &value) const {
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

std::optional<int64_t> CountedLaunch::usedValue(const Variable &value) const {
  for (const AssumedValue &assumed : forecast.run.assumed)
    if (assumed.place == value.argument)
      return assumed.value;
  if (value.isExtent())
    return (value.special->kind == SpecialRegister::Kind::BlockDim
                ? forecast.scenario.block
                : forecast.scenario.grid)[value.special->axis];
  return knownValue(value);
}

std::optional<int64_t> CountedLaunch::valueOf(const Formula &formula, bool mayAssume) const {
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
