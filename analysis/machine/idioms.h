#pragma once

#include "analysis/machine/values.h"

namespace warplint::machine {

/// An equal value for `value` that the interpreter can follow through a wider box, written
/// at the builder's place; or null.
llvm::Value *recoverIdiom(Builder &builder, llvm::Value *value);

/// The same, but only for shifts of words by constants, which are lifted as shifts of pairs.
llvm::Value *narrowShift(Builder &builder, llvm::Value *value);

} // namespace warplint::machine
