#pragma once

#include "analysis/machine/values.h"

namespace warplint::machine {

/// The function of three integers, bit by bit, that gives `table` for 0xf0, 0xcc and 0xaa. It is
/// written with as few operations as can be, since each may narrow the interpreter's box.
llvm::Value *applyTruthTable(Builder &builder, uint8_t table, std::array<llvm::Value *, 3> inputs);

} // namespace warplint::machine
