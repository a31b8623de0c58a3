#pragma once

#include "analysis/kernel/explanation.h"
#include "analysis/kernel/roles.h"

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
  const ArrayShape &array() const;
  std::optional<Record> record() const;
  /// The size of what is indexed with `stride` bytes a step: an element, a struct or a row.
  uint64_t elementBytes(int64_t stride, unsigned accessBytes) const;
};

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

  /// What the function's arguments are for.
  const Roles &roles();

  /// Lets the arguments have the roles that they have in the same kernel's `other` function.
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

  const llvm::Function &function;
  std::vector<const llvm::Value *> addresses;
  Names names;
  Hints hints;
  View plain, named;
  std::map<const llvm::Value *, ArrayShape> arrays;
  std::optional<Roles> foundRoles;
  Explainer *lender = nullptr;
};

} // namespace warplint::engine
