#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>

namespace warplint {

/// Runs `work` for each number below `count`, each in a `Child`, `limit` at a time or with 0 one
/// for each core. `done` gets each result, or how its child died, in the order in which they end.
void runInChildren(size_t count, unsigned limit, llvm::function_ref<std::string(size_t)> work,
                   llvm::function_ref<void(size_t, llvm::Expected<std::string>)> done);

} // namespace warplint
