#include "plugin/rewrite/slice.h"

using namespace clang;

namespace warplint {
namespace {

/// Builds a slice from the inside out.
class Slicer {
public:
  explicit Slicer(KernelDraft &kernel) : kernel(kernel) {}

  Lines run(const Expr &access, const std::string &statement) {
    const Code &code = kernel.code;
    const Stmt *at = &statementOf(access, code);
    if (!loopsAround(access, code).empty() || !isUnconditional(access, *at, code))
      kernel.refuse(&access, "the access is made in a loop, or only on some paths");
    need(access);
    Lines lines{statement};
    for (const Stmt *parent; (parent = code.parentOf(*at)); at = parent) {
      if (const auto *choice = dyn_cast<IfStmt>(parent); choice && !choice->getInit()) {
        std::string condition = test(*choice->getCond());
        lines = {kernel.style.block(choice->getThen() == at ? "if (" + condition + ")"
                                                            : "if (!(" + condition + "))",
                                    lines)};
      } else if (isa<CompoundStmt>(parent)) {
        auto earlier = statementsOf(parent);
        for (const Stmt *each :
             llvm::reverse(llvm::make_range(earlier.begin(), llvm::find(earlier, at))))
          prepend(*each, lines);
      } else {
        kernel.refuse(parent, "the way to the access is not understood");
      }
    }
    if (!needed.empty())
      kernel.refuse(&access, "its index rests on a variable that changes");
    return lines;
  }

private:
  void need(const Expr &expression) {
    walk(&expression, [&](const Stmt &part) {
      const auto *name = dyn_cast<DeclRefExpr>(&part);
      const VarDecl *variable = name ? variableIn(name) : nullptr;
      if (variable && variable->isLocalVarDecl() && !kernel.draft.isGone(*name))
        needed.insert(variable);
      return true;
    });
  }

  /// The text of `value`, which is to be computed a second time.
  std::string test(const Expr &value) {
    const Effects &effects = effectsOf(&value, kernel.reader);
    if (effects.opaque || llvm::any_of(effects.touches, [&](const Touch &it) {
          return it.isMemory() || (it.writes && !effects.declared.contains(it.place.local()));
        }))
      kernel.refuse(&value, "its index or its guard rests on data");
    need(value);
    return kernel.draft.text(value);
  }

  void declare(const VarDecl &variable, Lines &lines) {
    const Expr *value = kernel.reader.definitionOf(variable);
    if (!value || !variable.getType()->isScalarType() || !needed.erase(&variable))
      return;
    std::string type = kernel.style.spell(variable.getType());
    lines.insert(lines.begin(),
                 (variable.getType()->isPointerType() ? "auto *" : "const " + type + " ") +
                     variable.getNameAsString() + " = " + test(*value) + ";");
  }

  void prepend(const Stmt &statement, Lines &lines) {
    const auto *choice = dyn_cast<IfStmt>(&statement);
    const auto *assignment = dyn_cast<BinaryOperator>(&statement);
    if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
      for (const Decl *decl : llvm::reverse(declarations->decls()))
        if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->getInit())
          declare(*variable, lines);
    } else if (const VarDecl *variable = assignment ? variableIn(assignment->getLHS()) : nullptr) {
      declare(*variable, lines);
    } else if (choice && !choice->getElse() && !choice->getInit() &&
               isa<ReturnStmt>(unwrapped(choice->getThen()))) {
      lines.insert(lines.begin(),
                   kernel.style.block("if (" + test(*choice->getCond()) + ")", {"continue;"}));
    } else if (!effectsOf(&statement, kernel.reader).jumps.empty()) {
      kernel.refuse(&statement, "the way to the access is not understood");
    }
  }

  KernelDraft &kernel;
  llvm::DenseSet<const VarDecl *> needed;
};

} // namespace

Lines sliceFor(const Expr &access, const std::string &statement, KernelDraft &kernel) {
  return Slicer(kernel).run(access, statement);
}

} // namespace warplint
