#include "analysis/checks/records.h"

using namespace llvm;

namespace warplint::engine {

std::pair<SiblingFinder::Key, int64_t> SiblingFinder::split(unsigned number) {
  const Site &site = context.kernel.sites[number];
  const Formula &address = context.kernel.addressOf(number).formula();
  return {{site.op, address.terms}, address.constant + site.offset};
}

Siblings SiblingFinder::of(unsigned number, uint64_t distance) {
  if (families.empty())
    for (auto [access, group] : enumerate(context.prepared.groups))
      for (unsigned n : group.sites)
        if (const Site &site = context.kernel.sites[n];
            site.address && site.space == Space::Global) {
          auto [key, offset] = split(n);
          families[key].insert({offset, {static_cast<unsigned>(access), site.bytes}});
        }

  // A record is wider than any struct whose fields are all read.
  constexpr uint64_t widestRecord = 256;
  if (distance == 0 || distance > widestRecord)
    return {};
  auto [key, offset] = split(context.typicalSite(number));
  const std::multimap<int64_t, Member> &family = families[key];
  auto reach = static_cast<int64_t>(distance);
  std::set<int64_t> starts, used;
  std::set<unsigned> accesses;
  for (const auto &[start, member] :
       make_range(family.upper_bound(offset - reach), family.lower_bound(offset + reach))) {
    accesses.insert(member.access);
    starts.insert((start - offset + reach) % reach);
    for (unsigned byte = 0; byte < member.bytes; ++byte)
      used.insert((start - offset + reach + byte) % reach);
  }
  return {{accesses.begin(), accesses.end()},
          static_cast<unsigned>(starts.size()),
          static_cast<double>(used.size()) / distance};
}

} // namespace warplint::engine
