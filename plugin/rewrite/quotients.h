#pragma once

#include "plugin/rewrite/kernel_draft.h"

namespace warplint {

/// `index / a / b % extent`: one coordinate of several that a flat index is taken apart into.
struct Digit {
  const clang::Expr *node = nullptr, *index = nullptr;
  std::vector<const clang::Expr *> divisors;
  /// Null if there is no remainder.
  const clang::Expr *extent = nullptr;

  Form divisor(FormReader &reader) const;
  std::string divisorText(Draft &draft) const;
};

/// Those of the kernel's body whose divisors and extents are the same for all threads.
std::vector<Digit> digitsOf(KernelDraft &kernel);

/// The quotient that steps `touch` by one element; null if there is none.
const Digit *unitDigit(const Touch &touch, llvm::ArrayRef<Digit> digits, KernelDraft &kernel);

} // namespace warplint
