#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

/// Drops the stores to a shared or private array that nothing can read. Returns whether there were
/// any.
bool dropUnreadStores(llvm::Function &kernel);

} // namespace warplint::engine
