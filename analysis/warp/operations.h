#pragma once

#include "analysis/warp/box.h"
#include "analysis/warp/code.h"

namespace warplint::engine {

/// The operands of one operation. Each function below computes all 32 lanes of `out`, and narrows
/// the box until `out` is right throughout it for the lanes in `active`.
struct Operands {
  const Operation &operation;
  const Lanes &a, &b, &c;
  LaneMask active;
  Box &box;
};

/// From `Opcode::Add` to `Opcode::Xor`.
void arithmetic(Lanes &out, const Operands &in);
void compare(Lanes &out, const Operands &in);
void select(Lanes &out, const Operands &in);
void resize(Lanes &out, const Operands &in);
void bitFunction(Lanes &out, const Operands &in);
void floatFunction(Lanes &out, const Operands &in);
void floatCompare(Lanes &out, const Operands &in);
void shuffle(Lanes &out, const Operands &in);
void isInSpace(Lanes &out, const Operands &in);

void split(Lanes &out, const Operands &in);
/// With `staysApart`, lanes do not regroup where they need not.
void join(Lanes &out, const Operands &in, bool staysApart);
void match(Lanes &out, const Operands &in);
void reduce(Lanes &out, const Operands &in);
void ballot(Lanes &out, const Operands &in);

/// Gives the lanes in `taken` their values in `from`, and leaves those in `kept` alone.
void blend(Lanes &into, const Lanes &from, LaneMask taken, LaneMask kept, Box &box);

} // namespace warplint::engine
