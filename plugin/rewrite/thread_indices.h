#pragma once

#include "plugin/rewrite/kernel_draft.h"

namespace warplint {

/// Where a kernel reads `threadIdx`, `blockIdx`, `blockDim` and `gridDim`, and edits of all of
/// them.
///
/// Most kernels only form the thread's index in the grid, `blockIdx.x * blockDim.x + threadIdx.x`,
/// and the number of threads, `gridDim.x * blockDim.x`. Along such a *free* axis the launch may
/// deal the indices out to blocks in any way.
class ThreadIndices {
public:
  explicit ThreadIndices(KernelDraft &kernel);

  bool isFree(unsigned axis) const;
  bool isUsed(unsigned axis) const;
  /// Whether the kernel reads the number of threads along `axis`, as a loop over the grid does.
  bool isCounted(unsigned axis) const;
  /// Whether it compares its index along `axis` with something, as it does to keep in range.
  bool isGuarded(unsigned axis) const;
  /// The thread's index in the grid.
  bool isIndex(const Form &form, unsigned axis) const;
  /// The number of threads in the grid.
  bool isCount(const Form &form, unsigned axis) const;

  /// What is to stand for a built-in variable.
  using Renaming = llvm::function_ref<std::string(Atom::Kind, unsigned axis)>;
  /// `writesOut` also replaces a constant that stands for the block's extent in a whole index.
  void rename(Renaming renaming, bool writesOut = false);
  /// The kernel's own functions that read a built-in variable along `axis`, and that edits change.
  std::vector<const clang::FunctionDecl *> readers(unsigned axis) const;

  /// The text of a value, given `widen`, which converts to the type that the old one had.
  using Value = llvm::function_ref<std::string(llvm::function_ref<std::string(std::string)> widen)>;
  /// Gives a free axis another index. `declare` gives the lines to add a variable to, for a
  /// function that needs the index often.
  void redefine(unsigned axis, Value index,
                llvm::function_ref<Lines &(const clang::FunctionDecl &)> declare);

private:
  struct Leaf {
    const clang::Expr *node;
    const Atom *atom;
  };
  /// An index in the grid or a number of threads. In `a + block + thread` it is `node`, and `rest`.
  struct Whole {
    const clang::Expr *node;
    unsigned axis;
    bool isCount;
    const clang::BinaryOperator *rest = nullptr;
    bool isReplaced = false;
  };

  bool findWholes(const clang::Stmt &statement);
  bool findInChain(const clang::BinaryOperator &top);
  const Whole *wholeAround(const clang::Expr &node) const;
  bool isAbsorbed(const clang::Expr &node, bool onlyReplaced) const;
  void writeOutMacro(const clang::Expr &leaf, Renaming renaming);
  void replace(Whole &whole, const std::string &text);
  void requireEditable();

  KernelDraft &kernel;
  std::vector<Leaf> leaves;
  std::vector<Whole> wholes;
};

/// "threadIdx.x"
std::string builtInText(Atom::Kind kind, unsigned axis);

} // namespace warplint
