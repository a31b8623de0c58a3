#pragma once

// What is known of the instructions that have no meaning of their own.

#include "analysis/machine/instruction.h"

#include <string>

namespace warplint::machine {

/// It changes no register, and makes no request.
bool doesNothing(llvm::StringRef name);

/// Each lane's results follow from its own operands.
bool isLaneWise(llvm::StringRef name);

/// Its results come from memory, or from the data of other lanes.
bool givesData(llvm::StringRef name);

/// It works on a barrier or on tensor memory, or fetches ahead, so its address makes no request.
bool makesNoRequest(llvm::StringRef name);

/// What is not understood of the instruction, as it is written; empty if all is. That is a mnemonic
/// that no table has, an operand that cannot be read, or a new modifier of a jump or an access.
/// Such an instruction may write any register, touch memory or jump, so no count near it is sure.
std::string notUnderstoodIn(const Instruction &instruction);

} // namespace warplint::machine
