#pragma once

#include <vector>

namespace clang {
class ASTContext;
class CastExpr;
class Decl;
class Expr;
} // namespace clang

namespace warplint {

/// To Clang, `(float4 &)p[i]` and `*(float4 *)row.v` are as aligned as the float that they start
/// at, and take four accesses. nvcc believes the cast, and makes one. While this object lives, the
/// AST hides from CodeGen where such a cast's operand comes from.
class BelievedCasts {
public:
  explicit BelievedCasts(clang::ASTContext &ast) : ast(ast) {}
  BelievedCasts(const BelievedCasts &) = delete;
  BelievedCasts &operator=(const BelievedCasts &) = delete;
  ~BelievedCasts();

  void believeIn(const clang::Decl &definition);

private:
  clang::ASTContext &ast;
  /// The casts that were changed, with their own operands.
  std::vector<std::pair<clang::CastExpr *, clang::Expr *>> changed;
};

} // namespace warplint
