#pragma once

#include "plugin/rewrite/proof.h"

#include <clang/AST/TypeLoc.h>

namespace warplint {

/// One place that names an element of an array, and all that is done with it from there.
struct ElementUse {
  const clang::DeclRefExpr *name;
  /// One for each dimension, the row's last. Without that one, this is a pointer to the row's
  /// start.
  llvm::SmallVector<const clang::ArraySubscriptExpr *, 2> subscripts;
  /// The widest access that starts at the element, and the strictest alignment that one needs.
  uint64_t bytes = 0, alignment = 1;
  /// Where its address goes out of sight; invalid if nowhere.
  clang::SourceLocation escape;
  /// Whether it goes where more than neighbours may be reached: to PTX, a library or an integer.
  bool isOpaque = false;
};

/// A shared array in one kernel.
struct SharedArray {
  const clang::FunctionDecl *kernel;
  const clang::VarDecl *variable;
  llvm::SmallVector<uint64_t, 2> extents;
  uint64_t elementBytes = 0;
  std::vector<ElementUse> uses;
  /// Where it is used as more than a row: flattened, measured or passed on. Invalid if nowhere.
  clang::SourceLocation wholeUse;

  uint64_t alignment() const;
};

/// The shared variables that `code` uses, dynamic ones too.
std::vector<const clang::VarDecl *> sharedVariablesIn(const Code &code);

/// Follows each use of `variable` through references, members and calls.
SharedArray describeArray(const clang::VarDecl &variable, const clang::FunctionDecl &kernel,
                          Proof &proof);

/// The array `name` of `kernel`, in every kernel and instantiation that has it. `proof` learns what
/// speaks against any change of its layout: uses that are not understood, and indices that may
/// leave their dimension.
std::vector<SharedArray> findArray(llvm::StringRef name, const clang::FunctionDecl &kernel,
                                   Proof &proof);

/// The last pair of brackets in the array's declaration; null if a typedef hides it.
clang::ArrayTypeLoc lastDimensionOf(const clang::VarDecl &array);

} // namespace warplint
