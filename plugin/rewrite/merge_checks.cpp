// A vector access makes its loads earlier and its stores later, past whatever the statements do in
// between, and needs an aligned address.

#include "plugin/rewrite/addresses.h"
#include "plugin/rewrite/contraction.h"
#include "plugin/rewrite/neighbours.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

using namespace clang;

namespace warplint {
namespace {

class Checker {
public:
  Checker(const Neighbours &run, const FunctionDecl &kernel, Proof &proof)
      : run(run), kernel(kernel), code(proof.subject.codeOf(kernel)), proof(proof),
        ast(proof.subject.ast), first(run.members.front()), at(first.element->getBeginLoc()),
        stores(run.stores()) {}

  void check(uint64_t bytes) {
    checkRoles();
    checkAddress();
    checkAlignment(bytes);
    checkOrder();
    if (const Expr *sum = run.loads() ? findSumOfProducts(code) : nullptr)
      proof.markUnsafe(
          sum->getExprLoc(),
          "the compiler may then fuse the other product of a sum, and round differently");
  }

private:
  bool isMember(const Stmt *part) const {
    return llvm::any_of(run.members, [&](const Neighbour &it) { return it.element == part; });
  }

  void checkRoles() {
    std::set<int64_t> stored;
    for (const Neighbour &member : run.members) {
      if (member.role == Role::Escape || !isa_and_nonnull<Expr>(code.userOf(*member.element)) ||
          (member.role == Role::Read && !isLoaded(*member.element)))
        proof.refuse(member.element->getBeginLoc(), "this takes an element's address");
      for (int64_t turn = 0; member.role != Role::Read && member.isCertain && turn < member.count;
           ++turn)
        stored.insert(member.offset + turn);
      proof.restOn(*member.element);
      if (member.bound)
        proof.restOn(*member.bound);
    }
    if (stores && isa<ReturnStmt>(run.statements.back()))
      proof.refuse(at, "the function returns before the vector could be stored");
    if (stores && std::cmp_not_equal(stored.size(), run.count))
      proof.refuse(at, "a vector would store elements that the code does not");
  }

  bool isLoaded(const Expr &element) const {
    const Stmt *user = code.userOf(element);
    const auto *load = dyn_cast_or_null<ImplicitCastExpr>(user);
    return load ? load->getCastKind() == CK_LValueToRValue
                : isa_and_nonnull<ConditionalOperator>(user) && isLoaded(*cast<Expr>(user));
  }

  /// The first element's address is written again before and after the statements.
  void checkAddress() {
    llvm::StringSet<> declared;
    for (const Stmt *statement : run.statements)
      forEachPart(statement, [&](const Stmt &part) {
        if (const auto *declarations = dyn_cast<DeclStmt>(&part))
          for (const Decl *decl : declarations->decls())
            declared.insert(identifierOf(dyn_cast<NamedDecl>(decl)));
      });
    auto isChanged = [&](const DeclRefExpr *use) {
      Role role = code.roleOf(*use);
      return role == Role::Escape ||
             (role != Role::Read && llvm::any_of(run.statements, [&](const Stmt *it) {
                return code.encloses(it, *use);
              }));
    };
    for (const Expr *operand : {first.element->getBase(), &first.start()})
      forEachPart(operand, [&](const Stmt &part) {
        const auto *load = dyn_cast<ImplicitCastExpr>(&part);
        const VarDecl *variable = isa<DeclRefExpr>(part) ? variableIn(cast<Expr>(&part)) : nullptr;
        bool isFixed = !variable || variable->getType()->isArrayType() ||
                       variable->getType().isConstQualified() ||
                       (variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
                        llvm::none_of(code.usesOf(*variable), isChanged));
        if (!isFixed || (variable && declared.contains(identifierOf(variable))) ||
            (load && load->getCastKind() == CK_LValueToRValue && !variableIn(load)))
          proof.refuse(part.getBeginLoc(), "the address may change between the accesses");
      });
  }

  void checkAlignment(uint64_t bytes) {
    bool isMisaligned = false;
    if (proof.holds(kernel, [&](Values &values) {
          Value address = addressOf(*first.element, first.start(), values).value;
          isMisaligned |= address.isNeverMultipleOf(bytes);
          return address.isMultipleOf(bytes);
        }))
      return;
    std::string need = llvm::formatv("the vector's alignment of {0} bytes", bytes);
    if (isMisaligned)
      proof.refuse(at, "the address lacks " + need);
    proof.markUnsafe(at, "the address may lack " + need);
  }

  /// Nothing else in the statements may touch the same bytes, unless both only read.
  void checkOrder() {
    Premises premises;
    Launch any;
    Values values(ast, code, proof.subject.leftOut, &any, premises);
    const VarDecl *root = addressOf(*first.element, values).root;
    // The last statement stores only after all its loads.
    const auto *last = dyn_cast<BinaryOperator>(run.statements.back());
    const Expr *later =
        !stores && last && last->isAssignmentOp() ? last->getLHS()->IgnoreParens() : nullptr;
    for (const Stmt *statement : run.statements)
      forEachPart(statement, [&](const Stmt &part) {
        const auto *object = dyn_cast<Expr>(&part);
        if (!object || object == later || isMember(object) || !isInMemory(*object) ||
            (!stores && code.roleOf(*object) == Role::Read))
          return;
        proof.restOn(*object);
        const VarDecl *other = addressOf(*object, values).root;
        if (root && other == root)
          proof.refuse(object->getBeginLoc(), "this access to the same array stands between them");
        else if (!areDisjoint(root, other, kernel, proof))
          proof.markUnsafe(object->getBeginLoc(), "changes the order of accesses that may overlap");
      });
    SourceRange span(run.statements.front()->getBeginLoc(), run.statements.back()->getEndLoc());
    if (proof.subject.leftOut.varies(span))
      proof.refuse(at, "conditional code stands between the accesses");
    proof.restOnMacrosIn(span);
    for (const Stmt *statement : run.statements)
      forEachPart(statement, [&](const Stmt &part) {
        if (const auto *call = dyn_cast<CallExpr>(&part))
          proof.restOn(*call->getCallee());
      });
  }

  static bool isInMemory(const Expr &object) {
    if (!object.isGLValue() || object.getType()->isArrayType())
      return false;
    if (const auto *name = dyn_cast<DeclRefExpr>(&object);
        name && isa<BindingDecl>(name->getDecl()))
      return true;
    if (const VarDecl *variable = isa<DeclRefExpr>(object) ? variableIn(&object) : nullptr)
      return variable->getType()->isReferenceType() ||
             (!variable->hasLocalStorage() && !variable->getType().isConstQualified());
    const auto *unary = dyn_cast<UnaryOperator>(&object);
    return isa<ArraySubscriptExpr, MemberExpr>(object) || (unary && unary->getOpcode() == UO_Deref);
  }

  const Neighbours &run;
  const FunctionDecl &kernel;
  const Code &code;
  Proof &proof;
  const ASTContext &ast;
  const Neighbour &first;
  SourceLocation at;
  bool stores;
};

} // namespace

void checkMerge(const Neighbours &run, uint64_t bytes, const FunctionDecl &kernel, Proof &proof) {
  Checker(run, kernel, proof).check(bytes);
}

} // namespace warplint
