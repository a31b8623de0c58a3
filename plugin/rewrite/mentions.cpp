#include "plugin/rewrite/mentions.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

/// Returns whether it takes the address of `kernel`.
bool addUse(const DeclRefExpr &name, const FunctionDecl &kernel, Subject &subject,
            Mentions &mentions) {
  const Code &code = subject.program;
  const Stmt *user = code.userPastCasts(name);
  if (isa_and_nonnull<UnaryOperator>(user))
    user = code.userPastCasts(*user);
  const auto *call = dyn_cast_or_null<CallExpr>(user);
  const auto *launch = dyn_cast_or_null<CUDAKernelCallExpr>(user);
  StringRef callee = call ? identifierOf(call->getDirectCallee()) : "";
  if (launch && launch->getCallee()->IgnoreParenImpCasts() == &name)
    mentions.launches.push_back({&subject, launch, &kernel});
  else if (callee.starts_with("cudaFunc") || callee.starts_with("cudaOccupancy"))
    mentions.hasAttributesSet |= callee == "cudaFuncSetAttribute";
  else
    return true;
  return false;
}

/// Returns whether they are all the launches that a pointer to a kernel can make.
bool addIndirectLaunches(const Subject &subject, Mentions &mentions) {
  bool isComplete = subject.hasMain && subject.launchers.empty();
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

bool isLeftOut(const FunctionDecl &kernel, const Subject &subject) {
  return llvm::any_of(subject.leftOut.everywhere(),
                      [&](const Word &word) { return word.text == identifierOf(&kernel); });
}

} // namespace

Mentions findMentions(const FunctionDecl &kernel, Subject &subject) {
  Mentions mentions;
  bool isUnseen = isLeftOut(kernel, subject);
  for (const FunctionDecl *instance : subject.kernels) {
    if (!isSameText(*instance, kernel))
      continue;
    // A launch whose name depends on no template parameter is listed for each instantiation.
    for (const DeclRefExpr *name : subject.program.usesOf(*instance))
      if (addUse(*name, *instance, subject, mentions))
        mentions.addressTaken = name->getLocation();
    for (Subject *launcher : subject.launchers) {
      isUnseen |= instance->isExternallyVisible() && isLeftOut(kernel, *launcher);
      if (const FunctionDecl *declaration = launcher->declarationOf(*instance))
        for (const DeclRefExpr *name : launcher->program.usesOf(*declaration))
          if (addUse(*name, *instance, *launcher, mentions))
            mentions.addressTaken = kernel.getLocation();
    }
  }
  isUnseen |= mentions.addressTaken.isValid() ? !addIndirectLaunches(subject, mentions)
                                              : mentions.launches.empty();
  mentions.mayBeLaunchedUnseen = isUnseen;
  return mentions;
}

} // namespace warplint
