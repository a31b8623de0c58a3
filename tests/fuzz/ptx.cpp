// A libFuzzer target for the reader of inline PTX. The input is the text of an `asm`.

#include "analysis/source/find_sites.h"
#include "analysis/source/inline_ptx.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name for it
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::LLVMContext context;
  llvm::Module module("fuzz", context);
  llvm::IRBuilder<> builder(context);
  auto *type = llvm::FunctionType::get(
      builder.getInt32Ty(), {builder.getPtrTy(), builder.getInt32Ty(), builder.getFloatTy()},
      false);
  auto *function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "kernel", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", function));
  llvm::CallInst *call = builder.CreateCall(
      llvm::InlineAsm::get(type, {reinterpret_cast<const char *>(data), size}, "=r,l,r,f", true),
      {function->getArg(0), function->getArg(1), function->getArg(2)});
  builder.CreateRet(call);

  std::vector<warplint::engine::IrSite> sites;
  warplint::engine::FoundSites found;
  warplint::engine::readInlinePtx(*call, sites, found);
  if (llvm::verifyFunction(*function, &llvm::errs()))
    __builtin_trap();
  return 0;
}
