#include "analysis/kernel/special_registers.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace warplint::engine {
namespace {

using Kind = SpecialRegister::Kind;

struct Entry {
  Intrinsic::ID intrinsic;
  SpecialRegister which;
  const char *name = "";
};

constexpr Entry entries[] = {
    {Intrinsic::nvvm_read_ptx_sreg_tid_x, {Kind::ThreadIndex, 0}, "threadIdx.x"},
    {Intrinsic::nvvm_read_ptx_sreg_tid_y, {Kind::ThreadIndex, 1}, "threadIdx.y"},
    {Intrinsic::nvvm_read_ptx_sreg_tid_z, {Kind::ThreadIndex, 2}, "threadIdx.z"},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_x, {Kind::BlockDim, 0}, "blockDim.x"},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_y, {Kind::BlockDim, 1}, "blockDim.y"},
    {Intrinsic::nvvm_read_ptx_sreg_ntid_z, {Kind::BlockDim, 2}, "blockDim.z"},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {Kind::BlockIndex, 0}, "blockIdx.x"},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_y, {Kind::BlockIndex, 1}, "blockIdx.y"},
    {Intrinsic::nvvm_read_ptx_sreg_ctaid_z, {Kind::BlockIndex, 2}, "blockIdx.z"},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_x, {Kind::GridDim, 0}, "gridDim.x"},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_y, {Kind::GridDim, 1}, "gridDim.y"},
    {Intrinsic::nvvm_read_ptx_sreg_nctaid_z, {Kind::GridDim, 2}, "gridDim.z"},
    {Intrinsic::nvvm_read_ptx_sreg_laneid, {Kind::Lane}, "%laneid"},
    {Intrinsic::nvvm_read_ptx_sreg_warpsize, {Kind::WarpSize}, "warpSize"},
    {Intrinsic::nvvm_read_ptx_sreg_lanemask_eq, {Kind::MaskEq}},
    {Intrinsic::nvvm_read_ptx_sreg_lanemask_lt, {Kind::MaskLt}},
    {Intrinsic::nvvm_read_ptx_sreg_lanemask_le, {Kind::MaskLe}},
    {Intrinsic::nvvm_read_ptx_sreg_lanemask_gt, {Kind::MaskGt}},
    {Intrinsic::nvvm_read_ptx_sreg_lanemask_ge, {Kind::MaskGe}},
};

const Entry &entryOf(SpecialRegister which) {
  const Entry *entry = std::ranges::find(entries, which, &Entry::which);
  assert(entry != std::end(entries));
  return *entry;
}

} // namespace

std::optional<SpecialRegister> specialRegisterOf(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  if (!call || !call->arg_empty())
    return std::nullopt;
  const Entry *entry = std::ranges::find(entries, call->getIntrinsicID(), &Entry::intrinsic);
  return entry == std::end(entries) ? std::nullopt : std::optional(entry->which);
}

Value *createRead(IRBuilderBase &builder, SpecialRegister which) {
  return builder.CreateIntrinsic(entryOf(which).intrinsic, {});
}

std::string cudaName(SpecialRegister which) { return entryOf(which).name; }

} // namespace warplint::engine
