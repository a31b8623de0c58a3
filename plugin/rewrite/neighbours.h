#pragma once

#include "plugin/rewrite/effects.h"
#include "plugin/rewrite/proof.h"

namespace warplint {

/// An access to consecutive elements: one, or one for each turn of a loop.
struct Neighbour {
  const clang::Expr *element = nullptr;
  /// Of its first element, from the start of the run.
  int64_t offset = 0;
  /// In `for (counter = 0; counter < bound; ++counter)`, these parts and the number of turns.
  const clang::VarDecl *counter = nullptr;
  const clang::Expr *bound = nullptr;
  int64_t count = 1;
  bool reads = false, writes = false;
  /// The position of its statement in the block.
  size_t position = 0;
  /// Whether it is reached whenever that statement is, and `guard` holds.
  bool isCertain = false;

  /// `index < end`, or with `isInclusive` `index <= end`, where the index grows with the element.
  struct Guard {
    const clang::Expr *index, *end;
    bool isInclusive;
    /// How many elements from the start of the run pass.
    Form passing;
  };
  std::optional<Guard> guard;
};

/// Consecutive statements that take each of `count` consecutive elements, or all up to the end of
/// an array. They hold no jump or barrier, but the last may be a `return`.
struct Neighbours {
  std::vector<const clang::Stmt *> statements;
  /// The first is certain, and has the offset 0.
  std::vector<Neighbour> members;
  int64_t count = 0;
  /// Of the first element.
  Place start;
  uint64_t elementBytes = 0;

  bool loads() const { return llvm::any_of(members, std::mem_fn(&Neighbour::reads)); }
  bool stores() const { return llvm::any_of(members, std::mem_fn(&Neighbour::writes)); }
  /// How many of the first elements are surely taken, or surely stored: without any guard, or where
  /// theirs holds.
  int64_t covered(bool byStores, bool withGuards) const;
};

/// The longest run around `seed`, an object in memory; nothing if it stands alone.
std::optional<Neighbours> findNeighbours(const clang::Expr &seed, FormReader &reader);

/// Tells `proof` what speaks against loading the run before its statements, and storing it after.
void checkMerge(const Neighbours &run, const clang::FunctionDecl &kernel, FormReader &reader,
                Proof &proof);

} // namespace warplint
