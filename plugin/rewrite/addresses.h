#pragma once

#include "plugin/rewrite/proof.h"

namespace warplint {

/// Where an lvalue lies.
struct Address {
  /// The kernel's parameter that points there, or the variable that it is part of; null if unknown.
  const clang::VarDecl *root = nullptr;
  /// In bytes. Only its low bits tell anything.
  Value value = Value::any(64);
};

Address addressOf(const clang::Expr &object, Values &values);

/// The address that `element` would have with another index.
Address addressOf(const clang::ArraySubscriptExpr &element, const clang::Expr &index,
                  Values &values);

/// Whether two roots of addresses in `kernel` are shown never to reach the same bytes.
bool areDisjoint(const clang::VarDecl *first, const clang::VarDecl *second,
                 const clang::FunctionDecl &kernel, Proof &proof);

} // namespace warplint
