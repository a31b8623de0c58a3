#pragma once

#include <clang/AST/Type.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// A kernel's parameter, or a base, a member or an element within one.
struct ArgumentPart {
  unsigned parameter = 0;
  uint64_t offset = 0;
  clang::QualType type;
  /// Of the parameter, the member or the captured variable. Empty for a base or an element.
  llvm::StringRef name;
  /// For an element.
  std::optional<uint64_t> index;
  /// Null for a parameter.
  const ArgumentPart *whole = nullptr;

  /// The innermost part around this one whose class is called `className`.
  const ArgumentPart *within(llvm::StringRef className) const;
};

/// Visits each part before those within it. Of a long array, only the first elements are visited.
void forEachPart(const clang::FunctionDecl &kernel,
                 llvm::function_ref<void(const ArgumentPart &)> visit);

} // namespace warplint
