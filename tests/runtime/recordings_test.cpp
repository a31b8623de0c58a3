// The recordings in kernels/recordings against Nsight Compute's tables of the same programs.
#include "analysis/report/names.h"
#include "runtime/recording/recording.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace warplint {
namespace {

using TableRow = std::map<std::string, std::string>;

std::string contentsOf(const std::string &name) {
  auto file = llvm::MemoryBuffer::getFile(KERNELS "/" + name);
  return file ? (*file)->getBuffer().str() : throw std::runtime_error("cannot read " + name);
}

std::vector<TableRow> readTable(const std::string &name) {
  std::string text = contentsOf(name);
  auto [heading, body] = llvm::StringRef(text).trim().split('\n');
  std::vector<TableRow> rows;
  for (llvm::StringRef line : llvm::split(body, '\n')) {
    rows.emplace_back();
    for (llvm::StringRef column : llvm::split(heading, '\t')) {
      rows.back()[column.str()] = line.split('\t').first;
      line = line.split('\t').second;
    }
  }
  return rows;
}

class Recorded : public testing::TestWithParam<std::string> {
protected:
  Recording recording =
      llvm::cantFail(readRecording(contentsOf("recordings/" + GetParam() + ".jsonl")));
};

TEST_P(Recorded, InstructionsEqualNsightComputes) {
  std::map<std::string, std::array<uint64_t, 5>> expected;
  std::map<std::string, std::array<uint64_t, 5>> recorded;
  for (TableRow &row : readTable(GetParam() + ".lines.tsv")) {
    auto &sums = expected[row["kernel"] + " " + row["file"] + ":" + row["line"] + " " + row["op"]];
    sums[0] += std::stoull(row["sectors"]) + std::stoull(row["local_sectors"]);
    for (auto [index, column] :
         llvm::enumerate(std::array{"ideal_sectors", "lines", "wavefronts", "ideal_wavefronts"}))
      sums[index + 1] += std::stoull(row[column]);
  }
  for (const RecordedLaunch &launch : recording.launches)
    for (const RecordedAccess &access : launch.accesses.value()) {
      // Nsight Compute names one line of the chain of inlined calls.
      std::string key;
      for (const RecordedLine &line : access.source)
        if (!expected.contains(key))
          key = launch.symbol + " " +
                llvm::StringRef(recording.files[line.file].path).rsplit('/').second.str() + ":" +
                std::to_string(line.line) + " " +
                (access.isCopy ? "copy" : nameOf(access.op).str());
      const Counts &counts = access.counts;
      for (auto [sum, more] :
           llvm::zip(recorded[key], std::array{counts.sectors, counts.idealSectors, counts.lines,
                                               counts.wavefronts, counts.idealWavefronts}))
        sum += more;
    }
  std::erase_if(expected, [](auto &row) { return row.second == std::array<uint64_t, 5>{}; });
  ASSERT_FALSE(expected.empty());
  for (const auto &[key, sums] : expected)
    EXPECT_EQ(recorded[key], sums) << key;
  EXPECT_EQ(recorded.size(), expected.size());
}

TEST_P(Recorded, L1CountersEqualNsightComputes) {
  std::vector<TableRow> rows = readTable(GetParam() + ".kernels.tsv");
  ASSERT_EQ(recording.launches.size(), rows.size());
  for (auto [launch, row] : llvm::zip(recording.launches, rows)) {
    EXPECT_EQ(launch.symbol, row["kernel"]);
    EXPECT_FALSE(launch.counters.empty()) << launch.symbol;
    for (const auto &[name, value] : launch.counters)
      if (row.contains(name) && !name.starts_with("l2") && !name.starts_with("dram")) {
        EXPECT_EQ(std::to_string(value), row[name]) << launch.symbol << " " << name;
      }
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Recorded,
                         testing::Values("questions", "global", "field", "idioms", "on_chip",
                                         "random_global", "random_shared", "clang/questions",
                                         "clang/global", "clang/field", "clang/on_chip"));

} // namespace
} // namespace warplint
