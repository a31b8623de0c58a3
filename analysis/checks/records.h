#pragma once

#include "analysis/checks/context.h"

namespace warplint::engine {

/// Accesses of one kind to one array that differ only by constant offsets, and the share of the
/// bytes between two lanes that they use together.
struct Siblings {
  std::vector<unsigned> accesses;
  unsigned pieces = 0;
  double coverage = 0;
};

class SiblingFinder {
public:
  explicit SiblingFinder(Context &context) : context(context) {}

  Siblings of(unsigned number, uint64_t distance);

private:
  struct Member {
    unsigned access;
    unsigned bytes;
  };

  using Key = std::pair<Op, std::vector<Term>>;
  std::pair<Key, int64_t> split(unsigned site);

  Context &context;
  std::map<Key, std::multimap<int64_t, Member>> families;
};

} // namespace warplint::engine
