#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/warp/code.h"

namespace warplint::engine {

/// The part of a kernel that decides where its sites point and which lanes come to them.
Code translate(const Kernel &kernel, llvm::ArrayRef<Site> sites);

inline Code translate(const Kernel &kernel) { return translate(kernel, kernel.sites); }

} // namespace warplint::engine
