// With `row = i % rows` and `column = i / rows`, the lanes run down a column. As `column = i %
// columns` and `row = i / columns` they run along a row, and the threads still take each pair once.

#include "plugin/rewrite/quotients.h"

#include "plugin/rewrite/thread_rewriters.h"

using namespace clang;

namespace warplint {
namespace {

const BinaryOperator *asOperation(const Expr *expression, BinaryOperatorKind kind) {
  const auto *binary =
      dyn_cast_or_null<BinaryOperator>(expression ? expression->IgnoreParenImpCasts() : nullptr);
  return binary && binary->getOpcode() == kind && binary->getType()->isIntegerType() ? binary
                                                                                     : nullptr;
}

/// Whether they are equal, or single products of which `whole` has all the factors of `part`.
bool divides(const Form &part, const Form &whole) {
  if (part == whole)
    return true;
  return part.terms.size() == 1 && whole.terms.size() == 1 && part.terms.begin()->second > 0 &&
         whole.terms.begin()->second % part.terms.begin()->second == 0 &&
         std::ranges::includes(whole.terms.begin()->first, part.terms.begin()->first);
}

void addFactors(const Expr &product, std::vector<const Expr *> &factors, FormReader &reader) {
  const VarDecl *variable = variableIn(&product);
  const Expr *definition = variable ? reader.definitionOf(*variable) : nullptr;
  const BinaryOperator *times = asOperation(definition ? definition : &product, BO_Mul);
  if (!times)
    return factors.push_back(&product);
  addFactors(*times->getLHS(), factors, reader);
  addFactors(*times->getRHS(), factors, reader);
}

/// What the index of `digit` stays below: the bound of its guard, or the divisor of its remainder.
const Expr *limitOf(const Digit &digit, KernelDraft &kernel) {
  const VarDecl *variable = variableIn(digit.index);
  if (const BinaryOperator *rest =
          asOperation(variable ? kernel.reader.definitionOf(*variable) : nullptr, BO_Rem))
    return rest->getRHS();
  const Expr *limit = nullptr;
  walk(kernel.kernel.getBody(), [&](const Stmt &part) {
    const auto *test = dyn_cast<BinaryOperator>(&part);
    if (test && (test->getOpcode() == BO_LT || test->getOpcode() == BO_GE) &&
        kernel.reader.of(*test->getLHS()) == kernel.reader.of(*digit.index) &&
        kernel.reader.of(*test->getRHS()).leaves().empty())
      limit = test->getRHS();
    return !limit;
  });
  return limit;
}

/// How many values `digit` takes; empty if that is not known.
std::string extentOf(const Digit &digit, KernelDraft &kernel) {
  FormReader &reader = kernel.reader;
  if (digit.extent)
    return kernel.draft.text(*digit.extent);
  const Expr *limit = limitOf(digit, kernel);
  if (!limit)
    return reader.of(*digit.index) == Form(reader.builtIn(Atom::Kind::ThreadIdx, 0))
               ? "blockDim.x / " + asOperand(digit.divisorText(kernel.draft))
               : "";
  std::vector<const Expr *> factors;
  addFactors(*limit, factors, reader);
  for (const Expr *factor : factors)
    if (reader.of(*factor) * digit.divisor(reader) == reader.of(*limit))
      return kernel.draft.text(*factor);
  return asFactor(kernel.draft.text(*limit)) + " / " + asOperand(digit.divisorText(kernel.draft));
}

/// Whether an address has the index of `digit` itself, and not only its coordinates.
bool isUsedWhole(const Digit &digit, KernelDraft &kernel) {
  Form index = kernel.reader.of(*digit.index);
  return llvm::any_of(effectsOf(kernel.kernel.getBody(), kernel.reader).touches, [&](auto &touch) {
    return touch.isMemory() && !index.leaves().empty() &&
           llvm::all_of(index.terms, [&](const auto &term) {
             return term.first.empty() ||
                    llvm::any_of(touch.place.offset.terms, [&](const auto &own) {
                      return std::ranges::includes(own.first, term.first);
                    });
           });
  });
}

} // namespace

Form Digit::divisor(FormReader &reader) const {
  Form product = 1;
  for (const Expr *each : divisors)
    product = product * reader.of(*each);
  return product;
}

std::string Digit::divisorText(Draft &draft) const {
  Lines factors;
  for (const Expr *each : divisors)
    factors.push_back(asOperand(draft.text(*each)));
  return llvm::join(factors, " * ");
}

std::vector<Digit> digitsOf(KernelDraft &kernel) {
  std::vector<Digit> digits;
  walk(kernel.kernel.getBody(), [&](const Stmt &part) {
    const auto *node = dyn_cast<BinaryOperator>(&part);
    Digit digit{node, node};
    if (const BinaryOperator *rest = asOperation(node, BO_Rem)) {
      digit.index = rest->getLHS();
      digit.extent = rest->getRHS();
    }
    while (const BinaryOperator *quotient = asOperation(digit.index, BO_Div)) {
      digit.index = quotient->getLHS();
      digit.divisors.push_back(quotient->getRHS());
    }
    Form sizes =
        digit.divisor(kernel.reader) + (digit.extent ? kernel.reader.of(*digit.extent) : 0);
    if (digit.index == node || !sizes.leaves().empty() || sizes.isData())
      return true;
    digits.push_back(std::move(digit));
    return false;
  });
  return digits;
}

const Digit *unitDigit(const Touch &touch, llvm::ArrayRef<Digit> digits, KernelDraft &kernel) {
  const auto *found = llvm::find_if(digits, [&](const Digit &digit) {
    Form value = kernel.reader.of(*digit.node);
    if (digit.divisors.empty() || value.terms.size() != 1 || value.leaves().empty())
      return false;
    std::optional<Form> step = touch.place.offset.stepOf(value.terms.begin()->first.front());
    return step == Form(static_cast<int64_t>(touch.bytes));
  });
  return found == digits.end() ? nullptr : found;
}

std::optional<Rewrite> exchangeQuotient(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    FormReader &reader = kernel.reader;
    std::vector<Digit> digits = digitsOf(kernel);
    const Digit *unit = nullptr;
    for (const Touch &touch : kernel.found(/*inCallees=*/true))
      unit = unit ? unit : unitDigit(touch, digits, kernel);
    std::string extent = unit ? extentOf(*unit, kernel) : "";
    if (extent.empty() || isUsedWhole(*unit, kernel))
      return std::nullopt;
    kernel.requireNoLanes();
    kernel.allowOtherOrder();
    kernel.restOnBody(kernel.kernel);

    std::string index = asFactor(kernel.draft.text(*unit->index));
    Form divisor = unit->divisor(reader);
    for (const Digit &digit : digits) {
      Form own = digit.divisor(reader);
      if (reader.of(*digit.index) != reader.of(*unit->index))
        continue;
      if (reader.of(*digit.node) == reader.of(*unit->node))
        kernel.draft.replace(*digit.node, index + " % " + asOperand(extent));
      else if (digit.extent && divides(own * reader.of(*digit.extent), divisor))
        kernel.draft.replace(*digit.index, index + " / " + asOperand(extent));
      else if (own == divisor || !divides(divisor, own))
        kernel.refuse(digit.node, "the index is taken apart in two ways");
    }
    kernel.draft
        .around(statementOf(*llvm::find_if(digits,
                                           [&](const Digit &it) {
                                             return reader.of(*it.index) == reader.of(*unit->index);
                                           })
                                 ->node,
                            kernel.code),
                kernel.code)
        .before.emplace_back(
            "// The coordinate that is contiguous in memory changes from lane to lane.");
    return "exchange quotient and remainder of '" + index + "' in '" +
           kernel.kernel.getNameAsString() + "'";
  });
}

} // namespace warplint
