#include "analysis/predict/costs.h"

#include "analysis/kernel/addresses.h"

namespace warplint::engine {
namespace {

uint64_t keyOf(const Site &site, unsigned pattern, uint64_t residue) {
  return uint64_t{pattern} << 24 | residue << 16 | site.bytes << 8 |
         static_cast<unsigned>(site.space) << 5 | static_cast<unsigned>(site.op) << 3 |
         static_cast<unsigned>(site.kind);
}

} // namespace

Request requestOf(const Site &site, const Pattern &pattern, uint64_t address) {
  Request request{site.space, site.op, pattern.copy.length != 0 ? pattern.copy.length : site.bytes,
                  pattern.active};
  int64_t lowest = *std::ranges::min_element(pattern.offset);
  auto first = static_cast<int64_t>(address - addresses::objectOf(site.space, address));
  // An address before the start is moved up, by steps that keep its cost.
  if (uint64_t below = static_cast<uint64_t>(first) + lowest; static_cast<int64_t>(below) < 0)
    first = static_cast<int64_t>(first + llvm::alignTo(-below, costPeriod(site.space)));
  for (unsigned lane = 0; lane < warpSize; ++lane)
    if (request.isActive(lane))
      request.address[lane] = static_cast<uint64_t>(first) + pattern.offset[lane];
  return request;
}

Counts countFor(const Gpu &gpu, const Site &site, Request request) {
  if (site.kind == Site::Kind::Remote)
    request.space = Space::Global;
  // The special kinds meet the banks as a store or an atomic does.
  if (site.kind == Site::Kind::Matrix || site.kind == Site::Kind::GenericLoad ||
      (site.kind == Site::Kind::Increment && site.space == Space::Shared))
    request.op = Op::Store;
  else if (site.kind == Site::Kind::AsyncCopy && site.space == Space::Shared)
    request.op = Op::Atomic;
  return count(gpu, request);
}

void CountRange::include(const Counts &counts) {
  bool isFirst = best.requests == 0;
  for (const CountField &field : countFields) {
    uint64_t figure = counts.*field.member;
    best.*field.member = isFirst ? figure : std::min(best.*field.member, figure);
    worst.*field.member = std::max(worst.*field.member, figure);
  }
}

void CountRange::include(const CountRange &range) {
  if (range.best.requests == 0)
    return;
  include(range.best);
  include(range.worst);
}

llvm::ArrayRef<Counts> Costs::of(const Site &site, unsigned pattern, uint64_t address) {
  auto [entry, isNew] =
      positions.try_emplace(keyOf(site, pattern, address % costPeriod(site.space)), counts.size());
  if (isNew) {
    Request request = requestOf(site, patterns[pattern], address);
    const CopyShape &copy = patterns[pattern].copy;
    for (const Gpu &gpu : gpus) {
      Counts &each = counts.emplace_back(countFor(gpu, site, request));
      if (copy.blocks != DestinationBlocks{}) {
        each.sectors = bypassSectors(request, copy.blocks);
        each.idealSectors = std::min(each.idealSectors, each.sectors);
      }
    }
  }
  return llvm::ArrayRef(counts).slice(entry->second, gpus.size());
}

const Costs::Shifted &Costs::whenShifted(const Site &site, unsigned pattern, uint64_t address,
                                         unsigned sureBits) {
  uint64_t step = std::max<uint64_t>(uint64_t{1} << sureBits, std::bit_floor(site.bytes));
  auto [entry, isNew] = shifted.try_emplace({keyOf(site, pattern, address % step), step});
  if (!isNew)
    return entry->second;
  llvm::SmallVector<Counts, 1> first(of(site, pattern, address));
  for (uint64_t shift = 0; shift < costPeriod(site.space); shift += step) {
    llvm::ArrayRef<Counts> other = of(site, pattern, address + shift);
    entry->second.range.include(other[0]);
    entry->second.isSteady &= other.equals(first);
  }
  return entry->second;
}

CountRange anyAddresses(const Gpu &gpu, const Site &site, LaneMask fewest, LaneMask most) {
  CountRange range;
  for (LaneMask lanes : {fewest, most})
    for (uint64_t distance : {0U, site.bytes, costPeriod(site.space)}) {
      Request request{site.space, site.op, site.bytes, lanes};
      for (unsigned lane = 0; lane < warpSize; ++lane)
        request.address[lane] = request.isActive(lane) ? lane * distance : 0;
      range.include(countFor(gpu, site, request));
    }
  return range;
}

} // namespace warplint::engine
