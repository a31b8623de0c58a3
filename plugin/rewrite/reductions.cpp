#include "plugin/rewrite/reductions.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

const Expr *plain(const Expr *expression) {
  return expression->IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
}

class Matcher {
public:
  Matcher(const CountedLoop &loop, FormReader &reader) : loop(loop), reader(reader) {}

  std::optional<Reduction> match(const Stmt &statement) {
    if (const auto *choice = dyn_cast<IfStmt>(&statement))
      return choice->getElse() || choice->getInit() ? std::nullopt : matchIf(*choice);
    if (const auto *step = dyn_cast<UnaryOperator>(&statement);
        step && step->isIncrementDecrementOp() && reader.code.isDiscarded(*step))
      return start(*step->getSubExpr());
    std::optional<Binary> assignment = binaryOf(&statement);
    if (!assignment || !BinaryOperator::isAssignmentOp(assignment->kind) ||
        !reader.code.isDiscarded(*assignment->whole))
      return std::nullopt;
    std::optional<Reduction> found = start(*assignment->left);
    return found && matchAssignment(*assignment, *found) ? found : std::nullopt;
  }

private:
  std::optional<Reduction> start(const Expr &object) {
    Place place = reader.placeOf(object);
    if ((!isNumber(object.getType()) && !isHalf(object.getType())) || !place.base ||
        !loop.body.keeps(place.address()) || place.address().dependsOn(loop.atom) ||
        loop.body.declared.contains(place.local()))
      return std::nullopt;
    return Reduction{.mentions = {plain(&object)}, .place = place};
  }

  /// If `operand` is the reduced value, notes that.
  bool take(const Expr *operand, Reduction &found) {
    operand = plain(operand);
    if (!operand->isLValue() || reader.placeOf(*operand) != found.place)
      return false;
    found.mentions.push_back(operand);
    return true;
  }

  bool isSame(const Expr *first, const Expr *second) const {
    llvm::FoldingSetNodeID a, b;
    plain(first)->Profile(a, reader.ast, /*Canonical=*/true);
    plain(second)->Profile(b, reader.ast, /*Canonical=*/true);
    return a == b && !first->HasSideEffects(reader.ast, /*IncludePossibleEffects=*/false);
  }

  /// Finds the value among the operands of `a + value - b`.
  bool takeOperand(const Expr *expression, Reduction &found) {
    if (take(expression, found))
      return true;
    std::optional<Binary> binary = binaryOf(plain(expression));
    bool subtracts = binary && binary->kind == BO_Sub;
    return binary && (subtracts ? BO_Add : binary->kind) == found.operation &&
           (takeOperand(binary->left, found) || (!subtracts && takeOperand(binary->right, found)));
  }

  bool matchAssignment(const Binary &assignment, Reduction &found) {
    const Expr *source = plain(assignment.right);
    QualType type = found.value().getType();
    // An integer that is rounded in each turn is no sum.
    if (type->isIntegerType() && !source->getType()->isIntegerType())
      return false;
    std::optional<Binary> binary = binaryOf(source);
    bool isCompound = assignment.kind != BO_Assign;
    if (isCompound || (binary && !source->isEvaluatable(reader.ast))) {
      found.operation =
          isCompound ? BinaryOperator::getOpForCompoundAssignment(assignment.kind) : binary->kind;
      if (found.operation == BO_Sub)
        found.operation = BO_Add;
      bool isAssociative =
          type->isBooleanType()
              ? found.operation == BO_Or || found.operation == BO_And
              : llvm::is_contained({BO_Add, BO_Mul, BO_And, BO_Or, BO_Xor}, found.operation);
      return isAssociative && (isCompound || takeOperand(source, found));
    }
    if (const auto *call = dyn_cast<CallExpr>(source))
      return matchCall(*call, found);
    if (const auto *choice = dyn_cast<ConditionalOperator>(source)) {
      bool keepsFirst = take(choice->getTrueExpr(), found);
      found.takesNaN = keepsFirst && !type->isIntegerType();
      return (keepsFirst || take(choice->getFalseExpr(), found)) &&
             matchComparison(*choice->getCond(),
                             *(keepsFirst ? choice->getFalseExpr() : choice->getTrueExpr()),
                             keepsFirst, found);
    }
    found.kind = Reduction::Kind::Flag;
    found.operand = source;
    return type->isIntegerType() && found.place.local() &&
           reader.of(*assignment.right).constant() &&
           reader.of(*assignment.right) == reader.of(*source);
  }

  bool matchCall(const CallExpr &call, Reduction &found) {
    const FunctionDecl *callee = call.getDirectCallee();
    StringRef name = identifierOf(callee);
    QualType type = found.value().getType();
    if (name.empty() || !isSystem(*callee))
      return false;
    if (call.getNumArgs() == 3)
      return llvm::is_contained({"fma", "fmaf", "__fmaf_rn", "__fma_rn", "__hfma"}, name) &&
             take(call.getArg(2), found);
    bool isFirst = call.getNumArgs() == 2 && take(call.getArg(0), found);
    if (!isFirst && (call.getNumArgs() != 2 || !take(call.getArg(1), found)))
      return false;
    // For integers `__hadd` is the mean.
    if (name == "__fadd_rn" || name == "__dadd_rn" || (name == "__hadd" && isHalf(type)))
      return true;
    found.kind = Reduction::Kind::Call;
    found.operand = call.getCallee()->IgnoreParenImpCasts();
    // `std::max(a, b)` is `a < b ? b : a`.
    if (call.isGLValue()) {
      found.kind = Reduction::Kind::Extreme;
      found.operation = name == "max" ? BO_GT : BO_LT;
      found.takesNaN = !isFirst && !type->isIntegerType();
    }
    return llvm::is_contained({"max", "min", "fmax", "fmin", "fmaxf", "fminf", "umax", "umin",
                               "llmax", "llmin", "ullmax", "ullmin", "__hmax", "__hmin"},
                              name) &&
           (!type->isIntegerType() || reader.ast.hasSameUnqualifiedType(call.getType(), type) ||
            reader.ast.hasSameUnqualifiedType(plain(call.getArg(isFirst))->getType(), type));
  }

  /// `candidate > value`, which may be one of several conditions.
  bool matchComparison(const Expr &condition, const Expr &candidate, bool isNegated,
                       Reduction &found) {
    std::optional<Binary> test = binaryOf(plain(&condition));
    if (test && test->kind == BO_LAnd && !isNegated)
      return matchComparison(*test->left, candidate, false, found) ||
             matchComparison(*test->right, candidate, false, found);
    if (!test || !BinaryOperator::isRelationalOp(test->kind) ||
        !reader.ast.hasSameUnqualifiedType(plain(&candidate)->getType(), found.value().getType()))
      return false;
    if (isSame(test->left, &candidate) && take(test->right, found))
      found.operation = test->kind;
    else if (isSame(test->right, &candidate) && take(test->left, found))
      found.operation = BinaryOperator::reverseComparisonOp(test->kind);
    else
      return false;
    if (isNegated)
      found.operation = BinaryOperator::negateComparisonOp(found.operation);
    found.kind = Reduction::Kind::Extreme;
    return true;
  }

  bool addAssignments(const Stmt *statement, std::vector<Binary> &all) const {
    std::optional<Binary> binary = binaryOf(statement);
    if (binary && binary->kind == BO_Comma)
      return addAssignments(binary->left, all) && addAssignments(binary->right, all);
    if (isa<CompoundStmt>(statement))
      return llvm::all_of(statement->children(), [&](auto *it) { return addAssignments(it, all); });
    if (binary)
      all.push_back(*binary);
    return binary && binary->kind == BO_Assign;
  }

  std::optional<Reduction> matchIf(const IfStmt &choice) {
    std::vector<Binary> assignments;
    if (!addAssignments(choice.getThen(), assignments) ||
        !llvm::all_of(assignments, [&](const Binary &it) {
          std::optional<Reduction> own = start(*it.left);
          return own && own->place.local();
        }))
      return std::nullopt;
    for (const Binary &assignment : assignments)
      if (Reduction found = *start(*assignment.left);
          matchComparison(*choice.getCond(), *assignment.right, false, found)) {
        found.assignment = statementsOf(choice.getThen()).back();
        found.companions = assignments;
        std::erase_if(found.companions, [&](auto &it) { return it.whole == assignment.whole; });
        return found;
      }
    return assignments.size() == 1 ? matchIndex(*choice.getCond(), assignments[0]) : std::nullopt;
  }

  std::optional<Reduction> matchIndex(const Expr &condition, const Binary &assignment) {
    Reduction found = *start(*assignment.left);
    const VarDecl *index = variableIn(assignment.left);
    std::optional<Binary> test = binaryOf(plain(&condition));
    if (!index || !test || (test->kind != BO_LT && test->kind != BO_GT) ||
        reader.of(*assignment.right) != Form(loop.atom) || loop.countsDown)
      return std::nullopt;
    const Atom *best = reader.valueOf(*index);
    const Expr *candidate = plain(test->left), *kept = plain(test->right);
    found.operation = test->kind;
    if (reader.placeOf(*candidate).offset.dependsOn(best)) {
      std::swap(candidate, kept);
      found.operation = BinaryOperator::reverseComparisonOp(found.operation);
    }
    Place own = reader.placeOf(*candidate), other = reader.placeOf(*kept);
    Form step = other.offset.stepOf(best).value_or(0);
    if (step == Form(0) || !own.base || own.local() || loop.body.changesMemory() ||
        own.address() - step * loop.atom != other.address() - step * best ||
        !loop.body.keeps(other.address() - step * best) || step.dependsOn(loop.atom) ||
        other.offset.dependsOn(loop.atom))
      return std::nullopt;
    for (const DeclRefExpr *use : reader.code.usesOf(*index))
      if (reader.code.encloses(kept, *use))
        found.mentions.push_back(use);
    found.kind = Reduction::Kind::Index;
    found.operand = kept;
    return found;
  }

  const CountedLoop &loop;
  FormReader &reader;
};

/// Whether one way to combine the lanes' values serves both.
bool agree(const Reduction &first, const Reduction &second, FormReader &reader) {
  if (first.kind != second.kind || first.kind == Reduction::Kind::Index ||
      first.operation != second.operation || !first.companions.empty() ||
      !second.companions.empty())
    return false;
  if (first.kind == Reduction::Kind::Flag)
    return reader.of(*first.operand) == reader.of(*second.operand);
  return first.kind != Reduction::Kind::Call ||
         first.operand->getReferencedDeclOfCallee() == second.operand->getReferencedDeclOfCallee();
}

} // namespace

bool isNumber(QualType type) {
  return (type->isIntegerType() && !type->isEnumeralType()) ||
         type->isSpecificBuiltinType(BuiltinType::Float) ||
         type->isSpecificBuiltinType(BuiltinType::Double);
}

bool Reduction::explains(const Touch &touch) const {
  if (kind == Kind::Parts)
    return touch.place.base == place.base;
  return llvm::is_contained(mentions, touch.expression) ||
         llvm::any_of(companions, [&](auto &it) { return plain(it.left) == touch.expression; });
}

bool mayOverlap(const Touch &first, const Touch &second) {
  if (!first.place.base || first.place.base != second.place.base)
    return mayShareArray(first, second);
  std::optional<int64_t> distance = (second.place.offset - first.place.offset).constant();
  return (!distance || first.bytes == 0 || second.bytes == 0 ||
          (*distance < static_cast<int64_t>(first.bytes) &&
           -*distance < static_cast<int64_t>(second.bytes)));
}

std::vector<Reduction> reductionsOf(const CountedLoop &loop, FormReader &reader) {
  std::vector<Reduction> found;
  Matcher matcher(loop, reader);
  walk(loop.turn, [&](const Stmt &part) {
    std::optional<Reduction> update = matcher.match(part);
    if (!update)
      return !isa<LambdaExpr>(part);
    auto same = llvm::find_if(found, [&](const Reduction &it) {
      return it.place == update->place && agree(it, *update, reader);
    });
    if (same == found.end()) {
      found.push_back(std::move(*update));
    } else {
      llvm::append_range(same->mentions, update->mentions);
      same->takesNaN |= update->takesNaN;
    }
    return false;
  });
  std::erase_if(found, [&](const Reduction &reduction) {
    return llvm::any_of(loop.body.touches, [&](const Touch &own) {
      return reduction.explains(own) && llvm::any_of(loop.body.touches, [&](const Touch &other) {
               return !reduction.explains(other) && mayOverlap(own, other);
             });
    });
  });
  addAggregateSums(loop, reader, found);
  return found;
}

} // namespace warplint
