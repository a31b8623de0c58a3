#include "analysis/equivalence/code.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::equivalence {
namespace {

/// Carries roles from the uses of values back to the loads that give them, also through shared and
/// local variables.
class Roles {
public:
  explicit Roles(Code &code)
      : code(code), ofRegister(code.registers), ofObject(code.objects.size()) {}

  void assign() {
    for (const Branch &branch : code.branches)
      if (branch.leavesLoop)
        give(code.instructions[branch.at].a, {Kind::Bound});
    while (std::exchange(changed, false))
      for (const Instruction &at : llvm::reverse(code.instructions))
        passBack(at);
    for (const Instruction &at : code.instructions)
      if (readsMemory(at.op))
        settle(code.sites[at.number], at);
  }

private:
  using Kind = Role::Kind;

  void raise(Role &role, Role other) {
    if (other.kind > role.kind) {
      role = other;
      changed = true;
    }
  }

  void give(Register value, Role role) { raise(ofRegister[value.index], role); }

  void passBack(const Instruction &at) {
    Role role = at.result.index != 0 ? ofRegister[at.result.index] : Role{};
    Role integer = role.kind >= Kind::Index ? role : Role{Kind::Number};
    Format read = at.op == Op::Convert ? at.source : at.format;
    if (accessesMemory(at.op)) {
      const Site &site = code.sites[at.number];
      give(at.a, {Kind::Index});
      if (site.object != 0 && readsMemory(at.op))
        raise(ofObject[site.object], site.role.kind == Kind::None ? role : site.role);
      else if (site.object != 0)
        give(at.b, ofObject[site.object]);
    } else if (read != Format::Integer) {
      for (Register operand : {at.a, at.b, at.c})
        give(operand, {Kind::Real, read});
    } else if (at.op == Op::Move || at.op == Op::Or) {
      give(at.a, role);
      give(at.b, role);
    } else if (at.op == Op::ShiftLeft || at.op == Op::ShiftRight) {
      give(at.a, role.kind == Kind::None ? integer : role);
    } else if (at.op == Op::Select || at.op == Op::Shuffle) {
      give(at.b, role);
      give(at.c, at.op == Op::Select ? role : Role{Kind::Index});
    } else if ((at.op == Op::And && at.width > 1) || at.op == Op::Remainder) {
      // A truncation keeps the role, and a mask makes an index of any number.
      give(at.a, role.kind == Kind::Real || at.variant == 1 ? role : Role{Kind::Number});
    } else if (at.op <= Op::Extreme || at.op == Op::Convert) {
      give(at.a, integer);
      give(at.b, integer);
    }
  }

  void settle(Site &site, const Instruction &at) {
    if (site.role.kind == Kind::None && at.result.index != 0)
      site.role = ofRegister[at.result.index];
    if (site.role.kind == Kind::None)
      site.role = at.op == Op::Atomic || site.bytes < 4 ? Role{Kind::Number}
                                                        : Role{Kind::Real, Format::Float};
    site.role.bytes = site.role.kind == Kind::Real      ? widthOf(site.role.format) / 8
                      : site.role.kind == Kind::Pointer ? 8
                                                        : std::bit_floor(site.bytes);
  }

  Code &code;
  std::vector<Role> ofRegister, ofObject;
  bool changed = true;
};

} // namespace

void assignRoles(Code &code) { Roles(code).assign(); }

} // namespace warplint::equivalence
