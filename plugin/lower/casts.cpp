#include "plugin/lower/casts.h"

#include "plugin/lower/reach.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace warplint {
namespace {

bool raisesAlignment(const ExplicitCastExpr &cast, const ASTContext &ast) {
  QualType to = cast.getType(), from = cast.getSubExpr()->getType();
  if (cast.getCastKind() == CK_BitCast && to->isPointerType() && from->isPointerType()) {
    to = to->getPointeeType();
    from = from->getPointeeType();
  } else if (cast.getCastKind() != CK_LValueBitCast) {
    return false;
  }
  auto alignmentOf = [&](QualType type) {
    return type->isDependentType() ? 0 : ast.getTypeAlignIfKnown(type);
  };
  return to->isObjectType() && alignmentOf(to) > alignmentOf(from);
}

/// `+p` for a pointer, and `*+(T *)&x` for a reference: of a sum, CodeGen knows only the type.
Expr *hiddenOperand(CastExpr &cast, ASTContext &ast) {
  Expr *operand = cast.getSubExpr();
  auto apply = [&](UnaryOperatorKind opcode, QualType type, ExprValueKind kind) {
    return operand = UnaryOperator::Create(ast, operand, opcode, type, kind, OK_Ordinary,
                                           cast.getExprLoc(), /*CanOverflow=*/false, {});
  };
  if (cast.getCastKind() == CK_BitCast)
    return apply(UO_Plus, operand->getType(), VK_PRValue);
  QualType pointer = ast.getPointerType(cast.getType());
  apply(UO_AddrOf, ast.getPointerType(operand->getType()), VK_PRValue);
  operand = ImplicitCastExpr::Create(ast, pointer, CK_BitCast, operand, nullptr, VK_PRValue, {});
  apply(UO_Plus, pointer, VK_PRValue);
  return apply(UO_Deref, cast.getType(), VK_LValue);
}

} // namespace

void BelievedCasts::believeIn(const Decl &definition) {
  forEachStatement(definition, [&](const Stmt &statement) {
    const auto *written = dyn_cast<ExplicitCastExpr>(&statement);
    if (written == nullptr || !raisesAlignment(*written, ast))
      return;
    auto *cast = const_cast<ExplicitCastExpr *>(written);
    changed.emplace_back(cast, cast->getSubExpr());
    cast->setSubExpr(hiddenOperand(*cast, ast));
  });
}

BelievedCasts::~BelievedCasts() {
  // A default argument is met once for each call.
  for (auto [cast, operand] : llvm::reverse(changed))
    cast->setSubExpr(operand);
}

} // namespace warplint
