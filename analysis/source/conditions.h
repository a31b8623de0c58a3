#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class BasicBlock;
class Instruction;
class Value;
} // namespace llvm

namespace warplint::engine {

using Leaves = llvm::SmallVector<const llvm::Instruction *, 4>;

/// The tests that `&&`, `||` and `!` put together into the block's branch condition.
Leaves testsOf(const llvm::BasicBlock &block);

/// What a test asks about: `i` for `i < 8`.
const llvm::Value *subjectOf(const llvm::Instruction *test);

/// Whether two branches lead straight here, as into the body of `if (a || b)`, and the second also
/// leads past it.
bool isBodyOfEither(const llvm::BasicBlock &block);

/// The same as `isBodyOfEither`, for an `a || b` that is one branch here. A compiler keeps two if
/// the tests are dear. Where it does so for cheap ones, the lanes meet again if `mayMeet`.
bool isBodyOfFoldedEither(const llvm::BasicBlock &block, bool mayMeet);

} // namespace warplint::engine
