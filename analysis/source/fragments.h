#pragma once

#include "analysis/source/ir_site.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace warplint::engine {

/// The memory instructions that ptxas makes of a `wmma.load` or `wmma.store`, from sm_75 on.
/// `words` are those of its name, as PTX or LLVM spells it. `whole` has the place, the space and
/// the start of the matrix. `stride` is in elements, or null for a dense matrix. Empty for an
/// unknown form.
std::vector<IrSite> fragmentSites(llvm::ArrayRef<llvm::StringRef> words, const IrSite &whole,
                                  llvm::Value *stride);

} // namespace warplint::engine
