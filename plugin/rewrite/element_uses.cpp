#include "plugin/rewrite/shared_array.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

/// Follows an element's lvalue, or a pointer to it, to every access that it leads to.
class Follower {
public:
  Follower(ElementUse &use, const FunctionDecl &kernel, Proof &proof)
      : use(use), code(proof.subject.codeOf(kernel)), proof(proof), ast(proof.subject.ast) {}

  /// `value` is the element, or a pointer to it, `offset` bytes from its start.
  void follow(const Expr &value, uint64_t offset) {
    if (!seen.insert({&value, offset}).second)
      return;
    const Stmt *user = code.parentOf(value);
    if (const VarDecl *variable = code.initialisedBy(value))
      return followVariable(*variable, value, offset);
    if (isa_and_nonnull<ParenExpr, ExprWithCleanups>(user))
      return follow(*cast<Expr>(user), offset);
    if (const auto *conversion = dyn_cast_or_null<CastExpr>(user))
      return followCast(*conversion, value, offset);
    if (const auto *call = dyn_cast_or_null<CallExpr>(user))
      return followCall(*call, value, offset);
    if (const auto *copy = dyn_cast_or_null<CXXConstructExpr>(user))
      return followConstructor(*copy, value, offset);
    if (const auto *member = dyn_cast_or_null<MemberExpr>(user))
      return followMember(*member, value, offset);
    if (const auto *choice = dyn_cast_or_null<ConditionalOperator>(user))
      return follow(*choice, offset);
    if (isa_and_nonnull<ReturnStmt>(user))
      return followReturn(value, offset);
    if (const auto *unary = dyn_cast_or_null<UnaryOperator>(user)) {
      if (unary->isIncrementDecrementOp())
        touch(value.getType(), offset);
      if (!unary->isPostfix())
        follow(*unary, offset);
      return;
    }
    if (const auto *binary = dyn_cast_or_null<BinaryOperator>(user);
        binary && value.isGLValue() && (binary->isAssignmentOp() || binary->isCommaOp())) {
      touch(value.getType(), offset);
      return follow(*binary, offset);
    }
    if (const auto *sum = dyn_cast_or_null<BinaryOperator>(user);
        sum && sum->isAdditiveOp() && sum->getType()->isPointerType()) {
      use.offsets.push_back(sum->getLHS() == &value ? sum->getRHS() : sum->getLHS());
      return follow(*sum, offset);
    }
    if (const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(user))
      return followSubscript(*element, offset);
    // A statement drops the value, unless it ends `({ })`; and `sizeof` only looks at its type.
    bool isDropped = user && (!isa<Expr>(user) || isa<UnaryExprOrTypeTraitExpr>(user)) &&
                     !isa_and_nonnull<StmtExpr>(code.parentOf(*user));
    if (isa_and_nonnull<AsmStmt>(user) && value.isGLValue())
      touch(value.getType(), offset);
    else if (!isDropped || isa<AsmStmt, DeclStmt>(user))
      escape(value, /*isOpaque=*/isa_and_nonnull<AsmStmt>(user));
  }

private:
  void touch(QualType type, uint64_t offset) {
    if (type->isIncompleteType())
      return;
    use.bytes = std::max<uint64_t>(use.bytes, offset + ast.getTypeSizeInChars(type).getQuantity());
    use.alignment = std::max<uint64_t>(use.alignment, ast.getTypeAlignInChars(type).getQuantity());
  }

  void escape(const Expr &value, bool isOpaque = false) {
    const FunctionDecl *function = code.functionOf(value);
    (isOpaque || (function && isSystem(*function)) ? use.isOpaque : use.escapes) = true;
  }

  void followVariable(const VarDecl &variable, const Expr &value, uint64_t offset) {
    bool isReference = variable.getType()->isReferenceType();
    if (isa<DecompositionDecl>(variable) || isReference != value.isGLValue() ||
        (!isReference && !code.isUnchanged(variable)))
      return escape(value);
    proof.restOnAllUses(variable);
    for (const DeclRefExpr *name : code.usesOf(variable)) {
      const Stmt *user = code.userOf(*name);
      const auto *load = dyn_cast_or_null<ImplicitCastExpr>(user);
      if (isReference && !code.isPlainCapture(*name))
        follow(*name, offset);
      else if (load && load->getCastKind() == CK_LValueToRValue)
        follow(*load, offset);
      else if (!code.isPlainCapture(*name))
        escape(*name);
    }
  }

  void followCast(const CastExpr &conversion, const Expr &value, uint64_t offset) {
    switch (conversion.getCastKind()) {
    case CK_LValueToRValue:
    case CK_LValueToRValueBitCast:
      return touch(value.getType(), offset);
    case CK_ToVoid:
      return;
    case CK_BitCast:
    case CK_LValueBitCast:
      // What becomes of it may be out of sight, but it is cast to be used so.
      touch(conversion.isGLValue() ? conversion.getType() : conversion.getType()->getPointeeType(),
            offset);
      [[fallthrough]];
    case CK_NoOp:
    case CK_ArrayToPointerDecay:
    case CK_AddressSpaceConversion:
      return follow(conversion, offset);
    default:
      return escape(value, /*isOpaque=*/conversion.getCastKind() == CK_PointerToIntegral);
    }
  }

  /// Of an array within the element, or of a pointer to it.
  void followSubscript(const ArraySubscriptExpr &element, uint64_t offset) {
    const Expr *base = element.getBase()->IgnoreParenImpCasts();
    if (ast.getAsConstantArrayType(base->getType())) {
      touch(base->getType(), offset);
      uint64_t size = ast.getTypeSizeInChars(element.getType()).getQuantity();
      return follow(element, offset + ast.getTypeSizeInChars(base->getType()).getQuantity() - size);
    }
    const auto *index = dyn_cast<IntegerLiteral>(element.getIdx()->IgnoreParenImpCasts());
    if (!index || index->getLocation().isMacroID() || element.getType()->isIncompleteType()) {
      use.offsets.push_back(element.getIdx());
      return follow(element, offset);
    }
    follow(element, offset + index->getValue().getLimitedValue(UINT32_MAX) *
                                 ast.getTypeSizeInChars(element.getType()).getQuantity());
  }

  void followMember(const MemberExpr &member, const Expr &value, uint64_t offset) {
    if (const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl())) {
      if (!field->getType()->isReferenceType())
        follow(member, offset + ast.getFieldOffset(field) / 8);
    } else if (const auto *method = dyn_cast<CXXMethodDecl>(member.getMemberDecl())) {
      followThis(*method, value, offset);
    }
  }

  void followThis(const CXXMethodDecl &method, const Expr &value, uint64_t offset) {
    touch(method.getFunctionObjectParameterType(), offset);
    const FunctionDecl *definition = method.getDefinition();
    if (method.isTrivial())
      return;
    if (!definition || method.isVirtual())
      return escape(value);
    for (const Word &word : proof.subject.leftOut.within(*definition))
      if (word.text == "this")
        proof.markUnsafe(word.location, "code that is left out uses 'this'");
    forEachStatement(*definition, [&](const Stmt &statement) {
      if (const auto *self = dyn_cast<CXXThisExpr>(&statement))
        follow(*self, offset);
    });
  }

  void followCall(const CallExpr &call, const Expr &value, uint64_t offset) {
    const FunctionDecl *callee = call.getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    StringRef name = identifierOf(callee);
    if (callee && isSystem(*callee) && value.getType()->isPointerType() &&
        (name.starts_with("atomic") || name.starts_with("__nvvm_atom")))
      return touch(value.getType()->getPointeeType(), offset);
    if (method && method->isTrivial())
      return touch(value.getType(), offset);
    if (method && isa<CXXOperatorCallExpr>(call) && call.getArg(0) == &value)
      return followThis(*method, value, offset);
    if (const ParmVarDecl *parameter = parameterFor(call, value))
      return followVariable(*parameter, value, offset);
    escape(value, /*isOpaque=*/callee && isSystem(*callee));
  }

  void followConstructor(const CXXConstructExpr &construction, const Expr &value, uint64_t offset) {
    const CXXConstructorDecl &constructor = *construction.getConstructor();
    if (constructor.isTrivial())
      return touch(value.getType(), offset);
    if (const FunctionDecl *definition = constructor.getDefinition())
      for (auto [argument, parameter] :
           llvm::zip(construction.arguments(), definition->parameters()))
        if (argument == &value)
          return followVariable(*parameter, value, offset);
    escape(value);
  }

  void followReturn(const Expr &value, uint64_t offset) {
    const FunctionDecl *function = code.functionOf(value);
    if (!function)
      return escape(value);
    // The operators of `half` and its like return their object.
    if (function->getIdentifier())
      proof.restOnAllUses(*function);
    for (const CallExpr *call : code.calls)
      if (declaresSameEntity(call->getDirectCallee(), function))
        follow(*call, offset);
      else if (!call->getDirectCallee())
        escape(value);
  }

  ElementUse &use;
  const Code &code;
  Proof &proof;
  const ASTContext &ast;
  llvm::DenseSet<std::pair<const Expr *, uint64_t>> seen;
};

} // namespace

void followElement(const Expr &value, ElementUse &use, const FunctionDecl &kernel, Proof &proof) {
  Follower(use, kernel, proof).follow(value, 0);
}

} // namespace warplint
