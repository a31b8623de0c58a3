// The registers of constants, variables and arguments.

#include "analysis/equivalence/translator.h"

#include "analysis/source/variable_names.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

constexpr uint32_t mostFrameBytes = 96 * 1024;

/// None if it holds an address.
std::optional<std::string> bytesOf(const GlobalVariable &variable, uint64_t size) {
  auto *initial = const_cast<Constant *>(variable.getInitializer());
  if (const auto *array = dyn_cast<ConstantDataSequential>(initial))
    return array->getRawDataValues().str();
  std::string bytes(size, 0);
  for (uint64_t offset = 0; offset < size; ++offset) {
    Constant *byte = ConstantFoldLoadFromConst(initial, Type::getInt8Ty(variable.getContext()),
                                               APInt(64, offset), variable.getDataLayout());
    if (const auto *known = dyn_cast_or_null<ConstantInt>(byte))
      bytes[offset] = static_cast<char>(known->getZExtValue());
    else if (!isa_and_nonnull<UndefValue>(byte))
      return std::nullopt;
  }
  return bytes;
}

} // namespace

Register Translator::preset(Preset preset) {
  preset.target = fresh();
  code.presets.push_back(preset);
  return preset.target;
}

Register Translator::constant(uint64_t bits) {
  if (bits == 0)
    return {};
  auto [entry, isNew] = constants.try_emplace(bits);
  if (isNew)
    entry->second = preset({.value = bits});
  return entry->second;
}

/// 0 unless `value` is a variable in shared or local memory.
uint32_t Translator::objectOf(const llvm::Value *value) {
  const auto *shared = dyn_cast<GlobalVariable>(value);
  const auto *local = dyn_cast<AllocaInst>(value);
  if (!local && (!shared || shared->getAddressSpace() != sharedSpace))
    return 0;
  bool isDynamic = shared && shared->isDeclaration();
  uint32_t &index = isDynamic ? dynamicShared : objects[value];
  if (index != 0)
    return index;
  std::optional<TypeSize> bytes =
      local ? local->getAllocationSize(layout) : layout.getTypeAllocSize(shared->getValueType());
  uint32_t &used = local ? code.frameBytes : code.sharedBytes;
  if (!bytes || used + *bytes > (local ? mostFrameBytes : mostSharedBytes) ||
      code.objects.size() >= mostObjects) {
    lack = "variables of such a size or number";
    return 0;
  }
  code.objects.push_back({local ? Space::Local : Space::Shared, isDynamic, used,
                          static_cast<uint32_t>(*bytes), engine::variableName(value)});
  used += alignTo(*bytes, 16);
  return index = code.objects.size() - 1;
}

/// A variable is known to both kernels by its name, and a constant by its contents.
Register Translator::addressOf(const GlobalVariable &variable, int64_t offset) {
  if (uint32_t object = objectOf(&variable))
    return constant((uint64_t{object} << windowBits) + offset);
  if (!variables.contains(&variable)) {
    std::string name = demangle(variable.getName());
    Variable known{engine::variableName(&variable), "variable " + name.substr(name.rfind(')') + 1),
                   layout.getTypeAllocSize(variable.getValueType())};
    known.isConstant = variable.isConstant() && variable.hasInitializer() &&
                       (!variable.isExternallyInitialized() || variable.getAddressSpace() != 4);
    if (variable.hasInitializer() &&
        (known.isConstant || !variable.getInitializer()->isNullValue()) &&
        !isa<UndefValue>(variable.getInitializer())) {
      std::optional<std::string> initial = bytesOf(variable, known.bytes);
      if (!initial) {
        lack = "the addresses in the initial value of '" + known.name + "'";
        return {};
      }
      known.initial = std::move(*initial);
    }
    if (known.isConstant && !known.initial.empty())
      known.key = "constant " + known.initial;
    variables[&variable] = code.variables.size();
    code.variables.push_back(std::move(known));
  }
  return preset({.kind = Preset::Kind::Variable,
                 .index = variables[&variable],
                 .value = static_cast<uint64_t>(offset)});
}

Register Translator::scalarConstant(const Constant *value) {
  Type *type = value->getType();
  if (widthOf(type) > 64) {
    lack = "numbers of more than 64 bits";
    return {};
  }
  if (isa<UndefValue>(value))
    return preset({.kind = Preset::Kind::Undefined, .width = static_cast<uint8_t>(widthOf(type))});
  if (const auto *integer = dyn_cast<ConstantInt>(value))
    return constant(integer->getZExtValue());
  if (const auto *real = dyn_cast<ConstantFP>(value))
    return constant(real->getValue().bitcastToAPInt().getZExtValue());
  if (value->isNullValue())
    return {};
  APInt offset(64, 0);
  if (type->isPointerTy())
    if (const auto *variable = dyn_cast<GlobalVariable>(
            value->stripAndAccumulateConstantOffsets(layout, offset, true)))
      return addressOf(*variable, offset.getSExtValue());
  if (const auto *expression = dyn_cast<ConstantExpr>(value)) {
    llvm::Instruction *instruction = expression->getAsInstruction();
    List results = translate(*instruction);
    instruction->deleteValue();
    return results.empty() ? Register{} : results.front();
  }
  lack = "the address of a function";
  return {};
}

Translator::List Translator::listOf(const llvm::Value *value) {
  if (auto known = lists.find(value); known != lists.end())
    return known->second;
  List list;
  const auto *fixed = dyn_cast<Constant>(value);
  size_t emitted = code.instructions.size();
  if (!fixed) {
    // It is a phi, as all else is defined before it is used.
    for (size_t count = scalarsOf(value->getType(), layout).size(); count > 0; --count)
      list.push_back(fresh());
  } else if (value->getType()->isAggregateType() || value->getType()->isVectorTy()) {
    for (unsigned index = 0; const Constant *element = fixed->getAggregateElement(index); ++index)
      list.append(listOf(element));
  } else {
    list.push_back(scalarConstant(fixed));
  }
  if (lack.empty() && emitted == code.instructions.size())
    lists[value] = list;
  return list;
}

Register Translator::parameter(const CallInst &call, Primitive primitive) {
  auto position = static_cast<uint32_t>(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue());
  Type *type = call.getType();
  Format format = formatOf(type);
  Role::Kind kind = type->isPointerTy()         ? Role::Kind::Pointer
                    : format != Format::Integer ? Role::Kind::Real
                                                : Role::Kind::Number;
  const llvm::Argument *argument = prepared.kernel->getArg(position);
  std::string name =
      argument->hasName() ? argument->getName().str() : "argument " + std::to_string(position + 1);
  if (argument->hasByValAttr())
    name += "+" + std::to_string(primitive.number);
  code.parameters.push_back({position,
                             primitive.number,
                             {kind, format, static_cast<uint8_t>(layout.getTypeStoreSize(type))},
                             name,
                             argument->hasNoAliasAttr()});
  return preset({Preset::Kind::Parameter, static_cast<uint8_t>(widthOf(type)),
                 static_cast<uint32_t>(code.parameters.size() - 1)});
}

} // namespace warplint::equivalence
