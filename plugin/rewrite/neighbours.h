#pragma once

#include "plugin/rewrite/proof.h"

namespace warplint {

/// A subscript that takes consecutive elements: one, or one for each turn of a loop.
struct Neighbour {
  const clang::ArraySubscriptExpr *element;
  /// Of its first element, from the start of the run.
  int64_t offset = 0;
  /// If the index is `rest + k` in `for (k = 0; k < count; ++k)`, these parts.
  const clang::Expr *rest = nullptr, *counter = nullptr, *bound = nullptr;
  int64_t count = 1;
  Role role = Role::Read;
  /// The position of its statement in the block.
  size_t position = 0;
  /// Whether it is reached whenever that statement is.
  bool isCertain = false;

  /// The index of its first element.
  const clang::Expr &start() const { return rest ? *rest : *element->getIdx(); }
};

/// Consecutive statements of a block that take each of `count` consecutive elements. They hold no
/// jump, barrier or call that may touch memory, but the last may be a `return`.
struct Neighbours {
  llvm::ArrayRef<const clang::Stmt *> statements;
  /// The first is certain, and has the offset 0.
  std::vector<Neighbour> members;
  int64_t count = 0;

  bool loads() const {
    return llvm::any_of(members, [](const Neighbour &it) { return it.role != Role::Assign; });
  }
  bool stores() const {
    return llvm::any_of(members, [](const Neighbour &it) { return it.role != Role::Read; });
  }
};

/// The longest run around `seed`; nothing if it stands alone.
std::optional<Neighbours> findNeighbours(const clang::ArraySubscriptExpr &seed, const Code &code,
                                         const clang::ASTContext &ast);

/// Tells `proof` what speaks against moving the run at once, in vectors of `bytes`.
void checkMerge(const Neighbours &run, uint64_t bytes, const clang::FunctionDecl &kernel,
                Proof &proof);

/// Visits the statements below `root` and itself, as far as they are written there.
void forEachPart(const clang::Stmt *root, llvm::function_ref<void(const clang::Stmt &)> visit);

} // namespace warplint
