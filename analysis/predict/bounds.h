#pragma once

#include "analysis/kernel/indices.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace warplint::engine {

/// The comparisons of a thread's index with arguments. In `blockIdx.x * 256 + threadIdx.x < n`, 100
/// blocks reach 25,600: with that `n`, all threads are in range.
class Bounds {
public:
  struct Bound {
    Polynomial index;
    /// The arguments whose product, times `factor`, the index is compared with.
    llvm::SmallVector<const llvm::Value *, 2> arguments;
    double factor = 1;
    /// The index is a loop's, and grows by the size of the grid.
    bool stridesByGrid = false;
  };

  /// What an index is evaluated for.
  struct Setting {
    std::array<uint32_t, 3> grid, block;
    llvm::function_ref<double(const llvm::Value *)> argument;
  };

  explicit Bounds(const llvm::Function &kernel);

  /// The least product of the bound's arguments above every thread's index. NaN if data decides it.
  double reach(const Bound &bound, const Setting &setting);

  std::vector<Bound> all;

private:
  bool followsThread(const llvm::Value *atom, unsigned depth);
  double largest(const Polynomial &polynomial, const Setting &setting, unsigned depth);
  double largestAtom(unsigned number, const Setting &setting, unsigned depth);

  Indices indices;
};

} // namespace warplint::engine
