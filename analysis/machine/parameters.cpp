#include "analysis/machine/parameters.h"

#include "analysis/kernel/indices.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace warplint::machine {
namespace {

Type *typeOf(const llvm::Argument &argument) {
  return argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
}

} // namespace

Function *Parameters::declare(llvm::Module &module, StringRef name,
                              ArrayRef<Parameter> parameters) {
  LLVMContext &context = module.getContext();
  std::vector<Type *> types(parameters.size(), PointerType::getUnqual(context));
  Function *function = Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                        Function::ExternalLinkage, name, module);
  for (auto [argument, parameter] : zip(function->args(), parameters))
    argument.addAttr(llvm::Attribute::getWithByValType(
        context, ArrayType::get(Type::getInt8Ty(context), parameter.bytes)));
  BasicBlock::Create(context, "", function);
  return function;
}

bool Parameters::fit(ArrayRef<Parameter> parameters, const Function &source) {
  return equal(
      parameters, source.args(), [&](const Parameter &parameter, const llvm::Argument &argument) {
        return parameter.bytes == source.getDataLayout().getTypeAllocSize(typeOf(argument));
      });
}

Parameters::Parameters(Builder &builder, ArrayRef<Parameter> parameters, const Function *source)
    : builder(builder), parameters(parameters), hasTypes(source != nullptr) {
  for (unsigned position = 0; position < parameters.size(); ++position) {
    auto [start, bytes] = parameters[position];
    unsigned width =
        bytes <= 8 && std::has_single_bit(bytes) ? bytes : std::min(4U, bytes & -bytes);
    if (source)
      addScalars(typeOf(*source->getArg(position)), {position, 0}, source->getDataLayout());
    for (unsigned at = 0; at < bytes && !source; at += width)
      scalars[start + at] = {{position, at}, width, builder.getIntNTy(8 * width)};
  }
}

void Parameters::addScalars(Type *type, engine::ArgumentPlace place, const DataLayout &layout) {
  auto [position, offset] = place;
  unsigned bytes = layout.getTypeAllocSize(type);
  if (auto *record = dyn_cast<StructType>(type)) {
    for (auto [number, field] : enumerate(record->elements()))
      addScalars(field,
                 {position, offset + layout.getStructLayout(record)->getElementOffset(number)},
                 layout);
    // A union has the type of one member, in whose padding the others may lie.
    if (record->hasName() && record->getName().starts_with("union."))
      fillGaps(place, bytes);
  } else if (type->isArrayTy() || type->isVectorTy() || bytes > 8) {
    Type *element = type->getNumContainedTypes() != 0 ? type->getContainedType(0)
                                                      : Type::getInt64Ty(type->getContext());
    for (unsigned at = 0; at < bytes; at += layout.getTypeAllocSize(element))
      addScalars(element, {position, offset + at}, layout);
  } else {
    scalars[parameters[position].offset + offset] = {place, bytes,
                                                     type->isPointerTy() ? builder.getPtrTy()
                                                     : type->isFloatTy() ? builder.getFloatTy()
                                                     : type->isDoubleTy()
                                                         ? builder.getDoubleTy()
                                                         : builder.getIntNTy(8 * bytes)};
  }
}

void Parameters::fillGaps(engine::ArgumentPlace place, unsigned bytes) {
  uint64_t start = parameters[place.first].offset + place.second;
  for (unsigned at = 0; at < bytes;) {
    unsigned width = 4;
    auto next = scalars.lower_bound(start + at);
    uint64_t gap = next == scalars.end() ? bytes - at : next->first - start - at;
    if (gap != 0) {
      while (width > std::min<uint64_t>(gap, bytes - at) || at % width != 0)
        width /= 2;
      scalars[start + at] = {{place.first, place.second + at}, width, builder.getIntNTy(8 * width)};
    }
    at += scalars[start + at].bytes;
  }
}

bool Parameters::contains(uint64_t offset) const {
  return !parameters.empty() && offset >= parameters.front().offset &&
         offset < parameters.back().offset + parameters.back().bytes;
}

Value *Parameters::load(Scalar &scalar) {
  if (scalar.value)
    return scalar.value;
  IRBuilderBase::InsertPointGuard back(builder);
  BasicBlock &entry = builder.function.getEntryBlock();
  builder.SetInsertPoint(&entry, entry.begin());
  Value *address = builder.CreateConstInBoundsGEP1_32(
      builder.getInt8Ty(), builder.function.getArg(scalar.place.first), scalar.place.second);
  return scalar.value = builder.CreateBitOrPointerCast(builder.CreateLoad(scalar.type, address),
                                                       builder.getIntNTy(8 * scalar.bytes));
}

Value *Parameters::read(uint64_t offset, unsigned bytes) {
  Value *sum = builder.number(0, 8 * bytes);
  auto first = scalars.upper_bound(offset);
  for (auto &[start, scalar] : make_range(first == scalars.begin() ? first : std::prev(first),
                                          scalars.lower_bound(offset + bytes))) {
    if (start + scalar.bytes <= offset)
      continue;
    Value *part =
        start < offset ? builder.CreateLShr(load(scalar), 8 * (offset - start)) : load(scalar);
    part = builder.CreateZExtOrTrunc(part, sum->getType());
    sum = builder.add(sum, start > offset ? builder.CreateShl(part, 8 * (start - offset)) : part);
  }
  return sum;
}

Value *Parameters::read(Value *offset, unsigned bytes) {
  Type *type = builder.getIntNTy(8 * bytes);
  Value *result = UndefValue::get(type);
  for (auto [argument, parameter] : zip(builder.function.args(), parameters)) {
    if (parameter.bytes <= bytes)
      continue;
    Value *inside = builder.CreateSub(offset, builder.number(parameter.offset));
    Value *loaded = builder.CreateLoad(bytes == 8 ? builder.getPtrTy() : type,
                                       builder.CreatePtrAdd(&argument, inside));
    result = builder.choose(builder.CreateICmpULT(inside, builder.number(parameter.bytes)),
                            builder.CreateBitOrPointerCast(loaded, type), result);
  }
  return isa<UndefValue>(result) ? builder.unknown(Unknown::Data, 8 * bytes, offset) : result;
}

Value *Parameters::join(Value *low, Value *high) {
  std::optional<engine::ArgumentPlace> first = engine::argumentPlaceOf(low);
  if (hasTypes || !first || first->second % 8 != 0 ||
      engine::argumentPlaceOf(high) != engine::ArgumentPlace{first->first, first->second + 4})
    return nullptr;
  Scalar whole{*first, 8, builder.getInt64Ty()};
  return load(whole);
}

void Parameters::findPointers(ArrayRef<Value *> addresses) {
  if (hasTypes)
    return;
  SmallSetVector<Value *, 8> bases;
  engine::Indices indices(builder.function);
  for (Value *address : addresses)
    for (const auto &[monomial, coefficient] : indices.of(address).terms)
      if (const Value *atom = indices.atom(monomial[0]); monomial.size() == 1 && coefficient == 1 &&
                                                         atom->getType()->isIntegerTy(64) &&
                                                         engine::argumentPlaceOf(atom)) {
        bases.insert(const_cast<Value *>(atom));
        break;
      }
  for (Value *base : bases) {
    Scalar pointer{*engine::argumentPlaceOf(base), 8, builder.getPtrTy()};
    base->replaceAllUsesWith(load(pointer));
  }
}

} // namespace warplint::machine
