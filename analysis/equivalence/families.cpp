// The sizes at which the two kernels are run.

#include "analysis/equivalence/trials.h"

#include "analysis/report/sizes.h"

namespace warplint::equivalence {
namespace {

using symbolic::LaunchFunction, symbolic::Term;

/// Whether a product of 32 bits in the host code has overflowed, as a buffer's size may.
bool overflowsOnHost(const LaunchFunction &function, const Sizes &sizes) {
  std::vector<std::optional<int64_t>> unknowns;
  unknowns.reserve(function.unknowns.size());
  for (const symbolic::Unknown &unknown : function.unknowns)
    unknowns.push_back(symbolic::valueIn(sizes, unknown.key, unknown.name));
  std::vector<std::optional<uint64_t>> values = symbolic::evaluateTerms(function, unknowns, sizes);
  return llvm::any_of(function.terms, [&](const Term &term) {
    if (term.kind != Term::Kind::Operation || term.opcode != symbolic::Opcode::Multiply ||
        term.format != symbolic::Format{symbolic::Format::Kind::Signed, 32})
      return false;
    auto operand = [&](unsigned index) {
      return signedOf(values[term.operands[index]].value_or(0), 32);
    };
    return !llvm::isInt<32>(operand(0) * operand(1));
  });
}

/// Makes the trials in which one size is large and the others small.
class Lopsided {
public:
  /// The sizes are the unknowns that `empty` makes 1 or `huge` makes larger.
  Lopsided(const Pairing &pairing, Both<const Code *> codes, const Sizes &given, const Sizes &small,
           llvm::ArrayRef<Sizes> empty, llvm::ArrayRef<Sizes> huge)
      : pairing(pairing), codes(codes), given(given) {
    for (const Size &size : small) {
      auto isOne = [&](const Sizes &other) { return symbolic::valueIn(other, size.key) == 1; };
      auto isLarger = [&](const Sizes &other) {
        return symbolic::valueIn(other, size.key) > 16 * size.value;
      };
      if (size.value > 1 && (llvm::any_of(empty, isOne) || llvm::any_of(huge, isLarger)))
        keys.push_back(size.key);
    }
  }

  /// All sizes 1, and then each in turn one more than a multiple of any usual tile. A product of
  /// sizes leaves a single element over only then, and that finds a grid or a guard that is off by
  /// one.
  void addOneOver(std::vector<Trial> &trials) const {
    for (const std::string &key : keys)
      addTrial(trials, with(key, 1025, 1, true), Trial::Kind::Variant);
    addTrial(trials, with("", 1, 1, true), Trial::Kind::Variant);
  }

  /// Each size in turn is past what registers or shared memory hold of a row. Where a grid stops
  /// growing it is also past the threads, once for scalars and once for vectors.
  void addLong(std::vector<Trial> &trials) const {
    int64_t length = 4096;
    for (const Object &object : llvm::concat<const Object>(codes[0]->objects, codes[1]->objects))
      length = std::max<int64_t>(length, object.bytes / 4);
    for (const std::string &key : llvm::ArrayRef(keys).take_front(6))
      addTrial(trials, atLeast(key, length + 907, 3), Trial::Kind::Long);
    for (const std::string &key : llvm::ArrayRef(keys).take_front(3)) {
      std::optional<Trial> large = atLeast(key, 1 << 26, 1), larger = atLeast(key, 1 << 27, 1);
      if (!large || !larger)
        continue;
      auto grows = [&](unsigned side) {
        return large->starts[side].grid != larger->starts[side].grid;
      };
      for (unsigned side : {0, 1}) {
        const Start &start = large->starts[side];
        auto threads = static_cast<int64_t>(volumeOf(start.grid) * volumeOf(start.block));
        bool strides = codes[side]->reads(engine::SpecialRegister::Kind::GridDim);
        if (grows(side) || (!strides && !grows(1 - side)))
          continue;
        for (int64_t eighths : {9, 36})
          if (int64_t size = threads * eighths / 8 + 3;
              size > length + 907 && size < INT32_MAX && (eighths == 9 || key == keys.front()))
            addTrial(trials, atLeast(key, size, 1),
                     side == 1 && !strides && eighths == 9 ? Trial::Kind::PastCap
                                                           : Trial::Kind::Long);
      }
    }
  }

private:
  /// With `mayFail` the new launch need not be valid, as no search finds sizes at which its grid is
  /// empty.
  std::optional<Trial> with(llvm::StringRef large, int64_t size, std::optional<int64_t> others,
                            bool mayFail = false) const {
    Sizes fixed = given;
    for (const std::string &key : keys)
      if (key == large || others)
        fixed.push_back({key, key == large ? size : *others});
    std::vector<Sizes> family = symbolic::familyOf({&pairing.functions[0], &pairing.functions[1]},
                                                   symbolic::Family::Small, fixed, pairing.usual);
    if (family.empty() && mayFail)
      family = symbolic::familyOf({&pairing.functions[0]}, symbolic::Family::Small, fixed,
                                  pairing.usual);
    if (family.empty() || overflowsOnHost(pairing.functions[0], family.front()))
      return std::nullopt;
    return trialAt(family.front(), pairing, codes);
  }

  /// In whole tiles if the host code asks for those. None past the shared memory that a launch
  /// gets.
  std::optional<Trial> atLeast(llvm::StringRef large, int64_t size, int64_t others) const {
    std::optional<Trial> trial = with(large, size, others);
    if (!trial)
      trial = with(large, llvm::alignTo(size, 1024), std::nullopt);
    auto fits = [](const Start &start) { return start.sharedBytes.value_or(0) <= 48 * 1024; };
    return trial && llvm::all_of(trial->starts, fits) ? trial : std::nullopt;
  }

  const Pairing &pairing;
  Both<const Code *> codes;
  const Sizes &given;
  std::vector<std::string> keys;
};

} // namespace

std::vector<Trial> trialsOf(const Pairing &pairing, Both<const Code *> codes, const Sizes &given) {
  using symbolic::Family;
  auto family = [&](Family which) {
    return symbolic::familyOf({&pairing.functions[0], &pairing.functions[1]}, which, given,
                              pairing.usual);
  };
  std::vector<Sizes> small = family(Family::Small), empty = family(Family::Empty),
                     all = family(Family::Ragged), huge = family(Family::Huge);
  if (!small.empty())
    all.insert(all.begin(), small.front());

  std::vector<Trial> trials;
  for (const Sizes &sizes : all)
    addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Ordinary);
  if (!small.empty()) {
    Lopsided lopsided(pairing, codes, given, small.front(), empty, huge);
    lopsided.addOneOver(trials);
    if (pairing.madeUpBlock.empty())
      lopsided.addLong(trials);
  }
  for (const Sizes &sizes : llvm::concat<Sizes>(empty, small))
    addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Ordinary);
  // No search finds sizes for a new launch that is never valid.
  if (trials.empty())
    for (const Sizes &sizes :
         symbolic::familyOf({&pairing.functions[0]}, Family::Small, given, pairing.usual))
      addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Ordinary);
  if (pairing.madeUpBlock.empty())
    for (const Sizes &sizes : huge)
      if (!overflowsOnHost(pairing.functions[0], sizes))
        addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Huge);
  return trials;
}

std::vector<Trial> trialsAround(int64_t value, const Pairing &pairing, Both<const Code *> codes,
                                const Sizes &given) {
  std::vector<Trial> trials;
  for (const symbolic::Unknown &unknown : pairing.functions[0].unknowns) {
    if (unknown.format.kind == symbolic::Format::Kind::Float ||
        symbolic::valueIn(given, unknown.key, unknown.name))
      continue;
    for (int64_t size : {value, value + 1, value - 1}) {
      Sizes fixed = given;
      symbolic::setSize(fixed, unknown.key, size);
      std::vector<Sizes> family = symbolic::familyOf({&pairing.functions[0], &pairing.functions[1]},
                                                     symbolic::Family::Small, fixed, pairing.usual);
      if (size >= 0 && !family.empty())
        addTrial(trials, trialAt(family.front(), pairing, codes),
                 value > 4096 ? Trial::Kind::Huge : Trial::Kind::Ordinary);
    }
  }
  return trials;
}

} // namespace warplint::equivalence
