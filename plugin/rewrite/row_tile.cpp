// Where a thread must walk its row in order, as for a running sum, or several threads walk one row,
// as in a matrix product, the warp fetches some columns of all its rows into shared memory, with
// the lanes along the rows. Each thread then walks its own there. Lanes that do not arrive together
// each fetch for themselves, so the code around the loop stays as it is.

#include "plugin/rewrite/launch_edits.h"
#include "plugin/rewrite/parallel_loop.h"
#include "plugin/rewrite/shared_buffer.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

constexpr unsigned fewestColumns = 8;

/// `array[start + counter]`, in one place of the loop or several.
struct Row {
  std::vector<Touch> touches;
  std::string array, start;
  std::string tile;
  /// The loads of elements some turns before or after, each with that distance.
  std::vector<std::pair<const Expr *, int64_t>> neighbours;

  bool any(bool Touch::*does) const {
    return llvm::any_of(touches, [&](const Touch &it) { return it.*does; });
  }
};

std::optional<Row> rowOf(const Touch &touch, const CountedLoop &loop, KernelDraft &kernel) {
  FormReader &reader = kernel.reader;
  const auto *element = dyn_cast<ArraySubscriptExpr>(touch.expression);
  const VarDecl *array = touch.place.base ? touch.place.base->variable : nullptr;
  Form start = touch.place.address() - Form(loop.atom) * static_cast<int64_t>(touch.bytes);
  if (!element || !isa_and_nonnull<ParmVarDecl>(array) || !kernel.code.isUnchanged(*array) ||
      array->getDeclContext() != kernel.code.functionOf(*element) || !loop.body.keeps(start) ||
      start.dependsOn(loop.atom) || kernel.laneStep(start) == Form(0) ||
      !array->getType()->isPointerType() ||
      !kernel.subject.ast.hasSameUnqualifiedType(array->getType()->getPointeeType(),
                                                 element->getType()) ||
      !isUnconditional(*element, *loop.statement, kernel.code) ||
      loopsAround(*element, kernel.code).front() != loop.statement)
    return std::nullopt;
  std::vector<const Expr *> terms = termsOf(*element->getIdx(), loop.body, reader);
  if (std::erase_if(terms, [&](const Expr *it) { return variableIn(it) == loop.counter; }) != 1 ||
      !kernel.isNamedOutside(*element->getBase(), loop.body) ||
      !llvm::all_of(terms, [&](const Expr *it) { return kernel.isNamedOutside(*it, loop.body); }))
    return std::nullopt;
  Row row{{touch}, array->getNameAsString(), sumOf(terms, kernel.draft)};
  if (variableIn(element->getBase()) != array)
    row.start = asTerm(kernel.draft.text(*element->getBase())) + " - " + row.array +
                (terms.empty() ? "" : " + ") + row.start;
  return row;
}

/// How many turns after `row` the load `other` is; none if that is not constant, or if the tile may
/// lack the element.
std::optional<int64_t> distanceOf(const Touch &other, const Row &row) {
  const Touch &own = row.touches[0];
  auto bytes = static_cast<int64_t>(own.bytes);
  int64_t apart = (other.place.address() - own.place.address()).constant().value_or(0);
  if (other.writes || !isa<ArraySubscriptExpr>(other.expression) ||
      other.expression->getType()->getCanonicalTypeUnqualified() !=
          own.expression->getType()->getCanonicalTypeUnqualified() ||
      apart == 0 || apart % bytes != 0 || std::abs(apart / bytes) >= fewestColumns ||
      (apart > 0 && !row.any(&Touch::reads)))
    return std::nullopt;
  return apart / bytes;
}

std::vector<Row> rowsOf(const CountedLoop &loop, KernelDraft &kernel) {
  // A row that is stored comes first, so that the loads beside it become its neighbours.
  std::vector<Touch> touches;
  for (bool writes : {true, false})
    llvm::copy_if(loop.body.touches, std::back_inserter(touches),
                  [&](const Touch &it) { return it.writes == writes; });
  std::vector<Row> rows;
  for (const Touch &touch : touches) {
    auto same =
        llvm::find_if(rows, [&](const Row &it) { return it.touches[0].place == touch.place; });
    if (std::optional<Row> row = touch.isMemory() ? rowOf(touch, loop, kernel) : std::nullopt) {
      if (same != rows.end())
        same->touches.push_back(touch);
      else if (llvm::none_of(rows,
                             [&](const Row &it) { return distanceOf(touch, it).has_value(); }))
        rows.push_back(std::move(*row));
    }
  }
  for (Row &row : rows)
    for (const Touch &other : touches)
      if (std::optional<int64_t> distance = distanceOf(other, row))
        row.neighbours.emplace_back(other.expression, *distance);
  // The tile hides a store from the rest of the loop, and a store from the tile.
  std::erase_if(rows, [&](const Row &row) {
    return llvm::any_of(touches, [&](const Touch &other) {
      return (other.writes || row.any(&Touch::writes)) && mayShareArray(row.touches[0], other) &&
             !distanceOf(other, row) && llvm::none_of(row.touches, [&](const Touch &it) {
               return it.expression == other.expression;
             });
    });
  });
  return rows;
}

void write(const CountedLoop &loop, std::vector<Row> rows, KernelDraft &kernel) {
  Style &style = kernel.style;
  Draft &draft = kernel.draft;
  unsigned threads = limitThreads(kernel), columns = warpSize;
  uint64_t bytes = 0, spare = spareSharedBytes(kernel);
  for (const Row &row : rows)
    bytes += plannedBytes(row.touches[0], kernel);
  while (columns > fewestColumns && threads * (columns + 1) * bytes > spare)
    columns /= 2;
  if (threads * (columns + 1) * bytes > spare)
    kernel.refuse(loop.statement, "the tiles would take too much shared memory");
  relyOnWholeWarps(kernel);

  WarpNames warp(kernel);
  std::string first = style.fresh("first_column"), turn = style.fresh("turn"),
              owner = style.fresh("owner");
  std::string column = style.fresh("tile_column"), warpStart = style.fresh("warp_start"),
              at = style.fresh("row_start");
  std::string bound = asTerm(draft.text(*loop.bound)), counter = loop.counter->getNameAsString();
  std::string wait = "__syncwarp(" + warp.active + ");";
  Lines before{"// The warp moves its rows through shared memory, with the lanes side by side."},
      loads, stores;
  for (Row &row : rows) {
    const Touch &touch = row.touches[0];
    row.tile = style.fresh(arrayWords(touch) + "tile");
    before.push_back(formatv("__shared__ {0} {1}[{2}][{3}];",
                             sharedType(touch.expression->getType(), *touch.expression, kernel),
                             row.tile, threads, columns + 1));
    std::string staged = formatv("{0}[{1} + {2}][{3}]", row.tile, warpStart, owner, column);
    std::string element = formatv("{0}[{1} + {2} + {3}]", row.array, at, first, column);
    auto move = [&](const std::string &statement, bool isGlobal) {
      std::string rowsAtOnce = columns == warpSize ? turn
                                                   : formatv("{0} * {1} + {2} / {3}", turn,
                                                             warpSize / columns, warp.lane, columns)
                                                         .str();
      Lines lines{
          formatv("const int {0} = {1} ? {2} : {3};", owner, warp.isWhole, rowsAtOnce, warp.lane),
          formatv("const int {0} = {1} ? {2}{3} : {4};", column, warp.isWhole, warp.lane,
                  columns == warpSize ? "" : " % " + std::to_string(columns), turn)};
      if (isGlobal)
        lines.push_back(formatv("const auto {0} = __shfl_sync({1}, {2}, {3});", at, warp.active,
                                row.start, owner));
      lines.push_back(
          isGlobal ? style.block(formatv("if ({0} + {1} < {2})", first, column, bound), {statement})
                   : statement);
      return "#pragma unroll\n" +
             style.braced(formatv("for (int {0} = 0; {0} < {1}; ++{0})", turn, columns), lines);
    };
    // By way of registers, all loads are in flight at once.
    if (row.any(&Touch::reads)) {
      std::string held = style.fresh(arrayWords(touch) + "loaded"),
                  one = formatv("{0}[{1}]", held, turn);
      llvm::append_range(loads,
                         Lines{formatv("{0} {1}[{2}] = {{};",
                                       style.spell(touch.expression->getType()), held, columns),
                               move(formatv("{0} = {1};", one, element), true),
                               move(formatv("{0} = {1};", staged, one), false)});
    }
    if (row.any(&Touch::writes))
      stores.push_back(move(formatv("{0} = {1};", element, staged), true));
  }
  llvm::append_range(before, warp.declarations);
  before.push_back(formatv("const bool {0} = {1} == 0xffffffff;", warp.isWhole, warp.active));
  before.push_back(
      formatv("const int {0} = {1} - {2};", warpStart, kernel.threadInBlock(), warp.lane));
  // Another lane may load what this one has stored before the loop.
  before.push_back(wait);

  std::string place = counter + " - " + first;
  for (const Row &row : rows) {
    std::string own = formatv("{0}[{1} + {2}]", row.tile, warpStart, warp.lane);
    for (const auto &[load, distance] : row.neighbours) {
      std::string moved =
          formatv("{0} {1} {2}", place, distance < 0 ? '-' : '+', std::abs(distance));
      std::string isStaged = distance < 0 ? formatv("{0} >= {1}", place, -distance).str()
                                          : formatv("{0} < {1} && {2} + {3} < {4}", moved, columns,
                                                    counter, distance, bound)
                                                .str();
      draft.replace(*load,
                    formatv("({0} ? {1}[{2}] : {3})", isStaged, own, moved, draft.text(*load)));
    }
    for (const Touch &touch : row.touches)
      draft.replace(*touch.expression, formatv("{0}[{1}]", own, place));
  }
  std::string head =
      formatv("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", style.spell(loop.counter->getType()),
              first, draft.text(*loop.start), bound, columns);
  draft.replace(*loop.start, first);
  draft.replace(*loop.head().getCond(),
                formatv("{0} < {1} + {2} && {0} < {3}", counter, first, columns, bound));
  draft.dropUnused(kernel.kernel, kernel.code,
                   llvm::join(llvm::concat<std::string>(loads, stores), "\n"));
  Lines body = loads;
  if (!loads.empty())
    body.push_back(wait);
  llvm::append_range(body, Lines{draft.lines(*loop.statement, *loop.statement), wait});
  llvm::append_range(body, stores);
  if (!stores.empty())
    body.push_back(wait);
  Draft::Surrounding &around = draft.around(*loop.statement, kernel.code);
  around.before = before;
  around.replacement = {style.braced(head, body)};
}

} // namespace

std::optional<Rewrite> tileRows(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    FormReader &reader = kernel.reader;
    for (const Touch &touch : kernel.found()) {
      std::vector<const Stmt *> loops = loopsAround(*touch.expression, kernel.code);
      const CountedLoop *loop = countedLoop(loops.empty() ? nullptr : loops[0], reader);
      // All lanes that arrive together must take the same turns.
      if (!loop || loop->step || loop->isInclusive || !loop->body.jumps.empty() ||
          loop->body.opaque || !loop->length.leaves().empty() ||
          !reader.of(*loop->start).leaves().empty() ||
          loop->length.constant().value_or(fewestColumns) < fewestColumns ||
          kernel.subject.ast.getTypeSize(loop->counter->getType()) < 32 ||
          kernel.code.functionOf(*loop->statement) != &kernel.kernel ||
          !isDeadOutside(*loop->counter, *loop->statement, kernel.code))
        continue;
      std::vector<Row> rows = rowsOf(*loop, kernel);
      if (llvm::none_of(rows, [&](const Row &it) { return mayShareArray(it.touches[0], touch); }))
        continue;
      kernel.restOnBody(kernel.kernel);
      write(*loop, std::move(rows), kernel);
      return "pass the rows in '" + kernel.kernel.getNameAsString() +
             "' through a tile in shared memory";
    }
    return std::nullopt;
  });
}

} // namespace warplint
