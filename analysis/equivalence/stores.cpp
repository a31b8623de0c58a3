#include "analysis/equivalence/stores.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace warplint::equivalence {

void Stores::probe(std::vector<uint64_t> blocks, Visit visit) {
  if (hasFailed)
    return;
  Plan plan{
      .blocks = std::move(blocks), .limit = UINT64_MAX, .blockLimit = blockLimit, .onStore = visit};
  Run run = execute(slice, start, inputs, plan, meter);
  hasFailed = run.end != Run::End::Finished;
  dependsOnData |= run.choseByData;
}

llvm::ArrayRef<uint64_t> Stores::addressesOf(uint64_t block) {
  auto [entry, isNew] = probed.try_emplace(block);
  std::vector<uint64_t> &addresses = entry->second;
  if (isNew) {
    probe({block}, [&](uint64_t, uint64_t address, unsigned) { addresses.push_back(address); });
    llvm::sort(addresses);
    addresses.erase(llvm::unique(addresses), addresses.end());
  }
  return addresses;
}

Footprint Stores::footprintOf(std::vector<uint64_t> blocks) {
  Footprint footprint;
  probe(std::move(blocks),
        [&](uint64_t, uint64_t address, unsigned bytes) { footprint.add(address, bytes); });
  return footprint;
}

bool Stores::visitAll(uint64_t limit, Visit visit) {
  Plan plan{.limit = limit, .blockLimit = limit, .onStore = visit};
  return execute(slice, start, inputs, plan, meter).end == Run::End::Finished;
}

bool Stores::hasGlobalAtomics() const {
  return llvm::any_of(slice.sites,
                      [](const Site &site) { return site.isAtomic && site.object == 0; });
}

/// Those in the buffer that holds `address`.
llvm::ArrayRef<uint64_t> Stores::addressesNear(uint64_t block, uint64_t address) {
  return addressesOf(block)
      .drop_while([&](uint64_t each) { return bufferAt(each) < bufferAt(address); })
      .take_while([&](uint64_t each) { return bufferAt(each) == bufferAt(address); });
}

bool Stores::storesAt(uint64_t block, uint64_t address) {
  return block < volumeOf(start.grid) && std::ranges::binary_search(addressesOf(block), address);
}

/// Supposes that each block stores what the first does, moved by a stride for each axis. Failing
/// that, it supposes that later blocks store to higher addresses.
std::optional<uint64_t> Stores::writerOf(uint64_t address) {
  const Dim grid = start.grid;
  llvm::ArrayRef<uint64_t> shape = addressesNear(0, address);
  std::vector<std::pair<int64_t, unsigned>> strides;
  for (unsigned axis = 0; axis < 3 && !shape.empty(); ++axis) {
    Dim next{};
    next[axis] = 1;
    if (grid[axis] > 1)
      if (llvm::ArrayRef<uint64_t> moved = addressesNear(numberIn(grid, next), address);
          !moved.empty() && moved[0] > shape[0])
        strides.emplace_back(moved[0] - shape[0], axis);
  }
  llvm::sort(strides, std::greater<>());
  unsigned tries = 0;
  for (uint64_t own : shape) {
    auto rest = static_cast<int64_t>(address - own);
    Dim index{};
    for (auto [stride, axis] : strides) {
      index[axis] = std::clamp<int64_t>(rest / stride, 0, grid[axis] - 1);
      rest -= index[axis] * stride;
    }
    if (rest == 0 && ++tries <= 8 && storesAt(numberIn(grid, index), address))
      return numberIn(grid, index);
  }
  uint64_t low = 0, high = volumeOf(grid);
  while (high - low > 1) {
    uint64_t middle = std::midpoint(low, high);
    llvm::ArrayRef<uint64_t> stores = addressesNear(middle, address);
    (stores.empty() || stores[0] > address ? high : low) = middle;
  }
  return storesAt(low, address) ? std::optional(low) : std::nullopt;
}

} // namespace warplint::equivalence
