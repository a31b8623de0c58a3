#pragma once

#include "plugin/rewrite/code.h"
#include "plugin/rewrite/form.h"

namespace warplint {

struct CountedLoop;
struct Effects;

/// Where an object lies: `offset` bytes past `base`.
struct Place {
  /// Null if it is not known.
  const Atom *base = nullptr;
  Form offset;

  /// The thread's own variable that it lies in; null for memory.
  const clang::VarDecl *local() const;
  bool isTemporary() const { return base && base->kind == Atom::Kind::Temporary; }
  /// The base and the offset together.
  Form address() const { return base ? offset + base : offset; }
  bool operator==(const Place &) const = default;
};

/// A call whose body is being read, which gives its parameters and `this` their values.
struct CallFrame {
  const clang::CallExpr &call;
  const CallFrame *caller;
  unsigned depth = caller ? caller->depth + 1 : 1;
};

/// Reads the indices and addresses of one kernel, through the variables whose last change is
/// known, and the helpers that only return an expression. Integers are taken not to overflow.
class FormReader {
public:
  FormReader(const clang::ASTContext &ast, const Code &code) : ast(ast), code(code) {}

  Form of(const clang::Expr &integer, const CallFrame *frame = nullptr);
  Place placeOf(const clang::Expr &object, const CallFrame *frame = nullptr);
  Place targetOf(const clang::Expr &pointer, const CallFrame *frame = nullptr);

  const Atom *builtIn(Atom::Kind kind, unsigned axis);
  const Atom *valueOf(const clang::VarDecl &variable);

  /// In bytes; 1 if it is not known.
  int64_t sizeOf(clang::QualType type) const;

  /// The one value that a local variable is given, where it is declared or before any use; or null.
  const clang::Expr *definitionOf(const clang::VarDecl &variable) const;

  const clang::ASTContext &ast;
  const Code &code;
  /// What `effectsOf` and `countedLoop` have found so far.
  std::map<const clang::Stmt *, std::shared_ptr<const Effects>> knownEffects;
  std::map<const clang::Stmt *, std::shared_ptr<const CountedLoop>> knownLoops;

private:
  struct Source {
    const clang::Expr *expression = nullptr;
    const CallFrame *frame = nullptr;
    /// The expression is a statement such as `x += n`.
    bool isUpdate = false;
  };

  Form compute(const clang::Expr &expression, const CallFrame *frame);
  Form ofOperator(const clang::BinaryOperator &operation, const CallFrame *frame);
  Place ofElement(const clang::CallExpr &accessor, const CallFrame *frame);
  Place ofThis(const CallFrame *frame);
  Source sourceOf(const clang::VarDecl &variable, const CallFrame *frame) const;
  Source argumentFor(const clang::ParmVarDecl &parameter, const CallFrame *frame) const;
  Form ofVariable(const clang::DeclRefExpr &use, const CallFrame *frame);
  Place targetOfVariable(const clang::DeclRefExpr &use, const CallFrame *frame);
  Source changedValueOf(const clang::DeclRefExpr &use, const CallFrame *frame) const;
  const Atom *unknownValueOf(const clang::DeclRefExpr &use);
  const Atom *loadOf(const clang::Expr &object, const CallFrame *frame);
  const Atom *opaque(const clang::Expr &expression, const CallFrame *frame);
  const Atom *madeOf(const std::string &how, llvm::ArrayRef<Form> parts, bool isData = false,
                     std::optional<Division> division = std::nullopt);
  const Atom *intern(const std::string &key, const Atom &atom, bool isLeaf);
  bool isUnchanged(const clang::VarDecl &variable) const;

  std::map<std::string, Atom> atoms;
  std::map<const clang::Expr *, Form> known;
  mutable llvm::DenseMap<const clang::VarDecl *, bool> unchanged;
  unsigned depth = 0;
};

/// For `threadIdx.x` and its like, the member; else null.
const clang::MSPropertyRefExpr *builtInMember(const clang::Stmt &statement);

/// The object of a call of a method or of a member operator; else null.
const clang::Expr *objectOf(const clang::CallExpr &call);

/// Visits `root` and what is written below it, but not below a part for which `visit` gives false.
void walk(const clang::Stmt *root, llvm::function_ref<bool(const clang::Stmt &)> visit);

} // namespace warplint
