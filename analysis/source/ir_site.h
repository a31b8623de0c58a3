#pragma once

#include "analysis/kernel/site.h"

#include <vector>

namespace llvm {
class DILocation;
} // namespace llvm

namespace warplint::engine {

/// A site while the front end still merges and moves it, with what it needs for that.
struct IrSite : Site {
  /// The address as the source has it, where `address` also stands for those of other sites.
  llvm::Value *written = nullptr;
  /// What the address is known to be a multiple of.
  unsigned alignment = 1;
  /// See `Description::sourceBytes`.
  unsigned sourceBytes = 0;
  /// The compiler may not merge it with others.
  bool isFixed = true;
  /// It is a call that returns nothing but what it loads.
  bool isLoadCall = false;
  /// See `Expression::object`.
  const llvm::Value *object = nullptr;
  const llvm::DILocation *location = nullptr;
  /// Where a profiler shows it, if the compiler moves it away from `location`.
  const llvm::DILocation *movedTo = nullptr;

  llvm::Value *ownAddress() const { return written ? written : address; }
};

} // namespace warplint::engine
