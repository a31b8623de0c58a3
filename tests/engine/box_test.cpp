#include "analysis/warp/box.h"

#include <gtest/gtest.h>

#include <random>

namespace warplint::engine {
namespace {

TEST(Box, EndsBeforeTheFirstBlockThatLeavesTheRoom) {
  Box box;
  box.symbols[1].extent = 100;
  box.confine({0, 256}, 0, 1000);
  EXPECT_EQ(box.symbols[1].extent, 4U);
}

TEST(Box, PinsOnlyWhatTheValueMovesWith) {
  Box box;
  box.symbols[0].extent = box.symbols[1].extent = 8;
  box.pin({0, 3});
  EXPECT_EQ(box.symbols[0].extent, 8U);
  EXPECT_EQ(box.symbols[1].extent, 1U);
  EXPECT_FALSE(box.moves({0, 3}));
  EXPECT_TRUE(box.moves({1, 3}));
}

TEST(Box, AsksForTheStrideThatMakesAQuotientLinear) {
  Box box;
  box.symbols[1] = {.extent = 3000, .horizon = 3000};
  EXPECT_EQ(box.residues({0, 256}, 768)[1], 256);
  EXPECT_EQ(box.symbols[1].wantedStride, 3U);
}

TEST(Box, EveryCornerOfAConfinedBoxStaysInItsRoom) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
  for (int round = 0; round < 2000; ++round) {
    Box box;
    Steps steps{};
    for (unsigned s = 0; s < 6; ++s) {
      box.symbols[s].extent = 1 + random() % 50;
      steps[s] = static_cast<int64_t>(random() % 201) - 100;
    }
    int64_t down = random() % 3000, up = random() % 3000, lowest = 0, highest = 0;
    box.confine(steps, down, up);
    for (unsigned s = 0; s < 6; ++s) {
      ASSERT_GE(box.symbols[s].extent, 1U);
      (steps[s] < 0 ? lowest : highest) += steps[s] * (box.symbols[s].extent - 1);
    }
    ASSERT_GE(lowest, -down);
    ASSERT_LE(highest, up);
  }
}

} // namespace
} // namespace warplint::engine
