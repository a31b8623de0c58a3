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
    const auto *assignment = dyn_cast<BinaryOperator>(&statement);
    if (!assignment || !assignment->isAssignmentOp() || !reader.code.isDiscarded(*assignment))
      return std::nullopt;
    std::optional<Reduction> found = start(*assignment->getLHS());
    return found && matchAssignment(*assignment, *found) ? found : std::nullopt;
  }

private:
  std::optional<Reduction> start(const Expr &object) {
    Place place = reader.placeOf(object);
    if (!isNumber(object.getType()) || !place.base || !loop.body.keeps(place.address()) ||
        place.address().dependsOn(loop.atom) || loop.body.declared.contains(place.local()))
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
    const auto *binary = dyn_cast<BinaryOperator>(plain(expression));
    bool subtracts = binary && binary->getOpcode() == BO_Sub;
    return binary && (subtracts ? BO_Add : binary->getOpcode()) == found.operation &&
           (takeOperand(binary->getLHS(), found) ||
            (!subtracts && takeOperand(binary->getRHS(), found)));
  }

  bool matchAssignment(const BinaryOperator &assignment, Reduction &found) {
    const Expr *source = plain(assignment.getRHS());
    QualType type = found.value().getType();
    // An integer that is rounded in each turn is no sum.
    if (type->isIntegerType() && !source->getType()->isIntegerType())
      return false;
    const auto *binary = dyn_cast<BinaryOperator>(source);
    if (assignment.isCompoundAssignmentOp() || (binary && !source->isEvaluatable(reader.ast))) {
      found.operation = assignment.isCompoundAssignmentOp()
                            ? BinaryOperator::getOpForCompoundAssignment(assignment.getOpcode())
                            : binary->getOpcode();
      if (found.operation == BO_Sub)
        found.operation = BO_Add;
      bool isAssociative =
          type->isBooleanType()
              ? found.operation == BO_Or || found.operation == BO_And
              : llvm::is_contained({BO_Add, BO_Mul, BO_And, BO_Or, BO_Xor}, found.operation);
      return isAssociative && (assignment.isCompoundAssignmentOp() || takeOperand(source, found));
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
           reader.of(*assignment.getRHS()).constant() &&
           reader.of(*assignment.getRHS()) == reader.of(*source);
  }

  bool matchCall(const CallExpr &call, Reduction &found) {
    const FunctionDecl *callee = call.getDirectCallee();
    StringRef name = identifierOf(callee);
    QualType type = found.value().getType();
    if (name.empty() || !isSystem(*callee))
      return false;
    if (call.getNumArgs() == 3)
      return llvm::is_contained({"fma", "fmaf", "__fmaf_rn", "__fma_rn"}, name) &&
             take(call.getArg(2), found);
    bool isFirst = call.getNumArgs() == 2 && take(call.getArg(0), found);
    if (!isFirst && (call.getNumArgs() != 2 || !take(call.getArg(1), found)))
      return false;
    if (name == "__fadd_rn" || name == "__dadd_rn")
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
                               "llmax", "llmin", "ullmax", "ullmin"},
                              name) &&
           (!type->isIntegerType() || reader.ast.hasSameUnqualifiedType(call.getType(), type) ||
            reader.ast.hasSameUnqualifiedType(plain(call.getArg(isFirst))->getType(), type));
  }

  /// `candidate > value`, which may be one of several conditions.
  bool matchComparison(const Expr &condition, const Expr &candidate, bool isNegated,
                       Reduction &found) {
    const auto *test = dyn_cast<BinaryOperator>(plain(&condition));
    if (test && test->getOpcode() == BO_LAnd && !isNegated)
      return matchComparison(*test->getLHS(), candidate, false, found) ||
             matchComparison(*test->getRHS(), candidate, false, found);
    if (!test || !test->isRelationalOp() ||
        !reader.ast.hasSameUnqualifiedType(plain(&candidate)->getType(), found.value().getType()))
      return false;
    if (isSame(test->getLHS(), &candidate) && take(test->getRHS(), found))
      found.operation = test->getOpcode();
    else if (isSame(test->getRHS(), &candidate) && take(test->getLHS(), found))
      found.operation = BinaryOperator::reverseComparisonOp(test->getOpcode());
    else
      return false;
    if (isNegated)
      found.operation = BinaryOperator::negateComparisonOp(found.operation);
    found.kind = Reduction::Kind::Extreme;
    return true;
  }

  bool addAssignments(const Stmt *statement, std::vector<const BinaryOperator *> &all) const {
    const auto *binary = dyn_cast<BinaryOperator>(statement);
    if (binary && binary->isCommaOp())
      return addAssignments(binary->getLHS(), all) && addAssignments(binary->getRHS(), all);
    if (isa<CompoundStmt>(statement))
      return llvm::all_of(statement->children(), [&](auto *it) { return addAssignments(it, all); });
    all.push_back(binary);
    return binary && binary->getOpcode() == BO_Assign;
  }

  std::optional<Reduction> matchIf(const IfStmt &choice) {
    std::vector<const BinaryOperator *> assignments;
    if (!addAssignments(choice.getThen(), assignments) ||
        !llvm::all_of(assignments, [&](const BinaryOperator *it) {
          std::optional<Reduction> own = start(*it->getLHS());
          return own && own->place.local();
        }))
      return std::nullopt;
    for (const BinaryOperator *assignment : assignments)
      if (Reduction found = *start(*assignment->getLHS());
          matchComparison(*choice.getCond(), *assignment->getRHS(), false, found)) {
        found.assignment = statementsOf(choice.getThen()).back();
        found.companions = assignments;
        std::erase(found.companions, assignment);
        return found;
      }
    return assignments.size() == 1 ? matchIndex(*choice.getCond(), *assignments[0]) : std::nullopt;
  }

  std::optional<Reduction> matchIndex(const Expr &condition, const BinaryOperator &assignment) {
    Reduction found = *start(*assignment.getLHS());
    const VarDecl *index = variableIn(assignment.getLHS());
    const auto *test = dyn_cast<BinaryOperator>(plain(&condition));
    if (!index || !test || (test->getOpcode() != BO_LT && test->getOpcode() != BO_GT) ||
        reader.of(*assignment.getRHS()) != Form(loop.atom) || loop.countsDown)
      return std::nullopt;
    const Atom *best = reader.valueOf(*index);
    const Expr *candidate = plain(test->getLHS()), *kept = plain(test->getRHS());
    found.operation = test->getOpcode();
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
  return llvm::is_contained(mentions, touch.expression) || llvm::any_of(companions, [&](auto *it) {
           return plain(it->getLHS()) == touch.expression;
         });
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
