#include "plugin/compare/identity.h"

#include "analysis/report/launch_function.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace warplint {
namespace {

/// `kernel` and the constants, variables and functions that it uses, in the order of first use.
SetVector<const Constant *> reachedFrom(const Function &kernel) {
  SetVector<const Constant *> reached;
  auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operands())
      if (isa_and_nonnull<Constant>(operand) && !isa<ConstantData>(operand))
        reached.insert(cast<Constant>(operand));
  };
  reached.insert(&kernel);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < reached.size(); ++next)
    if (const auto *function = dyn_cast<Function>(reached[next]))
      for_each(instructions(*function), addOperands);
    else
      addOperands(*reached[next]);
  return reached;
}

void forgetPlaces(Function &function) {
  for (llvm::Argument &argument : function.args())
    argument.setName("");
  for (BasicBlock &block : function)
    block.setName("");
  for (Instruction &instruction : instructions(function)) {
    instruction.setName("");
    instruction.dropUnknownNonDebugMetadata(LLVMContext::MD_loop);
    auto *call = dyn_cast<CallBase>(&instruction);
    // The third argument is `__LINE__`.
    if (call && call->arg_size() > 2 && call->getCalledOperand()->getName().contains("__assert"))
      call->setArgOperand(2, Constant::getNullValue(call->getArgOperand(2)->getType()));
  }
}

/// The numbers in a module's text follow from its order, which other kernels bear on.
std::string canonicalText(const Function &kernel) {
  std::unique_ptr<Module> module = moduleOf(kernel);
  StripDebugInfo(*module);
  while (!module->named_metadata_empty())
    module->eraseNamedMetadata(&*module->named_metadata_begin());
  module->setModuleIdentifier("");
  module->setSourceFileName("");
  for (const Constant *reached : reachedFrom(*module->getFunction(kernel.getName()))) {
    if (auto *function = dyn_cast<Function>(const_cast<Constant *>(reached))) {
      forgetPlaces(*function);
      function->clearMetadata();
      module->getFunctionList().splice(module->end(), module->getFunctionList(),
                                       function->getIterator());
    } else if (auto *variable = dyn_cast<GlobalVariable>(const_cast<Constant *>(reached))) {
      if (variable->hasPrivateLinkage())
        variable->setName("");
      variable->clearMetadata();
      module->removeGlobalVariable(variable);
      module->insertGlobalVariable(variable);
    }
  }
  std::string text;
  raw_string_ostream(text) << *module;
  return text;
}

bool isSameLaunch(Launch first, const Launch &second) {
  const auto &functions = first.background.functions, &others = second.background.functions;
  if (!llvm::equal(functions, others, [](const auto &a, const auto &b) { return *a == *b; }))
    return false;
  first.location = second.location;
  return (!functions.empty() && first.origin == LaunchOrigin::HostCode) || first == second;
}

} // namespace

std::unique_ptr<Module> moduleOf(const Function &kernel) {
  SetVector<const Constant *> reached = reachedFrom(kernel);
  ValueToValueMapTy copies;
  std::unique_ptr<Module> module = CloneModule(
      *kernel.getParent(), copies, [&](const GlobalValue *it) { return reached.contains(it); });
  for (const GlobalValue &value : kernel.getParent()->global_values())
    if (!reached.contains(&value))
      cast<GlobalValue>(copies[&value])->eraseFromParent();
  return module;
}

bool haveSameCode(const Version::Kernel &first, const Version::Kernel &second) {
  if (first.function == nullptr || second.function == nullptr)
    return first.function == second.function && first.text == second.text;
  return canonicalText(*first.function) == canonicalText(*second.function);
}

bool areSameLaunches(ArrayRef<Launch> first, ArrayRef<Launch> second) {
  return llvm::equal(first, second, isSameLaunch);
}

} // namespace warplint
