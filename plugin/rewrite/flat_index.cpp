#include "plugin/rewrite/flat_index.h"

#include "plugin/rewrite/parallel_loop.h"
#include "plugin/rewrite/thread_indices.h"

#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace warplint {
namespace {

using Kind = Atom::Kind;

constexpr size_t mostDivisors = 6;

/// Computes addresses for one value of the flat index. However the code spells its coordinates, as
/// `i / w % h` or as `i - q * w`, the numbers show how they move.
class Evaluator {
public:
  explicit Evaluator(const FlatIndex &index) : index(index) {}

  std::optional<int64_t> at(const Form &form, int64_t position) {
    uint64_t sum = 0;
    for (const auto &[product, coefficient] : form.terms) {
      uint64_t term = coefficient;
      for (const Atom *atom : product) {
        std::optional<int64_t> factor = at(*atom, position);
        if (!factor)
          return std::nullopt;
        term *= *factor;
      }
      sum += term;
    }
    return static_cast<int64_t>(sum);
  }

  /// From `position` to `position + distance`.
  std::optional<int64_t> move(const Form &form, int64_t position, int64_t distance) {
    std::optional<int64_t> first = at(form, position), second = at(form, position + distance);
    return first && second ? std::optional(static_cast<int64_t>(0ULL + *second - *first))
                           : std::nullopt;
  }

  /// The quotients of the index that were met.
  llvm::SetVector<const Atom *> quotients;

private:
  std::optional<int64_t> at(const Atom &atom, int64_t position) {
    if (&atom == index.atom)
      return position;
    if (!atom.leaves.contains(index.atom)) {
      bool isSize =
          atom.leaves.empty() || atom.kind == Kind::BlockDim || atom.kind == Kind::GridDim;
      // Odd numbers from 37 on stand for the sizes; blocks and other loops stay at their start.
      return isSize ? sizes.try_emplace(&atom, 37 + 4 * sizes.size()).first->second : 0;
    }
    if (!atom.division)
      return std::nullopt;
    std::optional<int64_t> dividend = at(atom.division->dividend, position),
                           divisor = at(atom.division->divisor, position);
    if (!dividend || divisor.value_or(0) <= 0)
      return std::nullopt;
    if (atom.division->isRemainder)
      return *dividend % *divisor;
    quotients.insert(&atom);
    return *dividend / *divisor;
  }

  const FlatIndex &index;
  std::map<const Atom *, int64_t> sizes;
};

/// Whether the value of `node` goes nowhere but into `whole`, through variables and helpers.
bool onlyFeeds(const Expr &node, const Stmt &whole, KernelDraft &kernel) {
  const Code &code = kernel.code;
  if (code.encloses(&whole, node))
    return true;
  const Stmt *top = &node;
  while (isa_and_nonnull<Expr>(code.parentOf(*top)))
    top = code.parentOf(*top);
  const VarDecl *variable = code.initialisedBy(*top);
  const FunctionDecl *function = code.functionOf(node);
  const ValueDecl *carrier = variable;
  if (function != &kernel.kernel)
    carrier = function;
  return carrier && llvm::all_of(code.usesOf(*carrier), [&](const DeclRefExpr *use) {
           return code.functionOf(*use) == &kernel.kernel &&
                  use->getBeginLoc() != node.getBeginLoc() &&
                  (function != &kernel.kernel || kernel.reader.definitionOf(*variable)) &&
                  onlyFeeds(*use, whole, kernel);
         });
}

/// Whether the kernel learns the thread's place along x, and its block's along the axes below
/// `blockAxes`, only through `whole`.
bool hidesThread(const Stmt &whole, unsigned blockAxes, KernelDraft &kernel) {
  bool hides = true;
  for (const Decl *definition : kernel.code.definitions)
    forEachStatement(*definition, [&](const Stmt &part) {
      if (!hides || !builtInMember(part))
        return;
      const Atom &atom = **kernel.reader.of(cast<Expr>(part)).leaves().begin();
      if (atom.kind == Kind::ThreadIdx ? atom.axis == 0
                                       : atom.kind == Kind::BlockIdx && atom.axis < blockAxes)
        hides = onlyFeeds(cast<Expr>(part), whole, kernel);
    });
  return hides;
}

std::optional<FlatIndex> counterOf(const Touch &touch, KernelDraft &kernel) {
  FormReader &reader = kernel.reader;
  ThreadIndices indices(kernel);
  for (const Stmt *outer : loopsAround(*touch.expression, kernel.code)) {
    const CountedLoop *loop = countedLoop(outer, reader);
    if (!loop || !loop->step || loop->isInclusive || !isa<DeclStmt>(loop->head().getInit()))
      continue;
    Form start = reader.of(*loop->start), step = loop->stride(reader);
    bool overGrid = indices.isIndex(start, 0) && indices.isCount(step, 0);
    bool overBlock = start == Form(reader.builtIn(Kind::ThreadIdx, 0)) &&
                     step == Form(reader.builtIn(Kind::BlockDim, 0));
    if ((overGrid || overBlock) && !loop->body.changesOuterVariable() &&
        llvm::all_of(loop->body.jumps, llvm::IsaPred<ContinueStmt>) && !loop->length.isData() &&
        hidesThread(*loop->start, overGrid, kernel))
      return FlatIndex{loop->counter, loop, loop->atom};
  }
  return std::nullopt;
}

} // namespace

std::optional<FlatIndex> flatIndexOf(const Touch &touch, KernelDraft &kernel) {
  if (std::optional<FlatIndex> counter = counterOf(touch, kernel))
    return counter;
  FormReader &reader = kernel.reader;
  ThreadIndices indices(kernel);
  const Atom *thread = reader.builtIn(Kind::ThreadIdx, 0);
  Form rows = Form(reader.builtIn(Kind::BlockIdx, 1)) * reader.builtIn(Kind::GridDim, 0) *
              reader.builtIn(Kind::BlockDim, 0);
  for (const Stmt *statement : statementsOf(kernel.kernel.getBody()))
    if (const auto *declarations = dyn_cast<DeclStmt>(statement))
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && variable->getInit() && variable->getType()->isIntegerType())
          for (bool spansRows : {false, true})
            if (indices.isIndex(reader.of(*variable->getInit()) - rows * Form(spansRows), 0) &&
                !indices.isCounted(0) && hidesThread(*variable->getInit(), 1 + spansRows, kernel))
              return FlatIndex{variable, nullptr, thread, spansRows};
  return std::nullopt;
}

std::optional<int64_t> stepOf(const Touch &touch, const FlatIndex &index) {
  return Evaluator(index).move(touch.place.offset, 0, 1);
}

std::vector<const Expr *> rowLengthOf(const Touch &touch, const FlatIndex &index) {
  Evaluator evaluator(index);
  if (!evaluator.at(touch.place.offset, 0) || evaluator.quotients.size() > mostDivisors)
    return {};
  const auto quotients = evaluator.quotients.getArrayRef();
  std::map<int64_t, std::vector<const Expr *>> byLength;
  for (unsigned subset = 1; subset < 1U << quotients.size(); ++subset) {
    uint64_t length = 1;
    std::vector<const Expr *> factors;
    for (auto [number, quotient] : llvm::enumerate(quotients))
      if ((subset >> number & 1) != 0) {
        length *= evaluator.at(quotient->division->divisor, 0).value_or(0);
        factors.push_back(quotient->division->written);
      }
    if (length > 1 && length < uint64_t{1} << 48 && !llvm::is_contained(factors, nullptr))
      byLength.try_emplace(length, std::move(factors));
  }
  // Of an array of records the kernel may use one field.
  auto longest = static_cast<int64_t>(std::max<uint64_t>(4 * touch.bytes, 16));
  for (auto &[length, factors] : byLength)
    if (int64_t bytes = evaluator.move(touch.place.offset, 0, length).value_or(0);
        bytes != 0 && bytes >= -longest && bytes <= longest)
      return std::move(factors);
  return {};
}

} // namespace warplint
