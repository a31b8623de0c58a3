#pragma once

#include <optional>
#include <string>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace warplint::engine {

/// What a thread can ask about its place in the launch.
struct SpecialRegister {
  enum class Kind {
    ThreadIndex,
    BlockDim,
    BlockIndex,
    GridDim,
    Lane,
    WarpSize,
    /// The lanes whose number is equal to the thread's own, lower, and so on.
    MaskEq,
    MaskLt,
    MaskLe,
    MaskGt,
    MaskGe,
  };

  Kind kind = Kind::Lane;
  /// 0 to 2 for x to z.
  unsigned axis = 0;

  bool operator==(const SpecialRegister &) const = default;
};

/// The register that `value` reads, if it is such a read.
std::optional<SpecialRegister> specialRegisterOf(const llvm::Value *value);

llvm::Value *createRead(llvm::IRBuilderBase &builder, SpecialRegister which);

/// As CUDA spells it: "threadIdx.x". Empty if it has no name there.
std::string cudaName(SpecialRegister which);

} // namespace warplint::engine
