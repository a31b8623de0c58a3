#include "runtime/recording/recording.h"

#include <llvm/ADT/STLExtras.h>

#include <list>

namespace warplint {
namespace {

/// How far the arguments of a launch may differ from those of its twin in the first run.
enum class Match {
  /// Allocations on the device move from run to run, but keep their place within 256 bytes.
  DeviceAddresses,
  /// A functor may hold addresses of the host, which keep only their alignment, and may be low.
  HostAddresses,
  /// Other values may mean other counts, so such a twin gives none.
  Anything,
};

bool isAlike(const ArgumentField &a, const ArgumentField &b, Match match) {
  bool isStrict = match == Match::DeviceAddresses;
  auto isAddress = [&](uint64_t value) {
    return value >> (isStrict ? 32 : 22) != 0 && value >> 57 == 0;
  };
  return a == b || (a.offset == b.offset && a.bytes == 8 && isAddress(a.value) &&
                    isAddress(b.value) && (a.value - b.value) % (isStrict ? 256 : 16) == 0);
}

bool isAlike(const Launch &a, const Launch &b, Match match) {
  return match == Match::Anything ||
         std::ranges::equal(a.arguments, b.arguments, [&](const Argument &x, const Argument &y) {
           return std::ranges::equal(x, y, [&](auto &p, auto &q) { return isAlike(p, q, match); });
         });
}

} // namespace

size_t joinRuns(std::vector<RecordedLaunch> &launches) {
  // Threads may launch in another order, so only launches of one shape are taken in turn.
  using Shape = std::tuple<std::string, Extents, Extents, size_t>;
  auto shapeOf = [](const RecordedLaunch &it) {
    return Shape{it.symbol, it.calls.front().grid, it.calls.front().block, it.calls.size()};
  };
  std::map<Shape, std::list<RecordedLaunch *>> waiting;
  for (RecordedLaunch &launch : launches)
    if (launch.run == 1 && launch.counters.empty())
      waiting[shapeOf(launch)].push_back(&launch);
  size_t dropped = 0;
  // The closest matches come first, so that a looser one takes no other launch's twin.
  for (Match match : {Match::DeviceAddresses, Match::HostAddresses, Match::Anything})
    for (RecordedLaunch &launch : launches) {
      if (launch.run == 1 || launch.calls.empty())
        continue;
      std::list<RecordedLaunch *> &candidates = waiting[shapeOf(launch)];
      auto twin = llvm::find_if(candidates, [&](const RecordedLaunch *it) {
        return isAlike(it->calls.front(), launch.calls.front(), match);
      });
      if (twin == candidates.end())
        continue;
      if (match == Match::Anything)
        ++dropped;
      else
        (*twin)->counters = std::move(launch.counters);
      launch.calls.clear();
      candidates.erase(twin);
    }
  std::erase_if(launches, [](const RecordedLaunch &it) { return it.calls.empty(); });
  return dropped;
}

} // namespace warplint
