// Longer rows, where the code says how long they are:
//
//   float tile[32][32];                     ──►  float tile[32][32 + 1];
//   float tile[N * N];  tile[r * N + c]     ──►  float tile[N * (N + 1)];  tile[r * (N + 1) + c]

#include "plugin/rewrite/relayout.h"
#include "support/wording.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

constexpr llvm::StringLiteral comment = "padded against bank conflicts";

void padDimension(Editor &editor, const Expr &length, unsigned amount) {
  const Expr *size = length.IgnoreImplicit();
  const auto *binary = dyn_cast<BinaryOperator>(size);
  const auto *padding = binary && binary->getOpcode() == BO_Add
                            ? dyn_cast<IntegerLiteral>(binary->getRHS()->IgnoreImplicit())
                            : nullptr;
  if (padding && padding->getLocation().isFileID())
    return editor.replace(padding->getSourceRange(),
                          std::to_string(padding->getValue().getZExtValue() + amount));
  editor.replace(size->getSourceRange(),
                 (binary && binary->isAdditiveOp() ? editor.textOf(size->getSourceRange())
                                                   : editor.factorOf(*size)) +
                     " + " + std::to_string(amount));
}

void padDeclaredRows(Relayout &layout, unsigned amount) {
  const VarDecl &variable = *layout.arrays.front().variable;
  ArrayTypeLoc last = lastDimensionOf(variable);
  if (!last || !last.getLBracketLoc().isFileID())
    return layout.proof.refuse(variable.getLocation(),
                               "a macro or a typedef hides the length of its rows");
  padDimension(layout.editor, *last.getSizeExpr(), amount);
  // A parameter such as `float rows[][32]` follows, unless its length is deduced.
  for (const SharedArray &array : layout.arrays)
    for (const auto &[alias, value] : array.aliases)
      if (ArrayTypeLoc own = lastDimensionOf(*alias);
          own && alias->getType()->getPointeeType()->isArrayType() &&
          !(isa<ParmVarDecl>(alias) &&
            isa<SubstNonTypeTemplateParmExpr>(own.getSizeExpr()->IgnoreImpCasts())))
        padDimension(layout.editor, *own.getSizeExpr(), amount);
}

/// The operands of a chain of `operation`, as they are written.
void addOperands(const Expr &whole, BinaryOperatorKind operation,
                 std::vector<const Expr *> &operands) {
  const auto *binary = dyn_cast<BinaryOperator>(whole.IgnoreParenImpCasts());
  if (!binary || binary->getOpcode() != operation)
    return operands.push_back(whole.IgnoreImpCasts());
  addOperands(*binary->getLHS(), operation, operands);
  addOperands(*binary->getRHS(), operation, operands);
}

/// Finds the constant that stands for the length of a flat array's rows.
class Pitches {
public:
  Pitches(Relayout &layout, unsigned length) : layout(layout) {
    for (const SharedArray &array : layout.arrays)
      for (const ElementUse &use : array.uses)
        for (const Expr *factor : factorsOf(use))
          if (text.empty() && valueOf(*factor) == length)
            text = spell(*factor);
  }

  /// The `N` of `r * N + c`; null unless there is just one.
  const Expr *in(llvm::ArrayRef<const Expr *> factors) const {
    auto isPitch = [&](const Expr *factor) { return valueOf(*factor) && spell(*factor) == text; };
    return !text.empty() && llvm::count_if(factors, isPitch) == 1 ? *llvm::find_if(factors, isPitch)
                                                                  : nullptr;
  }

  static std::vector<const Expr *> factorsOf(const ElementUse &use) {
    std::vector<const Expr *> terms, factors;
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(use.steps.back()))
      addOperands(*subscript->getIdx(), BO_Add, terms);
    else
      addOperands(*use.steps.back(), BO_Add, terms);
    for (const Expr *term : terms)
      if (const auto *product = dyn_cast<BinaryOperator>(term->IgnoreParenImpCasts());
          product && product->getOpcode() == BO_Mul)
        addOperands(*product, BO_Mul, factors);
    return factors;
  }

  std::optional<uint64_t> valueOf(const Expr &factor) const {
    Expr::EvalResult result;
    return factor.EvaluateAsInt(result, layout.subject.ast)
               ? std::optional(result.Val.getInt().getLimitedValue())
               : std::nullopt;
  }

  std::string spell(const Expr &factor) const {
    Proof unused(layout.subject);
    return Editor(unused).textOf(factor.getSourceRange());
  }

  std::string text;

private:
  Relayout &layout;
};

/// Returns the length of a row in each array, or nothing if the indices do not all name it.
std::map<const SharedArray *, uint64_t> padComputedRows(Relayout &layout, unsigned length,
                                                        unsigned amount) {
  for (const SharedArray &array : layout.arrays)
    if (array.isDynamic() || llvm::any_of(array.uses, [&](const ElementUse &use) {
          return use.stepBytes != array.elementBytes;
        }))
      return {};
  Pitches pitches(layout, length);
  std::string padded = llvm::all_of(pitches.text, llvm::isDigit)
                           ? std::to_string(length + amount)
                           : llvm::formatv("({0} + {1})", asFactor(pitches.text), amount).str();
  std::map<const SharedArray *, uint64_t> lengths;
  for (const SharedArray &array : layout.arrays)
    for (const ElementUse &use : array.uses) {
      const Expr *pitch = pitches.in(Pitches::factorsOf(use));
      if (!pitch || pitches.valueOf(*pitch) == 0U)
        return {};
      lengths[&array] = pitches.valueOf(*pitch).value_or(1);
      layout.editor.requireWritten({use.steps.back()->getExprLoc()}, "this access");
      layout.editor.replace(pitch->getSourceRange(), padded);
    }
  ArrayTypeLoc dimension = lastDimensionOf(*layout.arrays.front().variable);
  if (!dimension || !dimension.getLBracketLoc().isFileID())
    return {};
  const Expr &size = *dimension.getSizeExpr();
  std::vector<const Expr *> factors;
  addOperands(size, BO_Mul, factors);
  auto own = llvm::find_if(llvm::reverse(factors),
                           [&](const Expr *it) { return pitches.spell(*it) == pitches.text; });
  if (own != factors.rend())
    layout.editor.replace((*own)->getSourceRange(), padded);
  else
    layout.editor.replace(size.getSourceRange(),
                          llvm::formatv("{0} + {0} / {1}{2}", layout.editor.factorOf(size),
                                        asOperand(pitches.text), scaled("*", amount)));
  return lengths;
}

} // namespace

std::optional<Rewrite> padRows(Relayout &layout, const remedy::PadRows &padding) {
  unsigned amount =
      llvm::alignTo(layout.inUnits(padding.amount, padding.elementBytes), layout.alignment());
  std::map<const SharedArray *, uint64_t> lengths;
  if (!layout.arrays.front().isFlat()) {
    padDeclaredRows(layout, amount);
    for (const SharedArray &one : layout.arrays)
      lengths[&one] = one.extents.back();
    if (layout.arrays.front().isDynamic())
      layout.proof.refuse(layout.arrays.front().variable->getLocation(),
                          "the launch gives the number of its rows");
  } else {
    if (!padding.isSkew)
      lengths = padComputedRows(layout, padding.rowLength, amount);
    requireOwnHelpers(layout.arrays, layout.proof);
  }
  if (lengths.size() != layout.arrays.size())
    return std::nullopt;
  for (const SharedArray &one : layout.arrays)
    for (const ElementUse &use : one.uses)
      restOnIndices(one, use, layout.proof);
  layout.explain(comment);
  layout.checkRoom([&](const SharedArray &one, uint64_t bytes) {
    return bytes + bytes / std::max<uint64_t>(lengths[&one], 1) * amount;
  });
  return layout.finish("pad each row of '" + layout.name + "' by " + counted(amount, "element"));
}

} // namespace warplint
