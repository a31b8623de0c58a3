#pragma once

// What the rewrites have in common that pass an array through shared memory.

#include "plugin/rewrite/kernel_draft.h"

namespace warplint {

/// The shared memory that a rewrite may add, which leaves room for several blocks on an SM.
inline constexpr uint64_t mostStagedBytes = 40 * 1024;

/// The bytes of the kernel's static shared variables.
uint64_t staticSharedBytes(const KernelDraft &kernel);

/// What a rewrite may add to the shared memory that the kernel and its launches take already.
/// Refuses if that is not known.
uint64_t spareSharedBytes(KernelDraft &kernel);

/// "in_" for a touch of the array `in`, as the start of words for `Style::fresh`; or empty.
std::string arrayWords(const Touch &touch);

/// The text of `type`, which `element` is moved in. Refuses if shared memory cannot hold it, or
/// bytes cannot copy it. `asWords` says that the shared array has another type, so that no
/// constructor is needed.
std::string sharedType(clang::QualType type, const clang::Expr &element, KernelDraft &kernel,
                       bool asWords = false);

/// The size to plan with for the element of `touch`. All instantiations of a template share their
/// text, so it is that of the largest type that any of them takes.
uint64_t plannedBytes(const Touch &touch, KernelDraft &kernel);

/// Whether `later` runs if and only if `first` does, in the code that has `effects`.
bool isAsOften(const clang::Stmt &later, const clang::Stmt &first, const Effects &effects,
               const Code &code);

/// The operands of the sum `index`, also through the variables that `inner` declares.
std::vector<const clang::Expr *> termsOf(const clang::Expr &index, const Effects &inner,
                                         FormReader &reader);

/// The text of their sum; empty for none.
std::string sumOf(llvm::ArrayRef<const clang::Expr *> terms, Draft &draft);

/// Notes that the edit gains only in whole warps, and costs some in the others.
void relyOnWholeWarps(KernelDraft &kernel);

/// The names of a warp's lanes at one place.
struct WarpNames {
  /// The lane's number, the lanes that run together, and whether they are all 32.
  std::string lane, active, isWhole;

  explicit WarpNames(KernelDraft &kernel);
  /// Those of `lane` and `active`.
  Lines declarations;
};

} // namespace warplint
