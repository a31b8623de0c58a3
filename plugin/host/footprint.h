#pragma once

#include "plugin/host/term.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint::host {

/// What a piece of code has done to the objects that existed before it.
struct Footprint {
  /// The serial number of the first object that the code itself made.
  uint64_t firstNew = 0;
  /// Whether each was written, or only read.
  llvm::SmallDenseMap<ObjectId, bool, 8> objects = decltype(objects)();
  /// It called code that is not followed, which may use any escaped object.
  bool usesEscaped = false;
  bool usesGlobals = false;

  void add(ObjectId object, bool isWritten);
  void add(const Footprint &other);
};

/// Shared by the memories of all paths.
struct Watch {
  /// Where accesses are noted; null if nowhere.
  Footprint *footprint = nullptr;
  /// Objects that keep no value for now, as it would depend on an order that C++ leaves open.
  llvm::DenseSet<ObjectId> unstable;
  /// A condition that stands for the compiler's own choice. What depends on it is unknown.
  Value unspecified = nullptr;
};

} // namespace warplint::host
