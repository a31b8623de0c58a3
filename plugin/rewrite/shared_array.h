#pragma once

#include "plugin/rewrite/proof.h"

#include <clang/AST/TypeLoc.h>

namespace warplint {

/// One place that picks an element of an array, and all that is done with it from there.
struct ElementUse {
  /// The array's own name, which it is reached from.
  const clang::DeclRefExpr *name = nullptr;
  /// One for each dimension, the row's last: a subscript, or for the last also `row + i`. Without
  /// that one, this is the first element of a row.
  llvm::SmallVector<const clang::Expr *, 2> steps;
  /// What the last step counts in. A cast may have changed it.
  uint64_t stepBytes = 0;
  /// The widest access that starts at the element, and the strictest alignment that one needs.
  uint64_t bytes = 0, alignment = 1;
  /// What a pointer to the element is moved by, other than a literal.
  std::vector<const clang::Expr *> offsets;
  /// Whether its address goes to PTX or a library, or becomes an integer.
  bool isOpaque = false;
  /// Whether its address is kept where it cannot be followed, as in a member.
  bool escapes = false;
};

/// A pointer or reference that names the array, or a part of it with whole rows.
struct Alias {
  const clang::VarDecl *variable;
  const clang::Expr *value;
};

/// A shared array in one kernel.
struct SharedArray {
  const clang::FunctionDecl *kernel = nullptr;
  const clang::VarDecl *variable = nullptr;
  /// The first is 0 if the launch gives the size.
  llvm::SmallVector<uint64_t, 2> extents;
  uint64_t elementBytes = 0;
  std::vector<ElementUse> uses;
  std::vector<Alias> aliases;
  /// Where it is used as more than a row: flattened, measured or kept. Invalid if nowhere.
  clang::SourceLocation wholeUse;

  bool isDynamic() const { return extents.front() == 0; }
  bool isFlat() const { return extents.size() == 1; }
  /// The bytes that its indices count in: the least `stepBytes`.
  uint64_t unit() const;
  /// The strictest that a use needs, in units.
  uint64_t alignment() const;
};

/// The shared variables that `code` uses, dynamic ones too.
std::vector<const clang::VarDecl *> sharedVariablesIn(const Code &code);

/// Follows each use of `variable` through pointers, references, members and calls.
SharedArray describeArray(const clang::VarDecl &variable, const clang::FunctionDecl &kernel,
                          Proof &proof);

/// Fills in what becomes of `value`, which is the element of `use` or a pointer to it.
void followElement(const clang::Expr &value, ElementUse &use, const clang::FunctionDecl &kernel,
                   Proof &proof);

/// The array `name` of `kernel`, in every kernel and instantiation that has it; `kernel` first.
/// None if `proof` refuses any change of its layout.
std::vector<SharedArray> findArray(llvm::StringRef name, const clang::FunctionDecl &kernel,
                                   Proof &proof);

/// For a layout that is right only while indices stay in their rows. Runs show that they do, for
/// the builds, launches and data that are run.
void restOnIndices(const SharedArray &array, const ElementUse &use, Proof &proof);

/// Refuses if a helper that takes the array is also given something else.
void requireOwnHelpers(llvm::ArrayRef<SharedArray> arrays, Proof &proof);

/// The last pair of brackets in a declaration; null if there is none, or a typedef hides it.
clang::ArrayTypeLoc lastDimensionOf(const clang::VarDecl &array);

/// Whether a function with an XOR gives the index, as after an earlier fix.
bool isSwizzled(const SharedArray &array);

} // namespace warplint
