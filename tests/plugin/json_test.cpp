#include "analysis/report/json.h"
#include "analysis/report/packed.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

Outcome sample() {
  Location place{"a \"b\".cu", 3, 5, 4, 2};
  Launch launch{.grid = {7, std::nullopt, 1},
                .blockIdentity = {9, 0, 0},
                .arguments = {{}, {{8, 8, ArgumentField::Kind::Allocation, UINT64_MAX}}},
                .origin = LaunchOrigin::Recording,
                .location = place};
  Access access{.location = place,
                .callers = {place},
                .space = Space::Shared,
                .totals = {{.wavefronts = UINT64_MAX}, {.transactions = 2}},
                .typical = Request{.active = 5, .address = {1, 0, 3}}};
  Finding finding{.check = Check::BankConflict,
                  .notes = {{place, "note"}},
                  .accesses = {0},
                  .remedies = {{remedy::AlignStruct{16}, "S"}, {remedy::ChangeAlgorithm{}}},
                  .fixes = {{"title", {{place, "text\r\n"}}, "why"}}};
  return {.report = {.gpus = {Gpu(), {"sm_20", 20, LoadCache::L2Only}},
                     .kernels = {{"_Z1k", "k", place}},
                     .launches = {{0, launch, {"assumed"}, "stopped"}},
                     .accesses = {access},
                     .findings = {finding}},
          .problems = {{place, "problem", false}},
          .shard = Shard{2, 3}};
}

TEST(Json, ReadsWhatItWrote) {
  Outcome before = sample();
  Outcome after = llvm::cantFail(readJson(toJson(before)));
  EXPECT_EQ(toJson(after), toJson(before));
  EXPECT_EQ(after.report.gpus, before.report.gpus);
  EXPECT_EQ(after.report.launches[0].launch, before.report.launches[0].launch);
  EXPECT_EQ(after.report.accesses[0].totals, before.report.accesses[0].totals);
  EXPECT_EQ(after.report.accesses[0].typical, before.report.accesses[0].typical);
  EXPECT_EQ(after.report.findings[0].fixes[0].edits[0].text, "text\r\n");
  EXPECT_EQ(after.problems, before.problems);
  EXPECT_EQ(after.shard, before.shard);
}

TEST(Json, LeavesOutAMetricThatIsNoNumber) {
  Outcome outcome = sample();
  outcome.report.accesses[0] = {.bytes = 4,
                                .certainty = Certainty::Exact,
                                .totals = {{.requests = 1, .lanes = 32}, {.requests = 1}}};
  std::string text = toJson(outcome);
  EXPECT_EQ(llvm::toString(readJson(text).takeError()), "");
  EXPECT_NE(text.find("gld_request"), std::string::npos);
  EXPECT_EQ(text.find("gld_efficiency"), std::string::npos);
}

TEST(Packed, KeepsEverythingAndNoticesACut) {
  Outcome before = sample();
  before.files = {"gr\xF6\xDF.cu"};
  std::string bytes = pack(before);
  Outcome after = llvm::cantFail(unpack(bytes));
  EXPECT_EQ(toJson(after), toJson(before));
  EXPECT_EQ(after.files, before.files);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(llvm::errorToBool(unpack(bytes.substr(0, size)).takeError())) << size;
}

TEST(Json, RejectsDamage) {
  auto errorAfter = [](const std::string &from, const std::string &to) {
    std::string text = toJson(sample());
    return llvm::toString(readJson(text.replace(text.find(from), from.size(), to)).takeError());
  };
  EXPECT_EQ(errorAfter("version\": 1", "version\": 2"),
            "report format 2 is not known to this version of warplint");
  EXPECT_EQ(errorAfter("\"shared\"", "\"cloud\""), "unknown name at report.accesses[0].space");
  EXPECT_EQ(errorAfter("\"accesses\":[0]", "\"accesses\":[1]"),
            "the report is damaged: its parts do not fit together");
  EXPECT_EQ(errorAfter("{", std::string(100000, '[')), "JSON nested more than 64 deep");
}

} // namespace
} // namespace warplint
