#pragma once

#include "analysis/kernel/hints.h"
#include "analysis/kernel/indices.h"

#include <set>

namespace llvm {
class Instruction;
} // namespace llvm

namespace warplint::engine {

/// What a kernel's integer arguments are for, judged by their use and by the hints.
class Roles {
public:
  Roles(const llvm::Function &kernel, llvm::ArrayRef<const llvm::Value *> addresses,
        Indices &indices, const Hints &hints);

  /// A plausible value. Round ones keep rows aligned; odd ones show what holds only for those.
  int64_t valueFor(ArgumentPlace place, bool isRound) const;

  /// Whether the argument is the limit of an index, as in `i < n`.
  bool isBound(ArgumentPlace place) const { return bounds.contains(place); }

  /// Whether the argument is an extent of the data, so that it may grow with the launch.
  bool isSize(ArgumentPlace place) const;

private:
  /// Where there is evidence for several, the highest wins.
  enum class Role { Unused, Offset, Size, Shift, Magic };

  void see(const llvm::Instruction &instruction);
  void seeAddress(const Polynomial &address);
  void findByteStrides(llvm::ArrayRef<const llvm::Value *> addresses);
  void findWindows(const llvm::Function &kernel);
  void seeComparison(const llvm::Instruction &comparison);
  void assign(const Monomial &monomial, Role role);
  void assign(const llvm::Value *value, Role role);

  Indices &indices;
  const Hints &hints;
  std::map<ArgumentPlace, Role> roles;
  std::set<ArgumentPlace> bounds;
  /// The arguments that give the bytes from one element to the next, and the elements' sizes.
  std::map<ArgumentPlace, int64_t> byteStrides;
  /// The arguments that are a ratio, a radius or a window's width, with a usual value of each.
  std::map<ArgumentPlace, int64_t> windows;
  /// The most arguments in one product. The more there are, the smaller each must be.
  unsigned degree = 1;
};

} // namespace warplint::engine
