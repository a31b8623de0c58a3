#include "plugin/examine/arguments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace warplint {
namespace {

/// A part of a parameter.
struct Part {
  QualType type;
  uint64_t offset = 0;
};

llvm::StringRef takeWord(llvm::StringRef &path) {
  llvm::StringRef word = path.take_front(path.find_first_of(".["));
  path = path.drop_front(word.size());
  return word;
}

std::optional<Part> findMember(const ASTContext &ast, Part whole, llvm::StringRef name) {
  const CXXRecordDecl *record = whole.type->getAsCXXRecordDecl();
  if (record == nullptr || !record->isCompleteDefinition())
    return std::nullopt;
  for (const FieldDecl *field : record->fields()) {
    Part part{field->getType(), whole.offset + ast.getFieldOffset(field) / 8};
    if (field->getName() == name && !field->isBitField())
      return part;
    if (field->isAnonymousStructOrUnion())
      if (std::optional<Part> inner = findMember(ast, part, name))
        return inner;
  }
  for (const CXXBaseSpecifier &base : record->bases()) {
    if (base.isVirtual())
      continue;
    CharUnits at =
        ast.getASTRecordLayout(record).getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
    if (auto inner = findMember(ast, {base.getType(), whole.offset + at.getQuantity()}, name))
      return inner;
  }
  return std::nullopt;
}

std::optional<Part> follow(const ASTContext &ast, Part part, llvm::StringRef path) {
  if (path.empty())
    return part;
  if (path.consume_front(".")) {
    std::optional<Part> member = findMember(ast, part, takeWord(path));
    return member ? follow(ast, *member, path) : std::nullopt;
  }
  const ConstantArrayType *array = ast.getAsConstantArrayType(part.type);
  uint64_t index = 0;
  if (array == nullptr || !path.consume_front("[") || path.consumeInteger(10, index) ||
      !path.consume_front("]") || index >= array->getZExtSize())
    return std::nullopt;
  QualType element = array->getElementType();
  return follow(ast, {element, part.offset + index * ast.getTypeSize(element) / 8}, path);
}

/// Fills in `field`, or says what was expected instead of `text`.
const char *parseValueOf(QualType type, llvm::StringRef text, ArgumentField &field) {
  if (type->isPointerType())
    return parseValue(ValueType::Pointer, text, field);
  if (field.bytes > 8 || !(type->isIntegralOrEnumerationType() || type->isRealFloatingType()))
    return "its members one by one, as in view.pitch=640";
  if (type->isRealFloatingType()) {
    // A `__bf16` is the upper half of a float.
    ArgumentField wide{.bytes = type->isBFloat16Type() ? 4 : field.bytes};
    const char *expected = parseValue(ValueType::Real, text, wide);
    field.value = wide.value >> 8 * (wide.bytes - field.bytes);
    return expected;
  }
  if (const auto *enumeration = dyn_cast_or_null<EnumDecl>(type->getAsTagDecl()))
    for (const EnumConstantDecl *constant : enumeration->enumerators())
      if (constant->getName() == text) {
        field.value = constant->getInitVal().extOrTrunc(field.bytes * 8).getZExtValue();
        return nullptr;
      }
  return parseValue(type->isBooleanType()                      ? ValueType::Boolean
                    : type->isSignedIntegerOrEnumerationType() ? ValueType::Signed
                                                               : ValueType::Unsigned,
                    text, field);
}

} // namespace

llvm::Expected<std::optional<ArgumentValue>>
parseArgument(const FunctionDecl &kernel, llvm::StringRef name, llvm::StringRef text) {
  const ASTContext &ast = kernel.getASTContext();
  llvm::StringRef path = name;
  llvm::StringRef first = takeWord(path);
  for (auto [position, parameter] : llvm::enumerate(kernel.parameters())) {
    bool isNamed = parameter->getName() == first || std::to_string(position + 1) == first;
    std::optional<Part> part = isNamed ? follow(ast, {parameter->getType()}, path) : std::nullopt;
    if (!part)
      continue;
    ArgumentField field{static_cast<uint32_t>(part->offset),
                        static_cast<uint32_t>(ast.getTypeSize(part->type) / 8)};
    if (const char *expected = parseValueOf(part->type, text.trim(), field))
      return llvm::createStringError("bad value '" + text + "' for '" + name + "' of type '" +
                                     part->type.getAsString(ast.getPrintingPolicy()) +
                                     "': expected " + expected);
    return ArgumentValue{static_cast<unsigned>(position), field};
  }
  return std::nullopt;
}

} // namespace warplint
