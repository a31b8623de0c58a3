#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

/// Gives the accesses of a function, as Clang emitted it, the lines that nvcc gives them.
void followNvccFrontEnd(llvm::Function &function);

} // namespace warplint::engine
