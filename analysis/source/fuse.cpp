// Both compilers hoist loads of one address from the start of a branch's arms, and sink a last
// store, or a last load whose value is chosen after the branch. The IR is left as it is, so that
// each access keeps its line: the sites move to the join, and a phi there gives each lane its
// address.

#include "analysis/source/merge.h"
#include "analysis/source/polynomial.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr const char *mayFuseReason =
    "the compiler may make one access of those in the branch's arms";

/// A site, and the predecessor of the join through which its lanes arrive.
using Members = SmallVector<std::pair<Site *, BasicBlock *>, 2>;

bool areAlike(const Site &a, const Site &b) {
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
    Site &site = *member.first;
    site.predicate = builder.CreateAnd(takesPart, builder.CreateIsNotNull(lanes));
    takesPart = builder.CreateAnd(takesPart, builder.CreateIsNull(lanes));
    site.written = site.address;
    site.address = address;
    site.at = at;
    site.isFixed = true;
    site.addGuess("the compiler is expected to make one access of those in the branch's arms");
  }
}

class Fuser {
public:
  Fuser(std::vector<Site> &sites, const Analyses &analyses, Compiler compiler)
      : analyses(analyses), compiler(compiler),
        polynomials(analyses.function.getDataLayout(), true) {
    for (Site &site : sites)
      if (site.at->isVolatile() && site.address)
        lastVolatile[site.at->getParent()] = &site;
      else if (isa<LoadInst, StoreInst>(site.at) && !site.at->isVolatile() &&
               site.space != Space::Local)
        byBlock[site.at->getParent()].push_back(&site);
  }

  void fuseAt(BasicBlock &join) {
    if (!join.hasNPredecessorsOrMore(2) || analyses.loops.isLoopHeader(&join))
      return;
    guessAboutVolatiles(join);
    SmallVector<BasicBlock *> arms;
    for (BasicBlock *from : predecessors(&join))
      if (from->getSingleSuccessor() && byBlock.contains(from) &&
          analyses.loops.getLoopFor(from) == analyses.loops.getLoopFor(&join))
        arms.push_back(from);
    if (arms.size() == 1)
      guessAboutOverwriting(*arms[0]);
    if (arms.size() < 2)
      return;
    if (arms.size() == 2 && arms[0]->getSinglePredecessor() &&
        arms[0]->getSinglePredecessor() == arms[1]->getSinglePredecessor())
      hoist(join, arms[0], arms[1]);
    while (sink(join, arms)) {
    }
  }

  /// What both arms of a branch begin with may be made ahead of it, wherever they lead.
  void guessAboutArmsOf(BasicBlock &fork) {
    constexpr size_t mostSites = 4;
    auto leading = [&](unsigned way) {
      auto found = byBlock.find(fork.getTerminator()->getSuccessor(way));
      return found == byBlock.end() ? ArrayRef<Site *>()
                                    : ArrayRef(found->second).take_front(mostSites);
    };
    if (succ_size(&fork) != 2 ||
        !all_of(successors(&fork), [](BasicBlock *arm) { return arm->getSinglePredecessor(); }))
      return;
    for (Site *a : leading(0))
      for (Site *b : leading(1))
        if (areAlike(*a, *b) && haveOneAddress(*a, *b))
          for (Site *site : {a, b})
            site->addGuess(mayFuseReason);
  }

private:
  bool haveOneAddress(const Site &a, const Site &b) {
    Polynomial difference = polynomials.of(a.address);
    difference.add(polynomials.of(b.address), -1);
    return difference.terms.empty() && difference.constant == 0;
  }

  void hoist(BasicBlock &join, BasicBlock *first, BasicBlock *second) {
    auto leadingLoads = [&](BasicBlock *arm) {
      std::vector<Site *> &all = byBlock[arm];
      return std::vector(all.begin(),
                         find_if(all, [](Site *site) { return site->op != Op::Load; }));
    };
    for (Site *a : leadingLoads(first))
      for (Site *b : leadingLoads(second))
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
      Site *last = byBlock[arm].empty() ? nullptr : byBlock[arm].back();
      if (last && (last->op == Op::Store || isChosenAt(*last->at, join)) &&
          (members.empty() || canSinkTogether(*members[0].first, *last)))
        members.emplace_back(last, arm);
    }
    if (members.size() < 2)
      return false;
    for (auto [site, arm] : members) {
      byBlock[arm].pop_back();
      site->mayLoseLine |= site->op == Op::Load;
    }
    fuse(join, inSourceOrder(members));
    return true;
  }

  /// nvcc keeps stores to different arrays apart, and does not always merge those to one.
  bool canSinkTogether(const Site &a, const Site &b) const {
    return areAlike(a, b) &&
           (a.op == Op::Load || compiler == Compiler::Clang || a.object == b.object);
  }

  static Members inSourceOrder(Members members) {
    auto line = [](const Site *site) {
      return site->at->getDebugLoc() ? site->at->getDebugLoc().getLine() : 0;
    };
    sort(members, [&](const auto &a, const auto &b) {
      return std::pair(line(a.first), a.first) < std::pair(line(b.first), b.first);
    });
    return members;
  }

  /// A compiler seldom sinks volatile accesses, but it may.
  void guessAboutVolatiles(BasicBlock &join) {
    for (BasicBlock *one : predecessors(&join))
      for (BasicBlock *other : predecessors(&join))
        if (Site *a = lastVolatile.lookup(one), *b = lastVolatile.lookup(other);
            a && b && a != b && areAlike(*a, *b))
          a->addGuess(mayFuseReason);
  }

  /// `a[i] = x; if (c) a[i] = y;` becomes one store of a chosen value.
  void guessAboutOverwriting(BasicBlock &arm) {
    BasicBlock *before = arm.getSinglePredecessor();
    if (!before || byBlock[before].empty() || byBlock[&arm].empty())
      return;
    Site &first = *byBlock[before].back(), &second = *byBlock[&arm].back();
    if (first.op != Op::Store || !areAlike(first, second) || !haveOneAddress(first, second))
      return;
    for (Site *site : {&first, &second})
      site->addGuess("the compiler may make one store of two that go to the same address");
  }

  const Analyses &analyses;
  Compiler compiler;
  Polynomials polynomials;
  DenseMap<BasicBlock *, std::vector<Site *>> byBlock;
  DenseMap<BasicBlock *, Site *> lastVolatile;
};

} // namespace

void fuseBranches(std::vector<Site> &sites, const Analyses &analyses, Compiler compiler) {
  Fuser fuser(sites, analyses, compiler);
  for (BasicBlock &block : analyses.function)
    fuser.fuseAt(block);
  for (BasicBlock &block : analyses.function)
    fuser.guessAboutArmsOf(block);
}

} // namespace warplint::engine
