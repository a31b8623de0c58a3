#include "plugin/rewrite/addresses.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint {
namespace {

constexpr uint64_t allocationAlignment = 256;
/// Of variables and calls that a pointer is followed through.
constexpr unsigned maxDepth = 8;

Value alignedTo(uint64_t bytes) { return Value::exactly(0).stepped(Value::exactly(bytes)); }

bool isKernelParameter(const VarDecl &variable) {
  return isa<ParmVarDecl>(variable) &&
         cast<Decl>(variable.getDeclContext())->hasAttr<CUDAGlobalAttr>();
}

class Locator {
public:
  explicit Locator(Values &values) : values(values), ast(values.ast), code(values.code) {}

  Address ofObject(const Expr &given) {
    const Expr *object = given.IgnoreParenCasts();
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
      return ofElement(*element, *element->getIdx());
    if (const auto *unary = dyn_cast<UnaryOperator>(object);
        unary && unary->getOpcode() == UO_Deref)
      return ofPointer(*unary->getSubExpr());
    if (const auto *member = dyn_cast<MemberExpr>(object)) {
      const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
      if (!field || field->getType()->isReferenceType())
        return {};
      // The offset of a base class is not followed.
      return {
          (member->isArrow() ? ofPointer(*member->getBase()) : ofObject(*member->getBase())).root};
    }
    const VarDecl *variable = variableIn(object);
    if (!variable)
      return {};
    if (!variable->getType()->isReferenceType())
      return {variable, alignedTo(ast.getDeclAlign(variable).getQuantity())};
    return ofInitialisers(*variable, &Locator::ofObject);
  }

  Address ofElement(const ArraySubscriptExpr &element, const Expr &index) {
    return moved(ofPointer(*element.getBase()), BO_Add, index, element.getType());
  }

private:
  Address ofPointer(const Expr &given) {
    const Expr *pointer = given.IgnoreParens();
    if (const auto *conversion = dyn_cast<CastExpr>(pointer)) {
      if (conversion->getCastKind() == CK_ArrayToPointerDecay)
        return ofObject(*conversion->getSubExpr());
      return llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_BitCast}, conversion->getCastKind())
                 ? ofPointer(*conversion->getSubExpr())
                 : Address();
    }
    if (const auto *unary = dyn_cast<UnaryOperator>(pointer);
        unary && unary->getOpcode() == UO_AddrOf)
      return ofObject(*unary->getSubExpr());
    if (const auto *sum = dyn_cast<BinaryOperator>(pointer);
        sum && sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType())
      return moved(ofPointer(*sum->getLHS()), sum->getOpcode(), *sum->getRHS(),
                   sum->getType()->getPointeeType());
    const VarDecl *variable = variableIn(pointer);
    return variable && variable->hasLocalStorage() && variable->getType()->isPointerType()
               ? ofVariable(*variable)
               : Address();
  }

  Address ofVariable(const VarDecl &variable) {
    Address address = isKernelParameter(variable) ? ofArgument(cast<ParmVarDecl>(variable))
                                                  : ofInitialisers(variable, &Locator::ofPointer);
    for (const DeclRefExpr *use : code.usesOf(variable)) {
      Role role = code.roleOf(*use);
      if (role == Role::Read)
        continue;
      if (role != Role::Update)
        return {};
      const auto *step = dyn_cast<BinaryOperator>(code.userOf(*use));
      QualType element = variable.getType()->getPointeeType();
      address.value =
          address.value.stepped(step ? bytesOf(*step->getRHS(), element) : sizeOf(element));
    }
    return address;
  }

  Address ofArgument(const ParmVarDecl &parameter) {
    std::optional<ArgumentField> field = values.argument(parameter);
    if (!field || field->kind != ArgumentField::Kind::Allocation)
      return {&parameter};
    return {&parameter, Value::exactly(field->value).stepped(Value::exactly(allocationAlignment))};
  }

  Address ofInitialisers(const VarDecl &variable, Address (Locator::*locate)(const Expr &)) {
    const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
    std::vector<const Expr *> sources;
    if (parameter)
      sources = code.argumentsFor(*parameter).value_or(sources);
    else if (variable.getInit())
      sources = {variable.getInit()};
    if (sources.empty() || depth == maxDepth)
      return {};
    llvm::SaveAndRestore deeper(depth, depth + 1);
    Address address = (this->*locate)(*sources[0]);
    for (const Expr *source : llvm::drop_begin(sources)) {
      if (!address.root)
        break;
      Address other = (this->*locate)(*source);
      address = {other.root == address.root ? other.root : nullptr,
                 address.value.joined(other.value)};
    }
    return address.root ? address : Address();
  }

  Value sizeOf(QualType element) const {
    return Value::exactly(
        element->isIncompleteType() ? 1 : ast.getTypeSizeInChars(element).getQuantity());
  }

  Value bytesOf(const Expr &count, QualType element) {
    return combine(BO_Mul, values.of(count).resized(64, count.getType()->isSignedIntegerType()),
                   sizeOf(element), false);
  }

  Address moved(Address from, BinaryOperatorKind kind, const Expr &count, QualType element) {
    from.value = combine(kind, from.value, bytesOf(count, element), false);
    return from;
  }

  Values &values;
  const ASTContext &ast;
  const Code &code;
  unsigned depth = 0;
};

using Allocations = llvm::SmallPtrSet<const VarDecl *, 4>;

/// Adds the host's variables that `pointer` may come from. Returns whether each of them only ever
/// holds what `cudaMalloc` or its like gave it.
bool findAllocations(const Expr &given, const Code &code, Allocations &found, unsigned depth = 0) {
  const Expr *pointer = given.IgnoreParenCasts();
  if (const auto *sum = dyn_cast<BinaryOperator>(pointer); sum && sum->isAdditiveOp())
    return findAllocations(*sum->getLHS(), code, found, depth);
  const VarDecl *variable = variableIn(pointer);
  if (!variable || !variable->getType()->isPointerType() || !variable->hasLocalStorage() ||
      depth == maxDepth)
    return false;
  auto follow = [&](const Expr *source) {
    return findAllocations(*source, code, found, depth + 1);
  };
  if (const auto *parameter = dyn_cast<ParmVarDecl>(variable)) {
    auto arguments = code.argumentsFor(*parameter);
    return code.isUnchanged(*variable) && arguments && llvm::all_of(*arguments, follow);
  }
  if (const Expr *first = variable->getInit();
      first && !first->IgnoreParenImpCasts()->isNullPointerConstant(variable->getASTContext(),
                                                                    Expr::NPC_NeverValueDependent))
    return code.isUnchanged(*variable) && follow(first);
  found.insert(variable);
  return llvm::all_of(code.usesOf(*variable), [&](const DeclRefExpr *use) {
    const auto *address = dyn_cast_or_null<UnaryOperator>(code.userOf(*use));
    const auto *call = address ? dyn_cast_or_null<CallExpr>(code.userPastCasts(*address)) : nullptr;
    return code.roleOf(*use) == Role::Read ||
           (call && identifierOf(call->getDirectCallee()).starts_with("cudaMalloc"));
  });
}

} // namespace

Address addressOf(const Expr &object, Values &values) { return Locator(values).ofObject(object); }

Address addressOf(const ArraySubscriptExpr &element, const Expr &index, Values &values) {
  return Locator(values).ofElement(element, index);
}

bool areDisjoint(const VarDecl *first, const VarDecl *second, const FunctionDecl &kernel,
                 Proof &proof) {
  if (!first || !second || first == second)
    return false;
  auto pointsAway = [](const VarDecl *root) {
    return isKernelParameter(*root) && root->getType()->isPointerType();
  };
  if (!pointsAway(first))
    std::swap(first, second);
  // All arrays of dynamic shared memory start at one place.
  if (!pointsAway(first))
    return !first->hasExternalStorage() || !second->hasExternalStorage();
  if (first->getType().isRestrictQualified() || second->getType().isRestrictQualified())
    return true;
  if (!pointsAway(second))
    return second->hasLocalStorage() || second->hasAttr<CUDASharedAttr>();

  const Mentions &mentions = proof.subject.mentionsOf(kernel);
  if (mentions.mayBeLaunchedUnseen || mentions.addressTaken.isValid())
    return false;
  return llvm::all_of(mentions.launches, [&](const CUDAKernelCallExpr *launch) {
    auto find = [&](const VarDecl *root, Allocations &found) {
      const Expr &argument = *launch->getArg(cast<ParmVarDecl>(root)->getFunctionScopeIndex());
      proof.restOn(argument);
      return findAllocations(argument, proof.subject.program, found);
    };
    Allocations some;
    Allocations others;
    return find(first, some) && find(second, others) && !llvm::set_intersects(some, others);
  });
}

} // namespace warplint
