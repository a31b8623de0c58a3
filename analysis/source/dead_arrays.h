#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

/// Drops the stores to a shared or private array that nothing can read. Returns whether there were
/// any.
bool dropUnreadStores(llvm::Function &kernel);

/// Whether a shared or private array may be read where nothing has written it. A compiler may then
/// drop all that depends on the value.
bool readsUnwrittenArray(llvm::Function &kernel);

} // namespace warplint::engine
