#include "plugin/rewrite/rewriters.h"
#include "plugin/rewrite/shared_array.h"
#include "support/wording.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/FormatVariadic.h>

#include <numeric>

using namespace clang;

namespace warplint {
namespace {

/// Static and dynamic together, unless the program opts in to more. A parse does not notice.
constexpr uint64_t maxSharedBytes = 48 * 1024;
constexpr uint64_t widestAccess = 16;

uint64_t growthOf(const SharedArray &array, unsigned amount) {
  uint64_t bytes = amount * array.elementBytes;
  for (uint64_t extent : llvm::drop_end(array.extents))
    bytes *= extent;
  return bytes;
}

/// Variables after the padded one move. One that is accessed with more alignment than it declares
/// may have had that by luck.
void checkNeighbour(const VarDecl &variable, const FunctionDecl &kernel, Proof &proof) {
  uint64_t declared = proof.subject.ast.getDeclAlign(&variable).getQuantity();
  if (declared >= widestAccess)
    return;
  proof.restOnAllUses(variable);
  for (const ElementUse &use : describeArray(variable, kernel, proof).uses)
    if (use.alignment > declared || use.escape.isValid())
      proof.markUnsafe(use.name->getLocation(),
                       "moves '" + variable.getName() +
                           "', which may need more alignment than it declares");
}

void checkDynamicBytes(const FunctionDecl &kernel, uint64_t before, uint64_t after, bool isUsed,
                       Proof &proof) {
  Subject &subject = proof.subject;
  const Mentions &mentions = subject.mentionsOf(kernel);
  const char *unknown = "the launch's dynamic shared memory may not fit beside the padding";
  if (isUsed && (mentions.mayBeLaunchedUnseen || mentions.hasAttributesSet))
    proof.markUnsafe({}, unknown);
  std::vector<const CallExpr *> sites = mentions.indirectLaunches;
  llvm::copy_if(mentions.launches, std::back_inserter(sites), [&](const CallExpr *site) {
    return declaresSameEntity(site->getDirectCallee(), &kernel);
  });
  auto roomBeside = [](uint64_t bytes) {
    return maxSharedBytes - std::min(maxSharedBytes, llvm::alignTo(bytes, widestAccess));
  };
  for (const CallExpr *site : sites) {
    const auto *launch = dyn_cast<CUDAKernelCallExpr>(site);
    if (!launch) {
      proof.markUnsafe(site->getBeginLoc(), unknown);
      continue;
    }
    Premises premises;
    Value bytes = Values(subject.ast, subject.program, subject.leftOut, nullptr, premises)
                      .of(*launch->getConfig()->getArg(2));
    proof.restOn(premises);
    if (bytes.isBelow(roomBeside(after) + 1))
      continue;
    if (const llvm::APInt *known = bytes.range.getSingleElement();
        known && known->ule(roomBeside(before)))
      proof.refuse(site->getBeginLoc(),
                   llvm::formatv("{0:N} static and {1:N} dynamic bytes of shared memory would be "
                                 "more than 48 KiB",
                                 after, known->getZExtValue()));
    proof.markUnsafe(site->getBeginLoc(), unknown);
  }
}

void checkRoom(const FunctionDecl &kernel, llvm::ArrayRef<SharedArray> arrays, unsigned amount,
               Proof &proof) {
  Subject &subject = proof.subject;
  const Code &code = subject.codeOf(kernel);
  std::vector<const VarDecl *> variables = sharedVariablesIn(code);
  auto growth = [&](const VarDecl *variable) {
    const auto *padded = llvm::find_if(arrays, [&](auto &it) { return it.variable == variable; });
    return padded == arrays.end() ? 0 : growthOf(*padded, amount);
  };
  bool movesOthers = false;
  uint64_t alignment = 1;
  for (const VarDecl *variable : variables) {
    movesOthers |= growth(variable) % widestAccess != 0;
    alignment = std::max<uint64_t>(alignment, subject.ast.getDeclAlign(variable).getQuantity());
  }
  // The compiler chooses their order, so each is rounded up to the strictest alignment.
  uint64_t before = 0;
  uint64_t after = 0;
  bool usesDynamic = false;
  for (const VarDecl *variable : variables) {
    if (movesOthers && growth(variable) == 0)
      checkNeighbour(*variable, kernel, proof);
    if (variable->getType()->isIncompleteType()) {
      usesDynamic = true;
      continue;
    }
    proof.restOn(*variable);
    uint64_t bytes = subject.ast.getTypeSizeInChars(variable->getType()).getQuantity();
    before += llvm::alignTo(bytes, alignment);
    after += llvm::alignTo(bytes + growth(variable), alignment);
  }
  if (after > maxSharedBytes)
    proof.refuse(
        kernel.getLocation(),
        llvm::formatv("{0:N} bytes of static shared memory would be more than 48 KiB", after));
  for (auto [declaration, bytes] : subject.padded[&kernel])
    if (declaration != arrays[0].variable->getLocation())
      after += llvm::alignTo(bytes, alignment);
  if (after > maxSharedBytes)
    proof.markUnsafe({}, "it does not fit beside the padding of another array");
  checkDynamicBytes(kernel, before, after, usesDynamic, proof);
  proof.restOnNoWord(code, [&](StringRef word) {
    return word == "__shared__" || word == "include" ||
           llvm::any_of(subject.ast.getTranslationUnitDecl()->lookup(&subject.ast.Idents.get(word)),
                        [](const Decl *decl) { return decl->hasAttr<CUDASharedAttr>(); });
  });
}

void padLastDimension(Proof &proof, Editor &editor, const VarDecl &array, unsigned amount) {
  ArrayTypeLoc last = lastDimensionOf(array);
  if (!last || !last.getLBracketLoc().isFileID())
    return proof.refuse(array.getLocation(), "a macro or a typedef hides the length of its rows");
  const Expr *size = last.getSizeExpr()->IgnoreImplicit();
  const auto *binary = dyn_cast<BinaryOperator>(size);
  const auto *padding = binary && binary->getOpcode() == BO_Add
                            ? dyn_cast<IntegerLiteral>(binary->getRHS()->IgnoreImplicit())
                            : nullptr;
  if (padding && padding->getLocation().isFileID())
    return editor.replace(padding->getSourceRange(),
                          std::to_string(padding->getValue().getZExtValue() + amount));
  editor.replace(size->getSourceRange(),
                 (binary && binary->isAdditiveOp() ? editor.textOf(size->getSourceRange())
                                                   : editor.factorOf(*size)) +
                     " + " + std::to_string(amount));
}

} // namespace

Rewrite padRows(const Occurrence &occurrence, StringRef arrayName, const remedy::PadRows &padding) {
  Subject &subject = occurrence.subject;
  const FunctionDecl &kernel = occurrence.kernel;
  std::string name = plainName(arrayName);
  Proof proof(subject);
  Editor editor(proof);
  std::vector<SharedArray> arrays = findArray(name, kernel, proof);

  // Every row must stay as aligned as its widest access needs.
  uint64_t unit = 1;
  for (const SharedArray &array : arrays)
    unit = std::max(unit, array.alignment() / std::gcd(array.alignment(), array.elementBytes));
  unsigned amount = llvm::alignTo(std::max(padding.amount, 1U), unit);

  bool isPrivate = true;
  for (const SharedArray &array : arrays) {
    if (array.extents.size() < 2)
      proof.refuse(array.variable->getLocation(), "it is not declared with rows");
    checkRoom(*array.kernel, arrays, amount, proof);
    isPrivate &= isSameText(*array.kernel, kernel);
  }
  if (!arrays.empty())
    padLastDimension(proof, editor, *arrays[0].variable, amount);
  Rewrite rewrite =
      editor.finish("pad each row of '" + name + "' by " + counted(amount, "element"), !isPrivate);
  if (!rewrite.refusal && rewrite.unsafe.empty())
    for (const SharedArray &array : arrays)
      subject.padded[array.kernel][array.variable->getLocation()] = growthOf(array, amount);
  return rewrite;
}

} // namespace warplint
