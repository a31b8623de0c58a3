// Swapping x and y in the four built-in variables and in every launch only renames the threads.
// Each does the same work as before, but in a warp with other neighbours.

#include "plugin/rewrite/rewriters.h"
#include "project/clang_versions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

constexpr uint32_t maxGridHeight = 65535;

/// Whether the text of an intrinsic's name or of inline PTX tells of lanes or special registers.
bool mentionsLanes(StringRef text) {
  return llvm::any_of(std::array{"%%", "%tid", "%ntid", "ctaid", "%lane", "sreg", "shfl", "vote",
                                 "match", "redux", "warp", "mma", "matrix", "activemask", "elect",
                                 "cluster", "bar_sync", "bar.", "barrier"},
                      [&](StringRef word) { return text.contains(word); });
}

/// Whether a name tells of lanes.
bool isLaneName(StringRef name) {
  return name == "warpSize" || (name.starts_with("__") && mentionsLanes(name));
}

/// Whether what `statement` does depends on which threads share a warp.
bool dependsOnLanes(const Stmt &statement) {
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(&statement))
    return mentionsLanes(assembly->getAsmString());
  const auto *expression = dyn_cast<Expr>(&statement);
  // Volatile shared memory is how older code talks within a warp.
  if (expression && expression->isGLValue() && expression->getType().isVolatileQualified())
    return true;
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  return name && isLaneName(identifierOf(name->getDecl()));
}

/// Sums, extremes and bitwise results of integers are the same in any order.
bool dependsOnOrder(const CallExpr &call, const Code &code) {
  StringRef name = identifierOf(call.getDirectCallee());
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee());
  // `cuda::atomic_ref` and `__nv_atomic_fetch_add` are not told apart by operation.
  if (!name.starts_with("atomic"))
    return name.contains("_atomic") ||
           (method && identifierOf(method->getParent()).contains("atomic"));
  return !call.getType()->isIntegerType() || name.contains("Exch") || name.contains("CAS") ||
         !code.isDiscarded(call);
}

void checkCalls(Proof &proof, const Code &code) {
  for (const CallExpr *call : code.calls) {
    const FunctionDecl *caller = code.functionOf(*call);
    const FunctionDecl *callee = call->getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (caller && isSystem(*caller))
      continue;
    if (!callee || (method && method->isVirtual()) ||
        (!callee->isDefined() && !callee->isTrivial() && !isSystem(*callee)))
      proof.markUnsafe(call->getBeginLoc(), "a call that is not followed may read x or y");
    else if (dependsOnOrder(*call, code))
      proof.markUnsafe(call->getBeginLoc(),
                       "the result may depend on the order of atomic operations");
  }
}

void swapInKernel(Proof &proof, Editor &editor, const FunctionDecl &kernel) {
  const SourceManager &sources = proof.subject.ast.getSourceManager();
  const Code &code = proof.subject.codeOf(kernel);
  auto visit = [&](const Stmt &statement) {
    // The user is not sent into the toolkit's headers.
    SourceLocation at = statement.getBeginLoc();
    if (sources.isInSystemHeader(sources.getExpansionLoc(at)))
      at = kernel.getLocation();
    if (isa<AtomicExpr>(statement) && !sources.isInSystemHeader(statement.getBeginLoc()))
      proof.markUnsafe(at, "the result may depend on the order of atomic operations");
    if (dependsOnLanes(statement))
      proof.refuse(at, "the kernel depends on which threads share a warp");
    if (const auto *name = dyn_cast<DeclRefExpr>(&statement);
        name && isThreadVariable(identifierOf(name->getDecl())) && isSystem(*name->getDecl()))
      proof.refuse(at, "'" + name->getDecl()->getName() + "' is used as a whole");
    const auto *member = dyn_cast<MSPropertyRefExpr>(&statement);
    const DeclRefExpr *name = member ? threadVariableOf(*member) : nullptr;
    if (!name || member->getPropertyDecl()->getName() == "z")
      return;
    if (!contains(kernel, member->getMemberLoc()))
      proof.refuse(at, "a helper reads x or y, and may serve other kernels too");
    editor.requireWritten({name->getLocation(), member->getMemberLoc()}, "a use of x or y");
    editor.replace(sources.getSpellingLoc(member->getMemberLoc()),
                   member->getPropertyDecl()->getName() == "x" ? "y" : "x");
  };
  for (const Decl *definition : code.definitions)
    if (!identifierOf(dyn_cast<NamedDecl>(definition)).starts_with("__fetch_builtin"))
      forEachStatement(*definition, visit);
  if (mayHaveClusterShape(kernel, proof.subject.unit.preprocessor))
    proof.refuse(kernel.getLocation(), "the kernel's clusters have a shape");
  checkCalls(proof, code);
  proof.restOnNoWord(code, [](StringRef word) {
    return isThreadVariable(word) || isLaneName(word) || word.starts_with("atomic") ||
           word.starts_with("this_") || word.starts_with("__asm") ||
           llvm::is_contained({"asm", "volatile", "cooperative_groups", "cub", "wmma", "include"},
                              word);
  });
}

bool isDim3(const Expr &expression) {
  return identifierOf(expression.getType()->getAsCXXRecordDecl()) == "dim3";
}

/// Edits the grid or the block of one launch. `isFlat` says that its z is 1.
void swapExtents(Proof &proof, Editor &editor, const Expr &extents, bool isFlat) {
  const ASTContext &ast = proof.subject.ast;
  const Expr *value = extents.IgnoreUnlessSpelledInSource();
  if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(value); cast && isDim3(*cast))
    value = cast->getSubExpr()->IgnoreUnlessSpelledInSource();
  if (value->getType()->isArithmeticType() || value->getType()->isEnumeralType()) {
    std::string text = editor.textOf(value->getSourceRange());
    if (text != "1")
      editor.replace(value->getSourceRange(), "dim3(1, " + text + ")");
    return;
  }
  const auto *built = dyn_cast<CXXConstructExpr>(value);
  if (built && built->getNumArgs() == 3 && !isa<CXXDefaultArgExpr>(built->getArg(0))) {
    const Expr *x = built->getArg(0);
    const Expr *y = built->getArg(1);
    editor.requireWritten({built->getEndLoc()}, "these extents");
    std::string first = editor.textOf(x->getSourceRange());
    if (isa<CXXDefaultArgExpr>(y))
      return editor.replace(x->getSourceRange(), "1, " + first);
    std::string second = editor.textOf(y->getSourceRange());
    if (x->HasSideEffects(ast, false) || y->HasSideEffects(ast, false))
      proof.refuse(x->getBeginLoc(), "the order of these extents' side effects would change");
    if (first != second) {
      editor.replace(x->getSourceRange(), second);
      editor.replace(y->getSourceRange(), first);
    }
    return;
  }
  if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(value) || value->HasSideEffects(ast))
    return proof.refuse(value->getBeginLoc(), "these extents would be computed twice");
  std::string name = editor.textOf(value->getSourceRange());
  editor.replace(value->getSourceRange(),
                 "dim3(" + name + ".y, " + name + ".x" + (isFlat ? ")" : ", " + name + ".z)"));
}

/// In a template, one launch may stand for overloads or specialisations of a name.
void requireOwn(Proof &proof, const CUDAKernelCallExpr &launch, const FunctionDecl &kernel) {
  for (const CallExpr *other : proof.subject.program.calls)
    if (isa<CUDAKernelCallExpr>(other) && other->getRParenLoc() == launch.getRParenLoc() &&
        (!other->getDirectCallee() || !isSameText(*other->getDirectCallee(), kernel)))
      proof.refuse(launch.getBeginLoc(), "this launch also starts another kernel");
}

} // namespace

Rewrite swapAxes(const Occurrence &occurrence) {
  Subject &subject = occurrence.subject;
  const FunctionDecl &kernel = occurrence.kernel;
  Proof proof(subject);
  Editor editor(proof);
  const Mentions &mentions = subject.mentionsOf(kernel);
  if (mentions.addressTaken.isValid())
    proof.refuse(mentions.addressTaken, "the kernel's address is taken");
  if (mentions.mayBeLaunchedUnseen)
    proof.markUnsafe({}, "launches that are not seen here must swap x and y too");

  bool flatGrid = true;
  bool flatBlock = true;
  for (const FunctionDecl *instance : subject.kernels) {
    if (!isSameText(*instance, kernel))
      continue;
    swapInKernel(proof, editor, *instance);
    for (const Launch &launch : subject.launchesOf(*instance)) {
      flatGrid &= launch.grid[2] == 1U;
      flatBlock &= launch.block[2] == 1U;
      if (!launch.grid[0])
        proof.markUnsafe({}, "the grid's x is not known, and as y it may be 65,535 at most");
      else if (*launch.grid[0] > maxGridHeight)
        proof.refuse({}, "the grid's x is more than the 65,535 that y may be");
    }
  }
  proof.restOnLaunches(kernel);
  for (const CUDAKernelCallExpr *launch : mentions.launches) {
    const CallExpr &configuration = *launch->getConfig();
    requireOwn(proof, *launch, kernel);
    editor.requireWritten(
        {launch->getCallee()->IgnoreParenImpCasts()->getExprLoc(), configuration.getRParenLoc()},
        "this launch");
    swapExtents(proof, editor, *configuration.getArg(0), flatGrid && proof.unsafe.empty());
    swapExtents(proof, editor, *configuration.getArg(1), flatBlock && proof.unsafe.empty());
  }
  size_t count = mentions.launches.size();
  return editor.finish("swap x and y in '" + kernel.getNameAsString() + "'" +
                       (count == 0   ? ""
                        : count == 1 ? " and its launch"
                                     : " and its launches"));
}

} // namespace warplint
