// Every index of a flat array goes through one function, which gives each element another place:
//
//   temp[2 * t + 1]   ──►   temp[tempIndex(2 * t + 1)]
//
// That holds for any index, and so in any launch.

#include "plugin/rewrite/form_reader.h"
#include "plugin/rewrite/relayout.h"
#include "support/wording.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

#include <numeric>

using namespace clang;

namespace warplint {
namespace {

class IndexMap {
public:
  /// Runs of `cell` elements stay together.
  IndexMap(Relayout &layout, unsigned cell)
      : layout(layout), cell(cell), helper(layout.helperName("index")),
        sparesNarrow(hasNarrowAndWide(layout)) {}

  /// `formula` gives the new place of `i`.
  void write(const std::string &formula) {
    requireOwnHelpers(layout.arrays, layout.proof);
    for (const SharedArray &array : layout.arrays)
      findTails(array);
    for (const SharedArray &array : layout.arrays)
      for (const ElementUse &use : array.uses)
        wrap(array, use);
    Lines body{"return " + formula + ";"};
    if (hasTails)
      body = {llvm::formatv("i += k / {0} * {0};", cell),
              llvm::formatv("return {0} + k % {1};", asFactor(formula), cell)};
    std::string head = llvm::formatv("__device__ inline unsigned {0}(unsigned i{1})", helper,
                                     hasTails ? ", unsigned k = 0" : "");
    if (sparesNarrow) {
      std::string type = layout.subject.ast.Idents.get("T").hadMacroDefinition() ? "T_" : "T";
      head = "template <class " + type + "> " + head;
      body.insert(body.begin(), layout.style.block("if (sizeof(" + type + ") < 4)",
                                                   {hasTails ? "return i + k;" : "return i;"}));
    }
    layout.declareHelper(
        {llvm::formatv("// Where element i{0} of {1} lies, so that lanes meet in no bank.",
                       hasTails ? " + k" : "", layout.name),
         layout.style.braced(head, body)});
  }

  /// Gives each launch the bytes that `resized` makes of its own, unless `suffices`.
  void resizeLaunches(llvm::function_ref<std::string(const std::string &)> resized,
                      llvm::function_ref<bool(uint64_t)> suffices) {
    for (const SharedArray &array : layout.arrays) {
      const Mentions &mentions = layout.subject.mentionsOf(*array.kernel);
      layout.proof.needsAllLaunches = true;
      if (mentions.addressTaken.isValid())
        layout.proof.refuse(mentions.addressTaken, "the kernel's address is taken");
      if (mentions.mayBeLaunchedUnseen)
        layout.proof.markUnsafe({}, "launches that are not seen here need more shared memory");
      for (const LaunchSite &site : mentions.launches) {
        const Expr &bytes = site.sharedBytes();
        Proof &proof = layout.proof.in(*site.subject);
        proof.restOn(bytes);
        if (Expr::EvalResult result; !bytes.EvaluateAsInt(result, site.subject->ast) ||
                                     !suffices(result.Val.getInt().getLimitedValue())) {
          Editor editor(proof);
          editor.requireWritten(*site.call);
          editor.replace(bytes.getSourceRange(), resized(editor.factorOf(bytes)));
          layout.editor.take(editor);
        }
      }
    }
  }

private:
  /// Elements narrower than a bank share words and seldom conflict. In a template that has both
  /// kinds, the arithmetic would cost those instantiations more than it saves.
  static bool hasNarrowAndWide(const Relayout &layout) {
    auto isNarrow = [](const SharedArray &array) { return array.unit() < 4; };
    auto isPlain = [](const SharedArray &array) {
      return llvm::all_of(array.uses, [&](const ElementUse &use) {
        return use.steps.empty() ||
               (isa<ArraySubscriptExpr>(use.steps.back()) && use.stepBytes == array.unit());
      });
    };
    return llvm::any_of(layout.arrays, isNarrow) && !llvm::all_of(layout.arrays, isNarrow) &&
           llvm::all_of(layout.arrays, isPlain);
  }

  static const BinaryOperator *sumIn(const ElementUse &use) {
    const auto *subscript =
        dyn_cast_or_null<ArraySubscriptExpr>(use.steps.empty() ? nullptr : use.steps.back());
    const auto *sum =
        subscript ? dyn_cast<BinaryOperator>(subscript->getIdx()->IgnoreImpCasts()) : nullptr;
    return sum && sum->getOpcode() == BO_Add && sum->getOperatorLoc().isFileID() ? sum : nullptr;
  }

  /// A compiler merges `a[f(8 * t + k)]` over k only if it sees that f keeps them together. So
  /// where a constant or a loop's counter follows whole cells, the function takes it apart.
  void findTails(const SharedArray &array) {
    FormReader reader(layout.subject.ast, layout.subject.codeOf(*array.kernel));
    for (const ElementUse &use : array.uses)
      if (const BinaryOperator *sum = cell > 1 ? sumIn(use) : nullptr) {
        Form head = reader.of(*sum->getLHS()), tail = reader.of(*sum->getRHS());
        bool isTail =
            use.stepBytes == array.unit() && use.bytes <= array.unit() &&
            !sum->HasSideEffects(layout.subject.ast) &&
            llvm::all_of(head.terms, [&](const auto &term) { return term.second % cell == 0; }) &&
            llvm::all_of(tail.leaves(), [](const Atom *it) { return it->variable != nullptr; });
        tails.try_emplace(sum->getOperatorLoc(), true).first->second &= isTail;
      }
  }

  void wrap(const SharedArray &array, const ElementUse &use) {
    if (!use.offsets.empty() || use.isOpaque || use.bytes > use.stepBytes)
      restOnIndices(array, use, layout.proof);
    // The first element stays where it is.
    if (use.steps.empty())
      return;
    uint64_t scale = use.stepBytes / array.unit();
    std::string open =
        helper + (sparesNarrow ? "<" + layout.style.spell(use.steps.back()->getType()) + ">" : "") +
        (scale > 1 ? "((" : "(");
    std::string close = scale > 1 ? llvm::formatv(") * {0}) / {0}", scale).str() : ")";
    Editor &editor = layout.editor;
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(use.steps.back())) {
      SourceRange brackets = layout.bracketsOf(*subscript);
      editor.replaceCharacter(brackets.getBegin(), "[" + open);
      editor.replaceCharacter(brackets.getEnd(), close + "]");
      if (const BinaryOperator *sum = sumIn(use); sum && tails.lookup(sum->getOperatorLoc())) {
        editor.add(CharSourceRange::getCharRange(
                       editor.charactersOf(sum->getLHS()->getSourceRange()).getEnd(),
                       sum->getOperatorLoc().getLocWithOffset(1)),
                   ",");
        hasTails = true;
      }
      return;
    }
    const auto *last = cast<BinaryOperator>(use.steps.back());
    const BinaryOperator *first = last;
    while (const auto *earlier = dyn_cast<BinaryOperator>(first->getLHS()))
      first = earlier;
    editor.requireWritten({first->getOperatorLoc(), last->getOperatorLoc()}, "this address");
    CharSourceRange index =
        editor.charactersOf({first->getRHS()->getBeginLoc(), last->getEndLoc()});
    editor.insertBefore(index.getBegin(), open);
    editor.insertBefore(index.getEnd(), close);
  }

  Relayout &layout;
  unsigned cell;
  std::string helper;
  bool sparesNarrow;
  /// By the place of the last `+` of an index, whether it parts a tail in every instantiation.
  llvm::DenseMap<SourceLocation, bool> tails;
  bool hasTails = false;
};

/// The size of a static array; null if it is refused.
const Expr *sizeOf(Relayout &layout) {
  const SharedArray &array = layout.arrays.front();
  ArrayTypeLoc dimension = lastDimensionOf(*array.variable);
  if (!dimension || !dimension.getLBracketLoc().isFileID())
    layout.proof.refuse(array.variable->getLocation(), "a macro or a typedef hides its length");
  else if (llvm::any_of(layout.arrays, [](auto &it) { return it.elementBytes > it.unit(); }))
    layout.proof.refuse(array.variable->getLocation(), "it is indexed in parts of its elements");
  return layout.proof.isRefused() ? nullptr : dimension.getSizeExpr();
}

/// A length that is not a number may be changed, and the swizzle would then leave the array.
void assertLength(Relayout &layout, uint64_t multiple) {
  const VarDecl &array = *layout.arrays.front().variable;
  ArrayTypeLoc last = lastDimensionOf(array);
  if (!last || !last.getLBracketLoc().isFileID())
    return layout.proof.refuse(array.getLocation(), "a macro or a typedef hides its length");
  if (std::string length = layout.editor.factorOf(*last.getSizeExpr());
      llvm::any_of(length, llvm::isAlpha))
    layout.editor.insertAfter(
        array, {llvm::formatv("static_assert({0} % {1} == 0, \"the swizzle of {2} needs this\");",
                              length, multiple, layout.name)});
}

} // namespace

Rewrite padFlatArray(Relayout &layout, const remedy::PadRows &padding) {
  unsigned length = layout.inUnits(padding.rowLength, padding.elementBytes);
  unsigned amount =
      llvm::alignTo(layout.inUnits(padding.amount, padding.elementBytes), layout.alignment());
  if (length % layout.alignment() != 0)
    layout.proof.refuse({}, "it would break up an access");
  IndexMap map(layout, llvm::MinAlign(length, amount));
  map.write(llvm::formatv("i + i / {0}{1}", length, scaled("*", amount)));
  unsigned common = std::gcd(length, amount);
  if (layout.arrays.front().isDynamic())
    map.resizeLaunches(
        [&](const std::string &bytes) {
          return bytes + scaled("*", (length + amount) / common) + scaled("/", length / common);
        },
        [](uint64_t bytes) { return bytes == 0; });
  else if (const Expr *size = sizeOf(layout))
    layout.editor.replace(size->getSourceRange(),
                          llvm::formatv("{0} + {0} / {1}{2}", layout.editor.factorOf(*size), length,
                                        scaled("*", amount)));
  layout.checkRoom(
      [&](const SharedArray &, uint64_t bytes) { return bytes * (length + amount) / length; });
  return layout.finish(llvm::formatv("pad '{0}' by {1} after every {2}", layout.name,
                                     counted(amount, "element"), length));
}

void swizzleFlatArray(Relayout &layout, const remedy::Swizzle &pattern) {
  uint64_t span = uint64_t{pattern.period} * pattern.cell, spanBytes = 0;
  for (const SharedArray &array : layout.arrays)
    spanBytes = std::max(spanBytes, span * array.unit());
  IndexMap map(layout, pattern.cell);
  map.write(llvm::formatv("i ^ (i / {0} % {1}{2})", pattern.rowLength * pattern.rowsPerStep,
                          pattern.period, scaled("*", pattern.cell)));
  // Elements change places within a span, so the last span must be whole.
  auto roundedUp = [](const std::string &size, uint64_t unit) {
    return llvm::formatv("({0} + {1}) / {2} * {2}", size, unit - 1, unit).str();
  };
  const SharedArray &first = layout.arrays.front();
  bool isWhole = llvm::all_of(layout.arrays, [&](const SharedArray &it) {
    return !it.isDynamic() && it.extents[0] * it.elementBytes % (span * it.unit()) == 0;
  });
  uint64_t elements = std::max<uint64_t>(span * first.unit() / first.elementBytes, 1);
  if (isWhole)
    return assertLength(layout, elements);
  if (first.isDynamic())
    map.resizeLaunches([&](const std::string &bytes) { return roundedUp(bytes, spanBytes); },
                       [&](uint64_t bytes) { return bytes % spanBytes == 0; });
  else if (const Expr *size = sizeOf(layout))
    layout.editor.replace(size->getSourceRange(),
                          roundedUp(layout.editor.factorOf(*size), elements));
  layout.checkRoom([&](auto &, uint64_t bytes) { return llvm::alignTo(bytes, spanBytes); });
}

} // namespace warplint
