#include "analysis/source/merge.h"

#include "analysis/kernel/objects.h"
#include "analysis/kernel/polynomial.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <bit>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Accesses further apart than this many others are not merged.
constexpr size_t window = 512;

/// An address is `residue` past a multiple of `modulus`.
struct Congruence {
  uint64_t modulus = 1, residue = 0;
};

DenseMap<const Value *, uint64_t> startsOfSharedArrays(ArrayRef<IrSite> sites) {
  std::vector<const Value *> arrays;
  for (const IrSite &site : sites)
    if (site.space == Space::Shared && isa_and_nonnull<GlobalVariable>(site.object))
      arrays.push_back(site.object);
  DenseMap<const Value *, uint64_t> starts;
  for (const auto &[array, bytes] : layOutSharedArrays(arrays))
    starts[array] = cast<GlobalVariable>(array)->isDeclaration() ? 0 : bytes.first;
  return starts;
}

class Merger {
public:
  Merger(std::vector<IrSite> &sites, const Analyses &analyses, const AnalysisOptions &options)
      : sites(sites), aliases(analyses.aliases), options(options),
        global(analyses.function.getDataLayout(), true),
        shared(analyses.function.getDataLayout(), false), starts(startsOfSharedArrays(sites)),
        forms(sites.size()), bases(sites.size()), isGone(sites.size()) {}

  void mergeAll() {
    for (size_t first = 0, end = 0; first < sites.size(); first = end) {
      while (end < sites.size() && sites[end].at->getParent() == sites[first].at->getParent())
        ++end;
      if (end - first > 1)
        mergeBlock(first, end);
    }
    std::erase_if(sites, [&](const IrSite &site) { return isGone[&site - sites.data()]; });
  }

private:
  /// Sites of one kind and width whose addresses differ by constants.
  using Group = std::vector<size_t>;

  int64_t offsetOf(size_t n) const { return forms[n].constant + sites[n].offset; }

  void mergeBlock(size_t first, size_t end) {
    std::map<std::pair<Space, Terms>, Group> byBase;
    for (size_t n = first; n < end; ++n) {
      const IrSite &site = sites[n];
      if (site.isFixed || (site.space != Space::Global && site.space != Space::Shared))
        continue;
      forms[n] = (site.space == Space::Shared ? shared : global).of(site.address);
      byBase[{site.space, forms[n].terms}].push_back(n);
    }
    for (const auto &[base, members] : byBase) {
      Congruence congruence = congruenceOf(members);
      for (size_t n : members)
        bases[n] = congruence;
    }
    for (const auto &[base, members] : byBase) {
      std::map<std::pair<Op, unsigned>, Group> alike;
      for (size_t n : members)
        alike[{sites[n].op, sites[n].bytes}].push_back(n);
      for (const auto &[kind, group] : alike)
        if (group.size() > 1)
          mergeGroup(group);
    }
  }

  /// Of the address that the members' offsets count from.
  Congruence congruenceOf(const Group &members) const {
    Congruence best;
    const IrSite &site = sites[members[0]];
    if (auto start = starts.find(site.object); start != starts.end() && members.size() > 1) {
      const Polynomial &form = forms[members[0]];
      unsigned zeros = std::min(4U, shared.trailingZeros(form, site.object));
      uint64_t modulus = 1 << std::min(zeros, form.gatheredZeros);
      best = {modulus, start->second % modulus};
    }
    for (size_t n : members)
      if (uint64_t modulus = sites[n].alignment; modulus > best.modulus)
        best = {modulus, -static_cast<uint64_t>(offsetOf(n)) % modulus};
    return best;
  }

  /// Whether two accesses lie in different bytes of any aligned record: `a[i].x` and `b[j].y` do.
  bool areInOtherFields(size_t a, size_t b) const {
    uint64_t modulus = std::min(bases[a].modulus, bases[b].modulus);
    uint64_t gap = (bases[b].residue + offsetOf(b) - bases[a].residue - offsetOf(a)) % modulus;
    return gap >= sites[a].bytes && gap + sites[b].bytes <= modulus;
  }

  /// Whether a merged access may be made at the place of either of two sites.
  bool isClearBetween(size_t first, size_t last) {
    if (last - first > window)
      return false;
    const IrSite &site = sites[first];
    size_t next = first;
    for (Instruction *at = site.at; at != sites[last].at; at = at->getNextNode()) {
      while (sites[next].at->comesBefore(at))
        ++next;
      if (at == site.at ||
          !(site.op == Op::Load ? at->mayWriteToMemory() : at->mayReadOrWriteMemory()))
        continue;
      bool isSite = sites[next].at == at && isa<LoadInst, StoreInst>(at);
      // ptxas moves no shared load past a shared store, even one to another array.
      if (site.space == Space::Shared && isSite) {
        if (sites[next].space == Space::Shared && sites[next].op != site.op)
          return false;
        continue;
      }
      for (size_t n : {first, last})
        if (isModOrRefSet(aliases.getModRefInfo(at, MemoryLocation::get(sites[n].at))) &&
            !(isSite && sites[next].space == site.space && areInOtherFields(n, next)))
          return false;
    }
    return true;
  }

  void mergeGroup(const Group &group) {
    const IrSite &any = sites[group[0]];
    unsigned bytes = any.bytes;
    bool isShared = any.space == Space::Shared;
    std::multimap<int64_t, size_t> byOffset;
    for (size_t n : group)
      byOffset.emplace(offsetOf(n), n);
    unsigned widest = widestAccess(options.gpus[0], any.space);
    // ptxas, which knows where the shared arrays lie, merges only words. The rest takes a type.
    if (isShared && bytes < 4)
      widest = std::min(widest, sites[*max_element(group, [&](size_t a, size_t b) {
                                  return sites[a].alignment < sites[b].alignment;
                                })].alignment);
    for (unsigned width = widest; width > bytes; width /= 2)
      for (size_t n : group)
        if (!isGone[n] && sites[n].bytes == bytes && bases[n].modulus >= width)
          mergeAround(n, width, byOffset);
  }

  /// Merges the site with those after it that fill the same aligned `width` bytes. Three loads of
  /// four are enough.
  void mergeAround(size_t first, unsigned width, const std::multimap<int64_t, size_t> &byOffset) {
    unsigned bytes = sites[first].bytes, slots = width / bytes;
    int64_t start = offsetOf(first) - (bases[first].residue + offsetOf(first)) % width;
    Group members;
    for (int64_t offset = start; offset < start + width; offset += bytes)
      for (auto [at, n] : make_range(byOffset.equal_range(offset)))
        if (n >= first && !isGone[n] && sites[n].bytes == bytes && isClearBetween(first, n)) {
          members.push_back(n);
          break;
        }
    bool isLoad = sites[first].op == Op::Load;
    if (members.size() < (isLoad && slots == 4 ? 3 : slots))
      return;
    size_t kept = isLoad ? first : *max_element(members);
    IrSite &site = sites[kept];
    for (size_t n : members)
      isGone[n] = n != kept;
    site.offset += start - offsetOf(kept);
    site.bytes = site.alignment = width;
  }

  std::vector<IrSite> &sites;
  BatchAAResults aliases;
  const AnalysisOptions &options;
  /// Shared addresses have 32 bits, so an index that wraps makes no difference to them.
  Polynomials global, shared;
  DenseMap<const Value *, uint64_t> starts;
  std::vector<Polynomial> forms;
  std::vector<Congruence> bases;
  std::vector<bool> isGone;
};

} // namespace

void mergeNeighbours(std::vector<IrSite> &sites, const Analyses &analyses,
                     const AnalysisOptions &options) {
  Merger(sites, analyses, options).mergeAll();
}

} // namespace warplint::engine
