#pragma once

#include "analysis/machine/cubin.h"
#include "analysis/machine/disassembly.h"
#include "analysis/machine/generation.h"

#include <llvm/Support/MemoryBuffer.h>

namespace warplint::machine {

/// A cubin and its disassembly.
class Module {
public:
  static llvm::Expected<std::unique_ptr<Module>>
  read(std::unique_ptr<llvm::MemoryBuffer> cubin, std::unique_ptr<llvm::MemoryBuffer> disassembly);

  Cubin cubin;
  const Generation *generation = nullptr;

  /// Their symbols, in alphabetical order.
  std::vector<llvm::StringRef> kernels() const;

  /// What users must be told if its generation's counts were never compared with a GPU's.
  std::optional<std::string> notice() const;

  /// The text of a routine's code; empty if there is no such routine.
  llvm::StringRef textOf(llvm::StringRef symbol) const { return sections.lookup(symbol); }

  /// Its instructions, with the symbols of constants replaced by their places.
  llvm::Expected<Listing> listingOf(llvm::StringRef symbol) const;

private:
  std::unique_ptr<llvm::MemoryBuffer> cubinBytes, disassembly;
  llvm::StringMap<llvm::StringRef> sections;
};

} // namespace warplint::machine
