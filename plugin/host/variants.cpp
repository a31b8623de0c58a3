#include "plugin/host/variants.h"

#include "plugin/host/functions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ConstantRange.h>

namespace warplint::host {
namespace {

using Kind = Term::Kind;
using FieldKind = ArgumentField::Kind;

constexpr size_t maxVariants = 24;
constexpr size_t maxOpenConditions = 3;
/// A launch of unknown size has no totals, so that its variants add little.
constexpr size_t maxUnsizedLaunches = 3;
/// Only the latest branches are taken into account.
constexpr size_t maxFacts = 96;

/// If `term` compares an integer with a constant, the values for which it holds, and that integer.
std::optional<std::pair<llvm::ConstantRange, Value>> testOf(Value term) {
  using llvm::CmpInst;
  bool isLess = term->isOperation(Opcode::Less);
  if ((!isLess && !term->isOperation(Opcode::Equal)) || term->format.kind == Format::Kind::Float ||
      term->operands[0]->isConstant() == term->operands[1]->isConstant())
    return std::nullopt;
  bool isOnLeft = term->operands[1]->isConstant();
  CmpInst::Predicate predicate = !isLess                                     ? CmpInst::ICMP_EQ
                                 : term->format.kind == Format::Kind::Signed ? CmpInst::ICMP_SLT
                                                                             : CmpInst::ICMP_ULT;
  return std::pair(llvm::ConstantRange::makeExactICmpRegion(
                       isOnLeft ? predicate : CmpInst::getSwappedPredicate(predicate),
                       llvm::APInt(64, term->operands[isOnLeft]->value).trunc(term->format.bits)),
                   term->operands[!isOnLeft]);
}

/// Simplifies terms, given the outcomes of some conditions.
class Resolver {
public:
  Resolver(Terms &terms, llvm::ArrayRef<Fact> facts) : terms(terms) {
    for (const Fact &fact : facts)
      learn(fact.condition, terms.constant(fact.holds));
  }

  Value resolve(Value term) {
    if ((term->unknowns & affected) == 0)
      return term;
    if (Value bound = bindings.lookup(term))
      return bound;
    return decide(resolveOperands(term));
  }

  /// Simplifies `facts`, and drops those that say nothing more. Returns false if one is false.
  bool narrow(std::vector<Fact> &facts, bool ownFacts) {
    std::erase_if(facts, [&](Fact &fact) {
      fact.condition = ownFacts ? resolveOperands(fact.condition) : resolve(fact.condition);
      contradicted |= fact.condition->isConstant(!fact.holds);
      return fact.condition->isConstant();
    });
    return !contradicted;
  }

private:
  void learn(Value term, Value constant) {
    if (term->isConstant()) {
      contradicted |= term != constant;
      return;
    }
    affected |= term->unknowns;
    auto [bound, isNew] = bindings.try_emplace(term, constant);
    contradicted |= bound->second != constant;
    if (!isNew)
      return;
    auto [first, second, third] = term->operands;
    if (term->isOperation(Opcode::Equal) && term->format.kind != Format::Kind::Float &&
        second->isConstant()) {
      if (constant->value != 0)
        learn(first, second);
      else if (second->value == 0 &&
               (first->isOperation(Opcode::Equal) || first->isOperation(Opcode::Less)))
        learn(first, terms.constant(1));
    } else if (auto test = testOf(term)) {
      auto &[values, operand] = *test;
      llvm::ConstantRange known = constant->value != 0 ? values : values.inverse();
      llvm::ConstantRange &range = ranges.try_emplace(operand, known).first->second;
      if (range.getBitWidth() == known.getBitWidth())
        range = range.intersectWith(known);
      contradicted |= range.isEmptySet();
    } else if (term->is(Kind::Choice)) {
      // If c ? a : 0 is 1, then c holds and a is 1.
      bool notSecond = second->isConstant() && second != constant;
      if (notSecond || (third->isConstant() && third != constant)) {
        learn(first, terms.constant(!notSecond));
        learn(notSecond ? third : second, constant);
      }
    }
  }

  /// Settles a test that those before it imply: where `argc > 1` is false, so is `argc > 2`.
  Value decide(Value term) {
    auto test = testOf(term);
    auto known = test ? ranges.find(test->second) : ranges.end();
    if (known == ranges.end() || known->second.getBitWidth() != test->first.getBitWidth())
      return term;
    if (test->first.contains(known->second))
      return terms.constant(1);
    return test->first.inverse().contains(known->second) ? terms.constant(0) : term;
  }

  Value resolveOperands(Value term) {
    if (!term->operands[0])
      return term;
    if (Value done = resolved.lookup(term))
      return done;
    std::array<Value, 3> operands = term->operands;
    for (Value &operand : operands)
      if (operand)
        operand = resolve(operand);
    return resolved[term] = operands == term->operands ? term : terms.rebuild(term, operands);
  }

  Terms &terms;
  llvm::DenseMap<Value, Value> bindings;
  llvm::DenseMap<Value, llvm::ConstantRange> ranges;
  llvm::DenseMap<Value, Value> resolved;
  uint64_t affected = 0;
  bool contradicted = false;
};

/// A condition whose outcome may make `term` known, or null.
Value openCondition(Value term) {
  while (term && term->mayBeKnown && !term->is(Kind::Choice)) {
    Value first = term->operands[0];
    term = first && !first->isConstant() ? first : term->operands[1];
  }
  return term && term->mayBeKnown ? term->operands[0] : nullptr;
}

Launch concretise(const SymbolicLaunch &symbolic) {
  llvm::SmallDenseMap<Value, unsigned> uses;
  for (Value extent : symbolic.block)
    ++uses[extent];
  for (const Cells &argument : symbolic.arguments)
    for (const Cell &cell : argument)
      ++uses[cell.value];
  llvm::SmallDenseMap<Value, uint64_t> identities;
  auto identityOf = [&](Value value) -> uint64_t {
    return uses[value] < 2 ? 0 : identities.try_emplace(value, identities.size() + 1).first->second;
  };

  Launch launch{.origin = LaunchOrigin::HostCode};
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (symbolic.grid[axis]->isConstant())
      launch.grid[axis] = symbolic.grid[axis]->value;
    if (symbolic.block[axis]->isConstant())
      launch.block[axis] = symbolic.block[axis]->value;
    else
      launch.blockIdentity[axis] = identityOf(symbolic.block[axis]);
  }
  for (const Cells &cells : symbolic.arguments) {
    Argument &argument = launch.arguments.emplace_back();
    for (auto [offset, bytes, value] : cells) {
      ArgumentField field{static_cast<uint32_t>(offset), static_cast<uint32_t>(bytes)};
      if (value->isConstant()) {
        field.value = value->value;
      } else if (value->is(Kind::Allocation) && value->operands[0]->isConstant()) {
        field.kind = FieldKind::Allocation;
        field.value = value->operands[0]->value;
      } else if (uint64_t identity = identityOf(value)) {
        field.kind = FieldKind::Identity;
        field.value = identity;
      } else {
        continue;
      }
      argument.push_back(field);
    }
  }
  return launch;
}

/// Which of a launch's values are worth deciding a choice for.
enum class Reach { All, Block, None };

/// Calls `visit` on the values of `launch`, the block's first.
void forEachValue(SymbolicLaunch &launch, Reach reach, llvm::function_ref<void(Value &)> visit) {
  if (reach != Reach::None)
    llvm::for_each(launch.block, visit);
  if (reach != Reach::All)
    return;
  llvm::for_each(launch.grid, visit);
  for (Cells &argument : launch.arguments)
    for (Cell &cell : argument)
      visit(cell.value);
}

llvm::SmallSetVector<Value, 4> openConditions(SymbolicLaunch &launch, Reach reach) {
  llvm::SmallSetVector<Value, 4> open;
  forEachValue(launch, reach, [&](Value value) {
    if (Value condition = openCondition(value))
      open.insert(condition);
  });
  return open;
}

class Enumerator {
public:
  Enumerator(Terms &terms, Origins &origins, std::vector<Fact> path, Reach reach)
      : terms(terms), origins(origins), path(std::move(path)), reach(reach) {}

  /// `launch` is resolved by `facts`. Returns false if there are too many variants.
  bool run(SymbolicLaunch &launch, const std::vector<Fact> &facts) {
    auto open = openConditions(launch, reach);
    if (open.empty()) {
      variants.push_back(concretise(launch));
      variants.back().isGuessed = decisions > 0;
      variants.back().background.functions = {functionOf(launch, path, origins)};
      return true;
    }
    if (++decisions >= maxVariants || open.size() > maxOpenConditions)
      return false;
    return llvm::all_of(std::array{true, false}, [&](bool holds) {
      Fact decision{open.front(), holds};
      Resolver resolver(terms, decision);
      std::vector<Fact> narrowed = facts;
      if (!resolver.narrow(narrowed, false))
        return true;
      narrowed.push_back(decision);
      SymbolicLaunch decided = launch;
      forEachValue(decided, Reach::All, [&](Value &value) { value = resolver.resolve(value); });
      path.push_back(decision);
      bool isDone = run(decided, narrowed);
      path.pop_back();
      return isDone;
    });
  }

  std::vector<Launch> variants;

private:
  Terms &terms;
  Origins &origins;
  /// The branches on the way to the launch as they were met, and then the decisions.
  std::vector<Fact> path;
  Reach reach;
  size_t decisions = 0;
};

/// Whether the driver would refuse it.
bool isRefused(const Launch &launch) {
  uint64_t threads = 1;
  for (std::optional<uint32_t> extent : launch.block)
    threads *= std::min(extent.value_or(1), 2048U);
  return threads == 0 || threads > 1024 || llvm::is_contained(launch.grid, 0U);
}

void keepCommon(Launch &launch, const Launch &other) {
  addFunctions(launch.background, other.background);
  launch.isGuessed &= other.isGuessed;
  launch.times =
      launch.times == 0 || other.times == 0 ? 0 : llvm::SaturatingAdd(launch.times, other.times);
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] != other.grid[axis])
      launch.grid[axis].reset();
    if (launch.block[axis] != other.block[axis])
      launch.block[axis].reset();
    if (launch.blockIdentity[axis] != other.blockIdentity[axis])
      launch.blockIdentity[axis] = 0;
  }
  for (auto [ours, theirs] : llvm::zip(launch.arguments, other.arguments)) {
    const Argument &kept = theirs;
    llvm::erase_if(ours,
                   [&](const ArgumentField &field) { return !llvm::is_contained(kept, field); });
  }
}

/// Merges the launches that `alike` pairs. Gives up, and returns false, past `limit` results.
bool mergeAlike(std::vector<Launch> &launches, size_t limit,
                llvm::function_ref<bool(const Launch &, const Launch &)> alike) {
  std::vector<Launch> merged;
  for (const Launch &launch : launches) {
    auto found = llvm::find_if(merged, [&](const Launch &other) { return alike(launch, other); });
    if (found != merged.end())
      keepCommon(*found, launch);
    else if (merged.size() < limit)
      merged.push_back(launch);
    else
      return false;
  }
  launches = std::move(merged);
  return true;
}

/// Drops repeats. Past `limit` launches, merges those with one block shape; past `shapes`, all.
void merge(std::vector<Launch> &launches, size_t limit, size_t shapes) {
  auto isRepeat = [](const Launch &a, const Launch &b) {
    return std::tie(a.grid, a.block, a.blockIdentity, a.arguments) ==
           std::tie(b.grid, b.block, b.blockIdentity, b.arguments);
  };
  if (!mergeAlike(launches, limit, isRepeat) &&
      !mergeAlike(launches, shapes,
                  [](const Launch &a, const Launch &b) { return a.block == b.block; }))
    mergeAlike(launches, 1, [](const Launch &, const Launch &) { return true; });
}

bool isSized(const Launch &launch) {
  return !llvm::is_contained(launch.grid, std::nullopt) &&
         !llvm::is_contained(launch.block, std::nullopt);
}

} // namespace

std::vector<Launch> variantsOf(SymbolicLaunch launch, Terms &terms, Origins &origins) {
  std::vector<Fact> facts;
  for (const Fact *fact = launch.path; fact && facts.size() < maxFacts; fact = fact->earlier)
    facts.push_back(*fact);
  const std::vector<Fact> path = facts;
  Resolver resolver(terms, facts);
  if (!resolver.narrow(facts, true))
    return {};
  forEachValue(launch, Reach::All, [&](Value &value) { value = resolver.resolve(value); });
  for (Reach reach : {Reach::All, Reach::Block, Reach::None})
    if (Enumerator enumerator(terms, origins, path, reach); enumerator.run(launch, facts))
      return std::move(enumerator.variants);
  llvm_unreachable("with no choice decided there is one variant at most");
}

void condense(std::vector<Launch> &launches, size_t limit) {
  // `int n = 0; if (c) n = ...` has a variant with an empty grid, which is dropped. If all variants
  // are refused, that is the user's mistake, and they stay to be reported.
  if (!llvm::all_of(launches, isRefused))
    llvm::erase_if(launches, isRefused);
  std::vector<Launch> unsized = launches;
  llvm::erase_if(unsized, isSized);
  llvm::erase_if(launches, std::not_fn(isSized));
  merge(launches, limit, limit);
  merge(unsized, std::min(limit, maxUnsizedLaunches), limit);
  llvm::append_range(launches, unsized);
}

} // namespace warplint::host
