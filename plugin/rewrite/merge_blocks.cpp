// A block that is narrow along x cannot simply be widened if its threads share memory. But several
// such blocks can run as one, side by side, each with its own elements of every shared array:
// element e of part p lies at `e * parts + p`, so neighbouring parts use neighbouring banks.

#include "analysis/hardware/blocks.h"
#include "plugin/rewrite/launch_edits.h"
#include "plugin/rewrite/shared_array.h"
#include "plugin/rewrite/shared_buffer.h"
#include "plugin/rewrite/thread_indices.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

constexpr uint64_t mostThreads = 1024;

/// Gives each part its own elements of `array`, whose uses must all be elements.
void interleave(const VarDecl &array, const std::string &parts, const std::string &part,
                KernelDraft &kernel) {
  Draft &draft = kernel.draft;
  const Code &code = kernel.code;
  ArrayTypeLoc last;
  for (TypeLoc type = array.getTypeSourceInfo()->getTypeLoc(); type.getAsAdjusted<ArrayTypeLoc>();
       type = last.getElementLoc())
    last = type.getAsAdjusted<ArrayTypeLoc>();
  if (!last || !contains(kernel.kernel, array.getLocation()))
    return kernel.proof.refuse(array.getLocation(),
                               "'" + array.getName() + "' is no array of the kernel itself");
  if (const Expr *length = last.getSizeExpr())
    draft.replace(*length, asFactor(draft.text(*length)) + " * " + parts);
  // An index may hold another element of the array, so the later ones come first.
  for (const DeclRefExpr *use : llvm::reverse(code.usesOf(array))) {
    const Expr *element = use;
    while (element && element->getType()->isArrayType()) {
      const auto *subscript = dyn_cast_or_null<ArraySubscriptExpr>(code.userPastCasts(*element));
      element =
          subscript && subscript->getBase()->IgnoreParenImpCasts() == element ? subscript : nullptr;
    }
    if (!element || code.roleOf(*element) == Role::Escape)
      return void(kernel.refuse(use, "the address of '" + array.getName() + "' is taken"));
    const Expr &index = *cast<ArraySubscriptExpr>(element)->getIdx();
    Editor(kernel.proof).requireWritten({use->getLocation(), element->getEndLoc()}, "this element");
    std::string old = draft.text(index);
    draft.replace(index,
                  old == "0" ? part : formatv("{0} * {1} + {2}", asFactor(old), parts, part).str());
  }
}

/// Whether `value` is the same in all threads of all blocks.
bool isCommon(const Stmt *value, KernelDraft &kernel, std::set<const VarDecl *> &seen) {
  bool holds = true;
  walk(value, [&](const Stmt &part) {
    const MSPropertyRefExpr *member = builtInMember(part);
    const VarDecl *variable = isa<DeclRefExpr>(part) ? variableIn(&cast<Expr>(part)) : nullptr;
    holds &= !isa<CallExpr, ArraySubscriptExpr>(part) &&
             (!member || threadVariableOf(*member)->getDecl()->getName().ends_with("Dim")) &&
             !(isa<UnaryOperator>(part) && cast<UnaryOperator>(part).getOpcode() == UO_Deref);
    if (!holds || !variable || !seen.insert(variable).second)
      return holds;
    holds = !variable->hasAttr<CUDASharedAttr>() && isCommon(variable->getInit(), kernel, seen);
    // It may change only in the headers of loops, such as `reach /= 2`.
    for (const DeclRefExpr *use : kernel.code.usesOf(*variable))
      if (const auto *loop = dyn_cast<ForStmt>(unwrapped(&statementOf(*use, kernel.code)));
          kernel.code.roleOf(*use) != Role::Read)
        holds = holds && loop && isCommon(loop->getInit(), kernel, seen) &&
                isCommon(loop->getInc(), kernel, seen);
    return holds;
  });
  return holds;
}

/// Threads of different parts then wait for each other, so all must come to each barrier.
void requireCommonBarriers(KernelDraft &kernel) {
  const Stmt &body = *kernel.kernel.getBody();
  std::set<const VarDecl *> seen;
  auto hasCommonTurns = [&](const Stmt *outer) {
    const auto *loop = dyn_cast<ForStmt>(outer);
    return loop && effectsOf(loop->getBody(), kernel.reader).jumps.empty() &&
           isCommon(loop->getCond(), kernel, seen);
  };
  for (const CallExpr *call : kernel.code.calls) {
    StringRef name = identifierOf(call->getDirectCallee());
    if (name.starts_with("__syncthreads") &&
        (name != "__syncthreads" || !isUnconditional(*call, body, kernel.code) ||
         !llvm::all_of(loopsAround(*call, kernel.code), hasCommonTurns) ||
         llvm::any_of(effectsOf(&body, kernel.reader).jumps,
                      [&](const Stmt *it) { return it->getBeginLoc() < call->getBeginLoc(); })))
      kernel.refuse(call, "not all blocks need come to this barrier equally often");
  }
}

} // namespace

std::optional<Rewrite> mergeBlocks(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    using enum Atom::Kind;
    std::vector<Touch> found = kernel.found();
    uint64_t width = kernel.blockExtent(0).value_or(warpSize), count = 1;
    uint64_t threads = width * kernel.blockExtent(1).value_or(mostThreads) *
                       kernel.blockExtent(2).value_or(mostThreads);
    // Where each block has a column, neighbouring lanes go to neighbouring parts.
    bool hasColumn = !found.empty() && kernel.runsAlong(found[0], 0, BlockIdx);
    if (!kernel.cooperates() || found.empty() || (!hasColumn && !kernel.runsAlong(found[0], 0)))
      return std::nullopt;
    while ((hasColumn ? 1 : width) * count * found[0].bytes < sectorBytes &&
           2 * count * threads <= mostThreads)
      count *= 2;
    if (count == 1)
      return std::nullopt;
    kernel.requireNoLanes();
    kernel.allowOtherOrder();
    kernel.restOnBody(kernel.kernel);
    requireCommonBarriers(kernel);

    Style &style = kernel.style;
    std::string parts = style.fresh("parts"), part = style.fresh("part");
    std::string own = "blockDim.x / " + parts, thread = style.fresh("thread_in_part");
    ThreadIndices indices(kernel);
    if (llvm::any_of(indices.readers(0), [&](auto *it) { return it != &kernel.kernel; }))
      kernel.refuse(nullptr, "a helper reads the thread's index");
    indices.rename([&](Atom::Kind kind, unsigned axis) -> std::string {
      if (axis != 0)
        return builtInText(kind, axis);
      return kind == ThreadIdx  ? thread
             : kind == BlockIdx ? "blockIdx.x * " + parts + " + " + part
             : kind == BlockDim ? own
                                : "gridDim.x * " + parts;
    });
    uint64_t bytes = staticSharedBytes(kernel);
    for (const VarDecl *array : sharedVariablesIn(kernel.code))
      interleave(*array, parts, part, kernel);
    kernel.draft.startWith(
        {formatv("// {0} blocks run side by side as one, so that a warp's accesses fill "
                 "their sectors.",
                 count),
         formatv("constexpr unsigned {0} = {1};", parts, count),
         formatv(hasColumn ? "const unsigned {0} = threadIdx.x % {2}, {1} = threadIdx.x / {2};"
                           : "const unsigned {0} = threadIdx.x / {2}, {1} = threadIdx.x % {2};",
                 part, thread, hasColumn ? parts : asOperand(own))},
        kernel.kernel, kernel.code);
    editLaunches(kernel, [&](LaunchText &launch) -> std::string {
      if (!launch.assertMultiple(launch.grid[0], count))
        return formatv("its grid is not known to be a multiple of {0} blocks", count);
      if (!launch.sharedBytes.most() ||
          (bytes + *launch.sharedBytes.most()) * count > mostStagedBytes)
        return "the merged block might take too much shared memory";
      launch.grid[0] = launch.grid[0].over(count);
      launch.block[0] = launch.block[0].times(Extent::literal(count));
      launch.sharedBytes = launch.sharedBytes.times(Extent::literal(count));
      return "";
    });
    return formatv("run {0} blocks of '{1}' as one", count, kernel.kernel.getNameAsString());
  });
}

} // namespace warplint
