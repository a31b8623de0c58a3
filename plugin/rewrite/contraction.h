#pragma once

#include "plugin/rewrite/code.h"

namespace warplint {

/// A floating-point sum of two products, as in `a * b + c * d`; or null. The compiler fuses one of
/// them into the addition and rounds the other, and picks by the order of their operands' loads.
const clang::Expr *findSumOfProducts(const Code &code);

} // namespace warplint
