#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warplint::host {

/// The calls of `getopt` that a program has made so far. To get the same result as the program, all
/// are made again with the C library's own function, whose state cannot be saved.
struct OptionScan {
  struct LongOption {
    std::string name;
    int hasArgument;
    /// Identifies the variable of `option::flag`, with a number above 0 for each such variable; 0
    /// for none.
    unsigned flag;
    int value;
  };

  struct Step {
    /// `optind` before the call.
    int index = 1;
    std::string shortOptions;
    /// None for `getopt`.
    std::optional<std::vector<LongOption>> longOptions;
    /// It is `getopt_long_only`.
    bool takesOneDash = false;
  };

  struct Result {
    int returned = -1;
    /// `optind` and `optopt`.
    int index = 1, unknownOption = 0;
    /// The long option that was found, or -1.
    int longIndex = -1;
    /// `optarg`, as a word and an offset into it.
    std::optional<std::pair<size_t, size_t>> argument;
    /// The words in the order in which `argv` has them now.
    std::vector<size_t> order;
  };

  /// All of `argv`, in its first order.
  std::vector<std::string> words;
  std::vector<Step> steps;

  /// Of the last step.
  Result run() const;
};

} // namespace warplint::host
