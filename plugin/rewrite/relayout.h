#pragma once

// What the rewrites of a shared array's layout have in common.

#include "plugin/rewrite/rewriters.h"
#include "plugin/rewrite/shared_array.h"
#include "plugin/rewrite/style.h"

namespace warplint {

/// A new layout for one array, in all kernels that have it.
class Relayout {
public:
  Relayout(const Occurrence &occurrence, llvm::StringRef array);

  /// A length in a remedy's elements of `elementBytes`, in the units that the code's indices count.
  unsigned inUnits(unsigned length, unsigned elementBytes) const;
  /// The least number of units that keeps every access aligned.
  unsigned alignment() const;

  /// Where the brackets of `subscript` are spelt, which may be in a macro. Refuses if that text
  /// also subscripts something else.
  clang::SourceRange bracketsOf(const clang::ArraySubscriptExpr &subscript);
  /// A name for a function that serves this array, from its name and `word`.
  std::string helperName(llvm::StringRef word);
  /// Puts `lines` before the array's declaration and all functions that use it.
  void declareHelper(const Lines &lines);
  /// Ends the line of the array's declaration with a comment, if nothing else does.
  void explain(llvm::StringRef comment);

  /// Refuses if the kernels' shared memory would not fit once the array had `grown(bytes)`.
  void checkRoom(llvm::function_ref<uint64_t(const SharedArray &, uint64_t bytes)> grown);

  Rewrite finish(const std::string &action);

  Subject &subject;
  const clang::FunctionDecl &kernel;
  std::string name;
  Proof proof;
  Editor editor;
  Style style;
  /// Empty if it is refused.
  std::vector<SharedArray> arrays;

private:
  /// By the spelling of the closing bracket, a subscript in the program that is none of the
  /// array's.
  std::optional<llvm::DenseMap<clang::SourceLocation, clang::SourceLocation>> foreign;
};

// Each takes a layout that has arrays, and uses it up.

/// None if the array is flat, and its indices do not all name the length of a row.
std::optional<Rewrite> padRows(Relayout &layout, const remedy::PadRows &padding);
Rewrite padFlatArray(Relayout &layout, const remedy::PadRows &padding);
Rewrite swizzle(Relayout &layout, remedy::Swizzle pattern);
/// `pattern` counts in the array's units.
void swizzleFlatArray(Relayout &layout, const remedy::Swizzle &pattern);

/// " * 4", or nothing for an operand of 1.
std::string scaled(const char *sign, uint64_t operand);

} // namespace warplint
