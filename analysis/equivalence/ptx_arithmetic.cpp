// The instructions of inline PTX that only compute.

#include "analysis/equivalence/ptx.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace warplint::equivalence {

std::optional<RoundingMode> PtxInstruction::rounding(StringRef suffix) const {
  for (StringRef word : drop_begin(statement.words))
    if (std::optional<RoundingMode> mode =
            word.consume_back(suffix) ? roundingNamed(word) : std::nullopt)
      return mode;
  return std::nullopt;
}

Ir PtxInstruction::readPart(unsigned index, PtxType type, unsigned part) {
  return type.count == 1 ? read(index, type.element)
                         : builder.part(word(index), type.element, part);
}

Ir PtxInstruction::finish(Ir value) {
  if (has("relu"))
    return builder.CreateSelect(
        builder.CreateFCmpUNO(value, value), value,
        builder.extreme(true, true, value, Constant::getNullValue(value->getType())));
  return has("sat") ? builder.saturate(value) : value;
}

Ir PtxInstruction::computeFloat(ArrayRef<Ir> x) {
  uint32_t number = anyOf({"approx", "full", "ftz"}).empty() ? 0 : approximate;
  RoundingMode mode = rounding().value_or(toNearest);
  if (x.size() == 1) {
    if (name == "neg" || name == "abs")
      return name == "neg" ? builder.CreateFNeg(x[0]) : builder.absolute(x[0]);
    return mode == toNearest ? builder.function(name == "ex2"   ? "exp2"
                                                : name == "lg2" ? "log2"
                                                                : name,
                                                x, number != 0)
                             : nullptr;
  }
  if (x.size() == 3)
    return name == "fma" || name == "mad" ? builder.arithmetic(Op::FloatFma, x, mode, number)
                                          : nullptr;
  if (x.size() != 2 || has("abs"))
    return nullptr;
  if (name == "min" || name == "max") {
    Ir extreme = builder.extreme(name == "max", true, x[0], x[1]);
    return has("NaN") ? builder.CreateSelect(builder.CreateFCmpUNO(x[0], x[1]),
                                             builder.CreateFAdd(x[0], x[1]), extreme)
                      : extreme;
  }
  if (name == "div")
    return builder.arithmetic(Op::FloatDivide, x, mode, number);
  if (name != "add" && name != "sub" && name != "mul")
    return nullptr;
  Ir second = name == "sub" ? builder.CreateFNeg(x[1]) : x[1];
  if (!rounding() && number == 0)
    return builder.fusable(name == "mul" ? BinaryOperator::FMul : BinaryOperator::FAdd, x[0],
                           second);
  return builder.arithmetic(name == "mul" ? Op::FloatMultiply : Op::FloatAdd, {x[0], second}, mode,
                            number);
}

/// The instructions on fields of bits, whose last operands have 32 bits whatever the type.
Ir PtxInstruction::computeBits(ArrayRef<Ir> x) {
  Type *type = types[0].element;
  bool isSigned = types[0].isSigned;
  Ir width = ConstantInt::get(type, type->getIntegerBitWidth()),
     ones = Constant::getAllOnesValue(type);
  auto shift = [&](Op op, Ir value, Ir distance, bool extends = false) {
    return builder.call({op, extends}, type, {value, distance});
  };
  auto byteOf = [&](Ir value) { return builder.CreateAnd(value, 255); };
  if ((name == "shl" || name == "shr") && x.size() == 2)
    return name == "shl" ? shift(Op::ShiftLeft, x[0], word(2))
                         : shift(Op::ShiftRight, x[0], word(2), isSigned);
  if (name == "bfe" && x.size() == 3) {
    Ir moved = shift(Op::ShiftRight, x[0], byteOf(x[1]), isSigned);
    Ir unwanted = builder.CreateSub(width, builder.extreme(false, false, byteOf(x[2]), width));
    return shift(Op::ShiftRight, shift(Op::ShiftLeft, moved, unwanted), unwanted, isSigned);
  }
  if (name == "bfi" && x.size() == 4) {
    Ir field = shift(Op::ShiftLeft, builder.CreateNot(shift(Op::ShiftLeft, ones, byteOf(x[3]))),
                     byteOf(x[2]));
    return builder.CreateOr(builder.CreateAnd(x[1], builder.CreateNot(field)),
                            builder.CreateAnd(shift(Op::ShiftLeft, x[0], byteOf(x[2])), field));
  }
  if (name == "bfind" && !isSigned && !has("shiftamt"))
    return builder.CreateAdd(
        builder.CreateSub(width, builder.call({Op::CountLeadingZeros}, type, x[0])), ones);
  if (name == "prmt" && x.size() == 3 && statement.words.size() == 2)
    return builder.permute(x[0], x[1], x[2]);
  if (name == "shf" && x.size() == 3)
    return builder.funnelShift(has("l"), x[0], x[1],
                               has("clamp") ? builder.extreme(false, false, x[2], width)
                                            : builder.CreateAnd(x[2], 31));
  if (name == "lop3" && x.size() == 4) {
    Ir result = Constant::getNullValue(type);
    for (unsigned row = 0; row < 8; ++row) {
      Ir term = builder.CreateNeg(builder.CreateAnd(builder.CreateLShr(x[3], row), 1));
      for (unsigned input = 0; input < 3; ++input)
        term = builder.CreateAnd(term,
                                 (row << input & 4) != 0 ? x[input] : builder.CreateNot(x[input]));
      result = builder.CreateOr(result, term);
    }
    return result;
  }
  if (name == "dp4a" && x.size() == 3 && types.size() == 2) {
    Ir sum = x[2];
    for (unsigned index = 0; index < 4; ++index) {
      auto factor = [&](unsigned which) {
        return builder.CreateIntCast(builder.part(x[which], builder.getInt8Ty(), index), type,
                                     types[which].isSigned);
      };
      sum = builder.CreateAdd(sum, builder.CreateMul(factor(0), factor(1)));
    }
    return sum;
  }
  return nullptr;
}

Ir PtxInstruction::computeInteger(ArrayRef<Ir> x) {
  Type *type = types[0].element;
  bool isSigned = types[0].isSigned;
  if (has("cc") || has("sat"))
    return nullptr;
  if ((name == "mul" && x.size() == 2) || (name == "mad" && x.size() == 3)) {
    Type *wide = has("wide") ? builder.getIntNTy(2 * type->getIntegerBitWidth()) : type;
    Ir product = has("hi") ? builder.call({Op::MultiplyHigh, isSigned}, type, x.take_front(2))
                           : builder.CreateMul(builder.CreateIntCast(x[0], wide, isSigned),
                                               builder.CreateIntCast(x[1], wide, isSigned));
    return name == "mul" ? product : builder.CreateAdd(product, read(3, wide));
  }
  if (name == "not" || name == "neg" || name == "abs")
    return name == "not"   ? builder.CreateNot(x[0])
           : name == "neg" ? builder.CreateNeg(x[0])
                           : builder.absolute(x[0]);
  if ((name == "min" || name == "max") && x.size() == 2)
    return builder.extreme(name == "max", isSigned, x[0], x[1]);
  Op op = StringSwitch<Op>(name)
              .Case("add", Op::Add)
              .Case("sub", Op::Subtract)
              .Case("div", Op::Divide)
              .Case("rem", Op::Remainder)
              .Case("and", Op::And)
              .Case("or", Op::Or)
              .Case("xor", Op::Xor)
              .Case("popc", Op::CountOnes)
              .Case("clz", Op::CountLeadingZeros)
              .Case("brev", Op::ReverseBits)
              .Default(Op::Unsupported);
  return op == Op::Unsupported || x.size() > 2 ? computeBits(x)
                                               : builder.call({op, isSigned}, type, x);
}

bool PtxInstruction::lowerArithmetic() {
  PtxType type = types[0];
  if (statement.operands.size() < 2)
    return false;
  if (name == "selp")
    return write(builder.CreateSelect(read(3, builder.getInt1Ty()), read(1, type.element),
                                      read(2, type.element)));
  IrList results;
  for (unsigned part = 0; part < type.count; ++part) {
    IrList x;
    for (unsigned index = 1; index < statement.operands.size(); ++index)
      x.push_back(readPart(index, type, part));
    // The instructions for video take their operands apart, and are only hashed.
    if (name.starts_with("v") && x.size() <= 3)
      return write(builder.call({Op::Opaque}, type.element, x, join(statement.words, ".")));
    Ir result = type.element->isIntegerTy() ? computeInteger(x) : computeFloat(x);
    if (!result)
      return false;
    results.push_back(finish(result));
  }
  return write(builder.pack(results));
}

bool PtxInstruction::lowerComparison() {
  PtxType type = types.back();
  bool isFloat = !type.element->isIntegerTy();
  StringRef relation = statement.words[1];
  relation = StringSwitch<StringRef>(relation)
                 .Case("lo", "lt")
                 .Case("ls", "le")
                 .Case("hi", "gt")
                 .Case("hs", "ge")
                 .Default(relation);
  std::string spelling = !isFloat            ? (relation == "eq" || relation == "ne" ? ""
                                                : type.isSigned                      ? "s"
                                                                                     : "u") +
                                                   relation.str()
                         : relation == "nan" ? "uno"
                         : relation == "num"
                             ? "ord"
                             : (relation.ends_with("u") ? "u" : "o") + relation.take_front(2).str();
  auto predicates = isFloat ? CmpInst::FCmpPredicates() : CmpInst::ICmpPredicates();
  auto predicate = find_if(predicates, [&](CmpInst::Predicate each) {
    return CmpInst::getPredicateName(each) == spelling;
  });
  if (predicate == predicates.end())
    return false;
  IrList results;
  for (unsigned part = 0; part < type.count; ++part)
    results.push_back(
        builder.CreateCmp(*predicate, readPart(1, type, part), readPart(2, type, part)));
  if (name == "setp" && type.count == 1)
    results.push_back(builder.CreateNot(results[0]));
  Type *target = type.count == 2 && types[0].count == 1 ? builder.getInt16Ty() : types[0].element;
  for (Ir &result : results) {
    if (!anyOf({"and", "or", "xor"}).empty())
      result = builder.CreateBinOp(has("and")  ? BinaryOperator::And
                                   : has("or") ? BinaryOperator::Or
                                               : BinaryOperator::Xor,
                                   result, read(3, builder.getInt1Ty()));
    if (name == "set")
      result = builder.CreateSelect(result,
                                    target->isIntegerTy() ? Constant::getAllOnesValue(target)
                                                          : ConstantFP::get(target, 1),
                                    Constant::getNullValue(target));
  }
  return name == "set" ? write(builder.pack(results)) : write(results);
}

bool PtxInstruction::lowerConversion() {
  if (types.size() != 2 || has("pack") || has("rs"))
    return false;
  PtxType to = types[0], from = types[1];
  auto isInteger = [](PtxType type) {
    return type.element->isIntegerTy() && type.narrow == Format::Integer;
  };
  if (has("tf32"))
    return has("rna") && write(builder.function("tf32", read(1, from.element)));
  if (isInteger(to) && isInteger(from)) {
    Ir value = builder.CreateIntCast(read(1, from.element), to.element, from.isSigned);
    return !has("sat") && write(builder.CreateIntCast(value, builder.getInt64Ty(), to.isSigned));
  }
  if (has("satfinite") && to.narrow == Format::Integer)
    return false;
  RoundingMode mode = rounding("i").value_or(rounding().value_or(toNearest));
  IrList results;
  for (unsigned part = 0; part < to.count; ++part) {
    // Of two sources, the first gives the upper half.
    Ir value = readPart(from.count == to.count ? 1 : 2 - part, from, part);
    if (to.narrow != Format::Integer || from.narrow != Format::Integer) {
      bool narrows = to.narrow != Format::Integer;
      value = builder.call({Op::Convert, static_cast<uint8_t>(mode), to.narrow, from.narrow},
                           to.element, narrows ? finish(value) : value);
      results.push_back(narrows ? value : finish(value));
    } else if (isInteger(to)) {
      results.push_back(builder.CreateIntCast(builder.convert(value, to.element, to.isSigned, mode),
                                              builder.getInt64Ty(), to.isSigned));
    } else {
      results.push_back(
          finish(builder.convert(rounding("i") ? builder.roundToWhole(value, mode) : value,
                                 to.element, from.isSigned, mode)));
    }
  }
  return write(builder.pack(results));
}

} // namespace warplint::equivalence
