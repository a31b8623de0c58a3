#pragma once

#include "analysis/kernel/explanation.h"
#include "analysis/kernel/roles.h"

namespace llvm {
class BasicBlock;
class Module;
class StructType;
} // namespace llvm

namespace warplint::engine {

class Explainer;

/// An address in some function. The functions below explain it.
struct Expression {
  Explainer *explainer = nullptr;
  /// Null if it is not modelled.
  const llvm::Value *address = nullptr;
  /// The argument, variable or loaded pointer that it is derived from, if there is one.
  const llvm::Value *object = nullptr;

  /// In terms of arguments, special registers and loop counters.
  const Formula &formula() const;
  /// The same, but a variable that the user named is not looked into.
  const Formula &namedFormula() const;
  /// What `variable`, of either formula, is in the terms of the first.
  const Formula &formulaOf(const Variable &variable) const;
  const ArrayShape &array() const;
  std::optional<Record> record() const;
  /// The size of what is indexed with `stride` bytes a step: an element, a struct or a row.
  uint64_t elementBytes(int64_t stride, unsigned accessBytes) const;
  /// As CUDA's vector types spell the elements that are indexed: "float", "int", "half". Empty for
  /// other types.
  std::string scalarType() const;
  /// Whether other threads may count on when it is accessed: it is volatile, or the kernel has
  /// fences.
  bool isOrdered() const;
  /// Whether what is loaded from it is only stored again, or what is stored to it was just loaded.
  bool isCopied() const;
  /// Whether a branch may let a thread make only one of the accesses to the two addresses.
  bool isGuardedApartFrom(const Expression &other) const;
  /// The functions in which the address is computed and used.
  std::vector<Frame> frames() const;
};

/// Lets `Expression::record` know what the source says of a struct.
void declareRecord(llvm::Module &module, llvm::StructType &type, const Record &record);

/// What the user calls values. Each gives an empty string where there is no name.
struct Names {
  std::function<std::string(const llvm::Value *)> of;
  /// See `Variable::preferredName`.
  std::function<std::string(const llvm::Value *)> preferred;
};

/// Explains the values of one function, each when it is first asked for: most accesses are ideal,
/// and need no explanation.
class Explainer {
public:
  /// `addresses` are those of all sites.
  Explainer(const llvm::Function &function, std::vector<const llvm::Value *> addresses, Names names,
            Hints hints = {});

  std::string nameOf(const llvm::Value *value) const;

  /// What may stand for a variable of a named formula: the expression that defines it, or each side
  /// of a choice, as in `c ? a : b`. None for what is no sum, product or choice.
  llvm::SmallVector<const Formula *, 2> definitionsOf(const Variable &variable);

  /// The variable in terms of arguments, special registers and loop counters.
  const Formula &formulaOf(const Variable &variable) { return formulaOf(plain, variable.origin); }

  /// Whether an iteration of the counter's loop needs the result of the one before, for more than a
  /// sum or a maximum.
  bool isSerial(const Variable &counter);

  const Cooperation &cooperation();

  /// What the function's arguments are for.
  const Roles &roles();

  /// Takes the arguments' roles from `other`, which explains the same kernel as the other front end
  /// made it.
  void borrowRoles(Explainer &other) { lender = &other; }

private:
  friend struct Expression;

  struct View {
    Indices indices;
    std::map<unsigned, Variable> variables;
    std::map<const llvm::Value *, Formula> formulas;
  };

  /// Empty if no hint names the value.
  std::string hintedName(const llvm::Value *value) const;
  const Formula &formulaOf(View &view, const llvm::Value *address);
  /// Gives a quotient or a remainder the name "i / 16", if it has no other.
  std::string spellingOf(const llvm::Value *value, unsigned depth = 0) const;
  void findLoops();

  const llvm::Function &function;
  std::vector<const llvm::Value *> addresses;
  Names names;
  Hints hints;
  View plain, named;
  /// For a named value, the view that looks into it alone.
  std::map<const llvm::Value *, View> opened;
  /// The headers of all loops, and whether each `isSerial`.
  std::optional<std::map<const llvm::BasicBlock *, bool>> loops;
  std::optional<Cooperation> foundCooperation;
  std::map<const llvm::Value *, ArrayShape> arrays;
  std::optional<Roles> foundRoles;
  Explainer *lender = nullptr;
};

} // namespace warplint::engine
