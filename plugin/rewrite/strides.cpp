// Rewrites that keep the launch, and let the threads stride where each walked alone.

#include "plugin/rewrite/chunk.h"
#include "plugin/rewrite/parallel_loop.h"
#include "plugin/rewrite/stepped_loop.h"
#include "plugin/rewrite/thread_indices.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

using Kind = Atom::Kind;

/// Whether the turns of `loop` may go to other threads. A thread's sum then has other terms, which
/// only does no harm where the block adds up its threads' sums.
bool canMove(const CountedLoop &loop, KernelDraft &kernel) {
  auto parallel = asParallel({loop}, kernel.reader);
  const auto *found = std::get_if<ParallelLoop>(&parallel);
  if (!found || (loop.bound && loop.increment != loop.head().getInc()) ||
      llvm::any_of(found->inductions, [&](auto &it) { return it.variable != loop.counter; }))
    return false;
  for (const Reduction &reduction : found->reductions) {
    if (!kernel.cooperates() || !reduction.place.local() || !reduction.companions.empty())
      return false;
    kernel.reorders |= !reduction.value().getType()->isIntegerType();
  }
  kernel.restOnBody(*kernel.code.functionOf(*loop.statement));
  kernel.allowOtherOrder();
  return true;
}

/// Whether the body of `loop` learns which thread runs it only from `allowed`.
bool isAnonymous(const CountedLoop &loop, llvm::ArrayRef<const Expr *> allowed,
                 KernelDraft &kernel) {
  bool isHidden = true;
  walk(loop.turn, [&](const Stmt &part) {
    const auto *node = dyn_cast<Expr>(&part);
    const VarDecl *variable = isa<DeclRefExpr>(part) ? variableIn(node) : nullptr;
    if (llvm::is_contained(allowed, node))
      return false;
    if (builtInMember(part))
      isHidden &= kernel.isUniform(kernel.reader.of(*node));
    else if (variable && !loop.body.changes(*variable) && variable != loop.counter)
      isHidden &= kernel.isUniform(variable->getType()->isPointerType()
                                       ? kernel.reader.targetOf(*node).address()
                                       : kernel.reader.of(*node));
    return isHidden;
  });
  return isHidden;
}

/// Whether the threads of a block or of the grid share the turns of `loop`, or each takes all.
bool takesEachTurnOnce(const CountedLoop &loop, const ThreadIndices &indices, KernelDraft &kernel) {
  Form start = kernel.reader.of(*loop.start);
  return loop.isPlain(kernel.reader) ||
         (loop.step && llvm::any_of(std::array{0U, 1U, 2U}, [&](unsigned axis) {
            return indices.isIndex(start, axis) ||
                   start == Form(kernel.reader.builtIn(Kind::ThreadIdx, axis));
          }));
}

/// Under a guard on the thread, some would leave turns undone that are now another's.
bool isReachedByAll(const CountedLoop &loop, KernelDraft &kernel) {
  const Stmt &body = *kernel.code.functionOf(*loop.statement)->getBody();
  return isUnconditional(*loop.statement, body, kernel.code) &&
         llvm::none_of(effectsOf(&body, kernel.reader).jumps, [&](const Stmt *jump) {
           return jump->getBeginLoc() < loop.statement->getBeginLoc();
         });
}

void takeSteps(const CountedLoop &loop, const std::string &start, const std::string &step,
               Draft &draft) {
  std::string counter = loop.counter->getNameAsString();
  draft.replace(*loop.start, start);
  draft.replace(*loop.head().getInc(), step.empty() ? "++" + counter : counter + " += " + step);
}

} // namespace

std::optional<Rewrite> exchangeLoops(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    FormReader &reader = kernel.reader;
    Draft &draft = kernel.draft;
    ThreadIndices indices(kernel);
    for (const Touch &touch : kernel.found(/*inCallees=*/true)) {
      std::vector<const Stmt *> loops = loopsAround(*touch.expression, kernel.code);
      loops.resize(std::max<size_t>(loops.size(), 2));
      const CountedLoop *inner = countedLoop(loops[0], reader),
                        *outer = countedLoop(loops[1], reader);
      if (!inner || !outer || unwrapped(outer->turn) != inner->statement ||
          touch.place.offset.stepOf(inner->atom) != Form(static_cast<int64_t>(touch.bytes)) ||
          kernel.laneStep(outer->atom) != Form(1) || !takesEachTurnOnce(*outer, indices, kernel) ||
          !takesEachTurnOnce(*inner, indices, kernel) ||
          !kernel.isUniform(reader.of(*inner->bound)) ||
          (!kernel.cooperates() && indices.isIndex(reader.of(*outer->start), 0)) ||
          !isAnonymous(*outer, {inner->start}, kernel) || !canMove(*inner, kernel) ||
          !canMove(*outer, kernel))
        continue;
      auto stepOf = [&](const CountedLoop &it) { return it.step ? draft.text(*it.step) : ""; };
      std::string start = draft.text(*outer->start), step = stepOf(*outer);
      takeSteps(*outer, draft.text(*inner->start), stepOf(*inner), draft);
      takeSteps(*inner, start, step, draft);
      draft.around(*outer->statement, kernel.code)
          .before.emplace_back(
              "// The lanes share the inner loop, whose turns are neighbours in memory.");
      return "let the lanes of '" + kernel.kernel.getNameAsString() + "' stride over '" +
             inner->counter->getNameAsString() + "', and not over '" +
             outer->counter->getNameAsString() + "'";
    }
    return std::nullopt;
  });
}

std::optional<Rewrite> strideOverChunks(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    FormReader &reader = kernel.reader;
    Form thread = reader.builtIn(Kind::ThreadIdx, 0);
    Form inGrid =
        Form(reader.builtIn(Kind::BlockIdx, 0)) * reader.builtIn(Kind::BlockDim, 0) + thread;
    // The kernel may have a constant for the block's size.
    Form inNamedGrid =
        Form(reader.builtIn(Kind::BlockIdx, 0)) * kernel.blockExtent(0).value_or(0) + thread;
    for (const Touch &touch : kernel.found(/*inCallees=*/true)) {
      std::vector<const Stmt *> loops = loopsAround(*touch.expression, kernel.code);
      std::optional<CountedLoop> loop =
          loops.empty() ? std::nullopt : steppedLoop(*loops[0], reader);
      if (!loop || !loop->isPlain(reader) || !kernel.isUniform(loop->length))
        continue;
      // The places where the body forms `thread * length + counter`.
      std::vector<const Expr *> positions;
      bool usesCounter = false;
      walk(loop->turn, [&](const Stmt &part) {
        const auto *sum = dyn_cast<BinaryOperator>(&part);
        Form chunk = sum && sum->getType()->isIntegerType() ? reader.of(*sum) - loop->atom : 0;
        if (chunk == thread * loop->length || chunk == inGrid * loop->length ||
            chunk == inNamedGrid * loop->length)
          return positions.push_back(sum), false;
        usesCounter |= isa<DeclRefExpr>(part) && variableIn(&cast<Expr>(part)) == loop->counter;
        return true;
      });
      if (positions.empty() || usesCounter || !isReachedByAll(*loop, kernel) ||
          !isAnonymous(*loop, positions, kernel) || !canMove(*loop, kernel))
        continue;
      std::string counter = loop->counter->getNameAsString();
      for (const Expr *position : positions) {
        if (Form chunk = reader.of(*position) - loop->atom;
            chunk != thread * loop->length && chunk != inGrid * loop->length) {
          kernel.proof.restOn(*position);
          kernel.proof.restOnLaunches(kernel.kernel, /*withGrids=*/false);
          kernel.restsOnLaunches = true;
        }
        QualType type = position->getType();
        bool isWide = kernel.subject.ast.getTypeSize(type) > 32;
        std::string block =
            isWide ? "static_cast<" + kernel.style.spell(type) + ">(blockIdx.x)" : "blockIdx.x";
        std::string turn = reader.of(*position) - loop->atom == thread * loop->length
                               ? counter
                               : llvm::formatv("({0} * {1} + {2})", block,
                                               asOperand(kernel.draft.text(*loop->bound)), counter)
                                     .str();
        std::string text = turn + " * blockDim.x + threadIdx.x";
        bool isSigned = type->isSignedIntegerType() &&
                        !isa<ArraySubscriptExpr>(kernel.code.userPastCasts(*position)) &&
                        !isa<DeclStmt>(kernel.code.userPastCasts(*position));
        kernel.draft.substitute(
            *position,
            isSigned ? "static_cast<" + kernel.style.spell(type) + ">(" + text + ")" : text,
            kernel.code);
      }
      kernel.draft.around(*loop->statement, kernel.code)
          .before.emplace_back("// In each turn, neighbouring lanes take neighbouring elements.");
      return "turn each thread's chunk into a stride in '" + kernel.kernel.getNameAsString() + "'";
    }
    return std::nullopt;
  });
}

std::optional<Rewrite> strideOverRanges(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    Draft &draft = kernel.draft;
    for (const Touch &touch : kernel.found(/*inCallees=*/true)) {
      std::vector<const Stmt *> loops = loopsAround(*touch.expression, kernel.code);
      std::optional<CountedLoop> loop =
          loops.empty() ? std::nullopt : steppedLoop(*loops[0], kernel.reader);
      std::optional<Chunk> chunk = loop ? chunkOf(*loop, kernel) : std::nullopt;
      if (!chunk || !isReachedByAll(*loop, kernel) || !isAnonymous(*loop, {}, kernel) ||
          !canMove(*loop, kernel))
        continue;
      QualType type = loop->counter->getType();
      std::string spelt = kernel.style.spell(type), counter = loop->counter->getNameAsString(),
                  first = kernel.style.fresh("block_start"), end = kernel.style.fresh("block_end");
      std::string length = asOperand(draft.text(*chunk->length));
      if (kernel.subject.ast.getTypeSize(type) >
          kernel.subject.ast.getTypeSize(chunk->length->getType()))
        length = llvm::formatv("static_cast<{0}>({1})", spelt, draft.text(*chunk->length));
      draft.around(*loop->statement, kernel.code).before = {
          "// The threads stride over their block's chunks, so that lanes take neighbours.",
          llvm::formatv("const {0} {1} = {2} - threadIdx.x * {3};", spelt, first,
                        asTerm(draft.text(*loop->start)), length),
          llvm::formatv("const {0} {1} = {2} + blockDim.x * {3};", spelt, end, first, length)};
      std::string condition = llvm::formatv("{0} < {1}", counter, end);
      for (const Expr *limit : chunk->limits)
        condition += llvm::formatv(" && {0} < {1}", counter, asTerm(draft.text(*limit))).str();
      draft.replace(*cast<ForStmt>(loop->statement)->getCond(), condition);
      takeSteps(*loop, first + " + threadIdx.x", "blockDim.x", draft);
      return "turn each thread's chunk into a stride in '" + kernel.kernel.getNameAsString() + "'";
    }
    return std::nullopt;
  });
}

} // namespace warplint
