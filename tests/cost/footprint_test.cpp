#include "analysis/cost/footprint.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

namespace warplint::engine {
namespace {

constexpr uint64_t base = uint64_t{1} << 40;

/// Each sector that the lattice touches, with a bit for each byte.
void enumerate(const Lattice &lattice, size_t depth, uint64_t start,
               std::map<uint64_t, uint32_t> &sectors) {
  if (depth == lattice.axes.size()) {
    for (uint64_t byte = start; byte != start + lattice.run; ++byte)
      sectors[byte / 32] |= 1U << byte % 32;
    return;
  }
  for (uint64_t n = 0; n < lattice.axes[depth].count; ++n)
    enumerate(lattice, depth + 1, start + n * lattice.axes[depth].step, sectors);
}

Footprint plainFootprint(llvm::ArrayRef<Lattice> lattices) {
  std::map<uint64_t, uint32_t> sectors;
  for (const Lattice &lattice : lattices)
    enumerate(lattice, 0, lattice.start, sectors);
  Footprint result;
  std::set<uint64_t> pairs, lines;
  for (auto [sector, bytes] : sectors) {
    result = result + Footprint{static_cast<double>(std::popcount(bytes)), 1, 0, 0,
                                bytes == ~0U ? 0.0 : 1.0};
    pairs.insert(sector / 2);
    lines.insert(sector / 4);
  }
  return result + Footprint{.pairs = static_cast<double>(pairs.size()),
                            .lines = static_cast<double>(lines.size())};
}

TEST(Footprint, OfAHugeColumnIsExact) {
  Footprint column = footprintOf(Lattice{base, 4, {{128, 32}, {4096, uint64_t{1} << 30}}});
  EXPECT_DOUBLE_EQ(column.bytes, 0x1p37);
  for (double count : {column.sectors, column.pairs, column.lines, column.partialSectors})
    EXPECT_DOUBLE_EQ(count, 0x1p35);
}

TEST(Footprint, FieldsOfAStructFillItsSectorsTogether) {
  std::vector<Lattice> fields;
  for (uint64_t offset : {0, 4, 8})
    fields.push_back({base + offset, 4, {{12, 8000}}});
  Footprint all = footprintOf(fields);
  EXPECT_NEAR(all.sectors, 3000, 60);
  EXPECT_EQ(all.partialSectors, 0);
}

TEST(Footprint, IsNearAPlainEnumeration) {
  std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): repeatable
  std::vector<double> errors;
  for (int round = 0; round < 300; ++round) {
    constexpr std::array<int64_t, 11> steps{0, 4, -4, 8, 12, 36, 128, 132, 1000, -4096, 70004};
    Lattice shape{base + random() % 64 * 4, uint64_t{4} << random() % 3};
    for (unsigned axes = random() % 4; axes-- > 0;)
      shape.axes.push_back({steps[random() % steps.size()], 1 + random() % 12});
    std::vector<Lattice> lattices(1 + random() % 4, shape);
    for (Lattice &each : lattices)
      each.start += random() % 3 * steps[random() % steps.size()];
    Footprint got = footprintOf(lattices), want = plainFootprint(lattices);
    for (double Footprint::*field :
         {&Footprint::bytes, &Footprint::sectors, &Footprint::pairs, &Footprint::lines})
      errors.push_back(std::abs(got.*field / want.*field - 1));
    EXPECT_NEAR(got.partialSectors, want.partialSectors, want.sectors / 5) << round;
  }
  std::ranges::sort(errors);
  EXPECT_LT(errors[errors.size() * 9 / 10], 0.03);
  EXPECT_LT(errors[errors.size() * 99 / 100], 0.1);
  // The few lines of a small set that overlaps itself many times are the hardest to sample.
  EXPECT_LT(errors.back(), 0.5);
}

TEST(Footprint, StepsThatNeverNestEndSoon) {
  // 1000 i + 1004 j, for i and j up to a million, reaches every word but some near its ends.
  Footprint dense = footprintOf(Lattice{base, 4, {{1000, 1'000'000}, {1004, 1'000'000}}});
  EXPECT_NEAR(dense.bytes, 2004e6, 1e6);
  Lattice wild{~uint64_t{0}, 16};
  for (int64_t step : {INT64_MIN, INT64_MAX, int64_t{997}, int64_t{-1009}, int64_t{1} << 40})
    wild.axes.push_back({step, uint64_t{1} << 56});
  EXPECT_GT(footprintOf(wild).sectors, 0);
}

TEST(Lattices, HoldTheBytesOfTheirLanes) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): repeatable
  for (int round = 0; round < 300; ++round) {
    std::vector<int64_t> offsets;
    std::vector<Lattice> lanes;
    unsigned width = 1 + random() % 16, near = random() % 5 * 4, far = random() % 300 * 4;
    for (unsigned lane = 0, count = 1 + random() % 32; lane < count; ++lane) {
      offsets.push_back(round % 3 == 0 ? random() % 100 * 4
                                       : lane % width * near + lane / width * far);
      lanes.push_back({static_cast<uint64_t>(offsets.back()), 4});
    }
    std::map<uint64_t, uint32_t> got, want;
    for (const Lattice &lattice : latticesOf(offsets, 4))
      enumerate(lattice, 0, lattice.start, got);
    for (const Lattice &lane : lanes)
      enumerate(lane, 0, lane.start, want);
    ASSERT_EQ(got, want) << round;
  }
}

} // namespace
} // namespace warplint::engine
