#include "plugin/source/ranges.h"

#include "plugin/lower/reach.h"
#include "plugin/parse/libraries.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// The expression that names the memory, if CodeGen puts an access or a call at `statement`.
const Stmt *subjectOf(const Stmt &statement) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&statement))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  if (const auto *unary = dyn_cast<UnaryOperator>(&statement)) {
    if (unary->isIncrementDecrementOp())
      return unary->getSubExpr();
    return unary->getOpcode() == UO_Deref ? unary : nullptr;
  }
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&statement); call && call->isAssignmentOp())
    return call->getArg(0);
  if (isa<ArraySubscriptExpr, MemberExpr, CallExpr, CXXConstructExpr, DeclRefExpr, AtomicExpr,
          AsmStmt>(statement))
    return &statement;
  return nullptr;
}

/// nvcc puts the assignment of a struct variable on the line of that variable.
const Expr *assignedVariable(const Stmt &statement) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&statement);
  return call && call->getOperator() == OO_Equal
             ? dyn_cast<DeclRefExpr>(call->getArg(1)->IgnoreParenImpCasts())
             : nullptr;
}

/// A library's function may make the access through a reference, as `sum += in[i]` does for halves.
/// This is the operand that lies in `array`; null if that is not clear.
const Expr *operandIn(StringRef array, const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee || callee->isTrivial() || !isInLibrary(*callee))
    return nullptr;
  std::vector<const Expr *> operands;
  for (const Expr *argument : call.arguments()) {
    const Expr *bare = argument->IgnoreParenImpCasts();
    const auto *name = dyn_cast<DeclRefExpr>(bare);
    if (argument->isGLValue() && bare->isLValue() &&
        (!name || name->getDecl()->getType()->isReferenceType()))
      operands.push_back(bare);
  }
  for (const Expr *operand : operands)
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(operand)) {
      const auto *base = dyn_cast<DeclRefExpr>(element->getBase()->IgnoreParenImpCasts());
      if (operands.size() == 1 || (base && base->getDecl()->getNameAsString() == array))
        return operand;
    }
  return nullptr;
}

SourceLocation pointOf(const Stmt &statement) {
  const auto *expr = dyn_cast<Expr>(&statement);
  return expr != nullptr ? expr->getExprLoc() : statement.getBeginLoc();
}

} // namespace

void widenToExpressions(Report &report, llvm::ArrayRef<const Decl *> definitions,
                        SourceFiles &files) {
  // Of several expressions at one point, as in `a[i][j]`, the outermost comes first and stays.
  llvm::DenseMap<SourceLocation, const Stmt *> subjects;
  llvm::DenseMap<SourceLocation, const CallExpr *> calls;
  std::map<Location, Location> assignments;
  for (const Decl *definition : definitions) {
    const SourceManager &sources = definition->getASTContext().getSourceManager();
    if (sources.isInSystemHeader(definition->getLocation()))
      continue;
    forEachStatement(*definition, [&](const Stmt &statement) {
      if (const Stmt *subject = subjectOf(statement))
        subjects.try_emplace(sources.getExpansionLoc(pointOf(statement)), subject);
      if (const auto *call = dyn_cast<CallExpr>(&statement); call && pointOf(*call).isFileID())
        calls.try_emplace(pointOf(*call), call);
      if (const Expr *variable = assignedVariable(statement);
          variable && report.compiler == Compiler::Nvcc) {
        Location from = files.locate(pointOf(statement)),
                 to = files.locate(variable->getSourceRange());
        if (from.line != to.line)
          assignments[{from.file, from.line, from.column}] = to;
      }
    });
  }

  std::map<Location, Location> widened;
  auto widen = [&](Location &point) {
    if (point.endLine != 0 || point.column == 0)
      return;
    auto [entry, isNew] = widened.try_emplace(point, point);
    if (SourceLocation at = isNew ? files.find(point) : SourceLocation(); at.isValid()) {
      const Stmt *subject = subjects.lookup(at);
      Location range = subject != nullptr ? files.locate(subject->getSourceRange()) : Location();
      entry->second = range.line == point.line ? range : files.locate(at);
    }
    point = entry->second;
  };
  for (Access &access : report.accesses) {
    if (auto moved = assignments.find(access.location);
        moved != assignments.end() && access.op == Op::Store)
      access.location = moved->second;
    widen(access.location);
    llvm::for_each(access.callers, widen);
  }
  auto widenFinding = [&](Finding &finding) {
    const Location point = finding.location;
    const CallExpr *call = finding.accesses.empty() ? nullptr : calls.lookup(files.find(point));
    const Expr *operand =
        call ? operandIn(report.accesses[finding.accesses.front()].array, *call) : nullptr;
    if (Location range = operand ? files.locate(operand->getSourceRange()) : Location();
        operand && range.line == point.line)
      finding.location = range;
    widen(finding.location);
    for (Note &note : finding.notes)
      if (note.location == point)
        note.location = finding.location;
      else
        widen(note.location);
  };
  for (Finding &finding : report.findings) {
    widenFinding(finding);
    llvm::for_each(finding.parts, widenFinding);
  }
}

} // namespace warplint
