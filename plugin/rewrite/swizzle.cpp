// Column c of row r moves to c ^ (r / rowsPerStep % period * cell). That permutes the cells within
// each run of `period` of them, so it keeps the array's size, and every access that stays in a
// cell.

#include "plugin/rewrite/rewriters.h"
#include "plugin/rewrite/shared_array.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

std::string operation(const char *sign, uint64_t operand) {
  return operand == 1 ? "" : std::string(" ") + sign + " " + std::to_string(operand);
}

/// Whether `expression` changes nothing, also in the functions that it calls.
bool onlyComputes(const Expr &expression, const ASTContext &ast) {
  llvm::SetVector<const Stmt *> parts;
  parts.insert(&expression);
  for (size_t next = 0; next < parts.size(); ++next) {
    const Stmt *part = parts[next];
    if (!part || isa<PseudoObjectExpr>(part))
      continue;
    const auto *value = dyn_cast<Expr>(part);
    if (isa<AsmStmt, CXXConstructExpr>(part) ||
        (value && (value->getType().isVolatileQualified() ||
                   value->HasSideEffects(ast, /*IncludePossibleEffects=*/false))))
      return false;
    parts.insert_range(part->children());
    const auto *call = dyn_cast<CallExpr>(part);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (!call ||
        (callee && isSystem(*callee) && llvm::is_contained({"min", "max"}, identifierOf(callee))))
      continue;
    if (!callee || !callee->hasBody())
      return false;
    parts.insert(callee->getBody());
  }
  return true;
}

void checkUse(const SharedArray &array, const ElementUse &use, uint64_t cell, Proof &proof) {
  SourceLocation at = use.name->getLocation();
  if (use.escape.isValid() || use.subscripts.size() != array.extents.size())
    return proof.refuse(at, "a pointer may reach this element's neighbours, which would move");
  uint64_t covered = llvm::PowerOf2Ceil(llvm::divideCeil(use.bytes, array.elementBytes));
  if (covered > cell)
    return proof.refuse(at, "it would break up this access");
  const Expr &column = *use.subscripts.back()->getIdx();
  if (covered > 1 && !proof.holds(*array.kernel, [&](Values &values) {
        return values.of(column).isMultipleOf(covered);
      }))
    proof.markUnsafe(at, "an access may reach into the next cell");
}

void swizzleUse(const SharedArray &array, const ElementUse &use, const remedy::Swizzle &pattern,
                Proof &proof, Editor &editor) {
  bool isFlat = array.extents.size() == 1;
  const ArraySubscriptExpr &last = *use.subscripts.back();
  const Expr &column = *last.getIdx();
  const Expr &row = isFlat ? column : *use.subscripts.end()[-2]->getIdx();
  editor.requireWritten({use.name->getLocation(), last.getRBracketLoc()}, "this access");
  // The row is computed twice, before and after the column.
  if (!onlyComputes(row, proof.subject.ast) || !onlyComputes(column, proof.subject.ast))
    return proof.refuse(row.getBeginLoc(),
                        "this index may have a side effect, and would be computed twice");
  for (const ElementUse &other : array.uses)
    if (other.name != use.name && proof.subject.codeOf(*array.kernel).encloses(&last, *other.name))
      return proof.refuse(other.name->getLocation(), "it is used in its own index");
  std::string step =
      editor.factorOf(row) +
      operation("/", uint64_t{pattern.rowsPerStep} * (isFlat ? pattern.rowLength : 1)) + " % " +
      std::to_string(pattern.period) + operation("*", pattern.cell);
  editor.replace(column.getSourceRange(), editor.factorOf(column) + " ^ (" + step + ")");
}

/// A length that is not a number may be changed, and the swizzle would then leave the array.
void assertLength(const VarDecl &array, uint64_t span, Proof &proof, Editor &editor) {
  ArrayTypeLoc last = lastDimensionOf(array);
  if (!last || !last.getLBracketLoc().isFileID())
    return proof.refuse(array.getLocation(), "a macro or a typedef hides the length of its rows");
  std::string length = editor.factorOf(*last.getSizeExpr());
  if (llvm::none_of(length, llvm::isAlpha))
    return;
  editor.insertAfter(array,
                     {"static_assert(" + length + " % " + std::to_string(span) +
                      " == 0, \"the swizzle of " + array.getNameAsString() + " needs this\");"});
}

/// Cells as wide as the widest access, and as many as fill the banks once.
remedy::Swizzle spreadingColumns(const SharedArray &array, uint64_t flatRowLength) {
  constexpr uint64_t bankBytes = 4, allBanksBytes = 128;
  uint64_t cellBytes = std::max(bankBytes, array.elementBytes);
  for (const ElementUse &use : array.uses)
    cellBytes = std::max(cellBytes, use.bytes);
  uint64_t cell = llvm::PowerOf2Ceil(llvm::divideCeil(cellBytes, array.elementBytes));
  uint64_t length = array.extents.back();
  uint64_t span = llvm::MinAlign(
      length, llvm::PowerOf2Ceil(llvm::divideCeil(allBanksBytes, array.elementBytes)));
  if (array.extents.size() == 1)
    length = flatRowLength != 0 && flatRowLength % span == 0 ? flatRowLength : span;
  return {.rowLength = static_cast<unsigned>(length),
          .cell = static_cast<unsigned>(cell),
          .rowsPerStep =
              static_cast<unsigned>(llvm::divideCeil(allBanksBytes, length * array.elementBytes)),
          .period = static_cast<unsigned>(std::max<uint64_t>(span / cell, 2))};
}

} // namespace

Rewrite swizzle(const Occurrence &occurrence, StringRef arrayName, const remedy::Swizzle &given) {
  Subject &subject = occurrence.subject;
  const FunctionDecl &kernel = occurrence.kernel;
  std::string name = plainName(arrayName);
  Proof proof(subject);
  Editor editor(proof);
  std::vector<SharedArray> arrays = findArray(name, kernel, proof);
  remedy::Swizzle pattern =
      given.period != 0 || arrays.empty() ? given : spreadingColumns(arrays[0], given.rowLength);
  uint64_t span = uint64_t{pattern.period} * pattern.cell;
  bool isPrivate = true;
  for (const SharedArray &array : arrays) {
    isPrivate &= isSameText(*array.kernel, kernel);
    // In a flat array the row must not change with the bits that are flipped.
    if (!llvm::isPowerOf2_64(span) || pattern.rowsPerStep == 0 ||
        array.extents.back() % span != 0 ||
        (array.extents.size() == 1 && (pattern.rowLength == 0 || pattern.rowLength % span != 0))) {
      proof.refuse(array.variable->getLocation(),
                   "its length is not a multiple of " + llvm::Twine(span));
      break;
    }
    assertLength(*array.variable, span, proof, editor);
    for (const ElementUse &use : array.uses) {
      checkUse(array, use, pattern.cell, proof);
      if (!proof.isRefused())
        swizzleUse(array, use, pattern, proof, editor);
    }
  }
  return editor.finish("swizzle '" + name + "'", !isPrivate);
}

} // namespace warplint
