#include "plugin/host/library/types.h"

#include "plugin/host/owners.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace warplint::host {
namespace {

bool isIn(const Decl &declaration, StringRef library) {
  const NamespaceDecl *outermost = nullptr;
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope))
      outermost = space;
  return outermost && outermost->getName() == library;
}

bool isNamed(QualType type, StringRef library, std::initializer_list<StringRef> names) {
  const CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record && isIn(*record, library) && llvm::is_contained(names, record->getName());
}

bool allTypeArguments(const CXXRecordDecl &record, unsigned first,
                      llvm::function_ref<bool(QualType)> holds) {
  for (QualType type; !(type = typeArgument(record, first)).isNull(); ++first)
    if (!holds(type))
      return false;
  return true;
}

/// Whether the template arguments from `first` on are the default ones.
bool hasDefaults(const CXXRecordDecl &record, unsigned first) {
  return allTypeArguments(record, first, [](QualType type) {
    return isNamed(type, "std", {"allocator", "char_traits", "less", "hash", "equal_to"});
  });
}

/// Whether `type` is a struct without bases whose members all satisfy `holds`.
bool allMembers(QualType type, llvm::function_ref<bool(const FieldDecl &)> holds) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->isUnion() && !record->isDynamicClass() &&
         record->getNumBases() == 0 &&
         llvm::all_of(llvm::make_pointee_range(record->fields()), holds);
}

} // namespace

QualType typeArgument(const CXXRecordDecl &record, unsigned position) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (!instance || position >= instance->getTemplateArgs().size())
    return {};
  const TemplateArgument &argument = instance->getTemplateArgs()[position];
  return argument.getKind() == TemplateArgument::Type ? argument.getAsType() : QualType();
}

Family familyOf(const CXXRecordDecl *record) {
  QualType first = record ? typeArgument(*record, 0) : QualType();
  if (first.isNull() || !isSystem(*record) || !(isIn(*record, "std") || isIn(*record, "thrust")))
    return Family::None;
  auto isOneOf = [&](std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, record->getName());
  };
  if (isOneOf({"vector", "host_vector", "device_vector", "vector_base"})) {
    if (isNamed(typeArgument(*record, 1), "thrust", {"device_allocator"}))
      return Family::DeviceVector;
    return hasDefaults(*record, 1) && !first->isBooleanType() ? Family::Vector : Family::None;
  }
  if (isIn(*record, "thrust"))
    return isOneOf({"device_ptr", "pointer", "device_reference"}) ? Family::DevicePointer
                                                                  : Family::None;
  if (first->isCharType() && hasDefaults(*record, 1)) {
    if (isOneOf({"basic_string"}))
      return Family::String;
    if (isOneOf({"basic_istream", "basic_istringstream", "basic_stringstream"}))
      return Family::Stream;
  }
  if (isOneOf({"map", "unordered_map"}) && hasDefaults(*record, 2))
    return first->isIntegerType() || familyOf(first) == Family::String ? Family::Map : Family::None;
  if (isOneOf({"_Rb_tree_iterator", "_Rb_tree_const_iterator", "_Node_iterator",
               "_Node_const_iterator", "_Node_iterator_base"}))
    return Family::MapIterator;
  if (isOneOf({"unique_ptr", "shared_ptr", "__shared_ptr", "__shared_ptr_access"}))
    return Family::SmartPointer;
  return isOneOf({"allocator"}) ? Family::Allocator : Family::None;
}

bool isPlain(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record)
    return type->isScalarType();
  if (!record->hasDefinition())
    return false;
  if (record->isTriviallyCopyable() || familyOf(record) == Family::String)
    return true;
  if (isNamed(type, "std", {"pair"}))
    return allTypeArguments(*record, 0, isPlain);
  return !record->hasUserDeclaredCopyConstructor() && !record->hasUserDeclaredCopyAssignment() &&
         !record->hasUserDeclaredMoveOperation() && !record->hasUserDeclaredDestructor() &&
         allMembers(type, [](const FieldDecl &field) { return isPlain(field.getType()); });
}

bool hasPlainDefault(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record)
    return type->isScalarType();
  if (!record->hasDefinition())
    return false;
  if (record->hasTrivialDefaultConstructor() || familyOf(record) == Family::String)
    return true;
  return !record->hasUserDeclaredConstructor() && allMembers(type, [](const FieldDecl &field) {
    return !field.hasInClassInitializer() && !field.isBitField() &&
           hasPlainDefault(field.getType());
  });
}

bool hasQuietDestructor(QualType type) {
  // A struct may hold a vector of itself.
  llvm::SmallPtrSet<const CXXRecordDecl *, 4> seen;
  llvm::SmallVector<QualType> pending{type};
  while (!pending.empty()) {
    QualType part = pending.pop_back_val();
    const CXXRecordDecl *record = part->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!part.isDestructedType() || !seen.insert(record).second)
      continue;
    Family family = familyOf(record);
    if (family == Family::Vector || family == Family::Map) {
      llvm::append_values(pending, typeArgument(*record, 0), typeArgument(*record, 1));
    } else if (!llvm::is_contained({Family::Allocator, Family::String, Family::Stream}, family)) {
      if (!record || record->hasUserDeclaredDestructor())
        return false;
      for (const CXXBaseSpecifier &base : record->bases())
        pending.push_back(base.getType());
      for (const FieldDecl *field : record->fields())
        pending.push_back(field->getType());
    }
  }
  return true;
}

} // namespace warplint::host
