#include "plugin/lower/tables.h"

#include "analysis/kernel/objects.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace warplint {
namespace {

constexpr unsigned globalAddressSpace = 1;

bool isDeclaredConstant(const clang::VarDecl &variable) {
  return llvm::any_of(variable.getMostRecentDecl()->specific_attrs<clang::CUDAConstantAttr>(),
                      [](const clang::Attr *it) { return !it->isImplicit(); });
}

void moveToGlobal(llvm::GlobalVariable &old) {
  auto *moved = new llvm::GlobalVariable(
      *old.getParent(), old.getValueType(), old.isConstant(), old.getLinkage(),
      old.hasInitializer() ? old.getInitializer() : nullptr, "", &old,
      llvm::GlobalValue::NotThreadLocal, globalAddressSpace);
  moved->copyAttributesFrom(&old);
  moved->copyMetadata(&old, 0);
  moved->takeName(&old);
  old.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, old.getType()));
  old.eraseFromParent();
}

} // namespace

void placeTablesAsNvcc(clang::CodeGenerator &generator) {
  // CodeGen lists each global with the address of its declaration, also the statics of functions.
  const llvm::NamedMDNode *list = generator.GetModule()->getNamedMetadata("clang.global.decl.ptrs");
  if (!list)
    return;
  llvm::SmallSetVector<llvm::GlobalVariable *, 8> tables;
  for (const llvm::MDNode *entry : list->operands()) {
    auto *address = llvm::mdconst::dyn_extract_or_null<llvm::Constant>(entry->getOperand(0));
    auto *global =
        address ? llvm::dyn_cast<llvm::GlobalVariable>(address->stripPointerCasts()) : nullptr;
    if (!global || global->getAddressSpace() != engine::constantAddressSpace)
      continue;
    uint64_t bits = llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(1))->getZExtValue();
    const auto *variable =
        llvm::dyn_cast_or_null<clang::VarDecl>(std::bit_cast<const clang::Decl *>(bits));
    if (variable && variable->hasGlobalStorage() && !isDeclaredConstant(*variable))
      tables.insert(global);
  }
  for (llvm::GlobalVariable *table : tables)
    moveToGlobal(*table);
}

} // namespace warplint
