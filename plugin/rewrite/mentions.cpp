#include "plugin/rewrite/mentions.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

void addUse(const DeclRefExpr &name, const Code &code, Mentions &mentions) {
  const Stmt *user = code.userPastCasts(name);
  if (isa_and_nonnull<UnaryOperator>(user))
    user = code.userPastCasts(*user);
  const auto *call = dyn_cast_or_null<CallExpr>(user);
  const auto *launch = dyn_cast_or_null<CUDAKernelCallExpr>(user);
  StringRef callee = call ? identifierOf(call->getDirectCallee()) : "";
  if (launch && launch->getCallee()->IgnoreParenImpCasts() == &name)
    mentions.launches.push_back(launch);
  else if (callee.starts_with("cudaFunc") || callee.starts_with("cudaOccupancy"))
    mentions.hasAttributesSet |= callee == "cudaFuncSetAttribute";
  else
    mentions.addressTaken = name.getLocation();
}

/// Returns whether they are all the launches that a pointer to a kernel can make.
bool addIndirectLaunches(const Subject &subject, Mentions &mentions) {
  bool isComplete = subject.hasMain;
  for (const CallExpr *call : subject.program.calls) {
    StringRef callee = identifierOf(call->getDirectCallee());
    if ((isa<CUDAKernelCallExpr>(call) &&
         !isa<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts())) ||
        (isa<CUDAKernelCallExpr>(call) && !call->getDirectCallee()) ||
        (callee.starts_with("cudaLaunch") && callee.contains("Kernel")))
      mentions.indirectLaunches.push_back(call);
    isComplete &= !callee.starts_with("cuLaunch") && !callee.contains("KernelNode");
  }
  return isComplete && !mentions.indirectLaunches.empty();
}

} // namespace

Mentions findMentions(const FunctionDecl &kernel, const Subject &subject) {
  Mentions mentions;
  for (const FunctionDecl *instance : subject.kernels) {
    if (!isSameText(*instance, kernel))
      continue;
    // A launch whose name depends on no template parameter is listed for each instantiation.
    for (const DeclRefExpr *name : subject.program.usesOf(*instance))
      addUse(*name, subject.program, mentions);
  }
  bool isUnseen = mentions.addressTaken.isValid() ? !addIndirectLaunches(subject, mentions)
                                                  : mentions.launches.empty();
  mentions.mayBeLaunchedUnseen =
      isUnseen || llvm::any_of(subject.leftOut.everywhere(), [&](const Word &word) {
        return word.text == identifierOf(&kernel);
      });
  return mentions;
}

} // namespace warplint
