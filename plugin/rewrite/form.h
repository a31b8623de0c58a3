#pragma once

// Indices as polynomials. `a[(row * n + k) * 2]` of floats is 8·row·n + 8·k bytes into `a`.

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clang {
class Expr;
class VarDecl;
} // namespace clang

namespace warplint {

struct Division;

/// What a polynomial does not look into. Equal atoms are one object.
struct Atom {
  enum class Kind {
    ThreadIdx,
    BlockIdx,
    BlockDim,
    GridDim,
    /// What `variable` holds.
    Value,
    /// The address of `variable`.
    Storage,
    /// The address of an object without a name.
    Temporary,
    /// A quotient, a load or a call.
    Other,
  };

  Kind kind = Kind::Other;
  unsigned axis = 0;
  const clang::VarDecl *variable = nullptr;
  /// The built-in variables, and the variables that change, which it is made from or is.
  std::set<const Atom *> leaves;
  /// Memory other than the thread's own variables has a part in it.
  bool isData = false;
  /// For a quotient or a remainder.
  std::shared_ptr<const Division> division;
};

class Form {
public:
  /// Sorted.
  using Product = std::vector<const Atom *>;

  Form() = default;
  Form(std::integral auto constant) { add({}, constant); }
  Form(const Atom *atom);

  Form operator+(const Form &other) const;
  Form operator-(const Form &other) const { return *this + other * -1; }
  Form operator*(const Form &other) const;
  bool operator==(const Form &) const = default;

  std::optional<int64_t> constant() const;
  /// The term without atoms.
  int64_t offset() const;
  /// What `atom` is multiplied by. None if it also occurs squared, or inside another atom.
  std::optional<Form> stepOf(const Atom *atom) const;
  std::set<const Atom *> leaves() const;
  bool dependsOn(const Atom *leaf) const { return leaves().contains(leaf); }
  bool isData() const;
  /// Equal for equal forms.
  std::string key() const;

  /// No coefficient is 0.
  std::map<Product, int64_t> terms;

private:
  void add(const Product &product, uint64_t coefficient);
};

struct Division {
  Form dividend, divisor;
  bool isRemainder = false;
  /// The divisor in the function's own text; null in a helper, and for a shift or a mask.
  const clang::Expr *written = nullptr;
};

} // namespace warplint
