#pragma once

#include "analysis/pattern/counted_launch.h"

namespace warplint::engine {

/// Sites with one operation and one lane pattern, a small constant distance apart: the loads of
/// `p[i].x`, `p[i].y` and `p[i].z`.
struct Siblings {
  struct Piece {
    /// From the access that they were found for.
    int64_t offset;
    unsigned site;
  };

  /// The bytes from one lane's record to the next.
  uint64_t extent = 0;
  /// Those less than `extent` away, in order.
  std::vector<Piece> near;
  std::vector<unsigned> accesses;
  /// How many start within one record, and the share of its bytes that they use together.
  unsigned pieces = 0;
  double coverage = 0;
};

class SiblingFinder {
public:
  explicit SiblingFinder(const CountedLaunch &launch) : launch(launch) {}

  Siblings of(unsigned number, uint64_t extent);

private:
  struct Member {
    unsigned access, site;
  };

  /// The operation, and of the site's first request the pattern and what the address depends on.
  using Key = std::tuple<Op, unsigned, Sources>;
  std::pair<Key, uint64_t> split(unsigned site) const;

  const CountedLaunch &launch;
  std::map<Key, std::multimap<uint64_t, Member>> families;
};

} // namespace warplint::engine
