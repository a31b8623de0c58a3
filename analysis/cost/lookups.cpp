#include "analysis/cost/lookups.h"

#include "analysis/cost/requests.h"
#include "analysis/hardware/blocks.h"
#include "analysis/predict/lookups.h"

namespace warplint::engine {
namespace {

/// An SM's cache for constants, and the passes that a miss in it takes, by
/// kernels/micro/atomics.cu.
constexpr double constantCacheBytes = 2048, constantMissPasses = 16;

/// Of accesses that are spread evenly over `bytes`.
double missRate(double bytes, double cacheBytes) { return std::max(1 - cacheBytes / bytes, 0.0); }

} // namespace

SiteLoad loadOf(const Gpu &gpu, const Site &site, const Lookup &lookup, double count,
                const Geometry &geometry, const Device &device) {
  auto bytes = static_cast<double>(lookup.tableBytes);
  RequestSums requests = sampledRequests(gpu, site, lookup.samples, count);
  SiteLoad load{.requests = count};
  if (site.space == Space::Shared) {
    load.actual.sharedCycles = requests.cycles;
  } else if (site.space == Space::Constant) {
    load.actual.constantCycles =
        requests.cycles * (1 + constantMissPasses * missRate(bytes, constantCacheBytes));
  } else {
    double inL1 = missRate(bytes, geometry.l1Bytes);
    double inL2 = missRate(bytes, device.l2MiB * (1 << 20));
    load.actual = {.l1Sectors = requests.actual,
                   .l1Cycles = requests.cycles,
                   .l2Reads = requests.actual * inL1,
                   .l2ReadLines = requests.lines * inL1,
                   .dramReads = 2 * requests.lines * inL2,
                   .dramLines = requests.lines * inL2,
                   .l2Waits = std::min(requests.lines * inL1, count),
                   .dramWaits = std::min(requests.lines * inL2, count)};
  }
  load.least = load.most = load.cured = load.actual;
  if (lookup.tableBytes > largestSharedTable)
    return load;
  Site shared = site;
  shared.space = Space::Shared;
  bool fitsEachLane =
      lookup.tableBytes <= mostCopiedEntries * site.bytes && site.bytes <= wordBytes;
  double copying = geometry.blocks * (fitsEachLane ? bytes / site.bytes : bytes / lineBytes);
  load.cured = {
      .sharedCycles =
          (fitsEachLane ? count : sampledRequests(gpu, shared, lookup.samples, count).cycles) +
          // A kernel's look-ups mostly share a few tables, which it copies once.
          std::min(copying, count / 8)};
  return load;
}

} // namespace warplint::engine
