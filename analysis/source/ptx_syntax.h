#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warplint::engine {

/// `@!p ld.global.v2.f32 {$0, $1}, [$2+8];`
struct PtxStatement {
  /// "p", or empty.
  std::string guard;
  bool isGuardNegated = false;
  /// "ld", "global", "v2", "f32". Never empty.
  llvm::SmallVector<std::string, 6> words;
  /// What follows a `::` in them: "cache_hint".
  llvm::SmallVector<std::string, 2> qualifiers;
  /// Without white space.
  llvm::SmallVector<std::string, 4> operands;

  bool has(llvm::StringRef word) const;
  /// The size of its last type, or 0.
  unsigned typeBits() const;
  /// The same in bytes, times the length of its vector.
  unsigned bytes() const;
};

/// The instructions in the text of an `asm`, without comments, labels, braces and declarations.
std::vector<PtxStatement> parsePtx(llvm::StringRef text);

} // namespace warplint::engine
