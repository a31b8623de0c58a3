#pragma once

// The 16-bit floats of CUDA and its libraries are classes with overloaded operators. A template
// must get the same edits for them as for `float`.

#include "plugin/rewrite/code.h"

namespace warplint {

/// `__half`, `c10::BFloat16` and their like.
bool isHalf(clang::QualType type);

/// Whether it is a library's function that takes or gives such a number.
bool computesWithHalves(const clang::FunctionDecl &function);

/// A built-in binary operator, or a library's for halves.
struct Binary {
  const clang::Expr *whole, *left, *right;
  clang::BinaryOperatorKind kind;
};

std::optional<Binary> binaryOf(const clang::Stmt *statement);

/// `value` without conversions that are implicit, or that only make a half of it: the `0` of
/// `scalar_t(0)`.
const clang::Expr *beforeHalving(const clang::Expr &value);

} // namespace warplint
