#include "analysis/machine/tensor_loads.h"

#include "analysis/machine/sum.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace warplint::machine {
namespace {

CallInst *anchorOf(const Transfer &transfer) { return cast<CallInst>(transfer.anchor); }
Value *operandOf(const Transfer &transfer) { return anchorOf(transfer)->getArgOperand(3); }
bool isExpectation(const Transfer &it) { return it.kind == Transfer::Kind::Expectation; }

class Sizer {
public:
  Sizer(Builder &builder, Constants &constants, std::vector<LiftedSite> &sites)
      : b(builder), constants(constants), sites(sites), dominators(b.function), loops(dominators) {}

  void size(ArrayRef<Transfer> expectations, ArrayRef<Transfer> copies) {
    for (const Transfer &copy : copies) {
      CallInst *anchor = anchorOf(copy);
      auto tells = [&](const Transfer &expectation) {
        const auto *bytes = dyn_cast<llvm::Instruction>(operandOf(expectation));
        const Loop *home = bytes ? loops.getLoopFor(bytes->getParent()) : nullptr;
        return loops.getLoopFor(anchorOf(expectation)->getParent()) ==
                   loops.getLoopFor(anchor->getParent()) &&
               dominators.dominates(operandOf(expectation), anchor) &&
               (!home || home->contains(anchor));
      };
      if (copy.kind != Transfer::Kind::TensorLoad || expectations.empty() ||
          !all_of(expectations, tells))
        continue;
      Value *tensor = tensorAt(operandOf(copy)), *bytes = b.number(0);
      b.SetInsertPoint(anchor);
      for (const Transfer &expectation : expectations)
        bytes = b.add(bytes, operandOf(expectation));
      engine::Site &site = sites[copy.site].site;
      site.length = b.CreateUDiv(bytes, b.number(copies.size()));
      site.bytes = 16;
      site.unmodelled = {};
      site.caveat = {engine::Why::TensorCopy, "its barrier expects"};
      anchor->setArgOperand(0, b.add(tensor, anchor->getArgOperand(0)));
      anchor->setArgOperand(3, site.length);
    }
  }

private:
  /// An allocation of its own for each map. The address of a parameter counts from a value of the
  /// driver's, which is read anew for each use.
  Value *tensorAt(Value *map) {
    Sum sum;
    sum.add(b, map);
    std::vector<Value *> bases;
    for (Value *term : make_first_range(sum.terms))
      if (!b.originOf(term))
        bases.push_back(term);
    size_t number = maps.try_emplace({bases, sum.constant}, maps.size() + 1).first->second;
    return constants.addressOf("tensor " + std::to_string(number));
  }

  Builder &b;
  Constants &constants;
  std::vector<LiftedSite> &sites;
  DominatorTree dominators;
  LoopInfo loops;
  std::map<std::pair<std::vector<Value *>, uint32_t>, size_t> maps;
};

} // namespace

void sizeTensorLoads(Builder &builder, Constants &constants, ArrayRef<Transfer> transfers,
                     std::vector<LiftedSite> &sites) {
  std::vector<Transfer> reached;
  copy_if(transfers, std::back_inserter(reached), [](auto &it) { return it.anchor != nullptr; });
  if (reached.empty())
    return;
  Sizer sizer(builder, constants, sites);
  bool expectsFirst = isExpectation(reached[0]);
  ArrayRef<Transfer> rest = reached;
  auto takeRun = [&](bool expectations) {
    ArrayRef<Transfer> run =
        rest.take_while([&](const Transfer &it) { return isExpectation(it) == expectations; });
    rest = rest.drop_front(run.size());
    return run;
  };
  while (!rest.empty()) {
    ArrayRef<Transfer> first = takeRun(expectsFirst), second = takeRun(!expectsFirst);
    sizer.size(expectsFirst ? first : second, expectsFirst ? second : first);
  }
}

} // namespace warplint::machine
