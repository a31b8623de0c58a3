// The constants are from kernels/engines.cu on an H100.

#include "analysis/machine/matrices.h"

using namespace llvm;

namespace warplint::machine {
namespace {

struct Shape {
  unsigned m = 0, n = 0, k = 0;
};

/// `64x128x16`, or `16816` for 16 x 8 x 16.
std::optional<Shape> shapeIn(StringRef text) {
  Shape shape;
  if (text.contains('x')) {
    if (text.consumeInteger(10, shape.m) || !text.consume_front("x") ||
        text.consumeInteger(10, shape.n) || !text.consume_front("x"))
      return std::nullopt;
  } else if (text.starts_with("168") || text.starts_with("88")) {
    shape = {text[0] == '1' ? 16U : 8U, 8};
    text = text.drop_front(shape.m == 16 ? 3 : 2);
  }
  return shape.m == 0 || text.getAsInteger(10, shape.k) ? std::nullopt : std::optional(shape);
}

unsigned elementBits(const Instruction &instruction) {
  switch (instruction.name[0]) {
  case 'H':
    return instruction.has("TF32") ? 32 : 16;
  case 'B':
    return 1;
  default:
    return instruction.name[0] == 'O' || instruction.has("S4") || instruction.has("U4") ? 4 : 8;
  }
}

/// A warpgroup's product is 32 bytes deep whatever its type. For each warp, an SM takes a cycle for
/// 8 columns, or if that is longer, for 16 of the rows that come from shared memory.
double warpgroupUnits(const Instruction &instruction, const Shape &shape) {
  constexpr double unitsOfCycle = 2.0 / 3;
  bool isLeftShared =
      instruction.operands.size() > 1 && instruction.operands[1].kind != Operand::Kind::Register;
  return std::max(shape.n / 8.0, (shape.n + (isLeftShared ? shape.m : 0)) / 16.0) * unitsOfCycle;
}

} // namespace

std::optional<PipeWork> matrixWorkOf(const Instruction &instruction, unsigned capability) {
  std::optional<Shape> shape;
  for (StringRef modifier : instruction.modifiers)
    if (!shape && instruction.name.ends_with("MMA"))
      shape = shapeIn(modifier);
  if (!shape)
    return std::nullopt;
  if (instruction.name.ends_with("GMMA"))
    return PipeWork{Pipe::Tensor, warpgroupUnits(instruction, *shape)};
  double products = 1.0 * shape->m * shape->n * shape->k / (instruction.has("SP") ? 2 : 1);
  // Only its largest shapes let a GPU's tensor cores do twice the doubles of its plain units.
  if (instruction.name == "DMMA")
    return PipeWork{Pipe::Double,
                    products / warpSize / (shape->m == 16 || capability == 80 ? 2 : 1)};
  constexpr double bitsOfUnit = 16 * 8 * 16 * 16;
  return PipeWork{Pipe::Tensor, products * elementBits(instruction) / bitsOfUnit};
}

} // namespace warplint::machine
