// Which launch of the new kernel takes the place of which launch of the old one.

#include "analysis/equivalence/completion.h"

#include "support/symbol.h"
#include "support/wording.h"

#include <llvm/IR/Function.h>

namespace warplint::equivalence {
namespace {

using symbolic::LaunchFunction, symbolic::Term;

struct Call {
  LaunchFunction function;
  Sizes usual;
  std::string madeUpBlock;
};

std::vector<Call> callsOf(const Launch &launch, Both<const Code *> codes, const Code &code,
                          const engine::Hints &hints) {
  std::vector<Call> calls;
  calls.reserve(launch.background.functions.size());
  for (const auto &function : launch.background.functions)
    calls.push_back({*function, launch.sizes});
  if (!calls.empty())
    return calls;
  if (launch.block[0] && launch.block[1] && launch.block[2] &&
      launch.origin != LaunchOrigin::Assumption)
    return {{functionOf(launch, {}, codes, code, hints)}};
  for (Dim block : plausibleBlocks(codes))
    calls.push_back({functionOf(launch, block, codes, code, hints), {}, shapeText(block)});
  return calls;
}

std::vector<uint32_t> positionsOf(const llvm::Function &before, const llvm::Function &after) {
  auto isAlike = [](const llvm::Argument &a, const llvm::Argument &b) {
    return a.getType()->getTypeID() == b.getType()->getTypeID();
  };
  auto namesake = [&](const llvm::Argument &argument) {
    return llvm::find_if(before.args(), [&](const llvm::Argument &other) {
      return argument.hasName() && other.getName() == argument.getName();
    });
  };
  bool isByPosition = llvm::equal(before.args(), after.args(), isAlike) &&
                      !llvm::all_of(after.args(), [&](const llvm::Argument &each) {
                        return namesake(each) != before.arg_end();
                      });
  std::vector<uint32_t> positions;
  for (const llvm::Argument &argument : after.args()) {
    const llvm::Argument *other =
        isByPosition ? before.getArg(argument.getArgNo()) : namesake(argument);
    positions.push_back(other != before.arg_end() ? other->getArgNo()
                                                  : before.arg_size() + argument.getArgNo());
  }
  return positions;
}

/// How many of the keys and the constant arguments of one call the other has too.
size_t likeness(const LaunchFunction &a, const LaunchFunction &b) {
  auto features = [](const LaunchFunction &function) {
    std::set<std::string> all;
    for (const symbolic::Unknown &unknown : function.unknowns)
      all.insert(unknown.key);
    for (const symbolic::Field &field : function.fields) {
      const Term &term = function.terms[field.term];
      all.insert(keyOf(field.parameter, field.offset) + "=" +
                 (term.kind == Term::Kind::Pointer    ? function.buffers[term.value].key
                  : term.kind == Term::Kind::Constant ? std::to_string(term.value)
                                                      : ""));
    }
    return all;
  };
  std::set<std::string> others = features(b);
  return llvm::count_if(features(a),
                        [&](const std::string &feature) { return others.contains(feature); });
}

/// In order if they are equally many, and else each with the most similar.
std::set<Both<size_t>> match(const Both<std::vector<Call>> &calls) {
  std::set<Both<size_t>> pairs;
  for (unsigned side : {0, 1})
    for (auto [index, call] : llvm::enumerate(calls[side])) {
      const std::vector<Call> &others = calls[1 - side];
      Both<size_t> pair{index, index};
      auto score = [&, &call = call](const Call &other) {
        return likeness(call.function, other.function);
      };
      if (auto best = std::ranges::max_element(others, {}, score);
          others.size() != calls[side].size() || score(*best) > score(others[index]))
        pair[1 - side] = best - others.begin();
      pairs.insert(pair);
    }
  return pairs;
}

/// The calls of one kernel, with their arguments where the other takes them.
std::vector<Call> handedOver(std::vector<Call> calls, llvm::ArrayRef<uint32_t> positions,
                             bool toNew) {
  for (Call &call : calls)
    for (symbolic::Field &field : call.function.fields)
      field.parameter = toNew ? llvm::find(positions, field.parameter) - positions.begin()
                              : positions[field.parameter];
  return calls;
}

} // namespace

llvm::Expected<std::vector<Pairing>> pairLaunches(Both<const Subject *> subjects,
                                                  Both<const Code *> codes) {
  const llvm::Function &before = *subjects[0]->function, &after = *subjects[1]->function;
  std::vector<uint32_t> positions = positionsOf(before, after);
  Both<std::vector<Call>> calls;
  for (unsigned side : {0, 1})
    for (const Launch &launch : subjects[side]->launches)
      if (launch.origin != LaunchOrigin::Assumption || !launch.background.functions.empty())
        llvm::append_range(calls[side],
                           callsOf(launch, codes, *codes[side], subjects[side]->hints));
  if (calls[0].empty() || calls[1].empty())
    for (const Parameter &parameter : codes[1]->parameters)
      if (calls[1].empty() && positions[parameter.position] >= before.arg_size())
        return llvm::createStringError("no launch tells what the new parameter " +
                                       inQuotes(parameter.name) + " is given");
  if (calls[0].empty())
    calls[0] = calls[1].empty() ? callsOf({}, codes, *codes[0], subjects[0]->hints)
                                : handedOver(calls[1], positions, false);
  if (calls[1].empty())
    calls[1] = handedOver(calls[0], positions, true);

  std::vector<Pairing> pairings;
  for (auto [first, second] : match(calls)) {
    const Call &old = calls[0][first];
    Pairing pairing{{old.function, calls[1][second].function},
                    old.usual,
                    positions,
                    templateNameOf(before.getName()) == templateNameOf(after.getName()),
                    old.madeUpBlock};
    complete(pairing.functions[0], *codes[0], subjects[0]->hints, {});
    complete(pairing.functions[1], *codes[1], subjects[1]->hints, positions);
    if (llvm::none_of(pairings,
                      [&](const Pairing &other) { return other.functions == pairing.functions; }))
      pairings.push_back(std::move(pairing));
  }
  return pairings;
}

} // namespace warplint::equivalence
