#include "plugin/rewrite/changes.h"

#include <clang/AST/StmtCXX.h>

using namespace clang;

namespace warplint {
namespace {

/// Each use of a variable looks at all its changes.
constexpr size_t mostUses = 64;

/// The variable that `statement` as a whole assigns or steps; or null.
const VarDecl *targetOf(const Stmt &statement) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&statement))
    return binary->isAssignmentOp() ? variableIn(binary->getLHS()) : nullptr;
  const auto *unary = dyn_cast<UnaryOperator>(&statement);
  return unary && unary->isIncrementDecrementOp() ? variableIn(unary->getSubExpr()) : nullptr;
}

} // namespace

std::optional<LastChange> lastChangeBefore(const DeclRefExpr &use, const Code &code) {
  const auto &variable = *cast<VarDecl>(use.getDecl());
  const FunctionDecl *function = code.functionOf(use);
  if (!function || !variable.hasLocalStorage() || !variable.getType()->isScalarType() ||
      code.hasGoto(function) || code.usesOf(variable).size() > mostUses)
    return std::nullopt;
  llvm::DenseSet<const Stmt *> changing;
  for (const DeclRefExpr *other : code.usesOf(variable)) {
    Role role = code.roleOf(*other);
    if (role == Role::Escape || other->refersToEnclosingVariableOrCapture())
      return std::nullopt;
    for (const Stmt *at = other; at && role != Role::Read; at = code.parentOf(*at))
      changing.insert(at);
  }

  const Stmt *at = &use;
  for (const Stmt *parent; (parent = code.parentOf(*at)); at = parent) {
    const auto *loop = dyn_cast<ForStmt>(parent);
    bool repeats = loop ? loop->getInit() != at : isa<WhileStmt, DoStmt, CXXForRangeStmt>(parent);
    if (repeats && changing.contains(parent))
      return std::nullopt;
    if (targetOf(*parent) == &variable)
      continue;
    llvm::SmallVector<const Stmt *> parts(parent->children());
    // The order of an expression's operands is not that of their text.
    const auto *end = isa<Expr>(parent) ? parts.end() : llvm::find(parts, at);
    for (const Stmt *earlier : llvm::reverse(llvm::ArrayRef<const Stmt *>(parts.begin(), end))) {
      if (!earlier || earlier == at)
        continue;
      if (isa<CompoundStmt>(parent) && targetOf(*earlier) == &variable &&
          !isa_and_nonnull<SwitchStmt>(code.parentOf(*parent)))
        return LastChange{cast<Expr>(earlier)};
      if (changing.contains(earlier))
        return std::nullopt;
      if (const auto *declarations = dyn_cast<DeclStmt>(earlier);
          declarations && llvm::is_contained(declarations->decls(), &variable))
        return LastChange{};
    }
  }
  return isa<ParmVarDecl>(variable) ? std::optional(LastChange{}) : std::nullopt;
}

} // namespace warplint
