#pragma once

#include "analysis/machine/values.h"

#include <llvm/ADT/MapVector.h>

namespace warplint::machine {

/// A word as `c + k1 v1 + k2 v2 + ...`, modulo 2^32. A value of 64 bits stands for its lower word.
struct Sum {
  /// In the order in which they were added. No coefficient is 0.
  llvm::SmallMapVector<llvm::Value *, uint32_t, 4> terms;
  uint32_t constant = 0;

  /// Looks into sums, products by constants, and changes of width that keep the lower word.
  void add(const Builder &builder, llvm::Value *value, uint32_t factor = 1, unsigned depth = 0);

  /// Takes `value` out, if its coefficient is `factor`.
  bool take(llvm::Value *value, uint32_t factor = 1);

  /// Makes it `~x`.
  void invert();

  bool isZero() const { return terms.empty() && constant == 0; }

  llvm::Value *build(Builder &builder) const;
};

} // namespace warplint::machine
