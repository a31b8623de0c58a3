#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace warplint::engine {

/// Clang leaves calls to libdevice (`__nv_min`) for a later link. This gives those that indices are
/// made of a body, and declares the others free of side effects.
void defineLibraryCalls(llvm::Module &module);

} // namespace warplint::engine
