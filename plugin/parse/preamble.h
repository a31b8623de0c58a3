#pragma once

#include "plugin/parse/parse.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class PrecompiledPreamble;
} // namespace clang

namespace warplint {

/// CUDA's headers and the first includes of a file, precompiled in memory. It holds no code with
/// errors, so a parse on top of it sees them all. Whether its headers have changed on disk is for
/// the caller to watch.
class Preamble {
public:
  /// Ends before the first include that has an error, or leads to a header of the user's that
  /// `mayChange`, and at the latest before the line with the offset `end`. Each end that it has to
  /// find for itself costs a further build. Null if even CUDA's own headers have errors.
  static std::unique_ptr<Preamble> build(const Parse &parse,
                                         llvm::function_ref<bool(llvm::StringRef path)> mayChange,
                                         size_t end = SIZE_MAX);
  ~Preamble();

  /// Whether a file with this text still starts with it.
  bool fits(llvm::StringRef text) const;

  /// This must outlive the result.
  Parse addTo(const Parse &parse) const;

private:
  explicit Preamble(clang::PrecompiledPreamble &&built);

  std::unique_ptr<clang::PrecompiledPreamble> precompiled;
};

/// The directives and comments that `text` starts with.
llvm::StringRef leadingDirectives(llvm::StringRef text);

bool hasPreamble(const Parse &parse);
Parse withoutPreamble(const Parse &parse);

} // namespace warplint
