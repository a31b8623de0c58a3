// Column c of row r moves to c ^ (r / rowsPerStep % period * cell). That permutes the cells within
// each run of `period` of them, so it keeps the array's size, and every access that stays in a
// cell. One function holds the formula, and evaluates the row once:
//
//   tile[y][x]   ──►   tileAt(tile, y, x)

#include "plugin/rewrite/effects.h"
#include "plugin/rewrite/relayout.h"
#include "support/words.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

bool changesSomething(const Expr &value, Subject &subject) {
  FormReader reader(subject.ast, subject.program);
  const Effects &effects = effectsOf(&value, reader);
  return effects.changesMemory() || effects.changesOuterVariable();
}

/// Replaces the brackets of `name[a][r][c]`, wherever they are spelt.
void callAccessor(Relayout &layout, const ElementUse &use, const std::string &accessor) {
  const ASTContext &ast = layout.subject.ast;
  const SourceManager &sources = ast.getSourceManager();
  SourceLocation at = use.name->getLocation();
  std::vector<SourceRange> brackets;
  const auto *column = dyn_cast<ArraySubscriptExpr>(use.steps.back());
  for (const auto *part = column; part;
       part = dyn_cast<ArraySubscriptExpr>(part->getBase()->IgnoreImpCasts()))
    brackets.push_back(layout.bracketsOf(*part));
  if (brackets.size() < 2)
    return layout.proof.refuse(at, "a pointer to a row hides which row that is");
  const Expr &row = *cast<ArraySubscriptExpr>(column->getBase()->IgnoreImpCasts())->getIdx();
  // The order of a call's arguments is open, unlike that of subscripts.
  for (auto [one, other] : {std::pair(&row, column->getIdx()), std::pair(column->getIdx(), &row)})
    if (changesSomething(*one, layout.subject) && !other->isEvaluatable(ast))
      return layout.proof.refuse(one->getBeginLoc(), "this index has a side effect");

  auto [file, offset] = sources.getDecomposedLoc(brackets.back().getBegin());
  StringRef before = sources.getBufferData(file).take_front(offset).rtrim();
  StringRef rest = before;
  while (!rest.empty() && isInWord(rest.back()))
    rest = rest.drop_back();
  const char *gap = sources.getCharacterData(brackets[1].getEnd()) + 1;
  if (rest.size() == before.size() || rest.ends_with("::") ||
      StringRef(gap).ltrim().data() != sources.getCharacterData(brackets[0].getBegin()))
    return layout.proof.refuse(at, "a macro builds this access from parts");
  Editor &editor = layout.editor;
  editor.insertBefore(sources.getComposedLoc(file, rest.size()), accessor + "(");
  editor.replaceCharacter(brackets[1].getBegin(), ", ");
  editor.add(CharSourceRange::getCharRange(brackets[1].getEnd(),
                                           brackets[0].getBegin().getLocWithOffset(1)),
             ", ");
  editor.replaceCharacter(brackets[0].getEnd(), ")");
}

void swizzleRows(Relayout &layout, const remedy::Swizzle &pattern) {
  uint64_t span = uint64_t{pattern.period} * pattern.cell;
  std::string accessor = layout.helperName("at");
  requireOwnHelpers(layout.arrays, layout.proof);
  for (const SharedArray &array : layout.arrays) {
    if (array.extents.back() % span != 0)
      layout.proof.refuse(array.variable->getLocation(),
                          "its rows are no multiple of " + llvm::Twine(span));
    for (const ElementUse &use : array.uses)
      if (!layout.proof.isRefused()) {
        restOnIndices(array, use, layout.proof);
        callAccessor(layout, use, accessor);
      }
  }
  Style own = layout.style;
  std::string type = own.fresh("T"), length = own.fresh("Length");
  layout.declareHelper(
      {llvm::formatv("// {0}[r][c], with the columns swizzled so that lanes meet in no bank.",
                     layout.name),
       llvm::formatv("template <class {0}, int {1}>", type, length),
       own.braced(
           llvm::formatv("__device__ {0} &{1}({0} (*rows)[{2}], unsigned r, unsigned c)", type,
                         accessor, length),
           {llvm::formatv("static_assert({0} % {1} == 0, \"a column must stay in its row\");",
                          length, span),
            llvm::formatv("return rows[r][c ^ (r{0} % {1}{2})];", scaled("/", pattern.rowsPerStep),
                          pattern.period, scaled("*", pattern.cell))})});
}

void checkUse(const SharedArray &array, const ElementUse &use, uint64_t cell, Proof &proof) {
  SourceLocation at = use.name->getLocation();
  if (use.escapes || !use.offsets.empty() ||
      (!array.isFlat() && use.steps.size() != array.extents.size()))
    proof.refuse(at, "a pointer may reach this element's neighbours, which would move");
  if (std::max(use.bytes, use.stepBytes) > cell * array.unit())
    proof.refuse(at, "it would break up this access");
}

} // namespace

Rewrite swizzle(Relayout &layout, remedy::Swizzle pattern) {
  // Another instantiation may need wider cells, and then has fewer.
  unsigned span = layout.inUnits(pattern.period * pattern.cell, pattern.elementBytes);
  pattern.rowLength = layout.inUnits(pattern.rowLength, pattern.elementBytes);
  pattern.cell = std::max(layout.inUnits(pattern.cell, pattern.elementBytes), layout.alignment());
  pattern.period = span / pattern.cell;
  // In a flat array the row must not change with the bits that are flipped.
  if (pattern.period < 2 || !llvm::isPowerOf2_32(span) || !llvm::isPowerOf2_32(pattern.cell) ||
      pattern.rowLength % span != 0)
    layout.proof.refuse({}, "its widest access leaves no room for one");
  for (const SharedArray &one : layout.arrays)
    for (const ElementUse &use : one.uses)
      checkUse(one, use, pattern.cell, layout.proof);
  if (!layout.proof.isRefused())
    (layout.arrays.front().isFlat() ? swizzleFlatArray : swizzleRows)(layout, pattern);
  return layout.finish("swizzle '" + layout.name + "'");
}

} // namespace warplint
