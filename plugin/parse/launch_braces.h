#pragma once

#include <optional>

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace warplint {

/// Watches the tokens on their way to the parser. nvcc takes `k<<<{4, 4}, {32, 8}>>>`, where Clang
/// wants `dim3` before each list.
class LaunchBraces {
public:
  explicit LaunchBraces(clang::Preprocessor &preprocessor) : preprocessor(&preprocessor) {}

  void operator()(clang::Token &token);

private:
  clang::Preprocessor *preprocessor;
  /// The brackets that are open since `<<<`; none outside a launch's configuration.
  std::optional<unsigned> depth;
  bool startsArgument = false;
};

} // namespace warplint
