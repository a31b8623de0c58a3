// A kernel that takes one flat index apart may store along one coordinate and load along another,
// as a permutation of a tensor does. No order of the coordinates suits both sides. So the indices,
// seen as rows, are dealt out in patches, and the cache joins the halves of each sector:
//
//   0  1  2  3  4  5  6  7  8 ...            0  8 16 24 | 32 ...
//   .  .  .  .  .  .  .  .  .          =>    1  9 17 25 | 33
//   (one warp)                               ... (8 rows)
//
// That only renames the threads, so the code behind the index stays as it is, and so does the
// launch.

#include "analysis/hardware/blocks.h"
#include "plugin/rewrite/flat_index.h"
#include "plugin/rewrite/shared_buffer.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

constexpr unsigned fewestRows = 4, patchColumns = 8;

struct Patch {
  unsigned rows = 0, columns = 1;
};

/// A store must fill its sectors in one request, while L1 keeps a loaded sector for the next warp.
Patch patchFor(const Touch &touch, const FlatIndex &index, KernelDraft &kernel) {
  bool loadsAlong = false, storesAlong = false;
  for (const Touch &other : effectsOf(kernel.kernel.getBody(), kernel.reader).touches)
    if (other.isMemory() && other.place.base &&
        std::abs(stepOf(other, index).value_or(0)) == static_cast<int64_t>(other.bytes))
      (other.writes ? storesAlong : loadsAlong) = true;
  if (!loadsAlong && !storesAlong)
    return {warpSize};
  auto rows = static_cast<unsigned>(sectorBytes / llvm::bit_ceil(plannedBytes(touch, kernel)));
  return {std::max(rows, fewestRows), storesAlong && !touch.writes ? patchColumns : 1};
}

/// The text of `value` as it would read where `index` is declared.
std::string textBefore(const Expr &value, const FlatIndex &index, KernelDraft &kernel) {
  const SourceManager &sources = kernel.subject.ast.getSourceManager();
  Draft copy(kernel.proof, kernel.style);
  if (kernel.reader.of(value).isData() || !kernel.reader.of(value).leaves().empty())
    kernel.refuse(&value, "the length of a row differs from thread to thread");
  std::string whole;
  walk(&value, [&](const Stmt &part) {
    const VarDecl *variable = isa<DeclRefExpr>(part) ? variableIn(&cast<Expr>(part)) : nullptr;
    if (!variable || !variable->hasLocalStorage() || kernel.proof.isRefused())
      return true;
    const Expr *definition = kernel.reader.definitionOf(*variable);
    bool isLater = definition && !sources.isBeforeInTranslationUnit(definition->getEndLoc(),
                                                                    index.variable->getLocation());
    if (isLater && &part == value.IgnoreParenImpCasts())
      whole = textBefore(*definition, index, kernel);
    else if (isLater)
      copy.substitute(cast<Expr>(part), textBefore(*definition, index, kernel), kernel.code);
    else if (!definition && !(isa<ParmVarDecl>(variable) && kernel.code.isUnchanged(*variable)))
      kernel.refuse(&part, "the length of a row is computed in the kernel");
    return true;
  });
  return !whole.empty() ? whole : copy.text(*value.IgnoreParenImpCasts());
}

Lines helperFor(const std::string &name, const std::string &type, Patch patch, Style &style) {
  std::string index = style.fresh("flat_index"), length = style.fresh("row_length"),
              count = style.fresh("index_count"), rest = style.fresh("in_strip"),
              first = style.fresh("strip_start");
  Lines body{style.block(formatv("if ({0} - 1 >= {1} / {2})", length, count, patch.rows),
                         {"return " + index + ";"}),
             formatv("{0} {1} = {2} % ({3} * {4});", type, rest, index, patch.rows, length),
             formatv("const {0} {1} = {2} - {3};", type, first, index, rest),
             style.block(formatv("if ({0} - {1} < {2} * {3})", count, first, patch.rows, length),
                         {"return " + index + ";"})};
  if (unsigned area = patch.rows * patch.columns; patch.columns > 1)
    body.push_back(
        style.block(formatv("if ({0} / {1} < {2} / {3})", rest, area, length, patch.columns),
                    {formatv("{0} = {0} / {1} * {1} + {0} % {2} * {3} + {0} / {2} % {3};", rest,
                             area, patch.columns, patch.rows)}));
  body.push_back(
      formatv("return {0} + {1} % {2} * {3} + {1} / {2};", first, rest, patch.rows, length));
  return {formatv("// Deals rows of indices out in strips of {0}, so that a warp fills its sectors "
                  "across the rows too.",
                  patch.rows),
          style.braced(formatv("static __device__ inline {0} {1}({0} {2}, {0} {3}, {0} {4})", type,
                               name, index, length, count),
                       body)};
}

void write(const FlatIndex &index, llvm::ArrayRef<const Expr *> factors, Patch patch,
           KernelDraft &kernel) {
  Draft &draft = kernel.draft;
  Style &style = kernel.style;
  const ASTContext &ast = kernel.subject.ast;
  const VarDecl &variable = *index.variable;
  bool isWide = ast.getTypeSize(variable.getType()) > 32;
  auto widened = [&](const std::string &text) {
    return isWide ? "static_cast<size_t>(" + text + ")" : text;
  };
  Lines texts;
  for (const Expr *factor : factors)
    texts.push_back(textBefore(*factor, index, kernel));
  std::string length = texts.size() == 1 ? texts[0] : widened(asFactor(texts[0]));
  for (const std::string &text : llvm::drop_begin(texts))
    length += " * " + asOperand(text);

  std::string name =
      style.fresh(llvm::convertToSnakeFromCamelCase(kernel.kernel.getName()) + "_index");
  kernel.declareBefore(helperFor(name, isWide ? "size_t" : "unsigned", patch, style));
  if (!index.loop) {
    std::string count = widened("gridDim.x") + (index.spansRows ? " * gridDim.y" : "");
    const Expr &start = *variable.getInit()->IgnoreImplicit();
    return draft.replace(
        start, formatv("{0}({1}, {2}, {3} * blockDim.x)", name, draft.text(start), length, count));
  }
  const ForStmt &loop = index.loop->head();
  std::string position = style.fresh("position");
  std::string bound = draft.text(*index.loop->bound->IgnoreParenImpCasts());
  if (ast.getTypeSize(index.loop->bound->IgnoreParenImpCasts()->getType()) > 32 && !isWide)
    bound = "static_cast<unsigned>(" + bound + ")";
  draft.replace(draft.spanOf(variable.getLocation()), position);
  for (const DeclRefExpr *use : kernel.code.usesOf(variable))
    if (!kernel.code.encloses(loop.getBody(), *use))
      draft.replace(*use, position);
  draft.around(*statementsOf(loop.getBody()).front(), kernel.code)
      .before.push_back(formatv("const {0} {1} = {2}({3}, {4}, {5});",
                                style.spell(variable.getType()), variable.getName(), name, position,
                                length, bound));
}

} // namespace

std::optional<Rewrite> dealOutPatches(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    for (const Touch &touch : kernel.found(/*inCallees=*/true)) {
      std::optional<FlatIndex> index = kernel.code.functionOf(*touch.expression) == &kernel.kernel
                                           ? flatIndexOf(touch, kernel)
                                           : std::nullopt;
      std::vector<const Expr *> factors = index ? rowLengthOf(touch, *index) : decltype(factors)();
      if (factors.empty() || touch.bytes == 0 ||
          kernel.subject.ast.getTypeSize(index->variable->getType()) < 32)
        continue;
      kernel.requireNoCooperation();
      kernel.allowOtherOrder();
      kernel.restOnBody(kernel.kernel);
      Patch patch = patchFor(touch, *index, kernel);
      write(*index, factors, patch, kernel);
      return formatv("deal '{0}' out in strips of {1} rows in '{2}'", index->variable->getName(),
                     patch.rows, kernel.kernel.getName());
    }
    return std::nullopt;
  });
}

} // namespace warplint
