#include "analysis/warp/tally.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace warplint::engine {
namespace {

TEST(Tally, ClassesHoldWhatAPlainEnumerationGives) {
  std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): repeatable
  for (int round = 0; round < 300; ++round) {
    Lanes address = constantLanes(4096 + random() % 512);
    address.step[0] = random() % 300;
    address.step[1] = random() % 300;
    uint64_t warps = 1 + random() % 40, blocks = 1 + random() % 40;
    Tally tally(1);
    tally.add(0, Space::Global, address, 0, allLanes, 0);
    tally.repeat(0, 0, warps);
    tally.repeat(0, 1, blocks);
    tally.commit(1);

    std::map<uint64_t, Weight> expected, found;
    for (uint64_t warp = 0; warp < warps; ++warp)
      for (uint64_t block = 0; block < blocks; ++block)
        ++expected[(address.lane[0] + warp * address.step[0] + block * address.step[1]) % 128];
    for (const RequestClass &requests : tally.sites[0].classes)
      ASSERT_TRUE(found.emplace(requests.address % 128, requests.weight).second);
    ASSERT_EQ(found, expected);
  }
}

TEST(Tally, WeightsSaturate) {
  Tally tally(1);
  tally.add(0, Space::Global, constantLanes(0), 0, allLanes, 0);
  tally.repeat(0, 0, uint64_t{1} << 40);
  tally.commit(uint64_t{1} << 40);
  EXPECT_EQ(tally.sites[0].classes.at(0).weight, tooMany);
}

TEST(Tally, RequestsAgainstFewerAssumptionsReplaceTheOthers) {
  Tally tally(1);
  tally.add(0, Space::Global, constantLanes(0), 0, allLanes, 1);
  tally.add(0, Space::Global, constantLanes(4), 0, allLanes, 0);
  tally.commit(1);
  ASSERT_EQ(tally.sites[0].classes.size(), 1U);
  EXPECT_EQ(tally.sites[0].classes[0].address, 4U);
}

TEST(Tally, OpaqueLanesCountOnlyIfActive) {
  Lanes address = constantLanes(0);
  address.doubt.opaque = 1;
  Tally tally(2);
  tally.add(0, Space::Global, address, 0, allLanes, 0);
  tally.add(1, Space::Global, address, 0, 2, 0);
  tally.commit(1);
  EXPECT_EQ(tally.sites[0].opaqueRequests, 1U);
  EXPECT_EQ(tally.sites[1].opaqueRequests, 0U);
}

} // namespace
} // namespace warplint::engine
