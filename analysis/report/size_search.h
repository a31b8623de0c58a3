#pragma once

#include "analysis/report/sizes.h"

namespace warplint::symbolic {

/// The unknowns of some launch functions as variables to choose: what each does to the launches,
/// and how to move a choice until the launches' conditions allow it.
class SizeSearch {
public:
  /// A number for each variable.
  using Point = std::vector<int64_t>;

  struct Variable {
    enum class Use {
      /// It has a value from the start.
      Given,
      /// A `bool`, a `char`, or a number that only a condition reads.
      Flag,
      Real,
      /// The bytes by which an unknown pointer misses a multiple of 256.
      Misalignment,
      /// The block grows with it.
      Block,
      /// The grid grows with it.
      Grid,
      /// The grid shrinks with it, as with a stride or a margin.
      Divisor,
      /// Any other integer.
      Other,
    };

    Use use = Use::Other;
    std::vector<std::string> keys;
    /// The given value, or else the usual one, if there is one.
    std::optional<int64_t> start;
    /// Of its format.
    int64_t largest = INT64_MAX;
    /// It is an exponent of two, so a size of 1,024 is the value 10.
    bool isExponent = false;
    /// For `Grid`, by how much it grows from one block to the next.
    int64_t tile = 1;

    /// The value that stands for `size`.
    int64_t valueFor(double size) const;
  };

  /// What the launches come to at one point.
  struct Measure {
    /// The conditions that fail, and the limits of a launch that are passed.
    unsigned faults = 0;
    /// Of the largest launch. Negative if an extent is undefined, or was negative.
    double threads = 0, blockThreads = 0;
    double largestBuffer = 0;
  };

  /// With `joinsNames`, unknowns of one name are one variable.
  SizeSearch(Functions functions, const Sizes &given, const Sizes &usual, bool joinsNames);

  Measure measure(const Point &point) const;

  /// Moves variables, each as little as it can, until no fault is left. Returns whether none is.
  bool repair(Point &point) const;

  Sizes sizesAt(const Point &point) const;

  /// A point with `size` for every size, and blocks of up to 256 threads.
  Point pointAt(double size) const;

  std::vector<Variable> variables;
  /// Whether a grid of no blocks is no fault.
  bool allowsEmptyGrid = false;

private:
  void findUses();
  void classify(unsigned number, bool isInBlock);
  std::vector<std::optional<uint64_t>> termsAt(size_t function, const Point &point) const;
  std::vector<int64_t> comparedAt(const Point &point) const;
  std::vector<int64_t> candidatesFor(unsigned number, const Point &point) const;

  Functions functions;
  /// For each function, the variable of each of its unknowns.
  std::vector<std::vector<unsigned>> variableOf;
  /// The positive integers that the functions mention.
  std::vector<int64_t> constants;
  /// The value of the `Block` variables.
  int64_t blockSide = 256;
};

} // namespace warplint::symbolic
