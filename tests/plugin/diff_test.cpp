#include "support/diff.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace warplint {
namespace {

TEST(Diff, IsWhatDiffPrints) {
  EXPECT_EQ(unifiedDiff("a.cu", "same\n", "same\n"), "");
  EXPECT_EQ(unifiedDiff("a.cu", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\nfive\n6\n"),
            "--- a/a.cu\n+++ b/a.cu\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n-6\n"
            "\\ No newline at end of file\n+five\n+6\n");
}

/// Each line is one letter.
size_t commonLength(const std::string &first, const std::string &second) {
  std::vector lengths(first.size() + 1, std::vector<size_t>(second.size() + 1));
  for (size_t i = 0; i < first.size(); ++i)
    for (size_t j = 0; j < second.size(); ++j)
      lengths[i + 1][j + 1] =
          std::max({lengths[i][j + 1], lengths[i + 1][j], lengths[i][j] + (first[i] == second[j])});
  return lengths.back().back();
}

TEST(Diff, LeadsToTheNewTextWithTheFewestChanges) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  auto letters = [&] {
    std::string text(random() % 30, 'a');
    for (char &letter : text)
      letter += random() % 8 == 0 ? random() % 3 : 0;
    return text;
  };
  auto asLines = [](const std::string &text) {
    std::string lines;
    for (char letter : text)
      lines += {letter, '\n'};
    return lines;
  };
  for (int round = 0; round < 2000; ++round) {
    std::string before = letters(), after = letters(), patched;
    std::string patch = unifiedDiff("a.cu", asLines(before), asLines(after));
    size_t read = 0, changes = 0;
    for (llvm::StringRef line : llvm::split(patch, '\n')) {
      if (size_t start = 0; line.consume_front("@@ -") && !line.consumeInteger(10, start))
        for (; read + !line.starts_with(",0") < start; ++read)
          patched += before[read];
      if (line.size() != 2)
        continue;
      if (line[0] != '+') {
        ASSERT_EQ(before[read++], line[1]) << patch;
      }
      if (line[0] != '-')
        patched += line[1];
      changes += line[0] != ' ';
    }
    ASSERT_EQ(patched + before.substr(read), after) << patch;
    ASSERT_EQ(changes, before.size() + after.size() - 2 * commonLength(before, after)) << patch;
  }
}

} // namespace
} // namespace warplint
