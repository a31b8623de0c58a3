#include "analysis/hardware/device.h"
#include "analysis/report/cost.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

TEST(Figures, HaveTwoDigits) {
  EXPECT_EQ(durationText(1'194'016), "1.2 ms");
  EXPECT_EQ(durationText(187'040), "190 us");
  EXPECT_EQ(durationText(999'700), "1.0 ms");
  EXPECT_EQ(durationText(4.2e11), "420 s");
  EXPECT_EQ(gainText(6.38), "6.4 times");
  EXPECT_EQ(gainText(9.96), "10 times");
}

TEST(Figures, OfLaunchesAddUpWithTheirRanges) {
  LaunchCost sum;
  addCost(sum, {.nanoseconds = 100, .idealNanoseconds = 40, .limit = Limit::L2});
  addCost(sum, {.nanoseconds = 10,
                .idealNanoseconds = 10,
                .limit = Limit::Dram,
                .leastNanoseconds = 5,
                .mostNanoseconds = 50});
  EXPECT_EQ(sum.limit, Limit::L2);
  EXPECT_EQ(sum.savedNanoseconds(), 60U);
  EXPECT_EQ(std::tuple(sum.leastNanoseconds, sum.nanoseconds, sum.mostNanoseconds),
            std::tuple(105U, 110U, 150U));
}

TEST(Devices, AreFoundByTheDriversNames) {
  for (auto [product, name] : {std::pair{"NVIDIA H100 80GB HBM3", "h100"},
                               {"NVIDIA A100-SXM4-80GB", "a100"},
                               {"NVIDIA GeForce RTX 4090", "rtx4090"},
                               {"NVIDIA H100 PCIe", "h100-pcie"},
                               {"Tesla T4", "t4"},
                               {"NVIDIA L40S", "l40s"},
                               {"NVIDIA L4", "l4"}})
    EXPECT_STREQ(deviceOfProduct(product)->name, name);
  for (const char *other : {"NVIDIA L40", "NVIDIA RTX A1000", "NVIDIA H100 NVL",
                            "NVIDIA A100-PCIE-40GB", "NVIDIA GeForce RTX 4090 Laptop GPU"})
    EXPECT_EQ(deviceOfProduct(other), nullptr) << other;
}

} // namespace
} // namespace warplint
