#pragma once

#include "analysis/analyze.h"
#include "plugin/parse/unit.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <vector>

namespace clang {
class Decl;
class FunctionDecl;
} // namespace clang

namespace warplint {

/// The IR of some kernels, made apart from whatever the compile itself generates.
struct Lowered {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  /// One for each kernel asked for, without a location or launches.
  std::vector<KernelFunction> kernels;
  /// The functions and variables that went into the module.
  std::vector<const clang::Decl *> definitions;
};

/// The kernel's mangled name; empty if it has none.
std::string kernelSymbol(const clang::FunctionDecl &kernel);

/// Lowers `kernels` and what they use, as `Program::module` describes. A kernel that cannot be
/// lowered says why in `KernelInfo::skipped`, and does not affect the others.
Lowered lower(const Unit &unit, llvm::ArrayRef<const clang::FunctionDecl *> kernels,
              Compiler compiler);

} // namespace warplint
