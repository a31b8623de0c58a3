#include "analysis/report/merge.h"
#include "plugin/validate/apply.h"
#include "plugin/validate/worth.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

Edit replacing(unsigned line, unsigned from, unsigned to, const char *text,
               const char *file = "k.cu") {
  return {{file, line, from, line, to}, text};
}

TEST(Edits, KeepTheOtherBytes) {
  const char *text = "\xEF\xBB\xBFt[32];\r\n/* \xF6 */ u[32];\r\n";
  EXPECT_EQ(llvm::cantFail(applyEdits(text, {replacing(2, 11, 13, "33"), replacing(1, 8, 8, " + 1"),
                                             replacing(1, 8, 8, " + 1")})),
            "\xEF\xBB\xBFt[32 + 1];\r\n/* \xF6 */ u[33];\r\n");
  for (const Edit &bad :
       {replacing(2, 12, 13, "clashes"), replacing(2, 14, 40, "wide"), replacing(9, 1, 1, "low")})
    EXPECT_TRUE(llvm::errorToBool(applyEdits(text, {replacing(2, 11, 13, "33"), bad}).takeError()));
}

/// The outcome of `source`, with one kernel of k.h at each of the lines, and a finding for each
/// fix.
Outcome outcomeWith(const char *source, const std::vector<std::pair<unsigned, Fix>> &fixes) {
  Outcome outcome{.report = {.gpus = {Gpu()}}, .files = {source}};
  Report &report = outcome.report;
  for (auto [line, fix] : fixes) {
    auto number = static_cast<unsigned>(report.kernels.size());
    fix.checkedIn = {source};
    report.kernels.push_back({"k" + std::to_string(line), "k", {"k.h", line, 1}});
    report.launches.push_back({number});
    report.accesses.push_back({number});
    report.findings.push_back({.location = {"k.h", line, 1}, .accesses = {number}, .fixes = {fix}});
  }
  return outcome;
}

TEST(FixSet, TakesOnlyFixesThatGetOn) {
  auto takesSecond = [](unsigned kernel, const Fix &second) {
    Fix first{.edits = {replacing(1, 2, 6, "a")}, .newNames = {"helper"}};
    Report report = outcomeWith("k.cu", {{1, first}, {kernel, second}}).report;
    FixSet set;
    EXPECT_TRUE(set.add(report.findings[0].fixes[0], report.findings[0], report));
    return set.add(report.findings[1].fixes[0], report.findings[1], report);
  };
  Edit apart = replacing(1, 6, 8, "b");
  EXPECT_TRUE(takesSecond(2, {.edits = {apart}}));
  EXPECT_FALSE(takesSecond(1, {.edits = {apart}}));
  EXPECT_FALSE(takesSecond(2, {.edits = {replacing(1, 5, 5, "b")}}));
  EXPECT_FALSE(takesSecond(2, {.edits = {apart}, .editsSharedCode = true}));
  EXPECT_FALSE(takesSecond(2, {.edits = {apart}, .newNames = {"helper"}}));
}

TEST(Agreement, JoinsTheLaunchesOfEachSource) {
  auto merged = [](const char *second) {
    Fix a{.edits = {replacing(1, 1, 2, "x", "k.h"), replacing(5, 1, 2, "g", "a.cu")}};
    Fix b{.edits = {replacing(1, 1, 2, second, "k.h"), replacing(7, 1, 2, "h", "b.cu")},
          .reorders = true};
    return merge({outcomeWith("a.cu", {{1, a}}), outcomeWith("b.cu", {{1, b}}),
                  outcomeWith("c.cu", {})})
        .report.findings.at(0)
        .fixes.at(0);
  };
  Fix joined = merged("x");
  EXPECT_EQ(joined.unsafe, "");
  EXPECT_EQ(joined.edits.size(), 3U);
  EXPECT_TRUE(joined.reorders);
  EXPECT_EQ(joined.checkedIn, (std::vector<std::string>{"a.cu", "b.cu"}));
  EXPECT_NE(merged("y").unsafe, "");
}

/// Each pair is a launch's nanoseconds before and after.
Costs costsOf(CodeKind code, const std::vector<std::pair<uint64_t, uint64_t>> &times) {
  Costs costs{{.name = "k", .code = code}, {.name = "k", .code = code}};
  for (auto [before, after] : times) {
    Costs::Pair &pair = costs.launches.emplace_back();
    pair.before.cost = {.gpu = "h100", .nanoseconds = before};
    pair.after.cost = {.gpu = "h100", .nanoseconds = after};
  }
  return costs;
}

std::string judged(const Costs &costs) {
  llvm::Expected<Worth> worth = worthOf(costs, 1.1);
  if (!worth)
    return llvm::StringRef(llvm::toString(worth.takeError())).split(':').first.str();
  return worth->doubt.empty() ? "pays" : "doubtful";
}

TEST(Worth, NeedsAGainAndNoLoss) {
  EXPECT_EQ(judged(costsOf(CodeKind::Machine, {{1110, 1000}})), "pays");
  EXPECT_EQ(judged(costsOf(CodeKind::Machine, {{1090, 1000}})), "it gains too little");
  EXPECT_EQ(judged(costsOf(CodeKind::Machine, {{1000, 1260}})), "it is slower");
  EXPECT_EQ(judged(costsOf(CodeKind::Machine, {{9000, 1000}, {100, 101}})), "pays");
  EXPECT_EQ(judged(costsOf(CodeKind::Machine, {{9000, 1000}, {100, 103}})),
            "it slows a launch of 'k'");
  EXPECT_EQ(judged(costsOf(CodeKind::Source, {{1400, 1000}})), "doubtful");
  EXPECT_EQ(judged(costsOf(CodeKind::Source, {{1500, 1000}})), "pays");
}

TEST(Worth, ASmallGainMayCostNoTransactionsOrOccupancy) {
  auto with = [](uint64_t nanoseconds, uint64_t transactions, double occupancy,
                 Limit limit = Limit::Shared) {
    Costs costs = costsOf(CodeKind::Machine, {{nanoseconds, 1000}});
    LaunchCost &before = *costs.launches[0].before.cost, &after = *costs.launches[0].after.cost;
    before.traffic.sharedWavefronts = 100;
    before.occupancy = 1;
    after.traffic.sharedWavefronts = transactions;
    after.occupancy = occupancy;
    after.limit = limit;
    return judged(costs);
  };
  EXPECT_EQ(with(1150, 100, 0.75), "pays");
  EXPECT_EQ(with(1150, 115, 1), "it adds transactions to a launch of 'k'");
  EXPECT_EQ(with(1150, 50, 0.5), "it halves the occupancy of a launch of 'k'");
  EXPECT_EQ(with(2000, 115, 0.5), "pays");
  EXPECT_EQ(with(1150, 115, 0.5, Limit::Launch), "pays");
}

TEST(Worth, NeedsALaunchThatStarts) {
  Costs costs = costsOf(CodeKind::Machine, {{9000, 1000}});
  costs.launches[0].after.launch.block = {1024, 1, 1};
  costs.after.registers = 64;
  EXPECT_EQ(judged(costs), "pays");
  costs.after.registers = 65;
  EXPECT_EQ(judged(costs), "a block would need more registers than it can have");
  costs.after.registers = 64;
  costs.launches[0].after.sharedBytes = 49153;
  EXPECT_EQ(judged(costs), "a block would need more than 48 KiB of shared memory");
}

} // namespace
} // namespace warplint
