#include "analysis/pattern/strides.h"

using namespace llvm;

namespace warplint::engine {
namespace {

/// How far a compiler unrolls a loop that it does not unroll fully.
constexpr uint64_t mostCopies = 32;

/// The offsets of the copies that unrolling made of an access, in order.
std::vector<int64_t> copiesOf(const CountedLaunch &launch, unsigned number) {
  std::map<unsigned, std::set<int64_t>> byPattern;
  std::map<std::vector<Term>, std::set<int64_t>> byTerms;
  for (unsigned site : launch.prepared.groups[number].sites)
    if (const SiteTally &tally = launch.forecast.run.tally.sites[site]; !tally.classes.empty()) {
      byPattern[tally.classes[0].pattern].insert(static_cast<int64_t>(tally.classes[0].address));
    } else if (tally.opaqueRequests != 0) {
      const Formula &address = launch.kernel.addressOf(site).formula();
      byTerms[address.terms].insert(address.constant + launch.kernel.sites[site].offset);
    }
  std::vector<int64_t> most;
  for (const std::set<int64_t> &offsets :
       concat<const std::set<int64_t>>(make_second_range(byPattern), make_second_range(byTerms)))
    if (offsets.size() > most.size())
      most.assign(offsets.begin(), offsets.end());
  return most;
}

double requestsPerWarp(const CountedLaunch &launch, unsigned number) {
  const Scenario &scenario = launch.forecast.scenario;
  double warps = divideCeil(scenario.block[0] * scenario.block[1] * scenario.block[2], warpSize);
  for (uint32_t extent : scenario.grid)
    warps *= extent;
  return launch.prediction(number).effort.requests / warps;
}

} // namespace

std::optional<uint64_t> strideAlong(const CountedLaunch &launch, const Formula &address,
                                    const Variable &index) {
  uint64_t sum = 0;
  for (const Term &term : address.terms) {
    if (!is_contained(term.factors, &index))
      continue;
    uint64_t product = term.coefficient;
    for (const Variable *factor : term.factors) {
      std::optional<int64_t> value = factor == &index ? 1 : launch.usedValue(*factor);
      if (!value)
        return std::nullopt;
      product *= *value;
    }
    sum += product;
  }
  return std::min(sum, -sum);
}

std::optional<Walk> walkOf(const CountedLaunch &launch, unsigned number) {
  Walk walk;
  std::vector<int64_t> copies = copiesOf(launch, number);
  for (auto [before, after] : zip(copies, drop_begin(copies)))
    if (uint64_t gap = static_cast<uint64_t>(after) - before; walk.step == 0 || gap < walk.step)
      walk.step = gap;
  for (size_t n = 0, run = 1; n < copies.size(); ++n, ++run) {
    run = n > 0 && static_cast<uint64_t>(copies[n]) - copies[n - 1] == walk.step ? run : 1;
    walk.length = std::max(walk.length, run);
  }

  const Expression &written = launch.written(number);
  std::map<const Variable *, uint64_t> counters;
  for (const Term &term : written.formula().terms)
    for (const Variable *factor : term.factors)
      if (uint64_t stride =
              factor->isCounter ? strideAlong(launch, written.formula(), *factor).value_or(0) : 0) {
        counters[factor] = stride;
        if (walk.step == 0 || stride < walk.step)
          walk = {stride, 1};
      }
  if (walk.step == 0)
    return std::nullopt;

  bool isContinued = false, isParallel = false;
  for (auto [counter, stride] : counters)
    if (stride / walk.step <= std::min(walk.length, mostCopies)) {
      isContinued = true;
      isParallel |= !written.explainer->isSerial(*counter);
    }
  if (isContinued)
    walk.length = std::clamp<double>(requestsPerWarp(launch, number), walk.length, UINT32_MAX);
  walk.isSerial = isContinued && !isParallel;
  return walk;
}

} // namespace warplint::engine
