#include "analysis/warp/operations.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace warplint::engine {
namespace {

Lanes counting(int64_t first, int64_t distance) {
  Lanes lanes{.uniform = false};
  for (unsigned n = 0; n < warpSize; ++n)
    lanes.lane[n] = first + n * distance;
  return lanes;
}

TEST(Lanes, NumbersAreStoredSignExtended) {
  EXPECT_EQ(wrap(0xffffffff, 32), -1);
  EXPECT_EQ(wrap(1, 1), -1);
  EXPECT_EQ(unsignedValue(-1, 8), 255U);
}

TEST(Lanes, OnlyLanesUnderTheMaskNeedAgree) {
  Lanes lanes = counting(0, 0);
  lanes.lane[5] = 9;
  EXPECT_FALSE(lanes.isSameIn(allLanes));
  EXPECT_TRUE(lanes.isSameIn(~(1U << 5)));
  EXPECT_EQ(lanes.truth(), 1U << 5);
}

TEST(Lanes, BlendingValuesWithOtherStepsPinsTheBox) {
  Box box;
  box.symbols[1].extent = 10;
  Lanes into = constantLanes(1), from = constantLanes(2);
  from.step[1] = 4;
  blend(into, from, 0xffff, 0xffff0000, box);
  EXPECT_EQ(into.lane[0], 2);
  EXPECT_EQ(into.lane[31], 1);
  EXPECT_EQ(box.symbols[1].extent, 1U);
}

int32_t plainly(Opcode opcode, int32_t a, int32_t b) {
  auto x = static_cast<uint32_t>(a), y = static_cast<uint32_t>(b);
  std::map<Opcode, uint32_t> results{
      {Opcode::Add, x + y},  {Opcode::Sub, x - y},  {Opcode::Mul, x * y},  {Opcode::UDiv, x / y},
      {Opcode::SDiv, a / b}, {Opcode::URem, x % y}, {Opcode::SRem, a % b}, {Opcode::And, x & y},
      {Opcode::Or, x | y},   {Opcode::Xor, x ^ y}};
  if (b < 32)
    results.insert({{Opcode::Shl, x << y}, {Opcode::LShr, x >> y}, {Opcode::AShr, a >> y}});
  return results.at(opcode);
}

TEST(Lanes, ArithmeticHoldsThroughoutTheBoxThatItLeaves) {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): repeatable
  uint64_t covered = 0;
  for (int round = 0; round < 3000; ++round) {
    auto opcode = static_cast<Opcode>(random() % (static_cast<unsigned>(Opcode::Xor) + 1));
    bool shifts = opcode == Opcode::Shl || opcode == Opcode::LShr || opcode == Opcode::AShr;
    Lanes a = counting(static_cast<int64_t>(random() % 4000) - 1000, random() % 5);
    Lanes b = constantLanes(1 + random() % (shifts ? 31 : 900)), out;
    a.step[1] = static_cast<int64_t>(random() % 1024) - 256;
    Box box;
    box.symbols[1].extent = 20;
    arithmetic(out, {Operation{.opcode = opcode, .bits = 32}, a, b, {}, allLanes, box});
    covered += box.symbols[1].extent;
    for (uint64_t block = 0; block < box.symbols[1].extent; ++block)
      for (unsigned n : {0, 13, 31})
        ASSERT_EQ(wrap(out.lane[n] + block * out.step[1], 32),
                  plainly(opcode, a.lane[n] + block * a.step[1], b.lane[0]));
  }
  EXPECT_GT(covered, 3000U * 5);
}

} // namespace
} // namespace warplint::engine
