#include "analysis/kernel/explainer.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

ArrayShape shapeOf(const Value *object) {
  const auto *array = dyn_cast_or_null<GlobalVariable>(object);
  if (!array)
    return {};
  ArrayShape shape{.isVariable = true,
                   .hasInitializer = array->hasDefinitiveInitializer(),
                   .isLocalTable = array->isConstant() && array->hasPrivateLinkage()};
  Type *type = array->getValueType();
  for (; type->isArrayTy(); type = type->getArrayElementType(), ++shape.dimensions)
    shape.rowLength = type->getArrayNumElements();
  if (!array->isDeclaration())
    shape.elementBytes = array->getDataLayout().getTypeAllocSize(type);
  return shape;
}

} // namespace

Explainer::Explainer(const Function &function, std::vector<const Value *> addresses, Names names,
                     Hints hints)
    : function(function), addresses(std::move(addresses)), names(std::move(names)),
      hints(std::move(hints)), plain{Indices(function)},
      named{Indices(plain.indices, [this](const Value *value) {
        return value->getType()->isIntegerTy() && !nameOf(value).empty();
      })} {}

std::string Explainer::hintedName(const Value *value) const {
  std::optional<ArgumentPlace> place =
      !hints.empty() && isa<LoadInst>(value) ? argumentPlaceOf(value) : std::nullopt;
  auto hint = place ? hints.find(*place) : hints.end();
  return hint == hints.end() ? "" : hint->second.name;
}

std::string Explainer::nameOf(const Value *value) const {
  std::string name = hintedName(value);
  return name.empty() ? names.of(value) : name;
}

const Roles &Explainer::roles() {
  if (lender)
    return lender->roles();
  if (!foundRoles)
    foundRoles.emplace(function, addresses, plain.indices, hints);
  return *foundRoles;
}

const Formula &Explainer::formulaOf(View &view, const Value *address) {
  auto [entry, isNew] = view.formulas.try_emplace(address);
  if (!isNew || !address)
    return entry->second;
  auto variableOf = [&](unsigned atom) {
    auto [known, isFirst] = view.variables.try_emplace(atom);
    const Value *value = view.indices.atom(atom);
    const Type *type = value->getType();
    if (isFirst)
      known->second = {.name = nameOf(value),
                       .preferredName =
                           hintedName(value).empty() ? names.preferred(value) : nameOf(value),
                       .variation = view.indices.variation(atom),
                       .bits = type->isIntegerTy() ? type->getIntegerBitWidth() : 0,
                       .isBase = type->isPointerTy() && !view.indices.isCounter(atom),
                       .argument = argumentPlaceOf(value),
                       .special = specialRegisterOf(value)};
    return &known->second;
  };
  const Polynomial &polynomial = view.indices.of(address);
  entry->second.constant = polynomial.constant;
  for (const auto &[monomial, coefficient] : polynomial.terms)
    append_range(entry->second.terms.emplace_back(Term{coefficient}).factors,
                 map_range(monomial, variableOf));
  return entry->second;
}

const Formula &Expression::formula() const {
  return explainer->formulaOf(explainer->plain, address);
}

const Formula &Expression::namedFormula() const {
  return explainer->formulaOf(explainer->named, address);
}

const ArrayShape &Expression::array() const {
  auto [entry, isNew] = explainer->arrays.try_emplace(object);
  if (isNew)
    entry->second = shapeOf(object);
  return entry->second;
}

std::optional<Record> Expression::record() const {
  const Value *pointer = address;
  for (; pointer && isa<GetElementPtrInst, CastInst>(pointer);
       pointer = cast<User>(pointer)->getOperand(0)) {
    const auto *step = dyn_cast<GetElementPtrInst>(pointer);
    if (!step)
      continue;
    for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
      auto *type = dyn_cast<StructType>(index.getIndexedType());
      if (!type || !type->hasName() || isa<Constant>(index.getOperand()))
        continue;
      // Clang calls the type "struct.geo::Point", and a second of that name "struct.geo::Point.3".
      return Record{type->getName().split('.').second.split('.').first.str(),
                    step->getDataLayout().getTypeAllocSize(type)};
    }
  }
  return std::nullopt;
}

uint64_t Expression::elementBytes(int64_t stride, unsigned accessBytes) const {
  const Value *pointer = address;
  while (const auto *step = dyn_cast_or_null<GetElementPtrInst>(pointer)) {
    Type *type = step->getResultElementType();
    uint64_t size = step->getDataLayout().getTypeAllocSize(type);
    if (!step->hasAllConstantIndices() && size != 0 && stride % static_cast<int64_t>(size) == 0)
      return type->isArrayTy() ? accessBytes : size;
    pointer = step->getPointerOperand();
  }
  return stride % accessBytes == 0 ? accessBytes : 1;
}

} // namespace warplint::engine
