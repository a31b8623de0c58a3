#pragma once

// From sm_90 on, the top byte of a shared address is the rank of its block in the cluster. Every
// kernel with shared memory therefore reads its rank, whether or not it is launched in clusters.

#include "analysis/machine/thread.h"

namespace warplint::machine {

/// Whether a generic address that leads into shared memory leads into the block's own.
llvm::Value *isInOwnBlock(Builder &builder, llvm::Value *address);

/// The driver's value at `offset` of constant bank 0, if it is one that follows from the kernel's
/// shape of cluster; else null.
llvm::Value *readClusterConstant(Builder &builder, const Generation &generation,
                                 const Routine &kernel, uint64_t offset);

/// Takes the rank out of the shared addresses of `sites`, where it changes no bank. Its other uses
/// get its value if the kernel declares its clusters, and else stay unknown. `anchors` has one
/// entry for each site, which is null if the site is gone.
void resolveClusters(Builder &builder, const Routine &kernel, llvm::ArrayRef<LiftedSite> sites,
                     llvm::ArrayRef<llvm::WeakVH> anchors);

} // namespace warplint::machine
