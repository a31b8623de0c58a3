#pragma once

#include <clang/AST/Type.h>

namespace warplint::host {

/// The library types whose meaning is built in. Their objects hold a model of our own in place of
/// the library's members, so none of the library's code may be followed on them.
enum class Family : uint8_t {
  None,
  /// `std::allocator`, which holds nothing.
  Allocator,
  /// `std::string`: its text, and at byte 8 the buffer that `c_str` gave last.
  String,
  /// `std::istream` and the string streams: the text that is still to be read.
  Stream,
  /// `std::vector` and `thrust::host_vector`: a pointer to the elements, and at byte 8 their count.
  Vector,
  /// `thrust::device_vector`: the same, in an allocation.
  DeviceVector,
  /// `thrust::device_ptr` and `thrust::device_reference`: the pointer.
  DevicePointer,
  /// `std::unique_ptr` and `std::shared_ptr`: the pointer.
  SmartPointer,
  /// `std::map` and `std::unordered_map`: a vector of their pairs, in the order of insertion.
  Map,
  /// A pointer to one such pair.
  MapIterator,
};

Family familyOf(const clang::CXXRecordDecl *record);
inline Family familyOf(clang::QualType type) { return familyOf(type->getAsCXXRecordDecl()); }

/// A template argument of `record`; null if it has no type there.
clang::QualType typeArgument(const clang::CXXRecordDecl &record, unsigned position);

/// Whether a copy of it is a copy of its cells.
bool isPlain(clang::QualType type);

/// Whether its value-initialisation gives zeros and empty strings, and does nothing else.
bool hasPlainDefault(clang::QualType type);

/// Whether its destructor does no more than free host memory.
bool hasQuietDestructor(clang::QualType type);

} // namespace warplint::host
