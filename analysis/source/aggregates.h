#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

/// For NVPTX, Clang returns a struct as one value. This replaces each scalar that is taken out of
/// such a value by the one that was put in, through any nesting and any branches. Returns whether
/// there were any.
bool foldAggregates(llvm::Function &function);

} // namespace warplint::engine
