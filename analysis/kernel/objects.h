#pragma once

#include "analysis/hardware/request.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

namespace llvm {
class Value;
} // namespace llvm

namespace warplint::engine {

/// NVPTX's numbers for its address spaces.
inline constexpr unsigned sharedAddressSpace = 3;
inline constexpr unsigned constantAddressSpace = 4;

/// What an address points into.
struct Pointee {
  /// The first of the objects that it may point into.
  const llvm::Value *object = nullptr;
  Space space = Space::Global;
  /// It points into a struct that the kernel takes by value.
  bool isArgument = false;
  /// There is more than one object.
  bool isAmbiguous = false;
  /// The space is not certain. A pointer read from memory is taken to be a global one.
  bool isGeneric = false;
};

/// Follows a pointer or an integer through offsets, casts, phis and selects.
Pointee pointeeOf(const llvm::Value *address);

/// The bytes that each of a kernel's shared `arrays` takes. ptxas places them in the order of their
/// declarations, and the dynamic ones last, at a multiple of 16.
llvm::DenseMap<const llvm::Value *, std::pair<uint64_t, uint64_t>>
layOutSharedArrays(llvm::ArrayRef<const llvm::Value *> arrays);

} // namespace warplint::engine
