// Line tables hold no variables, and full debug information is dear. But Clang names each stack
// slot after its variable. LLVM appends to names to keep them unique, so ours are wrapped:
// "$row$.i12".

#include "analysis/source/variable_names.h"

#include "analysis/kernel/special_registers.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ValueSymbolTable.h>

using namespace llvm;

namespace warplint::engine {
namespace {

std::string unwrapped(const Value &value) {
  StringRef name = value.getName();
  return name.consume_front("$") ? name.split('$').first.str() : "";
}

/// Clang appends a number to the name of a second `i`, and no two names get the same number. So
/// "x1" is a second `x` only if there is a first, and no value of Clang's own ends in 1.
class Spellings {
public:
  explicit Spellings(Function &function) : function(function) {
    for (BasicBlock &block : function) {
      addNumber(block);
      for (Instruction &instruction : block)
        if (!isa<AllocaInst>(instruction) &&
            (!isa<GetElementPtrInst>(instruction) || instruction.getName().starts_with("arrayidx")))
          addNumber(instruction);
    }
  }

  std::string of(const Value &value) const {
    StringRef name = value.getName();
    name.consume_back(".addr");
    for (size_t cut = name.rtrim("0123456789").size(); cut < name.size(); ++cut)
      if (!numbers.contains(name.substr(cut)) && name[cut] != '0' &&
          function.getValueSymbolTable()->lookup(name.take_front(cut)))
        return name.take_front(cut).str();
    return name.contains('.') || name.starts_with("retval") ? "" : name.str();
  }

private:
  void addNumber(const Value &value) {
    StringRef name = value.getName();
    numbers.insert(name.substr(name.rtrim("0123456789").size()));
  }

  Function &function;
  StringSet<> numbers;
};

/// "params.rows" for a field of a named struct, or else "rows".
std::string fieldName(const Value *pointer, const Spellings &spellings) {
  const auto *field = dyn_cast<GetElementPtrInst>(pointer);
  if (!field || field->getNumIndices() != 2)
    return "";
  if (!field->getSourceElementType()->isStructTy()) {
    const auto *index = dyn_cast<ConstantInt>(field->getOperand(2));
    std::string array = fieldName(field->getPointerOperand(), spellings);
    return array.empty() || !index ? array
                                   : array + "[" + std::to_string(index->getZExtValue()) + "]";
  }
  const Value *whole = field->getPointerOperand();
  std::string name = spellings.of(*field);
  std::string outer = isa<llvm::Argument, AllocaInst>(whole) ? spellings.of(*whole) : "";
  return outer.empty() || name.empty() ? name : outer + "." + name;
}

std::string globalName(const GlobalValue &global) {
  std::string name = demangle(global.getName());
  StringRef last = name;
  last = last.substr(last.rfind(':') + 1);
  return last.substr(last.rfind('.') + 1).str();
}

} // namespace

void keepVariableNames(Function &function) {
  Spellings spellings(function);
  std::vector<std::pair<Value *, std::string>> names;
  for (Instruction &instruction : instructions(function)) {
    if (isa<AllocaInst>(instruction)) {
      names.emplace_back(&instruction, spellings.of(instruction));
    } else if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      names.emplace_back(load, fieldName(load->getPointerOperand(), spellings));
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      Value *slot = store->getPointerOperand(), *value = store->getValueOperand();
      if (isa<AllocaInst>(slot) && isa<Instruction>(value) && !isa<AllocaInst>(value))
        names.emplace_back(value, spellings.of(*slot));
    }
  }
  for (auto &[value, name] : names)
    if (!name.empty())
      value->setName("$" + name + "$");
}

std::string variableName(const Value *value) {
  if (std::optional<SpecialRegister> special = specialRegisterOf(value))
    if (std::string name = cudaName(*special); !name.empty())
      return name;
  if (const auto *global = dyn_cast<GlobalValue>(value))
    return globalName(*global);
  if (isa<llvm::Argument>(value))
    return value->getName().str();
  std::string name = unwrapped(*value);
  // A method knows a field of the kernel's argument only by its own name.
  if (const auto *load = dyn_cast<LoadInst>(value);
      load && !name.empty() && !StringRef(name).contains('.'))
    if (const auto *whole =
            dyn_cast<llvm::Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
        whole && whole->hasByValAttr() && whole->hasName() &&
        load->getPointerOperand()->getName().starts_with(name))
      return whole->getName().str() + "." + name;
  return name;
}

std::string preferredName(const Value *value) {
  std::string stored = isa<IntrinsicInst>(value) ? unwrapped(*value) : "";
  return stored.empty() ? variableName(value) : stored;
}

} // namespace warplint::engine
