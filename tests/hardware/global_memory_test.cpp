// "The guide" is NVIDIA's CUDA C Programming Guide 4.2, appendix F.
#include "analysis/hardware/global_memory.h"
#include "tests/hardware/requests.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace warplint {
namespace {

Request load(unsigned bytes, const std::function<uint64_t(unsigned)> &index,
             LaneMask active = ~0U) {
  return requestFor(Space::Global, Op::Load, bytes, index, active);
}

/// In the notation of the guide's figure F-1: "1x64@128 1x64@192".
std::string issued(llvm::StringRef arch, const Request &request) {
  std::map<std::pair<uint64_t, unsigned>, unsigned> times;
  for (const Transaction &transaction : transactionsOf(gpuNamed(arch), request))
    ++times[{transaction.address, transaction.bytes}];
  std::string text;
  for (auto [what, n] : times)
    text += (text.empty() ? "" : " ") + std::to_string(n) + "x" + std::to_string(what.second) +
            "@" + std::to_string(what.first);
  return text;
}

TEST(Guide, AlignedAndSequential) {
  Request request = load(4, stride(1, 32));
  EXPECT_EQ(issued("sm_10", request), "1x64@128 1x64@192");
  EXPECT_EQ(issued("sm_13", request), "1x64@128 1x64@192");
  EXPECT_EQ(issued("sm_20", request), "1x128@128");
  EXPECT_EQ(issued("sm_20:cg", request), "1x128@128");
  EXPECT_EQ(issued("sm_30", request), "1x128@128");
}

TEST(Guide, AlignedAndNotSequential) {
  Request request = load(4, [](unsigned lane) { return 32 + (lane ^ 1); });
  EXPECT_EQ(issued("sm_11", request), "8x32@128 8x32@160 8x32@192 8x32@224");
  EXPECT_EQ(issued("sm_12", request), "1x64@128 1x64@192");
  EXPECT_EQ(issued("sm_21", request), "1x128@128");
}

TEST(Guide, MisalignedAndSequential) {
  Request request = load(4, stride(1, 33));
  EXPECT_EQ(issued("sm_10", request), "7x32@128 8x32@160 8x32@192 8x32@224 1x32@256");
  EXPECT_EQ(issued("sm_13", request), "1x128@128 1x64@192 1x32@256");
  EXPECT_EQ(issued("sm_20", request), "1x128@128 1x128@256");
  EXPECT_EQ(issued("sm_35", request), "1x128@128 1x32@256");
  EXPECT_EQ(issued("sm_35:ca", request), "1x128@128 1x128@256");
  EXPECT_EQ(issued("sm_30:ca", request), issued("sm_30", request));
  EXPECT_EQ(issued("sm_90", request), "1x32@128 1x32@160 1x32@192 1x32@224 1x32@256");
}

TEST(Guide, StrictCoalescingByWordSize) {
  EXPECT_EQ(issued("sm_10", load(4, stride(1), 0x5a5a)), "1x64@0");
  EXPECT_EQ(issued("sm_10", load(8, stride(1), 0xffff)), "1x128@0");
  EXPECT_EQ(issued("sm_10", load(16, stride(1), 0xffff)), "1x128@0 1x128@128");
  EXPECT_EQ(issued("sm_10", load(2, stride(1), 0xffff)), "16x32@0");
}

TEST(Guide, SegmentsFollowTheWordSize) {
  EXPECT_EQ(issued("sm_13", load(1, stride(4), 0xffff)), "1x32@0 1x32@32");
  EXPECT_EQ(issued("sm_13", load(2, stride(4), 0xffff)), "1x64@0 1x64@64");
  EXPECT_EQ(issued("sm_13", load(4, stride(4), 0xffff)), "1x128@0 1x128@128");
}

TEST(Guide, WideWordsSplitTheWarp) {
  EXPECT_EQ(issued("sm_20", load(8, stride(0))), "2x128@0");
  EXPECT_EQ(issued("sm_20", load(16, stride(0))), "4x128@0");
  EXPECT_EQ(issued("sm_52", load(4, stride(0))), "4x32@0");
  EXPECT_EQ(issued("sm_52", load(8, stride(0))), "8x32@0");
  EXPECT_EQ(issued("sm_61", load(16, stride(0))), "16x32@0");
  EXPECT_EQ(issued("sm_70", load(16, stride(0))), "1x32@0");
}

TEST(Global, StoresOfFermiShrink) {
  EXPECT_EQ(issued("sm_20", requestFor(Space::Global, Op::Store, 1, stride(1))), "1x32@0");
  EXPECT_EQ(issued("sm_20:cg", requestFor(Space::Global, Op::Store, 4, stride(1, 1))),
            "1x128@0 1x32@128");
}

// nvprof: uncached loads and stores count 1 for a transaction of 32, 64, 96 or 128 bytes.
TEST(Global, PastL1OnlyTheUsedSectorsOfALineMove) {
  for (Op op : {Op::Load, Op::Store}) {
    EXPECT_EQ(issued("sm_20:cg", requestFor(Space::Global, op, 4, stride(1, 11))),
              "1x96@32 1x64@128");
    Counts counts = count(gpuNamed("sm_35"), requestFor(Space::Global, op, 4, stride(16)));
    EXPECT_EQ(counts.transactions, 16U);
    EXPECT_EQ(counts.idealTransactions, 1U);
    EXPECT_EQ(counts.bytesMoved, 32U * 32);
  }
}

TEST(Global, ThirtyTwoByteWords) {
  EXPECT_EQ(widestAccess(gpuNamed("sm_90"), Space::Global), 16U);
  EXPECT_EQ(widestAccess(gpuNamed("sm_120"), Space::Global), 32U);
  Counts counts = count(gpuNamed("sm_100a"), load(32, stride(2)));
  EXPECT_EQ(counts.sectors, 32U);
  EXPECT_EQ(counts.idealSectors, 32U);
  EXPECT_EQ(counts.lines, 16U);
}

TEST(Local, WordsAreInterleaved) {
  EXPECT_EQ(count({}, requestFor(Space::Local, Op::Load, 4, stride(0, 5))).sectors, 4U);
  EXPECT_EQ(count({}, requestFor(Space::Local, Op::Load, 4, stride(1))).sectors, 32U);
  EXPECT_EQ(count({}, requestFor(Space::Local, Op::Store, 16, stride(0))).sectors, 16U);
  EXPECT_EQ(count(gpuNamed("sm_30"), requestFor(Space::Local, Op::Load, 8, stride(0))).transactions,
            2U);
}

TEST(Gpu, RefusesUnknownNames) {
  for (const char *name : {"sm_40", "sm_20a", "90", "", "sm_90:", "sm_20:banks8", "sm_35:ca:x"})
    EXPECT_NE(llvm::toString(findGpu(name).takeError()).find("unknown"), std::string::npos) << name;
}

// The engine relies on this to count one request for many.
TEST(Gpu, CountsRepeatWithTheCostPeriod) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must be repeatable
  for (const char *arch : {"sm_10", "sm_13", "sm_20", "sm_35", "sm_35:banks8", "sm_60", "sm_90"})
    for (int round = 0; round < 400; ++round) {
      auto space = static_cast<Space>(random() % 5);
      unsigned step = random() % 3, noise = 1 + random() % 2 * 40;
      Request request = requestFor(
          space, static_cast<Op>(random() % 3), 1U << random() % 5,
          [&](unsigned lane) { return lane * step + random() % noise; }, random() | 1);
      Request moved = request;
      for (unsigned lane = 0; lane < warpSize; ++lane)
        moved.address[lane] += request.isActive(lane) ? 3 * costPeriod(space) : 0;
      ASSERT_EQ(count(gpuNamed(arch), request), count(gpuNamed(arch), moved)) << arch;
    }
}

} // namespace
} // namespace warplint
