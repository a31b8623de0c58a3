#include "plugin/host/library/call.h"

#include <llvm/Support/Regex.h>

#include <cstdio>
#include <cstring>
#include <sstream>

using namespace clang;

namespace warplint::host {
namespace {

/// One conversion of a `scanf` format, with the text before it.
struct Directive {
  std::string format;
  bool assigns;
  /// Of a number or a character; 0 for a word.
  unsigned bytes;
};

/// None if the format has a conversion that is not modelled.
std::optional<std::vector<Directive>> directivesOf(StringRef format) {
  static const llvm::Regex directive(
      R"(^([^%]|%%)*%(\*?)([0-9]{0,4})(hh|h|ll|l|z|j|t)?([diuxXofegsc]|\[\^?[^]^][^]]*]))");
  std::vector<Directive> directives;
  for (llvm::SmallVector<StringRef, 6> parts; directive.match(format, &parts);) {
    StringRef size = parts[4];
    char conversion = parts[5].front();
    bool isText = StringRef("sc[").contains(conversion);
    bool isReal = StringRef("feg").contains(conversion);
    if ((isText && !size.empty()) || (conversion == 'c' && !parts[3].empty()) ||
        (isReal && !size.empty() && size != "l"))
      return std::nullopt;
    unsigned bytes = size.empty() ? 4 : size == "hh" ? 1 : size == "h" ? 2 : 8;
    directives.push_back({parts[0].str(), parts[2].empty(), isText ? conversion == 'c' : bytes});
    format = format.drop_front(parts[0].size());
  }
  return format.contains('%') ? std::nullopt : std::optional(std::move(directives));
}

template <class Number> std::optional<uint64_t> readBits(std::istream &stream) {
  Number number{};
  uint64_t bits = 0;
  if (!(stream >> number))
    return std::nullopt;
  std::memcpy(&bits, &number, sizeof number);
  return bits;
}

std::optional<uint64_t> readNumber(std::istream &stream, Format format) {
  bool isWide = format.bits == 64;
  if (format.bits < 32)
    return std::nullopt;
  if (format.kind == Format::Kind::Float)
    return isWide ? readBits<double>(stream) : readBits<float>(stream);
  if (format.kind == Format::Kind::Signed)
    return isWide ? readBits<int64_t>(stream) : readBits<int32_t>(stream);
  return isWide ? readBits<uint64_t>(stream) : readBits<uint32_t>(stream);
}

} // namespace

/// Known text is read by the C library's own `sscanf`, one checked directive at a time.
bool LibraryCall::invokeScanf() {
  size_t first = name == "scanf" ? 1 : 2;
  if (!isOneOf({"scanf", "fscanf", "sscanf"}) || arguments.size() < first)
    return false;
  Value given = textArgument(first - 1);
  std::optional<StringRef> format = given ? terms.charactersAt(given) : std::nullopt;
  std::optional<std::vector<Directive>> directives = format ? directivesOf(*format) : std::nullopt;
  ArrayRef<Value> targets = arguments.drop_front(first);
  if (!directives || std::cmp_greater(llvm::count_if(*directives, std::mem_fn(&Directive::assigns)),
                                      targets.size()))
    return false;

  Value source = name == "sscanf" ? textArgument(0) : nullptr;
  std::optional<StringRef> rest = source ? terms.charactersAt(source) : std::nullopt;
  int assigned = 0;
  for (const Directive &directive : *directives) {
    Value target = directive.assigns ? targets.consume_front() : nullptr;
    if (!rest) {
      if (target && directive.bytes == 0)
        memory.forgetBehind(target);
      else if (target)
        memory.store(target, directive.bytes, interpreter.newInput());
      continue;
    }
    std::vector<uint64_t> buffer(rest->size() / 8 + 1);
    std::string text = rest->str(), counting = directive.format + "%n";
    int used = -1;
    int status = target ? std::sscanf(text.c_str(), counting.c_str(), buffer.data(), &used)
                        : std::sscanf(text.c_str(), counting.c_str(), &used);
    if (used < 0)
      return give(terms.constant(status == EOF && assigned == 0 ? UINT32_MAX : assigned));
    rest = rest->drop_front(used);
    assigned += directive.assigns;
    if (target && directive.bytes != 0) {
      memory.store(target, directive.bytes, terms.constant(buffer[0]));
    } else if (target) {
      StringRef word = reinterpret_cast<const char *>(buffer.data());
      memory.write(target, word.size() + 1, memory.read(terms.text(word), word.size() + 1));
    }
  }
  return give(rest ? terms.constant(assigned) : interpreter.newInput());
}

bool LibraryCall::invokeStream() {
  if (name == ">>" && arguments.size() == 1)
    return extract(call.self, 0);
  // A mode other than the default may forbid reading.
  if (name != "construct" || arguments.size() != 2 || !isa<CXXDefaultArgExpr>(call.written[1]) ||
      familyOf(typeOf(0)) != Family::String)
    return false;
  memory.store(call.self, 8, textArgument(0));
  return true;
}

/// `stream >> argument`, into a number or a string.
bool LibraryCall::extract(Value stream, unsigned argument) {
  QualType type = typeOf(argument);
  std::optional<Format> format = interpreter.formatOf(type);
  if (!call.written[argument]->isLValue() ||
      !(format ? type->isArithmeticType() : familyOf(type) == Family::String))
    return false;
  std::optional<StringRef> text = terms.charactersAt(memory.load(stream, 8));
  std::istringstream reader(text.value_or("").str());
  Value value = nullptr;
  if (std::string word; !format && reader >> word)
    value = terms.text(word);
  else if (std::optional<uint64_t> bits = format ? readNumber(reader, *format) : std::nullopt)
    value = terms.constant(*bits);
  memory.store(stream, 8,
               value ? terms.text(reader.eof() ? "" : text->drop_front(reader.tellg()))
                     : terms.unknown());
  value = value ? value : interpreter.newInput();
  if (format)
    memory.store(arguments[argument], interpreter.sizeOf(type), value);
  else
    setString(arguments[argument], value);
  return give(stream);
}

} // namespace warplint::host
