#include "analysis/pattern/records.h"

using namespace llvm;

namespace warplint::engine {

std::pair<SiblingFinder::Key, uint64_t> SiblingFinder::split(unsigned site) const {
  const SiteTally &tally = launch.forecast.run.tally.sites[site];
  return {{launch.kernel.sites[site].op, tally.classes[0].pattern, tally.doubt.sources},
          tally.classes[0].address};
}

Siblings SiblingFinder::of(unsigned number, uint64_t extent) {
  if (families.empty())
    for (auto [access, group] : enumerate(launch.prepared.groups))
      for (unsigned site : group.sites)
        if (group.access.space == Space::Global &&
            !launch.forecast.run.tally.sites[site].classes.empty()) {
          auto [key, address] = split(site);
          families[key].insert({address, {static_cast<unsigned>(access), site}});
        }

  // Lanes that are further apart are not taken for pieces of one struct.
  constexpr uint64_t widestRecord = 256;
  auto [key, own] = split(launch.typicalSite(number));
  if (extent == 0 || extent > widestRecord || own + extent < own)
    return {};
  const std::multimap<uint64_t, Member> &family = families[key];
  Siblings siblings{extent};
  std::set<uint64_t> starts, used;
  std::set<unsigned> accesses;
  for (const auto &[address, member] : make_range(
           family.lower_bound(own - std::min(own, extent - 1)), family.lower_bound(own + extent))) {
    siblings.near.push_back({static_cast<int64_t>(address - own), member.site});
    accesses.insert(member.access);
    starts.insert((address - own + extent) % extent);
    for (unsigned byte = 0; byte < launch.kernel.sites[member.site].bytes; ++byte)
      used.insert((address - own + extent + byte) % extent);
  }
  siblings.accesses.assign(accesses.begin(), accesses.end());
  siblings.pieces = starts.size();
  siblings.coverage = static_cast<double>(used.size()) / extent;
  return siblings;
}

} // namespace warplint::engine
