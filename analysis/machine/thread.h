#pragma once

#include "analysis/kernel/site.h"
#include "analysis/machine/constants.h"
#include "analysis/machine/frame.h"
#include "analysis/machine/graph.h"

#include <llvm/IR/ValueHandle.h>

namespace warplint::machine {

/// A site, and the instruction that it is. Its operands are still those of its anchor.
struct LiftedSite {
  engine::Site site;
  const Node *node = nullptr;
  const Instruction *instruction = nullptr;
};

/// A tensor copy, or the announcement of the bytes that a barrier waits for. The last operand of
/// its anchor is the address of the tensor map, or the bytes.
struct Transfer {
  enum class Kind { Expectation, BulkLoad, TensorLoad };

  Kind kind;
  llvm::WeakVH anchor;
  /// Into `Thread::sites`, for a load.
  size_t site = 0;
};

/// What the instructions of a kernel work on while they are lifted.
struct Thread {
  Builder &builder;
  const Module &module;
  Constants &constants;
  const Frame &frame;
  /// The block that is being lifted, and what each `Variable` holds at the end of its IR so far.
  const Node *node = nullptr;
  std::vector<llvm::Value *> state;
  std::vector<LiftedSite> sites;
  /// If set, collects the variables that are written.
  std::vector<Variable> *written = nullptr;
  std::vector<Transfer> transfers;

  llvm::Value *predicate(const Operand &operand) const;
};

/// One instruction while it is lifted. Its meaning takes the operands in order, and says what it
/// writes. If it leaves an operand or a modifier over, or asks for one that is not there, this is
/// a form that the meaning does not cover: nothing is written, and the instruction is unknown.
class Step {
public:
  Step(Thread &thread, const Instruction &instruction);

  Thread &thread;
  Builder &builder;
  const Instruction &instruction;
  /// The lanes that carry it out.
  llvm::Value *guard;

  /// Whether the instruction has the modifier. Asking marks the modifier as understood.
  bool has(llvm::StringRef modifier);
  /// The position in `modifiers` of the one that it has.
  std::optional<unsigned> which(std::initializer_list<llvm::StringRef> modifiers);
  void ignoreModifiers() { understood = ~0U; }

  bool nextIs(Operand::Kind kind) const { return !rest.empty() && rest[0].kind == kind; }
  size_t operandsLeft() const { return rest.size(); }
  const Operand &next();
  /// The next operand if it is a predicate, else `PT`.
  const Operand &nextPredicate();
  void ignoreOperands() { rest = {}; }

  /// The next operand, with its sign or inversion.
  llvm::Value *integer(unsigned bits = 32) { return integer(next(), bits); }
  llvm::Value *integer(const Operand &operand, unsigned bits = 32);
  /// An operand's bits, ignoring its sign and inversion.
  llvm::Value *bitsOf(const Operand &operand, unsigned bits = 32);
  /// The bits of a float.
  llvm::Value *real(unsigned bits);
  llvm::Value *predicate();

  /// What a variable holds in the lanes that carry the instruction out.
  llvm::Value *get(Variable variable) const;
  llvm::Value *get(Variable first, unsigned bits) const;
  /// A value of 64 bits goes to a pair of registers. Both take effect in `commit`.
  void set(Variable variable, llvm::Value *value);
  void write(const Operand &result, llvm::Value *value);

  /// `copyOperand` is what the caller makes the site's `destination` or `length`.
  engine::Site &addSite(llvm::Value *address, Space space, Op op, unsigned bytes,
                        llvm::Value *copyOperand = nullptr);

  void reject() { isRejected = true; }
  /// Returns false, and does nothing, for a form that was not covered.
  bool commit();

private:
  llvm::ArrayRef<Operand> rest;
  unsigned understood = 0;
  bool isRejected = false;
  size_t firstSite;
  llvm::SmallVector<std::pair<Variable, llvm::Value *>, 4> writes;
};

} // namespace warplint::machine
