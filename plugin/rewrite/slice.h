#pragma once

#include "plugin/rewrite/kernel_draft.h"

namespace warplint {

/// The least of the kernel's body that is needed to run `statement` in the place of `access`: the
/// variables of its index, and its guards. It is for a loop, as a `return` becomes `continue`.
/// Refuses if `access` is in a loop, or rests on anything that changes or is loaded.
Lines sliceFor(const clang::Expr &access, const std::string &statement, KernelDraft &kernel);

} // namespace warplint
