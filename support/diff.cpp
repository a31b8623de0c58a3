#include "support/diff.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <vector>

namespace warplint {
namespace {

constexpr size_t contextLines = 3;

/// A line of the patch: its mark is ' ', '-' or '+', and its text includes its ending.
struct Step {
  char mark;
  llvm::StringRef text;
};

std::vector<llvm::StringRef> linesOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

/// Myers' shortest edit script. `furthest[d][i]` is how many old lines a script with `d` changes,
/// of which `i` are deletions, can get past.
std::vector<Step> stepsBetween(llvm::ArrayRef<llvm::StringRef> before,
                               llvm::ArrayRef<llvm::StringRef> after) {
  std::vector<std::vector<size_t>> furthest;
  auto endsInInsertion = [&](size_t d, size_t i) {
    return i == 0 || (i != d && furthest[d - 1][i - 1] < furthest[d - 1][i]);
  };
  auto startOf = [&](size_t d, size_t i) -> size_t {
    if (d == 0)
      return 0;
    return endsInInsertion(d, i) ? furthest[d - 1][i] : furthest[d - 1][i - 1] + 1;
  };
  size_t d = 0, i = 0;
  for (;; i = i == d ? 0 : i + 1) {
    if (i == 0)
      furthest.emplace_back();
    d = furthest.size() - 1;
    size_t x = startOf(d, i), y = x + d - 2 * i;
    for (; x < before.size() && y < after.size() && before[x] == after[y]; ++y)
      ++x;
    furthest[d].push_back(x);
    if (x == before.size() && y == after.size())
      break;
  }

  std::vector<Step> steps;
  for (;; --d) {
    size_t start = startOf(d, i);
    for (size_t x = furthest[d][i]; x > start; --x)
      steps.push_back({' ', before[x - 1]});
    if (d == 0)
      break;
    if (endsInInsertion(d, i)) {
      steps.push_back({'+', after[start + d - 2 * i - 1]});
    } else {
      steps.push_back({'-', before[start - 1]});
      --i;
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

} // namespace

std::string unifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after) {
  if (before == after)
    return "";
  std::vector<Step> steps = stepsBetween(linesOf(before), linesOf(after));
  std::vector<bool> isShown(steps.size());
  for (size_t at = 0; at < steps.size(); ++at)
    if (steps[at].mark != ' ')
      std::fill(isShown.begin() + (at - std::min(at, contextLines)),
                isShown.begin() + std::min(at + contextLines + 1, steps.size()), true);

  // A tab ends a name that has spaces.
  std::string patch = llvm::formatv("--- a/{0}{1}\n+++ b/{0}{1}\n", path.ltrim('/'),
                                    path.contains(' ') ? "\t" : "");
  size_t oldLine = 0, newLine = 0;
  for (size_t at = 0; at < steps.size();) {
    size_t oldCount = 0, newCount = 0;
    std::string hunk;
    bool shows = isShown[at];
    for (; at < steps.size() && isShown[at] == shows; ++at) {
      auto [mark, text] = steps[at];
      oldCount += mark != '+';
      newCount += mark != '-';
      hunk += mark + text.str() + (text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    if (shows)
      patch += llvm::formatv("@@ -{0},{1} +{2},{3} @@\n{4}", oldLine + (oldCount != 0), oldCount,
                             newLine + (newCount != 0), newCount, hunk);
    oldLine += oldCount;
    newLine += newCount;
  }
  return patch;
}

} // namespace warplint
