#include "analysis/equivalence/outputs.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace warplint::equivalence {
namespace {

/// The first lines that `agree` does not accept, once both outputs are sorted by `key`.
template <class Key, class Agree>
std::optional<Witness> firstUnlike(const Run &before, const Run &after, Key key, Agree agree) {
  std::vector<const PrintedLine *> lines[2];
  for (auto [sorted, run] : llvm::zip(lines, std::array{&before, &after})) {
    llvm::append_range(sorted, llvm::make_pointer_range(run->printed));
    llvm::sort(sorted,
               [&](const PrintedLine *a, const PrintedLine *b) { return key(*a) < key(*b); });
  }
  auto [first, second] =
      std::ranges::mismatch(lines[0], lines[1], [&](const PrintedLine *a, const PrintedLine *b) {
        return agree(*a, *b);
      });
  if (first == lines[0].end() && second == lines[1].end())
    return std::nullopt;
  auto sideOf = [](auto line, const auto &all) {
    std::string count = " of " + std::to_string(all.size()) + " lines";
    return line == all.end() ? Witness::Side{"no more" + count}
                             : Witness::Side{(*line)->text + ", one" + count, (*line)->event};
  };
  return Witness{"", "the output of printf", sideOf(first, lines[0]), sideOf(second, lines[1])};
}

} // namespace

Mismatch comparePrinted(const Run &before, const Run &after, double tolerance) {
  auto unlike = [&](auto key) {
    return firstUnlike(before, after, key, [&](const PrintedLine &a, const PrintedLine &b) {
      return key(a) == key(b);
    });
  };
  std::optional<Witness> witness =
      unlike([](const PrintedLine &line) { return std::pair(line.integers, line.digest.hash); });
  if (!witness)
    return {};
  auto areClose = [&](const PrintedLine &a, const PrintedLine &b) {
    return a.integers == b.integers && llvm::equal(a.floats, b.floats, [&](double x, double y) {
             return std::fabs(x - y) <= tolerance * (1 + std::fabs(x));
           });
  };
  Match match = Match::Close;
  if (!unlike([](const PrintedLine &line) {
        return std::pair(line.integers, line.digest.fingerprint);
      }))
    match = Match::Reordered;
  else if (!unlike([](const PrintedLine &line) { return line.digest.bits; }))
    match = Match::EqualBits;
  else if (auto found = firstUnlike(
               before, after,
               [](const PrintedLine &line) {
                 return std::pair(line.integers, line.floats.empty() || std::isnan(line.floats[0])
                                                     ? 0
                                                     : line.floats[0]);
               },
               areClose)) {
    match = Match::Different;
    witness = std::move(found);
  }
  return {match, std::move(witness)};
}

} // namespace warplint::equivalence
