#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {
struct Settings;
} // namespace warplint

namespace warplint::host {

/// Tells which predefined macros differ between the user's host compiler and our parse: `__GNUC__`
/// is 4 in Clang, and `__AVX2__` comes with `-march=native`.
class HostMacros {
public:
  /// `isCuda` says whether the build compiles the file as CUDA, as our parse always does.
  HostMacros(const clang::Preprocessor &preprocessor, const Settings &settings, bool isCuda)
      : preprocessor(preprocessor), settings(settings), isCuda(isCuda) {}

  enum class Use { InCode, InCondition, AskedIfDefined };

  /// True also if the host compiler cannot be asked.
  bool differs(llvm::StringRef word, Use use);

private:
  /// By name, without spaces. Empty if the compiler cannot be asked.
  const llvm::StringMap<std::string> &definitionsOnHost();

  const clang::Preprocessor &preprocessor;
  const Settings &settings;
  bool isCuda;
  std::optional<llvm::StringMap<std::string>> answer;
};

} // namespace warplint::host
