#include "analysis/cost/requests.h"

#include "analysis/hardware/blocks.h"
#include "analysis/predict/atomics.h"

#include <cmath>

namespace warplint::engine {
namespace {

/// L1 looks up so many lines in a cycle.
constexpr double linesPerCycle = 4;
/// The commonest classes tell how lines and cycles follow the sectors of all.
constexpr size_t sampledClasses = 16;

LaneMask firstOnEachWord(const Request &request) {
  LaneMask first = 0;
  llvm::SmallDenseSet<uint64_t, 64> seen;
  forEachLane(request.active, [&](unsigned lane) {
    first |= static_cast<LaneMask>(seen.insert(request.address[lane]).second) << lane;
  });
  return first;
}

/// An atomic goes to L2 in passes, each with one lane for each word. By kernels/micro/atomics.cu.
void addPasses(const Gpu &gpu, Request request, RequestSums &one) {
  one.words = std::popcount(firstOnEachWord(request));
  for (LaneMask rest = request.active & ~firstOnEachWord(request);
       rest != 0 && request.space == Space::Global; rest &= ~request.active) {
    request.active = rest;
    request.active = firstOnEachWord(request);
    Counts pass = count(gpu, request);
    one.repeatedSectors += pass.sectors;
    one.repeatedLines += pass.lines;
  }
}

unsigned placesInSector(const Request &request) {
  uint32_t places = 0;
  forEachLane(request.active,
              [&](unsigned lane) { places |= 1U << request.address[lane] % sectorBytes; });
  return std::popcount(places);
}

/// L1 has the banks of shared memory, and hands a warp 4 bytes for each lane in a cycle, even if
/// all lanes want the same. Local memory is interleaved, so its lines are its cycles.
RequestSums ofRequest(const Gpu &gpu, const Site &site, Request request) {
  Counts counts = countFor(gpu, site, request);
  Cost cost = headline(gpu, site.space, counts);
  RequestSums one{1, static_cast<double>(counts.lanes), static_cast<double>(cost.actual),
                  static_cast<double>(cost.ideal), static_cast<double>(counts.lines)};
  one.idealCycles = std::ceil(one.lanes * request.bytes / lineBytes);
  if (site.op == Op::Atomic)
    addPasses(gpu, request, one);
  if (site.space == Space::Shared || site.space == Space::Constant) {
    one.cycles = one.actual;
    one.idealCycles = site.op == Op::Atomic ? std::min(one.idealCycles, one.ideal) : one.ideal;
  } else if (site.space == Space::Local) {
    one.lines = std::max(one.lines, std::ceil(one.actual * sectorBytes / lineBytes));
    one.cycles = std::max(one.lines / linesPerCycle, one.idealCycles);
  } else {
    if (one.lanes > 0 && one.actual == one.lanes)
      one.morePhases = placesInSector(request) - 1;
    request.space = Space::Shared;
    request.op = Op::Load;
    request.bytes = std::min(request.bytes, widestAccess(gpu, Space::Shared));
    one.cycles = std::max({static_cast<double>(count(gpu, request).wavefronts),
                           one.lines / linesPerCycle, one.idealCycles});
  }
  return one;
}

void add(RequestSums &sum, const RequestSums &one, double times) {
  for (double RequestSums::*field :
       {&RequestSums::count, &RequestSums::lanes, &RequestSums::actual, &RequestSums::ideal,
        &RequestSums::lines, &RequestSums::cycles, &RequestSums::idealCycles, &RequestSums::words,
        &RequestSums::repeatedSectors, &RequestSums::repeatedLines, &RequestSums::morePhases})
    sum.*field += one.*field * times;
}

} // namespace

RequestSums knownRequests(const Gpu &gpu, const Kernel &kernel, unsigned number,
                          const Forecast &forecast) {
  const Site &site = kernel.sites[number];
  const Tally &tally = forecast.run.tally;
  const std::vector<RequestClass> &classes = tally.sites[number].classes;
  std::vector<RequestClass> commonest(std::min(classes.size(), sampledClasses));
  std::ranges::partial_sort_copy(classes, commonest, std::greater(), &RequestClass::weight,
                                 &RequestClass::weight);
  RequestSums sample, all;
  bool isJoined = site.op == Op::Atomic && !commonest.empty() && joinsLanes(kernel, number);
  for (const RequestClass &each : commonest) {
    Request request = requestOf(site, tally.patterns[each.pattern], each.address);
    if (isJoined)
      request.active = firstOnEachWord(request);
    add(sample, ofRequest(gpu, site, request), static_cast<double>(each.weight));
  }
  const Effort &effort = forecast.sites[number].effort;
  if (sample.actual == 0)
    return all;
  add(all, sample, isJoined ? effort.requests / sample.count : effort.actual / sample.actual);
  all.count = effort.requests;
  all.ideal = effort.ideal;
  all.cycles = std::max(all.cycles, all.count);
  all.idealCycles = std::clamp(all.idealCycles, all.count, all.cycles);
  return all;
}

RequestSums sampledRequests(const Gpu &gpu, const Site &site, llvm::ArrayRef<Request> samples,
                            double count) {
  RequestSums all;
  for (Request request : samples) {
    request.space = site.space;
    add(all, ofRequest(gpu, site, request), count / samples.size());
  }
  return all;
}

RequestSums recordedRequests(const Gpu &gpu, const Site &site, const Counts &counts) {
  Cost cost = headline(gpu, site.space, counts);
  // A request without lanes is counted, and costs nothing.
  RequestSums all{static_cast<double>(std::min(counts.requests, cost.ideal)),
                  static_cast<double>(counts.lanes), static_cast<double>(cost.actual),
                  static_cast<double>(cost.ideal)};
  all.lines = std::max(
      {static_cast<double>(counts.lines), all.actual * sectorBytes / lineBytes, all.count});
  all.idealCycles = std::max(all.count, all.lanes * site.bytes / lineBytes);
  all.cycles = site.space == Space::Shared ? all.actual
                                           : std::max(all.idealCycles, all.lines / linesPerCycle);
  all.idealCycles = std::min(all.idealCycles, all.cycles);
  return all;
}

RequestSums guessedRequests(const Gpu &gpu, const Site &given, double count, unsigned lanes,
                            bool isScattered) {
  Site site = given;
  site.bytes = given.bytes != 0 ? given.bytes : wordBytes;
  Request request{site.space, site.op, site.bytes,
                  llvm::maskTrailingOnes<LaneMask>(std::max(lanes, 1U))};
  // Scattered lanes meet by fours in a bank, about as 32 random ones do in the busiest.
  forEachLane(request.active, [&](unsigned lane) {
    request.address[lane] = isScattered ? lane * (lineBytes + 4 * site.bytes)
                            : site.space == Space::Local || site.space == Space::Constant
                                ? 0
                                : lane * site.bytes;
  });
  RequestSums all;
  add(all, ofRequest(gpu, site, request), count);
  return all;
}

} // namespace warplint::engine
