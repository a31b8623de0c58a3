#include "analysis/kernel/reason.h"

#include <llvm/Support/ErrorHandling.h>

namespace warplint::engine {

std::string wordingOf(const Reason &reason) {
  const std::string &subject = reason.subject;
  switch (reason.why) {
  case Why::None:
    return "";
  case Why::Instruction:
    return "'" + subject + "' is not modelled";
  case Why::InlinePtx:
    return "this form of inline PTX is not modelled";
  case Why::TextureArray:
    return "the layout of a texture array is not documented";
  case Why::LongCopy:
    return "a copy of variable or great length is not modelled";
  case Why::TensorMap:
    return "the size of a tensor copy is in its tensor map, which the host builds";
  case Why::TensorOperands:
    return "the tensor cores read their operands themselves, which is priced and not counted";
  case Why::TensorCopy:
    return "a tensor copy is counted by the bytes that " + subject;
  case Why::BulkCopy:
    return "a bulk copy bypasses L1, and is counted by its bytes";
  case Why::IndirectCall:
    return "it calls a function through a pointer";
  case Why::ExternalCall:
    return "'" + subject + "' is defined in another file";
  case Why::LargeCall:
    return "'" + subject + "' is recursive or too large to inline";
  case Why::SeveralSpaces:
    return "the pointer leads into more than one memory space";
  case Why::OpaqueAddresses:
    return "the addresses depend on " + subject;
  case Why::OpaqueLanes:
    return "which lanes take part depends on " + subject;
  case Why::EndlessLoop:
    return "a loop does not end within the step budget";
  case Why::Trap:
    return "the launch traps, which ends all its threads wherever they are";
  case Why::Assumptions:
    return "assumes " + subject;
  case Why::Sampled:
    return "sampled, as the step budget did not cover all warps and iterations";
  case Why::Rounding:
    return "an index is computed with floats, which the GPU may round otherwise";
  case Why::Overflow:
    return "the totals pass 2^62";
  case Why::AsyncCopy:
    return "an asynchronous copy takes more unless both of its ends are contiguous";
  case Why::TexelWidth:
    return "a texel is taken to be as wide as the components that are fetched";
  case Why::Reconvergence:
    return "lanes that have parted may or may not meet again: " + subject;
  case Why::ChanceMeeting:
    return "parted lanes come here in turn; where some meet by chance, there are fewer requests";
  case Why::Irreducible:
    return "a jump leads into a loop, so it is open where lanes meet again";
  case Why::UnseenCall:
    return "a call that is not followed may come here too";
  case Why::UnknownCode:
    return "the machine code has '" + subject + "', which is not understood";
  case Why::OtherArchitecture:
    return "counted from the machine code for " + subject + " alone";
  case Why::SourceCode:
    return "counted from source; the compiler may add, drop or merge accesses";
  }
  llvm_unreachable("a reason without a wording");
}

} // namespace warplint::engine
