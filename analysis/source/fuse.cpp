// Both compilers hoist loads of one address from the start of a branch's arms, and sink a last
// store, or a last load whose value is chosen after the branch. The IR is left as it is, so that
// each access keeps its line: the sites move to the join, and a phi there gives each lane its
// address.

#include "analysis/kernel/polynomial.h"
#include "analysis/source/merge.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// A site, and the predecessor of the join through which its lanes arrive.
using Members = SmallVector<std::pair<IrSite *, BasicBlock *>, 2>;

bool areAlike(const IrSite &a, const IrSite &b) {
  return a.op == b.op && a.space == b.space && a.bytes == b.bytes && a.offset == b.offset &&
         a.address->getType() == b.address->getType();
}

/// Whether all that is done with a value ends in one phi of the join.
bool isChosenAt(const Instruction &value, const BasicBlock &join) {
  const Instruction *user = &value;
  while (user->getParent() == value.getParent() && user->hasOneUse() &&
         !user->user_back()->mayReadOrWriteMemory() && !isa<PHINode>(user))
    user = user->user_back();
  return isa<PHINode>(user) && user->getParent() == &join;
}

void fuse(BasicBlock &join, const Members &members) {
  IRBuilder<> builder(&join, join.begin());
  Type *type = members[0].first->address->getType();
  PHINode *address = builder.CreatePHI(type, 2), *arm = builder.CreatePHI(builder.getInt32Ty(), 2);
  for (BasicBlock *from : predecessors(&join)) {
    const auto *member = find_if(members, [&](const auto &m) { return m.second == from; });
    address->addIncoming(member == members.end() ? PoisonValue::get(type) : member->first->address,
                         from);
    arm->addIncoming(builder.getInt32(member - members.begin()), from);
  }
  Instruction *at = &*join.getFirstNonPHIIt();
  builder.SetInsertPoint(at);
  Value *takesPart = builder.CreateICmpULT(arm, builder.getInt32(members.size()));
  for (auto [number, member] : enumerate(members)) {
    Value *lanes = builder.CreateIntrinsic(
        Intrinsic::nvvm_vote_ballot_sync,
        {builder.getInt32(~0U), builder.CreateICmpEQ(arm, builder.getInt32(number))});
    IrSite &site = *member.first;
    site.predicate = builder.CreateAnd(takesPart, builder.CreateIsNotNull(lanes));
    takesPart = builder.CreateAnd(takesPart, builder.CreateIsNull(lanes));
    site.written = site.address;
    site.address = address;
    site.at = at;
    site.isFixed = true;
  }
}

class Fuser {
public:
  Fuser(std::vector<IrSite> &sites, const Analyses &analyses, Compiler compiler)
      : analyses(analyses), compiler(compiler),
        polynomials(analyses.function.getDataLayout(), true) {
    for (IrSite &site : sites)
      if (isa<LoadInst, StoreInst>(site.at) && !site.at->isVolatile() && site.space != Space::Local)
        byBlock[site.at->getParent()].push_back(&site);
  }

  void fuseAt(BasicBlock &join) {
    if (!join.hasNPredecessorsOrMore(2) || analyses.loops.isLoopHeader(&join))
      return;
    SmallVector<BasicBlock *> arms;
    for (BasicBlock *from : predecessors(&join))
      if (from->getSingleSuccessor() && byBlock.contains(from) &&
          analyses.loops.getLoopFor(from) == analyses.loops.getLoopFor(&join))
        arms.push_back(from);
    if (arms.size() < 2)
      return;
    if (arms.size() == 2 && arms[0]->getSinglePredecessor() &&
        arms[0]->getSinglePredecessor() == arms[1]->getSinglePredecessor())
      hoist(join, arms[0], arms[1]);
    while (sink(join, arms)) {
    }
  }

private:
  bool haveOneAddress(const IrSite &a, const IrSite &b) {
    Polynomial difference = polynomials.of(a.address);
    difference.add(polynomials.of(b.address), -1);
    return difference.terms.empty() && difference.constant == 0;
  }

  void hoist(BasicBlock &join, BasicBlock *first, BasicBlock *second) {
    auto leadingLoads = [&](BasicBlock *arm) {
      std::vector<IrSite *> &all = byBlock[arm];
      return std::vector(all.begin(),
                         find_if(all, [](IrSite *site) { return site->op != Op::Load; }));
    };
    for (IrSite *a : leadingLoads(first))
      for (IrSite *b : leadingLoads(second))
        if (areAlike(*a, *b) && haveOneAddress(*a, *b)) {
          std::erase(byBlock[first], a);
          std::erase(byBlock[second], b);
          fuse(join, inSourceOrder({{a, first}, {b, second}}));
          break;
        }
  }

  bool sink(BasicBlock &join, ArrayRef<BasicBlock *> arms) {
    Members members;
    for (BasicBlock *arm : arms) {
      IrSite *last = byBlock[arm].empty() ? nullptr : byBlock[arm].back();
      if (last && (last->op == Op::Store || isChosenAt(*last->at, join)) &&
          (members.empty() || canSinkTogether(*members[0].first, *last)))
        members.emplace_back(last, arm);
    }
    if (members.size() < 2)
      return false;
    for (auto [site, arm] : members)
      byBlock[arm].pop_back();
    fuse(join, inSourceOrder(members));
    return true;
  }

  /// nvcc keeps stores to different arrays apart, and does not always merge those to one.
  bool canSinkTogether(const IrSite &a, const IrSite &b) const {
    return areAlike(a, b) &&
           (a.op == Op::Load || compiler == Compiler::Clang || a.object == b.object);
  }

  static Members inSourceOrder(Members members) {
    auto line = [](const IrSite *site) {
      return site->at->getDebugLoc() ? site->at->getDebugLoc().getLine() : 0;
    };
    sort(members, [&](const auto &a, const auto &b) {
      return std::pair(line(a.first), a.first) < std::pair(line(b.first), b.first);
    });
    return members;
  }

  const Analyses &analyses;
  Compiler compiler;
  Polynomials polynomials;
  DenseMap<BasicBlock *, std::vector<IrSite *>> byBlock;
};

} // namespace

void fuseBranches(std::vector<IrSite> &sites, const Analyses &analyses, Compiler compiler) {
  Fuser fuser(sites, analyses, compiler);
  for (BasicBlock &block : analyses.function)
    fuser.fuseAt(block);
}

} // namespace warplint::engine
