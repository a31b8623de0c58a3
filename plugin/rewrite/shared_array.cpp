#include "plugin/rewrite/shared_array.h"

#include "plugin/rewrite/form_reader.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

const Expr *indexOf(const Expr *step) {
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(step);
  return subscript ? subscript->getIdx() : step;
}

/// `&tile[0][0]` and `tile[0]` are the usual ways to flatten an array.
bool flattens(const SharedArray &array, const ElementUse &use, const ASTContext &ast) {
  auto isFirst = [&](const Expr *row) {
    auto index = indexOf(row)->getIntegerConstantExpr(ast);
    return index && index->isZero();
  };
  return (use.escapes || use.isOpaque || !use.offsets.empty()) &&
         llvm::all_of(llvm::ArrayRef(use.steps).take_front(array.extents.size() - 1), isFirst) &&
         (!array.isFlat() || use.steps.empty());
}

/// Whether data in memory has a part in `value`, and no constant confines it.
bool followsData(const Expr &value, const Code &code, const ASTContext &ast,
                 llvm::DenseSet<const Decl *> &seen) {
  bool found = false;
  auto follow = [&](const Stmt *source) {
    walk(source, [&](const Stmt &part) {
      const auto *inner = dyn_cast<Expr>(&part);
      found = found || (inner && followsData(*inner, code, ast, seen));
      return !inner;
    });
  };
  walk(&value, [&](const Stmt &part) {
    if (const MSPropertyRefExpr *member = builtInMember(part))
      seen.insert(threadVariableOf(*member)->getDecl());
    const auto *binary = dyn_cast<BinaryOperator>(&part);
    const auto *call = dyn_cast<CallExpr>(&part);
    const auto *load = dyn_cast<ImplicitCastExpr>(&part);
    if (binary &&
        (binary->isComparisonOp() || (llvm::is_contained({BO_Rem, BO_And}, binary->getOpcode()) &&
                                      binary->getRHS()->isEvaluatable(ast))))
      return false;
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    found |=
        call && (!callee || (isSystem(*callee) && llvm::any_of(call->arguments(), [](auto *it) {
                               return it->getType()->isPointerType();
                             })));
    if (callee && !isSystem(*callee) && seen.insert(callee).second)
      follow(callee->getBody());
    if (!load || load->getCastKind() != CK_LValueToRValue || load->isEvaluatable(ast) ||
        isa<ConditionalOperator>(load->getSubExpr()->IgnoreParens()))
      return true;
    const Expr *object = load->getSubExpr()->IgnoreParenImpCasts();
    for (const auto *member = dyn_cast<MemberExpr>(object); member && !member->isArrow();
         member = dyn_cast<MemberExpr>(object))
      object = member->getBase()->IgnoreParenImpCasts();
    const VarDecl *variable = variableIn(object);
    found |= !variable || !variable->hasLocalStorage() || variable->getType()->isReferenceType();
    if (found || variable->getType()->isPointerType() || !seen.insert(variable).second)
      return false;
    if (const auto *parameter = dyn_cast<ParmVarDecl>(variable))
      llvm::for_each(code.argumentsFor(*parameter).value_or(std::vector<const Expr *>()), follow);
    else
      follow(variable->getInit());
    for (const DeclRefExpr *use : code.usesOf(*variable))
      if (Role role = code.roleOf(*use); role == Role::Escape)
        found = true;
      else if (role != Role::Read)
        follow(code.userOf(*use));
    return false;
  });
  return found;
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
      // Each kernel may declare dynamic memory under the same name.
      if (!understood.contains(name) && name->getDecl()->getLocation() == variable.getLocation())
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
  std::erase_if(named, [&](const VarDecl *variable) {
    Proof unused(subject);
    return identifierOf(variable) != name &&
           llvm::none_of(describeArray(*variable, kernel, unused).aliases,
                         [&](const Alias &it) { return identifierOf(it.variable) == name; });
  });
  // The array of a helper template has an instance for each instantiation, all of one text.
  if (named.empty() || !named[0]->getType()->isArrayType() ||
      llvm::any_of(named, [&](auto *it) { return it->getLocation() != named[0]->getLocation(); })) {
    proof.refuse({}, "no single shared array has that name");
    return {};
  }

  std::vector<SharedArray> arrays;
  for (const FunctionDecl *user : subject.kernels)
    for (const VarDecl *variable : sharedVariablesIn(subject.codeOf(*user)))
      if (variable->getLocation() == named[0]->getLocation()) {
        proof.restOnAllUses(*variable);
        proof.restOn(*variable);
        arrays.insert(user == &kernel ? arrays.begin() : arrays.end(),
                      describeArray(*variable, *user, proof));
      }
  for (const SharedArray &array : arrays) {
    if (array.wholeUse.isValid())
      proof.refuse(array.wholeUse, "it is used as a whole here");
    for (const VarDecl *other : sharedVariablesIn(subject.codeOf(*array.kernel)))
      if (array.isDynamic() && other->hasExternalStorage() &&
          other->getLocation() != array.variable->getLocation())
        proof.refuse(other->getLocation(), "this array has the same memory");
    for (const ElementUse &use : array.uses)
      if (flattens(array, use, subject.ast))
        proof.refuse(use.name->getLocation(),
                     array.isFlat() ? "it is used as a whole here" : "it is flattened here");
      else if (use.escapes)
        proof.markUnsafe(use.name->getLocation(), "changes the layout of '" + name +
                                                      "', and a pointer into it is not followed");
  }
  if (proof.isRefused() || arrays.empty())
    return {};
  checkOtherUses(arrays, proof);
  return arrays;
}

bool isSwizzled(const SharedArray &array) {
  return llvm::any_of(array.uses, [](const ElementUse &use) {
    const auto *call = use.steps.empty()
                           ? nullptr
                           : dyn_cast<CallExpr>(indexOf(use.steps.back())->IgnoreParenImpCasts());
    bool found = false;
    if (const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr)
      walk(callee->getBody(), [&](const Stmt &part) {
        found |= isa<BinaryOperator>(part) && cast<BinaryOperator>(part).getOpcode() == BO_Xor;
        return true;
      });
    return found;
  });
}

void restOnIndices(const SharedArray &array, const ElementUse &use, Proof &proof) {
  const Code &code = proof.subject.codeOf(*array.kernel);
  std::vector<const Expr *> indices = use.offsets;
  // The first index of several cannot leave its dimension without leaving the array.
  for (const Expr *step : llvm::drop_begin(use.steps, array.isFlat() || use.steps.empty() ? 0 : 1))
    indices.push_back(indexOf(step));
  llvm::DenseSet<const Decl *> sources;
  for (const Expr *index : indices) {
    proof.restOn(*index);
    proof.restOnWayTo(*index, code);
    if (followsData(*index, code, proof.subject.ast, sources))
      proof.markUnsafe(index->getBeginLoc(), "changes the layout of '" + array.variable->getName() +
                                                 "', and data may take an index out of its row");
  }
  // Without any launch, the runs make up their own.
  if (const Mentions &seen = proof.subject.mentionsOf(*array.kernel); !seen.launches.empty())
    proof.restOnLaunches(*array.kernel, /*withGrids=*/llvm::any_of(sources, [](const Decl *it) {
      return llvm::is_contained({"blockIdx", "gridDim"}, identifierOf(cast<NamedDecl>(it)));
    }));
}

void requireOwnHelpers(llvm::ArrayRef<SharedArray> arrays, Proof &proof) {
  llvm::DenseSet<const Expr *> own;
  llvm::SetVector<const ParmVarDecl *> parameters;
  for (const SharedArray &array : arrays)
    for (const auto &[variable, value] : array.aliases) {
      own.insert(value);
      if (const auto *parameter = dyn_cast<ParmVarDecl>(variable))
        parameters.insert(parameter);
    }
  for (const ParmVarDecl *parameter : parameters) {
    const auto &helper = *cast<FunctionDecl>(parameter->getDeclContext());
    if (helper.getIdentifier())
      proof.restOnAllUses(helper);
    for (const CallExpr *call : proof.subject.program.calls)
      for (const Expr *argument : call->arguments())
        if (declaresSameEntity(call->getDirectCallee(), &helper) &&
            parameterFor(*call, *argument) == parameter && !own.contains(argument))
          proof.refuse(argument->getBeginLoc(), "a helper that indexes it also gets this array");
  }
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
