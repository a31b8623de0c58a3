#include "plugin/host/library/call.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <bit>
#include <cerrno>
#include <cmath>

using namespace clang;

namespace warplint::host {
namespace {

using Kind = Format::Kind;

/// A function that terms have no operation for, by the C library that the program will call too.
template <class Real> std::optional<Real> computeReal(StringRef name, Real x, Real y) {
  Real result = llvm::StringSwitch<Real>(name)
                    .Case("pow", std::pow(x, y))
                    .Case("exp", std::exp(x))
                    .Case("exp2", std::exp2(x))
                    .Case("cbrt", std::cbrt(x))
                    .Case("trunc", std::trunc(x))
                    .Case("fmod", std::fmod(x, y))
                    .Case("fabs", std::fabs(x))
                    .Default(NAN);
  return std::isnan(result) ? std::nullopt : std::optional(result);
}

std::optional<uint64_t> computeBits(StringRef name, Format format, uint64_t x, uint64_t y) {
  if (format.bits == 64) {
    std::optional result = computeReal(name, std::bit_cast<double>(x), std::bit_cast<double>(y));
    return result ? std::optional(std::bit_cast<uint64_t>(*result)) : std::nullopt;
  }
  auto real = [](uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); };
  std::optional result = computeReal(name, real(x), real(y));
  return result ? std::optional<uint64_t>(std::bit_cast<uint32_t>(*result)) : std::nullopt;
}

struct Parsed {
  uint64_t bits = 0;
  /// How many characters were read.
  size_t length = 0;
  bool isInRange = true;
};

Parsed parseNumber(const std::string &text, Format format, int base) {
  Parsed parsed;
  char *end = nullptr;
  errno = 0;
  if (format.kind == Kind::Float) {
    parsed.bits = format.bits == 32 ? std::bit_cast<uint32_t>(std::strtof(text.c_str(), &end))
                                    : std::bit_cast<uint64_t>(std::strtod(text.c_str(), &end));
  } else if (format.kind == Kind::Signed) {
    int64_t number = std::strtoll(text.c_str(), &end, base);
    parsed.isInRange = llvm::isIntN(format.bits, number);
    parsed.bits = number & llvm::maskTrailingOnes<uint64_t>(format.bits);
  } else {
    parsed.bits = std::strtoull(text.c_str(), &end, base);
  }
  parsed.isInRange &= errno == 0;
  parsed.length = end ? end - text.c_str() : 0;
  return parsed;
}

} // namespace

bool LibraryCall::invokeMath() {
  QualType type = call.callee->getReturnType();
  std::optional<Format> format = interpreter.formatOf(type);
  if (!format || arguments.empty() || arguments.size() > 2 ||
      !llvm::all_of(call.written, [&](const Expr *argument) {
        return argument->isPRValue() && argument->getType()->isArithmeticType();
      }))
    return false;
  Value first = interpreter.convert(arguments.front(), typeOf(0), type);
  Value last = interpreter.convert(arguments.back(), typeOf(arguments.size() - 1), type);
  if (format->kind != Kind::Float) {
    Value less = terms.apply(Opcode::Less, *format, first, last);
    if (arguments.size() == 2 && isOneOf({"min", "max"}))
      return give(name == "min" ? terms.choice(less, first, last)
                                : terms.choice(less, last, first));
    if (isOneOf({"abs", "labs", "llabs"}))
      return give(terms.choice(terms.apply(Opcode::Less, *format, first, terms.constant(0)),
                               terms.apply(Opcode::Subtract, *format, terms.constant(0), first),
                               first));
    Value bits = arguments[0];
    StringRef stem = name.rtrim('l');
    if (!llvm::is_contained({"popcount", "clz", "ctz"}, stem) || arguments.size() != 1)
      return false;
    if (std::optional<Format> counted = interpreter.formatOf(typeOf(0)); counted && stem == "clz")
      return give(terms.apply(Opcode::LeadingZeros, *counted, bits));
    if (!bits->isConstant() || bits->value == 0)
      return give(remembered(name, bits));
    return give(terms.constant(stem == "popcount" ? std::popcount(bits->value)
                                                  : std::countr_zero(bits->value)));
  }

  StringRef stem = name;
  stem.consume_back("f");
  for (auto [written, opcode] : {std::pair("ceil", Opcode::Ceil),
                                 {"floor", Opcode::Floor},
                                 {"round", Opcode::Round},
                                 {"sqrt", Opcode::Sqrt},
                                 {"log", Opcode::Log},
                                 {"log2", Opcode::Log2},
                                 {"log10", Opcode::Log10},
                                 {"fmin", Opcode::Minimum},
                                 {"fmax", Opcode::Maximum}})
    if (stem == written)
      return give(terms.apply(opcode, *format, first, arguments.size() == 2 ? last : nullptr));
  // Powers of two round sizes. Others are mostly a kernel's factors, which would overflow at the
  // sizes that are assumed, so they stay unknowns of their own.
  Value two = terms.convert(terms.constant(2), {}, *format);
  if ((stem == "pow" && first == two) || (stem == "exp2" && !first->isConstant()))
    return give(terms.apply(Opcode::Power, *format, two, last));
  if (!computeReal(stem, 1.0, 1.0))
    return false;
  std::optional<uint64_t> result = first->isConstant() && last->isConstant()
                                       ? computeBits(stem, *format, first->value, last->value)
                                       : std::nullopt;
  return give(result ? terms.constant(*result)
                     : remembered(stem + llvm::Twine(unsigned{format->bits}), {first, last}));
}

/// `atoi`, `strtol`, `std::stoi` and their kin. One word gives one unknown, whichever reads it.
bool LibraryCall::invokeConversion() {
  bool isOfString = isOneOf({"stoi", "stol", "stoll", "stoul", "stoull", "stof", "stod"});
  if (!isOfString && !isOneOf({"atoi", "atol", "atoll", "atof", "strtol", "strtoll", "strtoul",
                               "strtoull", "strtof", "strtod", "strtoimax", "strtoumax"}))
    return false;
  std::optional<Format> format = interpreter.formatOf(call.callee->getReturnType());
  Value text = arguments.empty() ? nullptr : textArgument(0);
  Value base = arguments.size() > 2 ? arguments[2] : terms.constant(10);
  if (!format || !text || !base->isConstant())
    return false;
  std::string key =
      llvm::utostr(std::bit_cast<uint16_t>(*format)) + " " + llvm::utostr(base->value);
  auto read = [&](bool givesLength) {
    return onTexts((givesLength ? "digits " : "number ") + key, text, [&](Texts known) -> Value {
      Parsed parsed = parseNumber(known[0].str(), *format, static_cast<int>(base->value));
      // There `std::stoi` throws.
      if (!parsed.isInRange || (isOfString && parsed.length == 0))
        return nullptr;
      return terms.constant(givesLength ? parsed.length : parsed.bits);
    });
  };
  if (arguments.size() > 1 && !arguments[1]->isConstant(0))
    memory.store(arguments[1], 8,
                 isOfString ? read(true) : terms.apply(Opcode::Add, {}, arguments[0], read(true)));
  return give(read(false));
}

} // namespace warplint::host
