#include "analysis/equivalence/sampling.h"

#include "analysis/equivalence/stores.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::equivalence {
namespace {

/// The corners, their neighbours, and some at random.
std::vector<Dim> placesIn(Dim grid, unsigned count) {
  auto [x, y, z] = Dim{grid[0] - 1, grid[1] - 1, grid[2] - 1};
  // Both corners lie on the diagonal, where swapped axes do not show.
  if (count == 2)
    return {Dim{(x + 2) / 3, y / 5 * 4, z / 2}, Dim{x, y, z}};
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

/// A block for each outcome of each decision, and up to `spare` others from the ends of the
/// classes.
std::set<uint64_t> landmarksOf(const Survey &survey, uint64_t spare) {
  std::set<uint64_t> blocks;
  for (const BlockClass &each : survey.classes)
    if (each.isNew)
      blocks.insert(each.first);
  const size_t most = blocks.size() + spare;
  for (uint64_t BlockClass::*end : {&BlockClass::first, &BlockClass::last})
    for (const BlockClass &each : survey.classes)
      if (blocks.size() < most)
        blocks.insert(each.*end);
  return blocks;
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
          const Effort &effort)
      : starts(trial.starts), effort(effort),
        stores{Stores(*slices[0], starts[0], inputs, meter, effort.limit),
               Stores(*slices[1], starts[1], inputs, meter, effort.limit)} {
    uint64_t oldForEachNew =
        volumeOf(starts[0].grid) / std::max<uint64_t>(volumeOf(starts[1].grid), 1);
    for (unsigned side : {0, 1})
      if (effort.surveys)
        landmarks[side] = landmarksOf((*effort.surveys)[side],
                                      effort.spare / std::max<uint64_t>(oldForEachNew, 1));
  }

  Sampling choose() {
    Sample sample;
    const bool isInProportion = inProportion(sample);
    if (!isInProportion)
      sample = wantAddresses();
    const bool seemsUnlike = !isInProportion && mayLeaveGaps();
    const uint64_t scanLimit = seemsUnlike ? effort.limit : effort.scanLimit;
    const bool isScanned = scanLimit != 0 && scan(sample, scanLimit);
    if (drift && !isScanned && !hasFailed())
      return followDrift();
    // Finding the blocks by their addresses costs less than one whole run, and serves all data
    // sets.
    auto isFound = [&] {
      Sample guessed = sample;
      if (!locate(guessed))
        return !seemsUnlike && effort.surveys && scan(sample, effort.limit);
      sample = std::move(guessed);
      return true;
    };
    if ((!isInProportion && !isScanned && ((seemsUnlike && !isCoarse()) || !isFound())) ||
        hasFailed() || (sample.required && sample.required->empty()))
      return {};
    for (std::vector<uint64_t> &blocks : sample.blocks) {
      llvm::sort(blocks);
      blocks.erase(llvm::unique(blocks), blocks.end());
    }
    return {sample};
  }

private:
  bool hasFailed() const { return stores[0].hasFailed || stores[1].hasFailed; }
  bool hasAtomics() const { return stores[0].hasGlobalAtomics() || stores[1].hasGlobalAtomics(); }

  /// Along each axis, one block of the shorter grid stands for a run of the longer one's, and the
  /// last for a longer run. Those blocks are a group.
  uint32_t groupsAlong(unsigned axis) const {
    return std::min(starts[0].grid[axis], starts[1].grid[axis]);
  }
  uint32_t runAlong(unsigned axis, unsigned side) const {
    return llvm::divideNearest(starts[side].grid[axis], groupsAlong(axis));
  }

  Dim placeOf(uint64_t block, unsigned side) const {
    Dim place = indexIn(starts[side].grid, block);
    for (unsigned axis = 0; axis < 3; ++axis)
      place[axis] = std::min(place[axis] / runAlong(axis, side), groupsAlong(axis) - 1);
    return place;
  }

  std::optional<Both<std::vector<uint64_t>>> groupAt(Dim place) const {
    Both<std::vector<uint64_t>> blocks;
    for (unsigned side : {0, 1}) {
      Dim first, extents, grid = starts[side].grid;
      for (unsigned axis = 0; axis < 3; ++axis) {
        uint32_t run = runAlong(axis, side);
        first[axis] = std::min<uint64_t>(uint64_t{place[axis]} * run, grid[axis]);
        extents[axis] = std::min(place[axis] + 1 == groupsAlong(axis) ? 2 * run : run,
                                 grid[axis] - first[axis]);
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

  /// Whether the two kernels' blocks of each chosen group store to the same places.
  bool inProportion(Sample &sample) {
    const Dim groups{groupsAlong(0), groupsAlong(1), groupsAlong(2)};
    std::vector<Dim> places = placesIn(groups, effort.count);
    for (unsigned side : {0, 1})
      for (uint64_t block : landmarks[side])
        if (!llvm::is_contained(places, placeOf(block, side)))
          places.push_back(placeOf(block, side));
    sample.isGuess = true;
    for (Dim place : places) {
      std::optional<Both<std::vector<uint64_t>>> blocks = groupAt(place);
      if (!blocks)
        return false;
      Both<Footprint> footprints;
      for (unsigned side : {0, 1}) {
        footprints[side] = stores[side].footprintOf((*blocks)[side]);
        llvm::append_range(sample.blocks[side], (*blocks)[side]);
      }
      for (unsigned side : {0, 1})
        if (std::optional<uint64_t> address = footprints[side].firstOutside(footprints[1 - side])) {
          // In more dimensions the first block may be the same by chance, as in a transposition.
          if (!sample.isGuess && volumeOf(groups) == groups[0] &&
              !llvm::is_contained(stores[1 - side].addressesOf(0), *address))
            drift = {*blocks, *address, 1 - side};
          return false;
        }
      sample.isGuess &= footprints[0].isEmpty();
    }
    // The groups leave out the end of a grid that is not a multiple of the other.
    return llvm::all_of(std::array{0, 1}, [&](unsigned side) {
      uint64_t last = volumeOf(starts[side].grid) - 1;
      return llvm::is_contained(sample.blocks[side], last) ||
             stores[side].addressesOf(last).empty();
    });
  }

  /// Looks through one whole launch for the blocks that store to the address which it missed.
  Sampling followDrift() {
    const std::vector<uint64_t> &known = drift->blocks[drift->missingSide];
    bool isFound = false;
    bool isMissed = stores[drift->missingSide].visitAll(
        effort.limit, [&](uint64_t block, uint64_t address, unsigned bytes) {
          isFound |= drift->address - address < bytes && !llvm::is_contained(known, block);
        });
    return {Sample{drift->blocks,
                   isMissed && !isFound ? std::set{drift->address} : std::set<uint64_t>()},
            true};
  }

  /// Chooses blocks of each kernel by itself, and requires some of their addresses.
  Sample wantAddresses() {
    Sample sample{.required = std::set<uint64_t>()};
    for (unsigned side : {0, 1}) {
      std::set<uint64_t> blocks = landmarks[side];
      sample.blocks[side].assign(blocks.begin(), blocks.end());
      for (Dim place : placesIn(starts[side].grid, std::max(2U, effort.count / 2)))
        blocks.insert(numberIn(starts[side].grid, place));
      for (uint64_t block : blocks) {
        llvm::ArrayRef<uint64_t> addresses = stores[side].addressesOf(block);
        for (unsigned seed = 0; seed <= effort.count / 3 && !addresses.empty(); ++seed) {
          uint64_t address = seed != 0    ? addresses[mix(block, seed) % addresses.size()]
                             : block == 0 ? addresses.front()
                                          : addresses.back();
          wanted[side].try_emplace(address, block);
          sample.required->insert(address);
        }
      }
    }
    return sample;
  }

  /// Adds the blocks that store to the required addresses. False if it would take too long.
  bool findWriters(Sample &sample, Both<Footprint> &footprints, uint64_t limit) {
    Footprint required;
    for (uint64_t address : sample.required.value_or(std::set<uint64_t>()))
      required.add(address, 1);
    Both<std::vector<uint64_t>> writers;
    for (unsigned side : {0, 1}) {
      auto onStore = [&](uint64_t block, uint64_t address, unsigned bytes) {
        if (!footprints[side].isFull())
          footprints[side].add(address, bytes);
        if (!required.isEmpty() && required.meets(address, bytes) &&
            (writers[side].empty() || writers[side].back() != block))
          writers[side].push_back(block);
      };
      if (!stores[side].visitAll(limit, onStore) || footprints[side].isFull())
        return false;
    }
    for (unsigned side : {0, 1})
      llvm::append_range(sample.blocks[side], writers[side]);
    return true;
  }

  /// Holds the whole footprints against each other. An address that only one has becomes required.
  bool scan(Sample &sample, uint64_t limit) {
    Both<Footprint> footprints;
    if (!findWriters(sample, footprints, limit))
      return false;
    for (unsigned side : {0, 1})
      if (std::optional<uint64_t> address = footprints[side].firstOutside(footprints[1 - side])) {
        // The other launch has no writer of it, and mostly a guess finds this one's.
        std::optional<uint64_t> writer =
            hasAtomics() ? std::nullopt : stores[side].writerOf(*address);
        if (!sample.required)
          sample.required.emplace();
        sample.required->insert(*address);
        if (writer)
          sample.blocks[side].push_back(*writer);
        return writer || findWriters(sample, footprints, limit);
      }
    return true;
  }

  /// Whether a block may store more or less than the first of its class.
  bool isCoarse() const {
    return stores[0].dependsOnData || stores[1].dependsOnData ||
           llvm::any_of(*effort.surveys, [](const Survey &survey) { return survey.isCoarse; });
  }

  /// Without classes, every block but the last is taken to store as much as the first.
  uint64_t bytesStored(unsigned side) {
    const uint64_t last = volumeOf(starts[side].grid) - 1;
    std::vector<BlockClass> classes{{0, 0, last}, {last, last, 1}};
    if (effort.surveys)
      classes = (*effort.surveys)[side].classes;
    uint64_t total = 0;
    for (const BlockClass &each : classes)
      total += each.count * stores[side].footprintOf({each.first}).size();
    return total;
  }

  /// Whether one launch seems to store to fewer places than the other, which no sample would show.
  bool mayLeaveGaps() {
    if (!effort.surveys || hasAtomics())
      return false;
    const auto &[before, after] = *effort.surveys;
    return bytesStored(0) != bytesStored(1) || (after.hasTwins() && !before.hasTwins());
  }

  /// One launch's addresses may stay unfound in the other, if the two store equally much.
  bool locate(Sample &sample) {
    if (hasAtomics())
      return false;
    Both<bool> isFound{true, true};
    for (unsigned side : {0, 1})
      for (auto [address, own] : wanted[side]) {
        if (std::optional<uint64_t> other =
                isFound[side] ? stores[1 - side].writerOf(address) : std::nullopt) {
          sample.blocks[side].push_back(own);
          sample.blocks[1 - side].push_back(*other);
        } else {
          isFound[side] = false;
          sample.required->erase(address);
        }
      }
    return (isFound[0] && isFound[1]) ||
           ((isFound[0] || isFound[1]) && bytesStored(0) == bytesStored(1));
  }

  const Both<Start> &starts;
  const Effort &effort;
  Both<Stores> stores;
  Both<std::set<uint64_t>> landmarks;
  /// Addresses, each with a block that stores to it.
  Both<std::map<uint64_t, uint64_t>> wanted;
  std::optional<Drift> drift;
};

} // namespace

Sampling chooseBlocks(Both<const Code *> slices, const Trial &trial, Inputs &inputs, Meter &meter,
                      const Effort &effort) {
  return Sampler(slices, trial, inputs, meter, effort).choose();
}

} // namespace warplint::equivalence
