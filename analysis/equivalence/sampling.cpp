#include "analysis/equivalence/sampling.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace warplint::equivalence {
namespace {

/// For each page, the bytes that were stored to.
using Footprint = llvm::DenseMap<uint64_t, uint64_t>;
/// Sorted.
using Addresses = std::vector<uint64_t>;

constexpr size_t mostPages = 1 << 21;

void mark(Footprint &footprint, uint64_t address, unsigned bytes) {
  footprint[address / Page::bytes] |= maskOf(bytes) << address % Page::bytes;
}

std::optional<uint64_t> firstOutside(const Footprint &footprint, const Footprint &other) {
  std::optional<uint64_t> first;
  for (auto [page, bytes] : footprint)
    if (uint64_t more = bytes & ~other.lookup(page); more != 0)
      first = std::min(first.value_or(UINT64_MAX), page * Page::bytes + std::countr_zero(more));
  return first;
}

std::vector<Dim> placesIn(Dim grid, unsigned count) {
  auto [x, y, z] = Dim{grid[0] - 1, grid[1] - 1, grid[2] - 1};
  std::vector<Dim> places;
  auto add = [&](Dim place) {
    if (places.size() < count && !llvm::is_contained(places, place))
      places.push_back(place);
  };
  auto random = [&](uint64_t seed) { return indexIn(grid, mix(seed, 1) % volumeOf(grid)); };
  for (Dim place :
       {Dim{}, Dim{x, y, z}, random(0), Dim{x, 0, 0}, Dim{0, y, 0}, Dim{std::min(x, 1U), 0, 0},
        Dim{0, std::min(y, 1U), 0}, Dim{0, 0, z}, Dim{x - std::min(x, 1U), y, z}})
    add(place);
  for (unsigned seed = 1; seed < count; ++seed)
    add(random(seed));
  return places;
}

/// Blocks in proportion of which only one kernel's store to `address`.
struct Drift {
  Both<std::vector<uint64_t>> blocks;
  uint64_t address = 0;
  unsigned missingSide = 0;
};

class Sampler {
public:
  Sampler(Both<const Code *> slices, const Trial &trial, Inputs &inputs, Meter &meter,
          uint64_t blockLimit)
      : slices(slices), starts(trial.starts), inputs(inputs), meter(meter), blockLimit(blockLimit) {
  }

  Sampling choose(unsigned count, uint64_t scanLimit) {
    Sample sample;
    bool isInProportion = inProportion(count, sample);
    Both<std::set<uint64_t>> wanted;
    if (!isInProportion) {
      sample = {};
      for (unsigned side : {0, 1})
        for (Dim place : placesIn(starts[side].grid, std::max(2U, count / 2)))
          want(side, numberIn(starts[side].grid, place), count, wanted[side]);
      sample.required = wanted[0];
      sample.required->insert(wanted[1].begin(), wanted[1].end());
    }
    bool isScanned = scanLimit != 0 && scan(sample, scanLimit);
    if (drift && !isScanned && !hasFailed)
      return followDrift();
    if (hasFailed || (!isInProportion && !isScanned && !locate(wanted, sample)) ||
        (sample.required && sample.required->empty()))
      return {};
    for (std::vector<uint64_t> &blocks : sample.blocks) {
      llvm::sort(blocks);
      blocks.erase(llvm::unique(blocks), blocks.end());
    }
    return {sample};
  }

private:
  using OnStore = llvm::function_ref<void(uint64_t, uint64_t, unsigned)>;

  void probe(unsigned side, std::vector<uint64_t> blocks, OnStore onStore) {
    Plan plan{.blocks = std::move(blocks),
              .limit = UINT64_MAX,
              .blockLimit = blockLimit,
              .onStore = onStore};
    hasFailed = hasFailed ||
                execute(*slices[side], starts[side], inputs, plan, meter).end != Run::End::Finished;
  }

  const Addresses &storesOf(unsigned side, uint64_t block) {
    auto [entry, isNew] = probed[side].try_emplace(block);
    Addresses &addresses = entry->second;
    if (isNew) {
      probe(side, {block},
            [&](uint64_t, uint64_t address, unsigned) { addresses.push_back(address); });
      llvm::sort(addresses);
      addresses.erase(llvm::unique(addresses), addresses.end());
    }
    return addresses;
  }

  /// Along each axis, one block of the shorter grid stands for a run of the longer one's, and the
  /// last for a longer run.
  std::optional<Both<std::vector<uint64_t>>> groupAt(Dim place) const {
    Both<std::vector<uint64_t>> blocks;
    for (unsigned side : {0, 1}) {
      Dim first, extents, grid = starts[side].grid;
      for (unsigned axis = 0; axis < 3; ++axis) {
        uint32_t fewest = std::min(grid[axis], starts[1 - side].grid[axis]),
                 run = llvm::divideNearest(grid[axis], fewest);
        first[axis] = std::min<uint64_t>(uint64_t{place[axis]} * run, grid[axis]);
        extents[axis] =
            std::min(place[axis] + 1 == fewest ? 2 * run : run, grid[axis] - first[axis]);
      }
      if (volumeOf(extents) > 1024)
        return std::nullopt;
      for (uint64_t number = 0; number < volumeOf(extents); ++number) {
        Dim index = indexIn(extents, number);
        blocks[side].push_back(
            numberIn(grid, {first[0] + index[0], first[1] + index[1], first[2] + index[2]}));
      }
    }
    return blocks;
  }

  bool inProportion(unsigned count, Sample &sample) {
    Dim groups;
    for (unsigned axis = 0; axis < 3; ++axis)
      groups[axis] = std::min(starts[0].grid[axis], starts[1].grid[axis]);
    sample.isGuess = true;
    unsigned matched = 0;
    for (Dim place : placesIn(groups, count)) {
      std::optional<Both<std::vector<uint64_t>>> blocks = groupAt(place);
      if (!blocks)
        return false;
      Both<Footprint> footprints;
      for (unsigned side : {0, 1}) {
        probe(side, (*blocks)[side], [&](uint64_t, uint64_t address, unsigned bytes) {
          mark(footprints[side], address, bytes);
        });
        llvm::append_range(sample.blocks[side], (*blocks)[side]);
      }
      if (footprints[0] != footprints[1]) {
        // In more dimensions the first block may be the same by chance, as in a transposition.
        if (matched > 0 && !sample.isGuess && volumeOf(groups) == groups[0]) {
          std::optional<uint64_t> ofOld = firstOutside(footprints[0], footprints[1]);
          drift = {*blocks, ofOld ? *ofOld : *firstOutside(footprints[1], footprints[0]),
                   ofOld.has_value()};
        }
        return false;
      }
      ++matched;
      sample.isGuess &= footprints[0].empty();
    }
    return true;
  }

  /// Looks through one whole launch for the blocks that store to the address which it missed.
  Sampling followDrift() {
    std::set<uint64_t> writers(drift->blocks[drift->missingSide].begin(),
                               drift->blocks[drift->missingSide].end());
    auto onStore = [&](uint64_t block, uint64_t address, unsigned bytes) {
      if (drift->address - address < bytes)
        writers.insert(block);
    };
    size_t known = writers.size();
    Plan plan{.limit = blockLimit, .blockLimit = blockLimit, .onStore = onStore};
    bool isMissed =
        execute(*slices[drift->missingSide], starts[drift->missingSide], inputs, plan, meter).end ==
            Run::End::Finished &&
        writers.size() == known;
    return {Sample{drift->blocks, isMissed ? std::set{drift->address} : std::set<uint64_t>()},
            true};
  }

  void want(unsigned side, uint64_t block, unsigned count, std::set<uint64_t> &wanted) {
    const Addresses &addresses = storesOf(side, block);
    if (addresses.empty())
      return;
    wanted.insert(block == 0 ? addresses.front() : addresses.back());
    for (unsigned seed = 0; seed < count / 3; ++seed)
      wanted.insert(addresses[mix(block, seed) % addresses.size()]);
  }

  /// Adds the blocks that store to the required addresses. False if it would take too long.
  bool findWriters(Sample &sample, Both<Footprint> &footprints, uint64_t limit) {
    Footprint wanted;
    for (uint64_t address : sample.required.value_or(std::set<uint64_t>()))
      mark(wanted, address, 1);
    Both<std::vector<uint64_t>> writers;
    for (unsigned side : {0, 1}) {
      uint64_t page = 0, wantedHere = 0, *marks = nullptr;
      bool isFull = false;
      auto onStore = [&](uint64_t block, uint64_t address, unsigned bytes) {
        isFull = footprints[side].size() >= mostPages;
        if (isFull)
          return;
        if (std::exchange(page, address / Page::bytes) != address / Page::bytes) {
          marks = &footprints[side][page];
          wantedHere = wanted.lookup(page);
        }
        uint64_t stored = maskOf(bytes) << address % Page::bytes;
        *marks |= stored;
        if ((wantedHere & stored) != 0 && (writers[side].empty() || writers[side].back() != block))
          writers[side].push_back(block);
      };
      Plan plan{.limit = limit, .blockLimit = limit, .onStore = onStore};
      if (execute(*slices[side], starts[side], inputs, plan, meter).end != Run::End::Finished ||
          isFull)
        return false;
    }
    for (unsigned side : {0, 1})
      llvm::append_range(sample.blocks[side], writers[side]);
    return true;
  }

  /// An address that only one launch stores to becomes a required one.
  bool scan(Sample &sample, uint64_t limit) {
    Both<Footprint> footprints;
    if (!findWriters(sample, footprints, limit))
      return false;
    for (unsigned side : {0, 1})
      if (std::optional<uint64_t> address = firstOutside(footprints[side], footprints[1 - side])) {
        if (!sample.required)
          sample.required.emplace();
        sample.required->insert(*address);
        return findWriters(sample, footprints, limit);
      }
    return true;
  }

  /// The stores of `block` into the buffer that holds `address`.
  llvm::ArrayRef<uint64_t> storesNear(unsigned side, uint64_t block, uint64_t address) {
    return llvm::ArrayRef(storesOf(side, block))
        .drop_while([&](uint64_t each) { return bufferAt(each) < bufferAt(address); })
        .take_while([&](uint64_t each) { return bufferAt(each) == bufferAt(address); });
  }

  bool storesAt(unsigned side, uint64_t block, uint64_t address) {
    return block < volumeOf(starts[side].grid) &&
           std::ranges::binary_search(storesOf(side, block), address);
  }

  /// Supposes that each block stores what the first does, moved by a stride for each axis. Failing
  /// that, it supposes that later blocks store to higher addresses.
  std::optional<uint64_t> writerOf(unsigned side, uint64_t address) {
    Dim grid = starts[side].grid;
    llvm::ArrayRef<uint64_t> shape = storesNear(side, 0, address);
    std::vector<std::pair<int64_t, unsigned>> strides;
    for (unsigned axis = 0; axis < 3 && !shape.empty(); ++axis) {
      Dim next{};
      next[axis] = 1;
      if (grid[axis] > 1)
        if (llvm::ArrayRef<uint64_t> moved = storesNear(side, numberIn(grid, next), address);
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
      if (rest == 0 && ++tries <= 8 && storesAt(side, numberIn(grid, index), address))
        return numberIn(grid, index);
    }
    uint64_t low = 0, high = volumeOf(grid);
    while (high - low > 1) {
      uint64_t middle = std::midpoint(low, high);
      llvm::ArrayRef<uint64_t> stores = storesNear(side, middle, address);
      (stores.empty() || stores[0] > address ? high : low) = middle;
    }
    return storesAt(side, low, address) ? std::optional(low) : std::nullopt;
  }

  /// The bytes that a launch stores, if every block but the last stores as many as the first.
  uint64_t volumeStored(unsigned side) {
    uint64_t blocks = volumeOf(starts[side].grid), total = 0;
    probe(side, {0, blocks - 1}, [&](uint64_t block, uint64_t, unsigned bytes) {
      total += bytes * (block == 0 ? blocks - 1 : 1);
    });
    return total;
  }

  /// One launch's addresses may stay unfound in the other, if the two store equally much.
  bool locate(const Both<std::set<uint64_t>> &wanted, Sample &sample) {
    if (llvm::any_of(llvm::concat<const Site>(slices[0]->sites, slices[1]->sites),
                     [](const Site &site) { return site.isAtomic && site.object == 0; }))
      return false;
    Both<bool> isFound{true, true};
    for (unsigned side : {0, 1})
      for (uint64_t address : wanted[side]) {
        auto own = llvm::find_if(probed[side], [&](const auto &entry) {
          return std::ranges::binary_search(entry.second, address);
        });
        if (std::optional<uint64_t> other =
                isFound[side] ? writerOf(1 - side, address) : std::nullopt) {
          sample.blocks[side].push_back(own->first);
          sample.blocks[1 - side].push_back(*other);
        } else {
          isFound[side] = false;
          sample.required->erase(address);
        }
      }
    return !hasFailed && ((isFound[0] && isFound[1]) ||
                          ((isFound[0] || isFound[1]) && volumeStored(0) == volumeStored(1)));
  }

  Both<const Code *> slices;
  const Both<Start> &starts;
  Inputs &inputs;
  Meter &meter;
  uint64_t blockLimit;
  Both<std::map<uint64_t, Addresses>> probed;
  bool hasFailed = false;
  std::optional<Drift> drift;
};

} // namespace

Sampling chooseBlocks(Both<const Code *> slices, const Trial &trial, Inputs &inputs, Meter &meter,
                      unsigned count, uint64_t blockLimit, uint64_t scanLimit) {
  return Sampler(slices, trial, inputs, meter, blockLimit).choose(count, scanLimit);
}

} // namespace warplint::equivalence
