#pragma once

#include "plugin/rewrite/form_reader.h"

namespace warplint {

/// A read or a write of a variable or of memory.
struct Touch {
  /// The object as it is written, or the call that touches it.
  const clang::Expr *expression = nullptr;
  Place place;
  /// 0 if it may be any part of the array.
  uint64_t bytes = 0;
  bool reads = false, writes = false, isAtomic = false;
  /// It only adds to a number, as `sum += x;` does.
  bool adds = false;
  /// It stands in the body of a function that `expression` calls.
  bool isInCallee = false;
  /// No branch or loop in those functions stands before it.
  bool isCertainInCallee = true;

  bool isMemory() const { return !place.local(); }
};

bool mayShareArray(const Touch &first, const Touch &second);

/// What a statement does, with the functions that it calls.
struct Effects {
  /// In the order of the text.
  std::vector<Touch> touches;
  /// The variables that it declares.
  llvm::DenseSet<const clang::VarDecl *> declared;
  /// Each `return`, `break`, `continue` or `goto` that leaves it.
  std::vector<const clang::Stmt *> jumps;
  /// What has an effect that `touches` lacks, as `printf` has.
  const clang::Stmt *opaque = nullptr;

  bool changesMemory() const;
  /// Whether it writes to `variable`, or gives it its first value.
  bool changes(const clang::VarDecl &variable) const;
  /// The first write to a variable that it does not declare; or null.
  const Touch *changesOuterVariable() const;
  /// Whether `form` has one value all the while that the statement runs.
  bool keeps(const Form &form) const;
};

/// The result lives as long as `reader`.
const Effects &effectsOf(const clang::Stmt *statement, FormReader &reader);

/// Whether it is `atomicAdd` or one of its kin, whose first argument is the address.
bool isAtomicCall(const clang::CallExpr &call);

} // namespace warplint
