#include "plugin/host/branches.h"

#include <llvm/Support/MathExtras.h>

namespace warplint::host {

void Branches::noteLaunch(const Fact *path) {
  while (path && !std::exchange(at(*path).launches[path->holds], true))
    path = path->earlier;
}

bool Branches::isGuess(const Fact *path) {
  llvm::SmallVector<const Fact *> open;
  for (; path && !guesses.contains(path); path = path->earlier)
    open.push_back(path);
  bool isGuessed = path && guesses[path];
  for (const Fact *fact : llvm::reverse(open)) {
    const Branch &branch = at(*fact);
    isGuessed |=
        !branch.isTaken[fact->holds] && (branch.isOptional || branch.launches[!fact->holds]);
    guesses[fact] = isGuessed;
  }
  return isGuessed;
}

uint64_t tripsOf(Value condition, const ChangingValues &changing) {
  // `i <= n` is `!(n < i)`.
  bool isNegated = condition->isOperation(Opcode::Equal) && condition->operands[1]->isConstant(0);
  Value less = isNegated ? condition->operands[0] : condition;
  if (!less->isOperation(Opcode::Less) || less->format.kind == Format::Kind::Float)
    return 0;
  bool isOnLeft = less->operands[1]->isConstant();
  Value counter = less->operands[!isOnLeft], bound = less->operands[isOnLeft];
  if (counter->isOperation(Opcode::Convert))
    counter = counter->operands[0];
  auto [first, next] = changing.lookup(counter);
  if (!bound->isConstant() || !next || !first->isConstant() ||
      !(next->isOperation(Opcode::Add) || next->isOperation(Opcode::Subtract)) ||
      next->format.kind == Format::Kind::Float || next->operands[0] != counter ||
      !next->operands[1]->isConstant())
    return 0;

  auto number = [](Value constant, Format format) -> __int128 {
    if (format.kind == Format::Kind::Signed)
      return llvm::SignExtend64(constant->value, format.bits);
    return constant->value;
  };
  int direction = isOnLeft != isNegated ? 1 : -1;
  __int128 step = number(next->operands[1], {Format::Kind::Signed, next->format.bits}) *
                  (next->opcode == Opcode::Add ? direction : -direction);
  __int128 distance =
      (number(bound, less->format) - number(first, next->format)) * direction + isNegated;
  return step > 0 && distance > 0 ? static_cast<uint64_t>((distance + step - 1) / step) : 0;
}

} // namespace warplint::host
