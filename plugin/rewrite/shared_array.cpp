#include "plugin/rewrite/shared_array.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// `&tile[0][0]` and `tile[0]` are the usual ways to flatten an array.
bool flattens(const SharedArray &array, const ElementUse &use, const ASTContext &ast) {
  return use.escape.isValid() &&
         llvm::all_of(llvm::ArrayRef(use.subscripts).take_front(array.extents.size() - 1),
                      [&](const ArraySubscriptExpr *row) {
                        auto index = row->getIdx()->getIntegerConstantExpr(ast);
                        return index && index->isZero();
                      });
}

void checkBounds(const SharedArray &array, const ElementUse &use, Proof &proof) {
  StringRef name = array.variable->getName();
  uint64_t covered = llvm::divideCeil(std::max<uint64_t>(use.bytes, 1), array.elementBytes);
  if (covered > array.extents.back())
    return proof.refuse(use.name->getLocation(), "this access covers more than a row");
  for (auto [dimension, subscript] : llvm::enumerate(use.subscripts)) {
    bool isLast = dimension + 1 == array.extents.size();
    uint64_t limit = array.extents[dimension] - (isLast ? covered - 1 : 0);
    const Expr &index = *subscript->getIdx();
    if (!proof.holds(*array.kernel,
                     [&](Values &values) { return values.of(index).isBelow(limit); }))
      proof.markUnsafe(index.getBeginLoc(), "changes the layout of '" + name +
                                                "', and an index may leave its " +
                                                (isLast && dimension > 0 ? "row" : "bounds"));
  }
}

/// Looks for uses that no kernel's statements hold: in a type, or in a function that none calls.
void checkOtherUses(llvm::ArrayRef<SharedArray> arrays, Proof &proof) {
  const Subject &subject = proof.subject;
  const SourceManager &sources = subject.ast.getSourceManager();
  const VarDecl &variable = *arrays[0].variable;
  std::string why = "a use of '" + variable.getNameAsString() + "' is not understood";
  llvm::DenseSet<const DeclRefExpr *> understood;
  for (const SharedArray &array : arrays)
    for (const ElementUse &use : array.uses)
      understood.insert(use.name);
  for (const SharedArray &array : arrays)
    for (const DeclRefExpr *name : subject.program.usesOf(*array.variable))
      if (!understood.contains(name))
        proof.markUnsafe(name->getLocation(), why);

  const FunctionDecl *function = enclosingFunction(variable);
  FileID file = sources.getFileID(sources.getExpansionLoc(variable.getLocation()));
  SourceRange scope(variable.getEndLoc(),
                    function ? function->getBody()->getEndLoc() : sources.getLocForEndOfFile(file));
  for (const Word &word : wordsIn(scope, subject.unit.preprocessor))
    if (word.text == variable.getName() && !subject.program.spells(word.location) &&
        word.location != sources.getSpellingLoc(variable.getLocation()))
      proof.markUnsafe(word.location, why);
  if (!function && variable.isExternallyVisible() && !subject.hasMain &&
      subject.ast.getLangOpts().GPURelocatableDeviceCode)
    proof.markUnsafe({}, "other files may use '" + variable.getName() + "'");
}

} // namespace

uint64_t SharedArray::alignment() const {
  uint64_t strictest = 1;
  for (const ElementUse &use : uses)
    strictest = std::max(strictest, use.alignment);
  return strictest;
}

std::vector<const VarDecl *> sharedVariablesIn(const Code &code) {
  llvm::SetVector<const VarDecl *> variables;
  for (const Decl *definition : code.definitions)
    forEachStatement(*definition, [&](const Stmt &statement) {
      const auto *name = dyn_cast<DeclRefExpr>(&statement);
      const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
      if (variable && variable->hasAttr<CUDASharedAttr>() && !variable->isInvalidDecl() &&
          !variable->getASTContext().getBaseElementType(variable->getType())->isIncompleteType())
        variables.insert(variable);
    });
  return {variables.begin(), variables.end()};
}

std::vector<SharedArray> findArray(StringRef name, const FunctionDecl &kernel, Proof &proof) {
  Subject &subject = proof.subject;
  std::vector<const VarDecl *> named = sharedVariablesIn(subject.codeOf(kernel));
  std::erase_if(named, [&](const VarDecl *variable) { return identifierOf(variable) != name; });
  // The array of a helper template has an instance for each instantiation, all of one text.
  if (named.empty() || llvm::any_of(named, [&](const VarDecl *variable) {
        return variable->getLocation() != named[0]->getLocation();
      })) {
    proof.refuse({}, "no single shared variable has that name");
    return {};
  }

  std::vector<SharedArray> arrays;
  for (const FunctionDecl *user : subject.kernels)
    for (const VarDecl *variable : sharedVariablesIn(subject.codeOf(*user))) {
      if (variable->getLocation() != named[0]->getLocation())
        continue;
      if (variable->hasExternalStorage() || !variable->getType()->isConstantArrayType()) {
        proof.refuse(variable->getLocation(), "it is not an array of a fixed size");
        return {};
      }
      proof.restOnAllUses(*variable);
      proof.restOn(*variable);
      arrays.push_back(describeArray(*variable, *user, proof));
    }
  for (const SharedArray &array : arrays) {
    if (array.wholeUse.isValid())
      proof.refuse(array.wholeUse, "it is used as a whole here");
    for (const ElementUse &use : array.uses) {
      if (use.isOpaque)
        proof.refuse(use.escape, "this address goes to code that may rely on the layout");
      else if (flattens(array, use, subject.ast))
        proof.refuse(use.escape, "it is flattened here");
      else if (use.escape.isValid())
        proof.markUnsafe(use.escape, "changes the layout of '" + name +
                                         "', and a pointer may reach past the end of a row");
      if (!proof.isRefused())
        checkBounds(array, use, proof);
    }
  }
  if (proof.isRefused() || arrays.empty())
    return {};
  checkOtherUses(arrays, proof);
  return arrays;
}

ArrayTypeLoc lastDimensionOf(const VarDecl &array) {
  ArrayTypeLoc last;
  for (TypeLoc type = array.getTypeSourceInfo()->getTypeLoc(); !type.isNull();
       type = type.getNextTypeLoc())
    if (auto dimension = type.getAs<ArrayTypeLoc>())
      last = dimension;
  return last && last.getSizeExpr() && !last.getElementLoc().getType()->isArrayType()
             ? last
             : ArrayTypeLoc();
}

} // namespace warplint
