#include "analysis/source/repeats.h"

#include "analysis/source/merge.h"
#include "analysis/source/objects.h"
#include "analysis/source/unroll.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

namespace warplint::engine {
namespace {

using namespace llvm;

/// Loops with more accesses are not searched for pairs.
constexpr size_t maxPairedSites = 128;
/// An access may be reused by one this many iterations later, once the loop is unrolled.
constexpr int64_t reuseDistance = 16;
/// An unrolled loop has at most 2 to this many copies.
constexpr unsigned periodBits = 4;
/// How many instructions between two copies are searched for one that keeps both.
constexpr unsigned maxGap = 64;

/// A compiler may tell two fields apart by their offsets alone.
bool isField(const Value *pointer) {
  for (const GEPOperator *step = nullptr; (step = dyn_cast<GEPOperator>(pointer));
       pointer = step->getPointerOperand()) {
    if (step->getSourceElementType()->isStructTy())
      return true;
    if (!step->hasAllConstantIndices())
      break;
  }
  return false;
}

bool isRestricted(const Value *object) {
  const auto *argument = dyn_cast_or_null<llvm::Argument>(object);
  return argument && argument->hasNoAliasAttr();
}

/// Whether no compiler can move the site past `other`. Two accesses to one array do not count, as a
/// clever one may find that their indices never meet.
bool holds(const Instruction &other, const Site &site, AAResults &aliases) {
  if (!other.mayReadOrWriteMemory() || isa<AtomicRMWInst>(other) || site.space == Space::Local ||
      isRestricted(site.object) || site.at->hasMetadata(LLVMContext::MD_invariant_load))
    return false;
  if (const Value *pointer = getLoadStorePointerOperand(&other))
    if (pointeeOf(pointer).object == site.object || (isField(pointer) && isField(site.address)))
      return false;
  ModRefInfo effect = aliases.getModRefInfo(&other, MemoryLocation::get(site.at));
  return site.op == Op::Load ? isModSet(effect) : isRefSet(effect);
}

/// ptxas moves and drops even a volatile access, unless it is to global memory.
bool isPinned(const Site &site) { return site.at->isVolatile() && site.space == Space::Global; }

/// Whether an access with a fixed address has to be made in each iteration, because of something
/// that runs whenever it does.
bool isHeldInLoop(const Site &site, const Loop &loop, AAResults &aliases) {
  auto holdsSite = [&](const Instruction &other) { return holds(other, site, aliases); };
  return isPinned(site) || any_of(*site.at->getParent(), holdsSite) ||
         any_of(*loop.getHeader(), holdsSite) || any_of(*loop.getLoopLatch(), holdsSite);
}

/// Whether `later` touches what `earlier` does within a few iterations.
bool isReusedSoon(const Site &earlier, const Site &later, const Loop &loop,
                  ScalarEvolution &evolution) {
  if (earlier.object != later.object || earlier.address->getType() != later.address->getType())
    return false;
  const auto *walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(earlier.address));
  if (!walk || walk->getLoop() != &loop)
    return false;
  const SCEV *gap = evolution.getMinusSCEV(evolution.getSCEV(later.address), walk);
  const SCEV *step = walk->getStepRecurrence(evolution);
  if (isa<SCEVCouldNotCompute>(gap) || gap->isZero())
    return false;
  return any_of(seq<int64_t>(1, isa<SCEVConstant>(gap) ? reuseDistance : 4), [&](int64_t n) {
    return gap == evolution.getMulExpr(step, evolution.getConstant(step->getType(), n));
  });
}

/// Whether an address follows the loop only through masks, as `a[k & 3]` does.
bool isPeriodic(const Polynomial &address, const Loop &loop, const Polynomials &polynomials) {
  using namespace PatternMatch;
  return all_of(address.terms, [&](const auto &term) {
    return all_of(term.first, [&](unsigned number) {
      const Value *atom = polynomials.atom(number);
      const APInt *mask = nullptr;
      return isInvariant(atom, loop) ||
             (match(atom, m_And(m_Value(), m_APInt(mask))) && mask->popcount() <= periodBits);
    });
  });
}

void guessAboutHoisting(const Loop &loop, ArrayRef<Site *> sites, const Analyses &analyses) {
  // Once a short loop is unrolled, what only follows its counter can leave the loop around it.
  const Loop *outer = hasFewTrips(loop, analyses.evolution) ? loop.getParentLoop() : nullptr;
  Followers followers = outer ? followersOf(*outer) : Followers();
  for (Site *site : sites) {
    site->mayLeaveLoop = !isHeldInLoop(*site, loop, analyses.aliases);
    bool leavesOuter = outer && !followers.contains(dyn_cast<Instruction>(site->address)) &&
                       !isHeldInLoop(*site, *outer, analyses.aliases);
    if (site->mayLeaveLoop && (isInvariant(site->address, loop) || leavesOuter)) {
      site->addGuess("the compiler may make it only once for several iterations");
      site->mayLoseLine = true;
    }
  }
}

void guessAboutUnrolling(const Loop &loop, ArrayRef<Site *> sites, ScalarEvolution &evolution) {
  Polynomials polynomials(loop.getHeader()->getDataLayout(), /*respectWrapping=*/false);
  // A cleverer compiler may find the trip count constant, and unroll the loop whole.
  bool mayBeConstant =
      hasFewTrips(loop, evolution) && evolution.getSmallConstantTripCount(&loop) == 0;
  size_t copies = mayBeConstant ? evolution.getSmallConstantMaxTripCount(&loop) : 1;
  for (Site *site : sites) {
    if (site->space == Space::Shared && site->bytes < 16 && !site->at->isVolatile() &&
        strideOf(site->address, loop, polynomials) == site->bytes)
      site->addGuess("the compiler may unroll the loop, and merge it with its neighbours");
    if (site->op == Op::Store && site->mayLeaveLoop &&
        isPeriodic(polynomials.of(site->address), loop, polynomials))
      site->addGuess(
          "its address comes round again, so the compiler may move it out of the unrolled loop");
    if (site->space == Space::Global && site->bytes > site->sourceBytes &&
        copies * site->bytes > vectoriserChunk * site->sourceBytes)
      site->addGuess(cutVectorReason);
  }
  if (sites.size() > maxPairedSites)
    return;
  for (Site *earlier : sites)
    for (Site *later : sites)
      if (earlier != later && isReusedSoon(*earlier, *later, loop, evolution))
        for (Site *site : {earlier, later})
          site->addGuess("the compiler may reuse what an earlier iteration accessed");
}

/// Whether something on the only way to `site` keeps it apart from the copy before it.
bool isHeldSince(const Site &previous, const Site &site, AAResults &aliases) {
  const Instruction *at = site.at;
  for (unsigned gap = 0; gap < maxGap; ++gap) {
    const BasicBlock *from = at->getParent()->getSinglePredecessor();
    at = at->getPrevNode() ? at->getPrevNode() : from ? from->getTerminator() : nullptr;
    if (!at || at == previous.at)
      break;
    if (holds(*at, site, aliases))
      return true;
  }
  return false;
}

/// How many barriers and atomics stand before an instruction in the kernel's text.
struct Epoch {
  unsigned barriers = 0, atomics = 0;
};

using Epochs = DenseMap<const Instruction *, Epoch>;

Epochs epochsOf(const Function &kernel) {
  Epochs epochs;
  Epoch now;
  for (const Instruction &instruction : instructions(kernel)) {
    if (isa<LoadInst, StoreInst>(instruction))
      epochs[&instruction] = now;
    now.barriers += isBarrier(instruction);
    now.atomics += isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
  }
  return epochs;
}

/// Fills `Site::stretch` and `Site::spelling`. Around a call, a compiler knows more of what may
/// alias than is known here.
void findStretches(ArrayRef<Site *> sites, Epochs &epochs, bool callsFunction) {
  DenseMap<std::pair<const Value *, unsigned>, unsigned> stretches, spellings;
  auto numberOf = [](auto &numbers, const Value *value, unsigned detail) {
    return numbers.try_emplace({value, detail}, numbers.size() + 1).first->second;
  };
  for (Site *site : sites) {
    if (site->at->isVolatile())
      continue;
    site->stretch = numberOf(stretches, site->object, epochs[site->at].barriers);
    site->spelling = callsFunction ? 0 : numberOf(spellings, site->address, site->sourceBytes);
  }
}

/// Fills `Site::family`, and notes the accesses to one address that only an atomic keeps apart.
void findRepeats(ArrayRef<Site *> sites, Epochs &epochs, const Analyses &analyses) {
  auto mayCombine = [&](const Site *previous, const Site &site) {
    return previous && !isPinned(site) &&
           (epochs[previous->at].barriers == epochs[site.at].barriers ||
            isRestricted(site.object)) &&
           !isHeldSince(*previous, site, analyses.aliases);
  };
  DenseMap<std::pair<const DILocation *, unsigned>, Site *> latestCopy;
  DenseMap<const Value *, Site *> latestAt;
  unsigned families = 0;
  for (Site *site : sites) {
    if (Site *copy = std::exchange(latestCopy[{site->location, site->at->getOpcode()}], site);
        mayCombine(copy, *site)) {
      if (copy->family == 0)
        copy->family = ++families;
      site->family = copy->family;
    }
    // LLVM takes an atomic for a fence. To nvcc it is an access like any other.
    if (Site *same = std::exchange(latestAt[site->address], site);
        same && epochs[same->at].atomics != epochs[site->at].atomics &&
        (site->op == Op::Load || same->op == Op::Store) && mayCombine(same, *site))
      (site->op == Op::Load ? site : same)
          ->addGuess("the compiler may combine it with an access on the other side of an atomic");
  }
}

/// A load that stays behind when its loop is unrolled has no line of its own. A profiler adds it to
/// the load before.
void guessAboutPredecessors(std::vector<Site> &sites, const LoopInfo &loops) {
  DenseSet<const DILocation *> lines;
  std::map<Space, const Site *> latest;
  for (const Site &site : sites) {
    if (site.op != Op::Load)
      continue;
    const Site *previous = std::exchange(latest[site.space], &site);
    // The end of a loop in between has code of its own line.
    if (previous && (hasMark(*site.at, Mark::Reused) || hasMark(*site.at, Mark::Carried)) &&
        !loops.getLoopFor(site.at->getParent()) && !loops.getLoopFor(previous->at->getParent()))
      lines.insert(previous->location);
  }
  for (Site &site : sites)
    if (site.op == Op::Load && lines.contains(site.location))
      site.addGuess(sharesLineReason);
}

} // namespace

void guessAboutRepeats(std::vector<Site> &sites, const Analyses &analyses, const Notes &notes) {
  std::vector<Site *> movable;
  MapVector<const Loop *, std::vector<Site *>> byLoop;
  for (Site &site : sites) {
    if (!site.address || !isa<LoadInst, StoreInst>(site.at))
      continue;
    movable.push_back(&site);
    if (const Loop *loop = analyses.loops.getLoopFor(site.at->getParent()))
      byLoop[loop].push_back(&site);
  }
  for (auto &[loop, inside] : byLoop) {
    guessAboutHoisting(*loop, inside, analyses);
    if (!isUnrollingForbidden(*loop))
      guessAboutUnrolling(*loop, inside, analyses.evolution);
  }
  Epochs epochs = epochsOf(analyses.function);
  findStretches(movable, epochs, notes.callsFunction);
  findRepeats(movable, epochs, analyses);
  guessAboutPredecessors(sites, analyses.loops);
}

} // namespace warplint::engine
