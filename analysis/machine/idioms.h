#pragma once

#include "analysis/machine/values.h"

namespace warplint::machine {

/// Rewrites `value` in a form that lets the interpreter keep a wider box, such as a division for a
/// multiplication by a magic number. The new code goes to the builder's place. Null if no idiom
/// fits.
llvm::Value *recoverIdiom(Builder &builder, llvm::Value *value);

/// The same, but only for shifts of words by constants, which are lifted as shifts of pairs.
llvm::Value *narrowShift(Builder &builder, llvm::Value *value);

} // namespace warplint::machine
