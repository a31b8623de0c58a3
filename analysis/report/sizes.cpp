#include "analysis/report/sizes.h"

#include "analysis/report/size_search.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace warplint::symbolic {
namespace {

using Point = SizeSearch::Point;
using Variable = SizeSearch::Variable;
using Use = Variable::Use;

constexpr double usualSize = 1024, largestPlausibleBuffer = 0x1p32;

std::optional<Point> plausiblePoint(const SizeSearch &search, double threads) {
  auto growing = llvm::count_if(search.variables, [](auto &it) { return it.use == Use::Grid; });
  auto pointAt = [&](double size) {
    Point point = search.pointAt(size);
    for (auto [variable, value] : llvm::zip(search.variables, point))
      if (variable.use == Use::Other)
        value = variable.start.value_or(variable.valueFor(usualSize));
    return point;
  };
  // The growing sizes have a product of at most `threads`, also where the grid stops growing.
  double largest = growing == 0 ? 1 : std::exp2(std::floor(std::log2(threads) / growing));
  double size = 1, now = 0;
  while (size < largest) {
    SizeSearch::Measure next = search.measure(pointAt(2 * size));
    // Fewer threads than before mean that a product has overflowed.
    if (now > 0 && (next.threads < now || next.threads > threads ||
                    next.largestBuffer > largestPlausibleBuffer))
      break;
    now = next.threads;
    size *= 2;
  }
  Point point = pointAt(size);
  return search.repair(point) ? std::optional(point) : std::nullopt;
}

/// Makes the members of a family, before they are repaired.
class Members {
public:
  explicit Members(const SizeSearch &search) : search(search) {
    Point one = search.pointAt(32), other = search.pointAt(64);
    for (unsigned number = 0; number < one.size(); ++number)
      if (one[number] != other[number])
        sizes.push_back(number);
    // The work is about the product of the sizes.
    side = sizes.size() <= 2 ? 64 : sizes.size() == 3 ? 32 : sizes.size() <= 5 ? 8 : 4;
  }

  std::vector<Point> of(Family family) const {
    if (family == Family::Small)
      return small();
    if (sizes.empty())
      return {};
    return family == Family::Ragged ? ragged() : family == Family::Empty ? empty() : huge();
  }

private:
  /// `sizeOf` gets a size's position among the sizes, and its least value in whole tiles. Flags
  /// and real numbers vary with `turn`.
  Point with(unsigned turn, llvm::function_ref<double(unsigned, double)> sizeOf) const {
    Point point = search.pointAt(side);
    for (auto [position, number] : llvm::enumerate(sizes)) {
      const Variable &variable = search.variables[number];
      auto tile = static_cast<double>(variable.tile);
      point[number] = variable.valueFor(sizeOf(position, std::ceil(side / tile) * tile));
    }
    unsigned flags = 0, reals = 0;
    for (auto [variable, value] : llvm::zip(search.variables, point))
      if (variable.use == Use::Flag)
        value = turn == 0 || (turn > 1 && ++flags % 2 == turn % 2);
      else if (variable.use == Use::Real)
        value = 2 + reals++;
    return point;
  }

  std::vector<Point> small() const {
    // Kernels for square matrices need equal sizes, and those with an inner tile large ones.
    double common = side;
    for (unsigned number : sizes)
      common = std::max<double>(common, search.variables[number].tile);
    return {with(0, [&](unsigned, double least) { return sizes.size() <= 3 ? common : least; }),
            with(1, [](unsigned n, double least) { return least * (2 + n % 2); }),
            with(2, [&](unsigned, double least) {
              return sizes.size() <= 3 ? std::max(2 * common, 256.0) : 2 * least;
            })};
  }

  std::vector<Point> ragged() const {
    return {with(1, [](unsigned n, double) { return 3 + 2 * (n % 4); }),
            with(2, [](unsigned n, double least) { return least + 5 + 2 * (n % 4); }),
            with(3, [](unsigned n, double least) { return 2 * least - 1 - 2 * (n % 3); }),
            with(0, [](unsigned n, double least) { return (3 - n % 2) * least + 1; })};
  }

  std::vector<Point> empty() const {
    std::vector<Point> points;
    for (double few : {0, 1})
      for (unsigned chosen = 0; chosen < std::min<size_t>(sizes.size(), 4); ++chosen)
        points.push_back(
            with(0, [&](unsigned n, double least) { return n == chosen ? few : least; }));
    return points;
  }

  std::vector<Point> huge() const {
    std::vector<Point> points;
    for (double elements : {0x1p31 - 0x1p20, 0x1p31 + 0x1p20}) {
      auto whole = [&](double size, double least) {
        return least * (elements < 0x1p31 ? std::floor(size / least) : std::ceil(size / least));
      };
      points.push_back(with(0, [&](unsigned, double least) {
        return whole(std::pow(elements, 1.0 / sizes.size()), least);
      }));
      for (unsigned chosen = 0; chosen < std::min<size_t>(sizes.size(), 2); ++chosen) {
        double rest = 1;
        with(0, [&](unsigned n, double least) { return rest *= n == chosen ? 1 : least; });
        points.push_back(with(0, [&](unsigned n, double least) {
          return n == chosen ? whole(elements / rest, least) : least;
        }));
      }
    }
    return points;
  }

  const SizeSearch &search;
  /// The variables that are extents of the data.
  std::vector<unsigned> sizes;
  double side = 0;
};

} // namespace

std::optional<Sizes> plausibleSizes(Functions functions, const Sizes &given, const Sizes &usual,
                                    double threads) {
  for (bool joinsNames : {true, false}) {
    SizeSearch search(functions, given, usual, joinsNames);
    if (std::optional<Point> point = plausiblePoint(search, threads))
      return search.sizesAt(*point);
  }
  return std::nullopt;
}

const Unknown *unknownAt(const LaunchFunction &function, TermId id) {
  const Term &term = function.terms[id];
  if (term.kind == Term::Kind::Operation && term.opcode == Opcode::Convert &&
      term.target.kind != Format::Kind::Float)
    return unknownAt(function, term.operands[0]);
  return term.kind == Term::Kind::Unknown ? &function.unknowns[term.value] : nullptr;
}

std::vector<Sizes> familyOf(Functions functions, Family family, const Sizes &given,
                            const Sizes &usual) {
  std::vector<Sizes> members;
  for (bool joinsNames : {true, false}) {
    SizeSearch search(functions, given, usual, joinsNames);
    search.allowsEmptyGrid = family == Family::Empty;
    for (Point &point : Members(search).of(family))
      if (search.repair(point) && !llvm::is_contained(members, search.sizesAt(point)))
        members.push_back(search.sizesAt(point));
    if (!members.empty())
      break;
  }
  return members;
}

} // namespace warplint::symbolic
