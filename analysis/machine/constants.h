#pragma once

#include "analysis/hardware/request.h"
#include "analysis/machine/module.h"
#include "analysis/machine/parameters.h"

namespace warplint::machine {

/// The constant banks that a kernel reads: the driver's values and the parameters in bank 0, the
/// compiler's literals in 2, the user's `__constant__` data in 3, and addresses in 4.
class Constants {
public:
  Constants(Builder &builder, const Module &module, const Routine &kernel, Parameters &parameters)
      : builder(builder), module(module), kernel(kernel), parameters(parameters) {}

  /// An integer of `bytes`, read by an instruction of `routine`.
  llvm::Value *read(const Routine &routine, unsigned bank, llvm::Value *offset, unsigned bytes);

  /// The address of a variable or a function.
  llvm::Value *addressOf(llvm::StringRef symbol);

  /// The symbol that `addressOf` gave this address for; else empty.
  llvm::StringRef symbolAt(llvm::Value *address) const;

  bool hasClusterShape() const { return kernel.cluster.has_value(); }

private:
  llvm::Value *readFromDriver(uint64_t offset, unsigned bytes);
  llvm::Value *readLiteral(const ConstantBank &bank, llvm::Value *offset, unsigned bytes);

  Builder &builder;
  const Module &module;
  const Routine &kernel;
  Parameters &parameters;
  llvm::DenseMap<const ConstantBank *, llvm::GlobalVariable *> tables;
  llvm::StringMap<llvm::Value *> addresses;
};

/// The generic address at which a space starts.
uint64_t windowOf(Space space);

} // namespace warplint::machine
