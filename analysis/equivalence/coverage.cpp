#include "analysis/equivalence/coverage.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace warplint::equivalence {
namespace {

std::vector<bool> reachable(const Code &code, const std::vector<uint8_t> &ways) {
  std::vector<bool> reached(code.instructions.size());
  for (std::vector<size_t> open{0}; !open.empty();) {
    size_t position = open.back();
    open.pop_back();
    if (reached[position])
      continue;
    reached[position] = true;
    const Instruction &at = code.instructions[position];
    if (at.op == Op::Jump || (at.op == Op::Branch && (ways[position] & 2) != 0))
      open.push_back(at.number);
    if (at.op < Op::Jump || (at.op == Op::Branch && (ways[position] & 1) != 0))
      open.push_back(position + 1);
  }
  return reached;
}

/// Whether a branch that always went one `way` could go the other.
bool mayTurn(const Branch &branch, uint8_t way, uint64_t varied, bool isSampled) {
  if ((branch.dependences & depends::data) != 0)
    return true;
  // Two sizes that were equal in every trial are one.
  if (way == branch.wayIfEqual && !branch.constant)
    return false;
  if ((branch.dependences & depends::activeLanes) != 0)
    return varied != 0;
  return (branch.dependences &
          (isSampled && branch.wayIfEqual != 0 ? varied | depends::grid : varied)) != 0;
}

/// As the way of an assertion that fails does.
bool leadsToTrap(const Code &code, size_t position) {
  for (unsigned jumps = 0; jumps < 4;) {
    const Instruction &at = code.instructions[position++];
    if (at.op > Op::Jump)
      return at.op == Op::Trap;
    if (at.op == Op::Jump) {
      position = at.number;
      ++jumps;
    }
  }
  return false;
}

} // namespace

Gaps gapsIn(const Code &code, const Code &other, const std::vector<uint8_t> &ways, uint64_t varied,
            bool isSampled) {
  auto placeAt = [&](size_t position) -> const Place & {
    return code.places[code.instructions[position].place];
  };
  auto isChanged = [&](const Place &place) {
    return place.signature != 0 && !other.signatures.contains(place.signature);
  };
  // A branch of the source has a copy for each call of its function.
  std::map<Location, uint8_t> waysInSource;
  for (const Branch &branch : code.branches)
    if (!placeAt(branch.at).isInLibrary)
      waysInSource[placeAt(branch.at).location] |= ways[branch.at];

  Gaps gaps;
  std::optional<Location> oneWay;
  std::vector<uint8_t> possible = ways;
  for (const Branch &branch : code.branches) {
    const Place &place = placeAt(branch.at);
    if (ways[branch.at] == 3 || place.isInLibrary || place.location.line == 0 ||
        (ways[branch.at] != 0 && !mayTurn(branch, ways[branch.at], varied, isSampled)))
      continue;
    bool isAssertion =
        leadsToTrap(code, branch.at + 1) || leadsToTrap(code, code.instructions[branch.at].number);
    if (isAssertion && ways[branch.at] != 0)
      continue;
    possible[branch.at] = 3;
    if (ways[branch.at] == 0 || waysInSource[place.location] == 3)
      continue;
    if ((branch.dependences & depends::data) == 0 && branch.constant)
      gaps.constants.insert(*branch.constant);
    else if ((branch.dependences & depends::data) != 0 && isChanged(place) && !oneWay)
      oneWay = place.location;
  }

  std::vector<bool> ran = reachable(code, ways), mayRun = reachable(code, possible);
  std::set<Location> placesRun;
  std::map<std::pair<std::string, unsigned>, bool> lines;
  for (auto [position, at] : llvm::enumerate(code.instructions))
    if (const Place &place = placeAt(position);
        isChanged(place) && at.op != Op::Jump && at.op != Op::Exit) {
      lines[{place.location.file, place.location.line}] |= ran[position];
      if (ran[position])
        placesRun.insert(place.location);
    }
  gaps.changedLines = lines.size();
  gaps.changedLinesRun = llvm::count(llvm::make_second_range(lines), true);
  for (auto [position, at] : llvm::enumerate(code.instructions))
    if (const Place &place = placeAt(position);
        !gaps.first && mayRun[position] && at.op != Op::Jump && at.op != Op::Exit &&
        isChanged(place) && !placesRun.contains(place.location))
      gaps.first = {"no size or data that was tried reaches this changed code", place.location};
  if (!gaps.first && oneWay)
    gaps.first = {"this changed branch went the same way on all data that was tried", oneWay};
  if (gaps.changedLines == 0)
    gaps.constants.clear();
  return gaps;
}

} // namespace warplint::equivalence
