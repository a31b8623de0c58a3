// Whether a larger array still fits. A run of the kernel does not show that a launch would fail.

#include "analysis/report/launch_function.h"
#include "plugin/rewrite/relayout.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

/// Static and dynamic together, unless the program opts in to more.
constexpr uint64_t mostSharedBytes = uint64_t{48} * 1024;
constexpr uint64_t widestVector = 16;

/// Variables after a larger one move. One that is accessed with more alignment than it declares may
/// have had that by luck.
void checkNeighbour(const VarDecl &variable, const FunctionDecl &kernel, Proof &proof) {
  uint64_t declared = proof.subject.ast.getDeclAlign(&variable).getQuantity();
  if (declared >= widestVector || variable.hasExternalStorage())
    return;
  proof.restOnAllUses(variable);
  for (const ElementUse &use : describeArray(variable, kernel, proof).uses)
    if (use.alignment > declared || use.isOpaque || use.escapes)
      proof.markUnsafe(use.name->getLocation(),
                       "moves '" + variable.getName() +
                           "', which may need more alignment than it declares");
}

/// The most that a launch asks for; none if that is not known.
std::optional<uint64_t> mostDynamicBytes(const FunctionDecl &kernel, bool isUsed, Proof &proof) {
  Subject &subject = proof.subject;
  const Mentions &mentions = subject.mentionsOf(kernel);
  if (isUsed && (mentions.mayBeLaunchedUnseen || mentions.hasAttributesSet))
    return std::nullopt;
  proof.needsAllLaunches |= isUsed;
  uint64_t most = 0;
  bool areConstant = !isUsed || mentions.indirectLaunches.empty();
  for (const LaunchSite &site : mentions.launches) {
    proof.in(*site.subject).restOn(site.sharedBytes());
    if (Expr::EvalResult result; site.sharedBytes().EvaluateAsInt(result, site.subject->ast))
      most = std::max(most, declaresSameEntity(site.kernel, &kernel)
                                ? result.Val.getInt().getLimitedValue()
                                : 0);
    else
      areConstant = false;
  }
  for (const Launch &launch : areConstant ? std::vector<Launch>() : subject.launchesOf(kernel)) {
    if (launch.background.functions.empty() || launch.background.omitsFunctions)
      return std::nullopt;
    for (const auto &function : launch.background.functions) {
      std::optional<symbolic::LaunchValues> values = symbolic::evaluate(*function, {});
      if (!values || !values->sharedBytes)
        return std::nullopt;
      most = std::max<uint64_t>(most, *values->sharedBytes);
    }
  }
  return most;
}

/// The bytes of a kernel's static arrays, before and after.
struct StaticBytes {
  uint64_t before = 0, after = 0;
  bool usesDynamic = false;
};

StaticBytes staticBytesOf(const SharedArray &array, uint64_t growth, Proof &proof) {
  Subject &subject = proof.subject;
  std::vector<const VarDecl *> variables = sharedVariablesIn(subject.codeOf(*array.kernel));
  // The compiler chooses their order, so each is rounded up to the strictest alignment.
  uint64_t alignment = 1;
  for (const VarDecl *variable : variables)
    alignment = std::max<uint64_t>(alignment, subject.ast.getDeclAlign(variable).getQuantity());
  StaticBytes all;
  for (const VarDecl *variable : variables) {
    bool isGrown = variable->getLocation() == array.variable->getLocation();
    if (growth % widestVector != 0 && !isGrown)
      checkNeighbour(*variable, *array.kernel, proof);
    if (variable->getType()->isIncompleteType()) {
      all.usesDynamic = true;
      continue;
    }
    proof.restOn(*variable);
    uint64_t bytes = subject.ast.getTypeSizeInChars(variable->getType()).getQuantity();
    all.before += llvm::alignTo(bytes, alignment);
    all.after += llvm::alignTo(bytes + (isGrown ? growth : 0), alignment);
  }
  return all;
}

} // namespace

void Relayout::checkRoom(llvm::function_ref<uint64_t(const SharedArray &, uint64_t)> grown) {
  for (const SharedArray &array : arrays) {
    uint64_t bytes = array.isDynamic()
                         ? 0
                         : subject.ast.getTypeSizeInChars(array.variable->getType()).getQuantity();
    uint64_t growth = grown(array, bytes) - bytes;
    auto [before, after, usesDynamic] = staticBytesOf(array, growth, proof);
    if (after > mostSharedBytes)
      proof.refuse(
          array.kernel->getLocation(),
          llvm::formatv("{0:N} bytes of static shared memory would be more than 48 KiB", after));

    // Any launch that starts now asks for no more than the room that is left.
    uint64_t room =
        mostSharedBytes - std::min(mostSharedBytes, llvm::alignTo(before, widestVector));
    std::optional<uint64_t> known = mostDynamicBytes(*array.kernel, usesDynamic, proof);
    uint64_t dynamic = known.value_or(room);
    dynamic = array.isDynamic() ? grown(array, dynamic) : dynamic;
    auto fits = [&](uint64_t own) {
      return llvm::alignTo(own, widestVector) + dynamic <= mostSharedBytes;
    };
    if (!fits(after) && known && *known <= room)
      proof.refuse(array.kernel->getLocation(),
                   llvm::formatv("{0:N} static and {1:N} dynamic bytes of shared memory would be "
                                 "more than 48 KiB",
                                 after, dynamic));
    if (!fits(after) || (usesDynamic && subject.mentionsOf(*array.kernel).hasAttributesSet))
      proof.markUnsafe({}, "the launch's dynamic shared memory may not fit any more");

    std::map<SourceLocation, uint64_t> &padded = subject.padded[array.kernel];
    for (auto [declaration, added] : padded)
      after +=
          declaration != array.variable->getLocation() ? llvm::alignTo(added, widestVector) : 0;
    if (!fits(after))
      proof.markUnsafe({}, "it does not fit beside the padding of another array");
    proof.restOnNoWord(subject.codeOf(*array.kernel), [&](StringRef word) {
      return word == "__shared__" || word == "include" ||
             llvm::any_of(
                 subject.ast.getTranslationUnitDecl()->lookup(&subject.ast.Idents.get(word)),
                 [](const Decl *decl) { return decl->hasAttr<CUDASharedAttr>(); });
    });
    if (uint64_t &own = padded[array.variable->getLocation()];
        !proof.isRefused() && proof.unsafe.empty())
      own = std::max(own, growth);
  }
}

} // namespace warplint
