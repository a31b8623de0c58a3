#pragma once

#include "analysis/report/options.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

/// In bytes, on the architecture that `function` is compiled for.
uint64_t widestGlobalAccess(const llvm::Function &function);

/// Gives a kernel a private copy of each struct argument that it writes to.
void copyWrittenArguments(llvm::Function &kernel);

/// Runs `forward`, which makes `T v = in[i]; out[j] = v;` one copy, and keeps the place of the
/// first for the load. Does nothing in a function without struct variables that are copied.
void forwardCopies(llvm::Function &function, Compiler compiler, llvm::function_ref<void()> forward);

/// Turns copies between memory and a struct variable into loads and stores of its fields, as nvcc
/// does.
void splitCopiesByField(llvm::Function &function);

/// Turns the remaining copies and fills of constant size into loads and stores of the widths that
/// `compiler` uses. Returns whether there were any.
bool splitCopiesByAlignment(llvm::Function &function, Compiler compiler);

} // namespace warplint::engine
