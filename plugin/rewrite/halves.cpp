#include "plugin/rewrite/halves.h"

using namespace clang;

namespace warplint {

bool isHalf(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return llvm::is_contained({"__half", "__nv_bfloat16", "Half", "BFloat16", "half_t", "bfloat16_t"},
                            identifierOf(record)) &&
         isInLibrary(*record);
}

bool computesWithHalves(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return (isHalf(function.getReturnType()) ||
          (method && method->isInstance() && isHalf(method->getFunctionObjectParameterType())) ||
          llvm::any_of(function.parameters(), [](auto *it) { return isHalf(it->getType()); })) &&
         isInLibrary(function);
}

std::optional<Binary> binaryOf(const Stmt *statement) {
  if (const auto *full = dyn_cast<FullExpr>(statement))
    return binaryOf(full->getSubExpr());
  if (const auto *builtIn = dyn_cast<BinaryOperator>(statement))
    return Binary{builtIn, builtIn->getLHS(), builtIn->getRHS(), builtIn->getOpcode()};
  const auto *call = dyn_cast<CXXOperatorCallExpr>(statement);
  if (!call || !call->isInfixBinaryOp() || !call->getDirectCallee() ||
      llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, call->getOperator()) ||
      !computesWithHalves(*call->getDirectCallee()))
    return std::nullopt;
  return Binary{call, call->getArg(0), call->getArg(1),
                BinaryOperator::getOverloadedOpcode(call->getOperator())};
}

const Expr *beforeHalving(const Expr &value) {
  const Expr *bare = value.IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
  if (!isHalf(bare->getType()))
    return bare;
  if (const auto *conversion = dyn_cast<ExplicitCastExpr>(bare))
    return beforeHalving(*conversion->getSubExpr());
  if (const auto *built = dyn_cast<CXXConstructExpr>(bare); built && built->getNumArgs() == 1)
    return beforeHalving(*built->getArg(0));
  const auto *call = dyn_cast<CallExpr>(bare);
  return call && identifierOf(call->getDirectCallee()).starts_with("__float2")
             ? beforeHalving(*call->getArg(0))
             : bare;
}

} // namespace warplint
