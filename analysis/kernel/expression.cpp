// What the types and the debug locations around an address tell of it.

#include "analysis/kernel/explainer.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// The module's list of declared structs: a value of the type, then the members of its `Record`.
constexpr StringRef recordList = "warplint.records";

std::optional<Record> recordOf(const Module &module, Type *type) {
  const NamedMDNode *records = module.getNamedMetadata(recordList);
  if (!records || !type->isStructTy())
    return std::nullopt;
  for (const MDNode *node : records->operands()) {
    auto number = [&](unsigned n) {
      return mdconst::extract<ConstantInt>(node->getOperand(n))->getZExtValue();
    };
    if (mdconst::extract<Constant>(node->getOperand(0))->getType() == type)
      return Record{cast<MDString>(node->getOperand(1))->getString().str(), number(2), number(3),
                    number(4) != 0, number(5) != 0};
  }
  return std::nullopt;
}

ArrayShape shapeOf(const Value *object) {
  const auto *array = dyn_cast_or_null<GlobalVariable>(object);
  if (!array)
    return {};
  ArrayShape shape{.isVariable = true,
                   .alignment = array->getAlign().valueOrOne().value(),
                   .isLocalTable = array->isConstant() && array->hasPrivateLinkage()};
  Type *type = array->getValueType();
  if (!type->isSized())
    return shape;
  shape.bytes = array->getDataLayout().getTypeAllocSize(type);
  for (; type->isArrayTy(); type = type->getArrayElementType(), ++shape.dimensions)
    shape.rowLength = type->getArrayNumElements();
  shape.elementBytes = array->getDataLayout().getTypeAllocSize(type);
  return shape;
}

} // namespace

void declareRecord(Module &module, StructType &type, const Record &record) {
  LLVMContext &context = module.getContext();
  SmallVector<Metadata *, 6> members{ConstantAsMetadata::get(PoisonValue::get(&type)),
                                     MDString::get(context, record.name)};
  for (uint64_t number :
       {record.bytes, record.alignment, uint64_t{record.isPacked}, uint64_t{record.isFromLibrary}})
    members.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(context), number)));
  module.getOrInsertNamedMetadata(recordList)->addOperand(MDNode::get(context, members));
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
      // `__half` and its kin only wrap a scalar.
      auto *type = dyn_cast<StructType>(index.getIndexedType());
      if (!type || isa<Constant>(index.getOperand()) ||
          (type->getNumElements() == 1 && !type->getElementType(0)->isAggregateType()))
        continue;
      if (std::optional<Record> record = recordOf(*step->getModule(), type))
        return record;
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

std::string Expression::scalarType() const {
  const auto *step = dyn_cast_or_null<GetElementPtrInst>(address);
  for (; step; step = dyn_cast<GetElementPtrInst>(step->getPointerOperand()))
    if (std::optional<Record> record = recordOf(*step->getModule(), step->getResultElementType());
        record && record->isFromLibrary && is_contained({"__half", "__nv_bfloat16"}, record->name))
      return record->name == "__half" ? "half" : record->name;
  if (!isa_and_nonnull<Instruction, llvm::Argument>(address))
    return "";
  for (const User *user : address->users()) {
    const Type *type =
        getLoadStorePointerOperand(user) == address ? getLoadStoreType(user) : nullptr;
    if (type)
      return type->isFloatTy()       ? "float"
             : type->isDoubleTy()    ? "double"
             : type->isIntegerTy(8)  ? "char"
             : type->isIntegerTy(16) ? "short"
             : type->isIntegerTy(32) ? "int"
             : type->isIntegerTy(64) ? "longlong"
                                     : "";
  }
  return "";
}

std::vector<Frame> Expression::frames() const {
  std::vector<Frame> frames;
  auto add = [&](const Value *value) {
    const auto *instruction = dyn_cast<Instruction>(value);
    for (const DILocation *at = instruction ? instruction->getDebugLoc().get() : nullptr; at;
         at = at->getInlinedAt())
      frames.push_back({at->getScope()->getSubprogram()->getName().str(), at->getFilename().str()});
  };
  if (isa_and_nonnull<Instruction>(address)) {
    add(address);
    for_each(address->users(), add);
  }
  return frames;
}

} // namespace warplint::engine
