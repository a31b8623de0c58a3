#include "analysis/kernel/primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr StringLiteral prefix = "warplint.";
/// In the order of `Primitive`.
constexpr std::array<StringRef, 7> names{"split",  "join",    "ballot", "match",
                                         "reduce", "inspace", "float"};

} // namespace

Value *createPrimitive(IRBuilderBase &builder, Primitive primitive, Type *type,
                       ArrayRef<Value *> operands) {
  SmallString<32> name{prefix, names[static_cast<size_t>(primitive)], "."};
  // One declaration for each width of the result and of the second operand.
  for (const Type *each : {type, operands[1]->getType()})
    name += each->isIntegerTy(1) ? 'p' : each->isIntegerTy(32) ? 'r' : 'l';
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *callee = module.getFunction(name);
  if (!callee) {
    auto types = to_vector(map_range(operands, [](Value *operand) { return operand->getType(); }));
    callee = Function::Create(FunctionType::get(type, types, false), Function::ExternalLinkage,
                              name, module);
    callee->setDoesNotAccessMemory();
    callee->setDoesNotThrow();
    callee->setWillReturn();
    if (primitive < Primitive::IsInSpace)
      callee->setConvergent();
  }
  return builder.CreateCall(callee, operands);
}

std::optional<Primitive> primitiveOf(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (!name.consume_front(prefix))
    return std::nullopt;
  const StringRef *found = find(names, name.split('.').first);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Primitive>(found - names.begin()));
}

bool isRuntimeFunction(llvm::StringRef symbol) {
  return llvm::is_contained({"vprintf", "malloc", "free", "__assertfail"}, symbol) ||
         symbol.starts_with("cuda") || symbol.starts_with("__cuda") || symbol.starts_with("__nv");
}

} // namespace warplint::engine
