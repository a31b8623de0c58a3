#pragma once

#include <string>

namespace warplint::engine {

/// Why a count is not exact, or why some accesses are not seen at all.
enum class Why {
  None,

  // The addresses are not modelled.
  Instruction,
  InlinePtx,
  TextureArray,
  LongCopy,
  TensorMap,
  TensorOperands,

  // A call is not followed.
  IndirectCall,
  ExternalCall,
  LargeCall,

  // The run cannot give a total.
  SeveralSpaces,
  OpaqueAddresses,
  OpaqueLanes,
  EndlessLoop,
  Trap,

  // The total holds under assumptions, which are the subject.
  Assumptions,

  // The total is an estimate.
  Sampled,
  Rounding,
  Overflow,
  AsyncCopy,
  BulkCopy,
  TensorCopy,
  TexelWidth,
  Reconvergence,
  ChanceMeeting,
  Irreducible,
  UnseenCall,
  UnknownCode,
  OtherArchitecture,
  SourceCode,
};

struct Reason {
  Why why = Why::None;
  /// What the wording is about, where it has a gap: an instruction, a function, what is unknown.
  std::string subject;

  explicit operator bool() const { return why != Why::None; }
};

/// The text for users; empty for `Why::None`.
std::string wordingOf(const Reason &reason);

} // namespace warplint::engine
