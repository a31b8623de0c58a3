#pragma once

#include "analysis/source/site.h"
#include "analysis/warp/lanes.h"

#include <llvm/ADT/DenseMap.h>

namespace warplint::engine {

/// What was seen of one site, over a whole launch, that bears on how sure its counts are.
struct SiteTrace {
  /// Of its predicate.
  Doubt predicate;
  /// Nothing holds it in its loop, and a lane had the same address twice running.
  bool pauses = false;
  /// The runs that it took part in; those in which it had the addresses of another of its family;
  /// and those in which it began with what another of its stretch had accessed.
  unsigned runs = 0, runsAsCopy = 0, runsAsReload = 0;
  /// It stores to global memory, and the very next request there overwrote that.
  bool isOverwritten = false;
  /// A request had lanes that came to one of its loose joins by different ways.
  bool mixesLanes = false;
  /// A request went outside the space that the site was thought to be in.
  bool strayed = false;

  /// A compiler can only prove what holds in all runs: clamped indices meet at the border alone.
  bool isRepeated() const { return pauses || (runs > 0 && runsAsCopy == runs); }
  bool isReload() const { return runs > 0 && runsAsReload == runs; }
};

/// Watches one run of a warp for the chances that an optimiser may see too.
class Watch {
public:
  Watch(llvm::ArrayRef<Site> sites, std::vector<SiteTrace> &traces)
      : sites(sites), traces(traces), latest(sites.size()) {}

  /// Forgets the warp so far.
  void restart();
  /// Lanes arrive at a loose join where others wait.
  void meet(JoinSet join, LaneMask waiting, LaneMask arriving);
  void see(unsigned site, const Lanes &address, LaneMask active);

private:
  /// A site's latest request.
  struct Latest {
    unsigned run = 0;
    /// Its first active lane, and that lane's address.
    unsigned lane = 0;
    int64_t address = 0;
    /// It was counted as a copy in this run.
    bool isCopy = false;
  };
  /// By a number that sites share and a digest of their addresses: the site that had them first.
  using Owners = llvm::DenseMap<std::pair<unsigned, uint64_t>, unsigned>;

  void findRepeats(unsigned site, uint64_t digest, bool isFirst);
  bool areApart(JoinSet joins, LaneMask lanes) const;

  llvm::ArrayRef<Site> sites;
  std::vector<SiteTrace> &traces;
  unsigned run = 0;
  std::vector<Latest> latest;
  Owners inFamilies, inStretches;
  /// The site and digest of the latest global request, if that was a store.
  std::optional<std::pair<unsigned, uint64_t>> lastStore;
  /// For each join in `met` and each lane, the lanes that arrived there after it.
  JoinSet met = 0;
  std::array<std::array<LaneMask, warpSize>, std::numeric_limits<JoinSet>::digits> later{};
};

} // namespace warplint::engine
