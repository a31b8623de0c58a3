// Tensor cores' instructions, as loads, shuffles and products of scalars. A fragment is made of
// tiles of 8 lines: rows of A or C, or columns of B. Four lanes share a line, and each has one
// register of it, or for C two elements. The tiles along the lines come last:
//
//   A, 16x16 halves:  registers 0 2    lane 5 has row 1, columns 2 and 3, of each tile
//                               1 3

#include "analysis/equivalence/builder.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

struct Element {
  Type *type = nullptr;
  bool isSigned = true;
  /// For the floats that are held in an `i8`.
  Format narrow = Format::Integer;

  unsigned bits() const { return type->getPrimitiveSizeInBits(); }
  unsigned perRegister() const { return std::max(32 / bits(), 1U); }
};

Element elementNamed(Builder &builder, StringRef word) {
  return StringSwitch<Element>(word)
      .Case("f16", {builder.getHalfTy()})
      .Case("bf16", {builder.getBFloatTy()})
      .Case("tf32", {builder.getFloatTy()})
      .Case("f32", {builder.getFloatTy()})
      .Case("f64", {builder.getDoubleTy()})
      .Case("s32", {builder.getInt32Ty()})
      .Case("s8", {builder.getInt8Ty()})
      .Case("u8", {builder.getInt8Ty(), false})
      .Case("e4m3", {builder.getInt8Ty(), true, Format::E4M3})
      .Case("e5m2", {builder.getInt8Ty(), true, Format::E5M2})
      .Default({});
}

class Matrices {
public:
  Matrices(Builder &builder, ArrayRef<StringRef> words)
      : builder(builder), words(words), lane(builder.special("laneid")),
        line(builder.CreateLShr(lane, 2)), quarter(builder.CreateAnd(lane, 3)) {
    for (StringRef word : words) {
      if (Element element = elementNamed(builder, word); element.type)
        elements.push_back(element);
      else if (word.consume_front("m") && !word.consumeInteger(10, m) && word.consume_front("n") &&
               !word.consumeInteger(10, n) && word.consume_front("k"))
        word.consumeInteger(10, k);
    }
  }

  std::optional<IrList> lower(ArrayRef<Ir> x) {
    if (words[0].ends_with("matrix"))
      return m == 8 && n == 8 && has("b16") && words[0] != "movmatrix" ? std::optional(moveTiles(x))
                                                                       : std::nullopt;
    if (m * n * k == 0 || elements.empty() || has("satfinite") || has("sp") ||
        (k == 4 && elements.back().bits() != 64))
      return std::nullopt;
    if (words[0] == "mma")
      return elements.size() == 4 && has("row") && has("col")
                 ? multiply(elements[0], elements[1], elements[2], elements[3], x)
                 : std::nullopt;
    if (!has("mma"))
      return has("stride") ? std::optional(moveFragment(x)) : std::nullopt;
    // `wmma` names the types of D and C if the operands are halves, and else the operands'.
    if (Element half{builder.getHalfTy()}; elements.size() == 2)
      return multiply(elements[0], half, half, elements[1], x);
    Element sum = elementNamed(builder, elements[0].bits() == 8    ? "s32"
                                        : elements[0].bits() == 64 ? "f64"
                                                                   : "f32");
    return multiply(sum, elements[0], elements[0], sum, x);
  }

private:
  bool has(StringRef word) const { return is_contained(words, word); }
  Ir plus(Ir value, unsigned factor, unsigned offset) {
    return builder.CreateAdd(builder.CreateMul(value, builder.getInt32(factor)),
                             builder.getInt32(offset));
  }

  /// `wmma` has 8 registers for any operand of halves, and repeats those that it needs.
  unsigned registersOf(unsigned lines, Element element) const {
    return words[0] == "wmma" && element.type->isHalfTy() ? 8
                                                          : lines * k / 32 / element.perRegister();
  }

  void requireAligned(Ir row) {
    builder.CreateAlignedLoad(builder.getInt8Ty(), row, Align(16), true);
  }

  IrList packed(ArrayRef<Ir> values, Element element) {
    IrList registers;
    for (; !values.empty(); values = values.drop_front(element.perRegister()))
      registers.push_back(builder.pack(values.take_front(element.perRegister())));
    return registers;
  }

  IrList moveTiles(ArrayRef<Ir> x) {
    IrList results;
    Type *type = builder.getInt16Ty();
    for (unsigned tile = 0; tile < (has("x4") ? 4U : has("x2") ? 2U : 1U); ++tile) {
      IrList halves;
      for (unsigned half = 0; half < 2; ++half) {
        Ir along = plus(quarter, 2, half);
        Ir row = builder.shuffle(x[0], plus(has("trans") ? along : line, 1, 8 * tile));
        Ir address = builder.CreateGEP(type, row, has("trans") ? line : along);
        if (words[0] == "stmatrix") {
          builder.CreateStore(builder.part(x[1 + tile], type, half), address);
          continue;
        }
        if (half == 0)
          requireAligned(row);
        halves.push_back(builder.CreateLoad(type, address));
      }
      if (!halves.empty())
        results.push_back(builder.pack(halves));
    }
    return results;
  }

  /// The operands are the address, any values, and the stride.
  IrList moveFragment(ArrayRef<Ir> x) {
    Element element = elements[0];
    bool isOperand = has("a") || has("b");
    unsigned lines = has("b") ? n : m, run = isOperand ? element.perRegister() : 2;
    unsigned held = lines * (isOperand ? k : n) / 32;
    builder.effect(Op::SyncWarp, builder.getInt32(~0U));
    if (isOperand) {
      requireAligned(x[0]);
      requireAligned(builder.CreateGEP(element.type, x[0], x.back()));
    }
    IrList values;
    for (unsigned index = 0; index < held; ++index) {
      unsigned tile = index / run;
      Ir across = plus(line, 1, tile % (lines / 8) * 8),
         along = plus(quarter, run, tile / (lines / 8) * 4 * run + index % run);
      if (has("row") == has("b"))
        std::swap(across, along);
      Ir address = builder.CreateGEP(element.type, x[0],
                                     builder.CreateAdd(builder.CreateMul(across, x.back()), along));
      if (has("store"))
        builder.CreateStore(builder.part(x[1 + index / element.perRegister()], element.type,
                                         index % element.perRegister()),
                            address);
      else
        values.push_back(builder.CreateLoad(element.type, address));
    }
    builder.effect(Op::SyncWarp, builder.getInt32(~0U));
    IrList registers = packed(values, element);
    for (unsigned index = 0; isOperand && registers.size() < registersOf(lines, element); ++index)
      registers.push_back(Ir(registers[index]));
    return registers;
  }

  Ir widen(Ir value, Element from, Type *type) {
    if (from.narrow != Format::Integer)
      return builder.call(
          {.op = Op::Convert, .variant = static_cast<uint8_t>(toNearest), .source = from.narrow},
          type, value);
    return type->isIntegerTy() ? builder.CreateIntCast(value, type, from.isSigned)
                               : builder.convert(value, type);
  }

  /// The `k` elements of the line that starts at the lane `first`, in the tiles from `tile` on.
  IrList gather(ArrayRef<Ir> registers, Element element, Ir first, unsigned tile, unsigned lines,
                Type *type) {
    IrList values;
    for (unsigned word = 0; word < k / element.perRegister(); ++word) {
      Ir own = builder.reinterpret(registers[tile + word / 4 * (lines / 8)],
                                   builder.getIntNTy(std::max(element.bits(), 32U)));
      Ir whole = builder.shuffle(own, plus(first, 1, word % 4));
      for (unsigned index = 0; index < element.perRegister(); ++index)
        values.push_back(widen(builder.part(whole, element.type, index), element, type));
    }
    return values;
  }

  std::optional<IrList> multiply(Element d, Element a, Element b, Element c, ArrayRef<Ir> x) {
    unsigned ofA = registersOf(m, a), ofB = registersOf(n, b), held = m * n / 32;
    if (x.size() != ofA + ofB + held / c.perRegister())
      return std::nullopt;
    std::vector<IrList> rows, columns;
    for (unsigned tile = 0; tile < m / 8; ++tile)
      rows.push_back(gather(x, a, plus(line, 4, 0), tile, m, d.type));
    for (unsigned column = 0; column < n / 4; ++column)
      columns.push_back(
          gather(x.drop_front(ofA), b, plus(quarter, 8, column % 2 * 4), column / 2, n, d.type));
    IrList sums;
    for (unsigned index = 0; index < held; ++index) {
      Ir sum = widen(
          builder.part(x[ofA + ofB + index / c.perRegister()], c.type, index % c.perRegister()), c,
          d.type);
      for (auto [left, right] :
           zip(rows[index / 2 % (m / 8)], columns[index / 2 / (m / 8) * 2 + index % 2]))
        sum = d.type->isIntegerTy()
                  ? builder.CreateAdd(sum, builder.CreateMul(left, right))
                  : builder.arithmetic(Op::FloatFma, {left, right, sum}, toNearest, onTensorCores);
      sums.push_back(sum);
    }
    return packed(sums, d);
  }

  Builder &builder;
  ArrayRef<StringRef> words;
  Ir lane, line, quarter;
  unsigned m = 0, n = 0, k = 0;
  SmallVector<Element, 4> elements;
};

} // namespace

std::optional<IrList> lowerMatrix(Builder &builder, ArrayRef<StringRef> words,
                                  ArrayRef<Ir> operands) {
  return Matrices(builder, words).lower(operands);
}

} // namespace warplint::equivalence
