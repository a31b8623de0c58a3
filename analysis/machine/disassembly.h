#pragma once

#include "analysis/machine/instruction.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <vector>

namespace warplint::machine {

/// The instructions of one section of code.
struct Listing {
  std::vector<Instruction> instructions;
  /// The number of the instruction that each label or function stands before.
  llvm::StringMap<unsigned> labels;
  /// Inlining chains, innermost line first. The first is empty.
  std::vector<llvm::SmallVector<SourceLine, 2>> chains{{}};
};

/// The text of each section of code in what `nvdisasm -c -gi -gp` printed, by its symbol.
llvm::StringMap<llvm::StringRef> splitSections(llvm::StringRef disassembly);

/// The result refers to `section`.
llvm::Expected<Listing> parseListing(llvm::StringRef section);

/// Calls `visit` with each source line that a section names, and reads no instruction.
void forEachSourceLine(llvm::StringRef section, llvm::function_ref<void(const SourceLine &)> visit);

} // namespace warplint::machine
