#include "analysis/machine/truth_table.h"

using namespace llvm;

namespace warplint::machine {
namespace {

constexpr std::array<uint8_t, 3> inputTables{0xf0, 0xcc, 0xaa};

/// A function as one operation on two simpler ones.
struct Recipe {
  unsigned cost = ~0U / 4;
  llvm::Instruction::BinaryOps operation = llvm::Instruction::And;
  uint8_t left = 0, right = 0;
};

std::array<Recipe, 256> findRecipes() {
  std::array<Recipe, 256> recipes;
  for (uint8_t table : {inputTables[0], inputTables[1], inputTables[2], uint8_t{0}, uint8_t{0xff}})
    recipes[table].cost = 0;
  for (bool changed = true; std::exchange(changed, false);)
    for (unsigned a = 0; a < 256; ++a)
      for (unsigned b = a; b < 256; ++b)
        for (auto [operation, table] : {std::pair{llvm::Instruction::And, a & b},
                                        {llvm::Instruction::Or, a | b},
                                        {llvm::Instruction::Xor, a ^ b}})
          // An inversion keeps a value linear, so it is cheaper.
          if (unsigned cost = recipes[a].cost + recipes[b].cost + (b == 0xff ? 1 : 2);
              cost < recipes[table].cost) {
            recipes[table] = {cost, operation, static_cast<uint8_t>(a), static_cast<uint8_t>(b)};
            changed = true;
          }
  return recipes;
}

Value *build(Builder &builder, uint8_t table, ArrayRef<Value *> inputs) {
  static const std::array<Recipe, 256> recipes = findRecipes();
  const Recipe &recipe = recipes[table];
  if (table == 0 || table == 0xff)
    return builder.number(table == 0 ? 0 : -1, inputs[0]->getType()->getIntegerBitWidth());
  if (recipe.cost == 0)
    return inputs[find(inputTables, table) - inputTables.begin()];
  Value *left = build(builder, recipe.left, inputs);
  return builder.CreateBinOp(recipe.operation, left, build(builder, recipe.right, inputs));
}

} // namespace

Value *applyTruthTable(Builder &builder, uint8_t table, std::array<Value *, 3> inputs) {
  // Inputs that are all zeros or all ones, or repeat another, drop out of the table.
  std::array<uint8_t, 3> columns;
  for (auto [column, input] : zip(columns, inputs)) {
    auto *fixed = dyn_cast<ConstantInt>(input);
    column = fixed && fixed->isZero()       ? 0
             : fixed && fixed->isMinusOne() ? 0xff
                                            : inputTables[find(inputs, input) - inputs.begin()];
  }
  uint8_t reduced = 0;
  for (unsigned row = 0; row < 8; ++row)
    reduced |= (table >> ((columns[0] >> row & 1) * 4 + (columns[1] >> row & 1) * 2 +
                          (columns[2] >> row & 1)) &
                1)
               << row;
  return build(builder, reduced, inputs);
}

} // namespace warplint::machine
