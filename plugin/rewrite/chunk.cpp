#include "plugin/rewrite/chunk.h"

using namespace clang;

namespace warplint {
namespace {

using Bounds = std::vector<const Expr *>;

/// The lesser and the greater operand of a comparison; nulls for any other expression.
std::pair<const Expr *, const Expr *> orderIn(const Expr &condition) {
  const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (!test || !test->isRelationalOp())
    return {};
  return test->getOpcode() == BO_LT || test->getOpcode() == BO_LE
             ? std::pair(test->getLHS(), test->getRHS())
             : std::pair(test->getRHS(), test->getLHS());
}

/// The `n` of `if (end > n) end = n;`, if that is all that changes `end`; else null.
const Expr *clampOf(const VarDecl &end, FormReader &reader) {
  const Code &code = reader.code;
  auto changes = llvm::make_filter_range(
      code.usesOf(end), [&](const DeclRefExpr *use) { return code.roleOf(*use) != Role::Read; });
  if (!end.getInit() || !llvm::hasSingleElement(changes) ||
      code.roleOf(**changes.begin()) != Role::Assign)
    return nullptr;
  const auto *assignment = dyn_cast<BinaryOperator>(code.userOf(**changes.begin()));
  const Stmt *outer = assignment ? code.parentOf(*assignment) : nullptr;
  const auto *guard = dyn_cast_or_null<IfStmt>(
      isa_and_nonnull<CompoundStmt>(outer) ? code.parentOf(*outer) : outer);
  if (!guard || unwrapped(guard->getThen()) != assignment)
    return nullptr;
  auto [less, greater] = orderIn(*guard->getCond());
  return less && variableIn(greater) == &end && reader.of(*less) == reader.of(*assignment->getRHS())
             ? less
             : nullptr;
}

/// Adds the expressions of which `value` is the least.
void addLeast(const Expr &value, Bounds &bounds, KernelDraft &kernel) {
  FormReader &reader = kernel.reader;
  const Expr *bare = value.IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
  Bounds parts;
  if (const VarDecl *variable = kernel.isUniform(reader.of(value)) ? nullptr : variableIn(bare)) {
    if (const Expr *definition = reader.definitionOf(*variable))
      parts = {definition};
    else if (const Expr *clamp = clampOf(*variable, reader))
      parts = {variable->getInit(), clamp};
  } else if (const auto *call = dyn_cast<CallExpr>(bare);
             call && call->getNumArgs() == 2 &&
             llvm::is_contained({"min", "umin", "llmin", "ullmin"},
                                identifierOf(call->getDirectCallee()))) {
    parts = {call->getArg(0), call->getArg(1)};
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(bare)) {
    if (auto [less, greater] = orderIn(*choice->getCond());
        less && reader.of(*less) == reader.of(*choice->getTrueExpr()) &&
        reader.of(*greater) == reader.of(*choice->getFalseExpr()))
      parts = {less, greater};
  }
  for (const Expr *part : parts)
    addLeast(*part, bounds, kernel);
  if (parts.empty())
    bounds.push_back(bare);
}

/// Returns whether `condition` only keeps `counter` below `bounds`.
bool addBounds(const Expr &condition, const VarDecl &counter, Bounds &bounds, KernelDraft &kernel) {
  const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (test && test->getOpcode() == BO_LAnd)
    return addBounds(*test->getLHS(), counter, bounds, kernel) &&
           addBounds(*test->getRHS(), counter, bounds, kernel);
  if (!test || test->getOpcode() != BO_LT || variableIn(test->getLHS()) != &counter)
    return false;
  addLeast(*test->getRHS(), bounds, kernel);
  return true;
}

/// A part of `whole`, or of the definitions that it names, whose value is `wanted`; or null.
const Expr *partWith(const Form &wanted, const Expr &whole, KernelDraft &kernel) {
  const Expr *found = nullptr;
  walk(&whole, [&](const Stmt &part) {
    const auto *value = dyn_cast<Expr>(&part);
    if (found || !value || !value->getType()->isIntegerType())
      return false;
    const VarDecl *variable = isa<DeclRefExpr>(part) ? variableIn(value) : nullptr;
    if (kernel.reader.of(*value) == wanted && kernel.draft.isWritten(*value))
      found = value->IgnoreParenImpCasts();
    else if (const Expr *definition = variable ? kernel.reader.definitionOf(*variable) : nullptr)
      found = partWith(wanted, *definition, kernel);
    return !found;
  });
  return found;
}

} // namespace

std::optional<Chunk> chunkOf(const CountedLoop &loop, KernelDraft &kernel) {
  FormReader &reader = kernel.reader;
  const auto *head = dyn_cast<ForStmt>(loop.statement);
  Bounds bounds;
  if (!head || !loop.start || !loop.exits.empty() || !loop.counter->getType()->isIntegerType() ||
      loop.growthOf(loop.atom, reader) != Form(1) ||
      (!loop.bound && loop.inductions.front().change != head->getInc()) ||
      !addBounds(*head->getCond(), *loop.counter, bounds, kernel))
    return std::nullopt;
  Form start = reader.of(*loop.start), length = kernel.laneStep(start).value_or(0);
  Chunk chunk{length == Form(0) ? nullptr : partWith(length, *loop.start, kernel)};
  llvm::copy_if(bounds, std::back_inserter(chunk.limits),
                [&](const Expr *it) { return reader.of(*it) != start + length; });
  if (!chunk.length || !kernel.isUniform(length) || chunk.limits.size() == bounds.size() ||
      !llvm::all_of(chunk.limits, [&](const Expr *it) { return kernel.isUniform(reader.of(*it)); }))
    return std::nullopt;
  return chunk;
}

} // namespace warplint
