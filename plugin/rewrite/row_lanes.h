#pragma once

#include "plugin/rewrite/parallel_loop.h"

namespace warplint {

/// Writes what the lanes that share a row do: their turns of its loops, and their shuffles.
class RowLanes {
public:
  /// If `fitsAnyBlock`, each lane stays alone in a block whose width is no multiple of `count`.
  RowLanes(KernelDraft &kernel, unsigned count, bool fitsAnyBlock)
      : kernel(kernel), count(count), fitsAnyBlock(fitsAnyBlock) {}

  /// Gives each lane every so many turns of `loop`, and all of them the results of its reductions.
  /// Returns the statements behind which the first lane updates memory, each with that update.
  std::vector<std::pair<const clang::Stmt *, Touch>> share(const ParallelLoop &loop);

  // The names of variables, which `declarationsOf` then has for the function of `user`.
  std::string lanes(const clang::Stmt &user);
  std::string lane(const clang::Stmt &user);
  std::string mask(const clang::Stmt &user);
  Lines declarationsOf(const clang::FunctionDecl &function);

private:
  struct Needs {
    bool lanes = false, lane = false, mask = false;
  };

  void stride(const ParallelLoop &parallel);
  void flatten(const ParallelLoop &loop);
  const clang::Stmt &scopeOf(const Reduction &reduction, const ParallelLoop &loop);
  bool startsAt(const Reduction &reduction, const clang::Stmt &scope, int64_t identity);
  Lines combine(const Reduction &reduction, const std::string &value, const CountedLoop &loop);
  Lines combineExtreme(const Reduction &reduction, const std::string &value,
                       const CountedLoop &loop);
  Lines combineIndex(const Reduction &reduction, const std::string &value, const clang::Stmt &at);
  Lines forParts(const Reduction &reduction,
                 llvm::function_ref<std::string(const std::string &)> write);
  /// `object` has the type of `value`, if that may be a half.
  std::string shuffled(const std::string &value, const clang::Stmt &user,
                       const clang::Expr *object = nullptr);
  std::string andHasTurns(const ParallelLoop &loop, const clang::Stmt &scope);

  KernelDraft &kernel;
  unsigned count;
  bool fitsAnyBlock;
  std::map<const clang::FunctionDecl *, Needs> needs;
  /// The declarations of types that the latest shuffles need before them.
  std::set<std::string> aliases;
};

} // namespace warplint
