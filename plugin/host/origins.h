#pragma once

#include "plugin/host/term.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <string>

namespace clang {
class Expr;
} // namespace clang

namespace warplint::host {

/// Where the user's code reads an unknown or a pointer into an allocation, which gives it a name.
class Origins {
public:
  struct Read {
    const clang::Expr *place = nullptr;
    const clang::FunctionDecl *function = nullptr;
    /// The calls that lead to `function`.
    size_t depth = 0;
    Format format;
  };

  struct Label {
    std::string name, key;
    std::optional<int64_t> likely;
  };

  /// The first variable of the outermost function gives the name, and failing that a call.
  void noteRead(Value value, const Read &read, unsigned levels = 6);
  /// `bytes` is null if the size is not known.
  void noteAllocation(Value allocation, Value bytes) { sizes[allocation->value] = bytes; }
  void noteLikely(Value unknown, int64_t number) { likelyValues[unknown->value] = number; }

  /// Each takes an unknown, or a pointer into an allocation.
  const Read *readOf(Value value) const;
  /// Whether it is one call's result, and does not stand for any of several.
  bool isOneAllocation(Value value) const { return sizes.contains(value->value); }
  Value bytesOf(Value allocation) const { return sizes.lookup(allocation->value); }
  /// Keys are numbered in the order in which they are first asked for.
  const Label &labelOf(Value value);

private:
  /// All by `Term::value`, which unknowns and allocations take from one count.
  llvm::DenseMap<uint64_t, Read> reads;
  llvm::DenseMap<uint64_t, Value> sizes;
  llvm::DenseMap<uint64_t, std::optional<int64_t>> likelyValues;
  llvm::DenseMap<uint64_t, Label> labels;
  llvm::StringMap<unsigned> occurrences;
};

} // namespace warplint::host
