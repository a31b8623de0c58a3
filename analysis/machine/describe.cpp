#include "analysis/machine/describe.h"

#include "analysis/kernel/indices.h"
#include "analysis/kernel/objects.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

#include <set>

using namespace llvm;

namespace warplint::machine {
namespace {

using namespace engine;

/// An address in words that both front ends share: arguments, special registers and variables.
struct Signature {
  /// The arrays that it counts from.
  std::set<std::string> bases;
  std::set<std::pair<std::multiset<std::string>, int64_t>> terms;
  int64_t constant = 0;
};

std::string keyOf(ArgumentPlace place) {
  return std::to_string(place.first) + "+" + std::to_string(place.second);
}

std::string keyOf(const engine::Variable &variable) {
  if (variable.argument)
    return keyOf(*variable.argument);
  return variable.special || variable.isBase ? variable.name : "";
}

Signature signatureOf(const Kernel &kernel, unsigned site, bool hasNamedBases) {
  const Formula &formula = kernel.addressOf(site).formula();
  Signature signature{.constant = formula.constant + kernel.sites[site].offset};
  for (const Term &term : formula.terms) {
    std::multiset<std::string> factors;
    for (const engine::Variable *factor : term.factors)
      factors.insert(keyOf(*factor));
    if (term.factors.size() != 1 || !term.factors[0]->isBase)
      signature.terms.emplace(std::move(factors), term.coefficient);
    else if (hasNamedBases && !factors.contains(""))
      signature.bases.insert(*factors.begin());
  }
  // What an unrolled loop leaves over goes on from pointers that no formula sees through.
  if (const Value *address = kernel.sites[site].address;
      address && hasNamedBases && signature.bases.empty())
    if (Pointee pointee = pointeeOf(address);
        pointee.object && !pointee.isAmbiguous && pointee.object->getType()->isPointerTy())
      if (std::optional<ArgumentPlace> place = argumentPlaceOf(pointee.object))
        signature.bases.insert(keyOf(*place));
  return signature;
}

bool isSameLine(const Location &a, const Location &b) {
  return a.line == b.line && a.file == b.file;
}

/// How far from the innermost line of `chain` the source has the access.
int64_t linesBetween(ArrayRef<Location> chain, const Description &description) {
  int64_t least = std::numeric_limits<unsigned>::max();
  auto consider = [&](const Location &place) {
    if (!chain.empty() && place.file == chain[0].file)
      least = std::min<int64_t>(least, AbsoluteDifference(place.line, chain[0].line));
  };
  if (!description.chain.empty())
    consider(description.chain[0]);
  if (description.place)
    consider(*description.place);
  return least;
}

/// Finds for a site of the machine code the site of the source that fits it best.
class Matcher {
public:
  Matcher(const Kernel &kernel, const Kernel &source) : kernel(kernel), source(source) {
    std::vector<const Value *> arrays;
    for (auto [number, site, description] : enumerate(source.sites, source.descriptions)) {
      if (site.space == Space::Shared)
        arrays.push_back(description.written.object);
      std::set<unsigned> lines{0};
      if (!description.chain.empty())
        lines.insert(description.chain[0].line);
      if (description.place)
        lines.insert(description.place->line);
      for (unsigned line : lines) {
        byKind[{site.space, site.op, line}].push_back(number);
        // Clang puts a function's `const` table in constant memory, and nvcc may read it from
        // global.
        if (site.space == Space::Constant)
          byKind[{Space::Global, site.op, line}].push_back(number);
      }
    }
    ranges = layOutSharedArrays(arrays);
  }

  /// Where the array of a shared site of the source lies.
  std::pair<int64_t, int64_t> rangeOf(unsigned site) const {
    return ranges.lookup(source.descriptions[site].written.object);
  }

  std::optional<unsigned> twinOf(unsigned number, ArrayRef<Location> chain) {
    const Site &site = kernel.sites[number];
    Signature own = signatureOf(kernel, number, site.space == Space::Global);
    // A compiler moves accesses to other lines. There, only the array can tell which it was.
    for (unsigned line : {chain.empty() ? 0 : chain[0].line, 0U}) {
      std::optional<unsigned> best;
      Rank bestRank;
      for (unsigned candidate :
           ArrayRef(byKind[{site.space, site.op, line}]).take_front(mostCandidates)) {
        const Signature &other = signatureAt(candidate);
        bool hasBases = !own.bases.empty() && !other.bases.empty();
        if (!hasBases && source.sites[candidate].space != site.space)
          continue;
        Rank rank = rankOf(own, chain, candidate);
        bool isSameArray = hasBases ? own.bases == other.bases : line != 0 || std::get<0>(rank);
        if (isSameArray && (!best || rank > bestRank)) {
          best = candidate;
          bestRank = rank;
        }
      }
      if (best)
        return best;
    }
    return site.space == Space::Shared ? unplacedTwinOf(site, chain) : std::nullopt;
  }

private:
  static constexpr size_t mostCandidates = 512;
  using Rank = std::tuple<bool, size_t, bool, int64_t, int, int64_t>;

  const Signature &signatureAt(unsigned site) {
    auto [entry, isNew] = signatures.try_emplace(site);
    if (isNew) {
      Space space = source.sites[site].space;
      entry->second = signatureOf(source, site, space == Space::Global || space == Space::Constant);
      entry->second.constant += rangeOf(site).first;
    }
    return entry->second;
  }

  /// The source cannot tell that a pointer from `map_shared_rank` leads into shared memory, and has
  /// no address for a tensor core's operands.
  std::optional<unsigned> unplacedTwinOf(const Site &site, ArrayRef<Location> chain) {
    std::optional<unsigned> best;
    unsigned line = chain.empty() ? 0 : chain[0].line;
    auto distanceTo = [&](unsigned it) { return linesBetween(chain, source.descriptions[it]); };
    for (unsigned candidate : site.address ? byKind[{Space::Global, site.op, line}]
                                           : byKind[{Space::Shared, site.op, 0}])
      if ((site.address ? line != 0 && isa_and_nonnull<CallInst>(
                                           source.descriptions[candidate].written.object)
                        : !source.sites[candidate].address) &&
          (!best || distanceTo(candidate) < distanceTo(*best)))
        best = candidate;
    return best;
  }

  Rank rankOf(const Signature &own, ArrayRef<Location> chain, unsigned candidate) {
    const Signature &other = signatureAt(candidate);
    const Description &description = source.descriptions[candidate];
    auto [start, end] = rangeOf(candidate);
    size_t callers = mismatch(chain.begin(), chain.end(), description.chain.begin(),
                              description.chain.end(), isSameLine)
                         .first -
                     chain.begin();
    int common = count_if(own.terms, [&](const auto &term) { return other.terms.contains(term); });
    return {own.constant >= start && own.constant < end,
            callers,
            own.terms == other.terms,
            -linesBetween(chain, description),
            2 * common - static_cast<int>(other.terms.size()),
            -static_cast<int64_t>(
                AbsoluteDifference<uint32_t>(own.constant ^ 1U << 31, other.constant ^ 1U << 31))};
  }

  const Kernel &kernel, &source;
  /// By space, operation and line; line 0 has all.
  std::map<std::tuple<Space, Op, unsigned>, std::vector<unsigned>> byKind;
  std::map<unsigned, Signature> signatures;
  DenseMap<const Value *, std::pair<uint64_t, uint64_t>> ranges;
};

/// The name of the argument or variable that an address counts from.
std::string baseName(const Formula &formula) {
  for (const Term &term : formula.terms)
    if (term.factors.size() == 1 && term.factors[0]->isBase)
      return term.factors[0]->name;
  return "";
}

} // namespace

std::vector<Location> chainOf(const Node &node, const Instruction &instruction, const Graph &graph,
                              const UserFiles &files) {
  std::vector<Location> chain;
  const Instruction *at = &instruction;
  for (const Node *in = &node;; in = &graph.nodes[*in->caller], at = &in->code.back()) {
    for (const SourceLine &line : in->listing->chains[at->chain])
      if (std::optional<std::string> file = line.line != 0 ? files(line.file) : std::nullopt)
        chain.push_back({*file, line.line, 1});
    if (!in->caller)
      return chain;
  }
}

Names namesFor(const Kernel *source) {
  std::map<ArgumentPlace, const Value *> places;
  if (source) {
    for (const llvm::Argument &argument : source->function->args())
      if (!argument.hasByValAttr())
        places[{argument.getArgNo(), 0}] = &argument;
    for (const llvm::Instruction &instruction : instructions(*source->function))
      if (std::optional<ArgumentPlace> place = argumentPlaceOf(&instruction))
        places.try_emplace(*place, &instruction);
  }
  auto nameOf = [source, places = std::move(places)](const Value *value) -> std::string {
    if (std::optional<SpecialRegister> special = specialRegisterOf(value))
      return cudaName(*special);
    if (isa<GlobalVariable>(value))
      return demangle(value->getName());
    std::optional<ArgumentPlace> place = argumentPlaceOf(value);
    if (!place)
      return "";
    if (!source)
      return "argument " + std::to_string(place->first + 1) +
             (place->second != 0 ? " at byte " + std::to_string(place->second) : "");
    auto found = places.find(*place);
    return isa<llvm::Argument>(value)
               ? source->explainer->nameOf(source->function->getArg(place->first))
           : found == places.end() ? ""
                                   : source->explainer->nameOf(found->second);
  };
  return {nameOf, nameOf};
}

void describe(Kernel &kernel, ArrayRef<std::vector<Location>> chains, const Kernel *source) {
  for (auto [site, chain, description] : zip(kernel.sites, chains, kernel.descriptions)) {
    description.chain = chain;
    description.place = chain.empty() ? std::nullopt : std::optional(chain[0]);
    description.sourceBytes = site.bytes;
    description.written = {kernel.explainer.get(), site.address};
  }
  std::optional<Matcher> matcher;
  if (source)
    matcher.emplace(kernel, *source);
  for (auto [number, site, chain, description] :
       enumerate(kernel.sites, chains, kernel.descriptions)) {
    std::optional<unsigned> twin =
        matcher && !description.isSpill ? matcher->twinOf(number, chain) : std::nullopt;
    if (!twin) {
      description.array = baseName(description.written.formula());
      continue;
    }
    Description own = std::exchange(description, source->descriptions[*twin]);
    description.offset = own.offset;
    description.sourceBytes = std::max(description.sourceBytes, 1U);
    if (!description.written.address)
      description.written = own.written;
    // The source has columns, and the machine code has the lines that a profiler shows.
    for (Location &link : own.chain)
      if (auto same = find_if(description.chain,
                              [&](const Location &each) { return isSameLine(each, link); });
          same != description.chain.end())
        link = *same;
      else if (description.place && isSameLine(*description.place, link))
        link = *description.place;
    // Clang's line tables name no callers.
    if (own.chain.size() == 1 && !description.chain.empty() &&
        isSameLine(own.chain[0], description.chain[0]))
      own.chain = description.chain;
    // ptxas gives a warpgroup's products the lines of the code around them.
    if (!own.chain.empty() && site.unmodelled.why != Why::TensorOperands)
      description.chain = std::move(own.chain);
    // Layouts are tried on offsets within the array. Moving all lanes alike changes no conflict.
    if (site.space == Space::Shared)
      site.offset -= alignDown(matcher->rangeOf(*twin).first, 16);
  }
}

} // namespace warplint::machine
