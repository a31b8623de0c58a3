#include "analysis/equivalence/survey.h"

#include "analysis/equivalence/arithmetic.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace warplint::equivalence {
namespace {

constexpr size_t mostClasses = 256, mostAnchors = 1 << 23;

bool isJump(const Instruction &at) { return at.op == Op::Jump || at.op == Op::Branch; }

/// The instructions that the survey needs. Loops that hold no decision or store run once.
std::vector<Instruction> sliceOf(const Code &code) {
  std::vector<Instruction> slice;
  std::vector<uint64_t> positions;
  size_t latest = 0;
  for (auto [position, at] : llvm::enumerate(code.instructions)) {
    positions.push_back(slice.size());
    if (at.decides || (at.isSurveyed && accessesMemory(at.op)))
      latest = position;
    bool isIdleLoop = at.op == Op::Jump && at.number <= position && at.number > latest;
    if (at.isSurveyed || (at.op >= Op::Jump && !isIdleLoop))
      slice.push_back(at);
  }
  for (Instruction &at : slice)
    if (isJump(at))
      at.number = positions[at.number];
  return slice;
}

class Surveyor {
public:
  Surveyor(const Code &code, const Start &start)
      : code(code), start(start), slice(sliceOf(code)), slots(code.registers),
        registers{slots.data()}, waiting(slice.size() + 1), trips(slice.size()) {
    for (const Preset &preset : code.presets) {
      uint64_t bits = preset.value;
      if (preset.kind == Preset::Kind::Variable)
        bits += addressOf(preset.index);
      if (preset.kind == Preset::Kind::Parameter)
        bits = start.argument(code.parameters[preset.index]).bits & maskOf(preset.width);
      for (unsigned lane = 0; lane < 32; ++lane)
        registers.set(preset.target, lane, Value::constant(bits));
    }
    for (const Instruction &at : slice) {
      decisionAt.push_back(decisions.size());
      if (at.decides)
        decisions.emplace_back();
    }
    auto [x, y, z] = Dim{start.block[0] - 1, start.block[1] - 1, start.block[2] - 1};
    for (Dim corner : {Dim{}, Dim{x, y, z}, Dim{x, 0, 0}, Dim{0, y, 0}})
      if (!llvm::is_contained(corners, corner))
        corners.push_back(corner);
  }

  std::optional<Survey> run(Meter &meter) {
    const uint64_t blocks = volumeOf(start.grid), batches = llvm::divideCeil(blocks, 32);
    const Budget &budget = meter.options.budget;
    auto costs = [&] {
      uint64_t before = steps;
      runBatch(0);
      runBatch((batches - 1) * 32);
      return (steps - before) / 2 * batches;
    };
    for (mostTrips = 1; mostTrips < 4096 && costs() < budget.wholeLaunch / 8 && isCut;)
      mostTrips *= 8;
    if (costs() > budget.most / 8)
      return std::nullopt;
    // The last block is run in any case, so its outcomes are no news.
    for (auto [number, decision] : llvm::enumerate(decisions))
      seen.insert({number, decision.outcomesOf((blocks - 1) % 32)});
    for (uint64_t first = 0; first < blocks; first += 32) {
      classify(first, runBatch(first));
      survey.isCoarse |= isCut;
    }
    meter.steps += steps;
    return std::move(survey);
  }

private:
  struct Decision {
    /// For each kind of outcome, the blocks in which it was seen.
    std::array<LaneMask, 5> outcomes{};
    /// Of a division: the first quotient of each block, and the blocks that have one.
    Lanes quotients{};
    LaneMask divided = 0;
    /// The blocks in which the thread at hand came to it before.
    LaneMask visited = 0;

    unsigned outcomesOf(unsigned lane) const {
      unsigned set = 0;
      for (LaneMask blocks : outcomes)
        set = set * 2 + (blocks >> lane & 1);
      return set;
    }
  };

  /// Gives the lanes that have a block.
  LaneMask runBatch(uint64_t first) {
    const LaneMask lanes = maskOf(std::min<uint64_t>(32, volumeOf(start.grid) - first));
    Dim index = indexIn(start.grid, first);
    for (unsigned lane = 0; lane < 32; ++lane) {
      for (unsigned axis = 0; axis < 3; ++axis)
        blockIndex[axis][lane] = index[axis];
      for (unsigned axis = 0; axis < 3 && ++index[axis] == start.grid[axis]; ++axis)
        index[axis] = 0;
    }
    for (Decision &decision : decisions) {
      decision.outcomes = {};
      decision.divided = 0;
    }
    stores = {};
    anchored = 0;
    isCut = false;
    steps += 16;
    for (Dim corner : corners)
      runThread(corner, lanes);
    return lanes;
  }

  /// A branch on data goes both ways. After `mostTrips`, lanes go on past a loop's end.
  void runThread(Dim thread, LaneMask all) {
    std::ranges::fill(trips, 0);
    for (Decision &decision : decisions)
      decision.visited = 0;
    waiting[0] = all;
    for (size_t position = 0; position < slice.size();) {
      const Instruction &at = slice[position];
      LaneMask lanes = std::exchange(waiting[position], 0);
      size_t here = position++;
      if (lanes == 0 || at.op > Op::Branch)
        continue;
      ++steps;
      if (at.op == Op::Branch) {
        LaneMask staying = at.isSurveyed ? lanesWithTruth(registers(at.a), lanes) : lanes;
        waiting[at.number] |= at.isSurveyed ? lanes & ~staying : lanes;
        lanes = staying;
      } else if (at.op != Op::Jump) {
        compute(at, thread, lanes);
        if (at.decides)
          decide(at, decisions[decisionAt[here]], lanes);
      } else if (at.number > here || ++trips[here] <= mostTrips) {
        waiting[at.number] |= std::exchange(lanes, 0);
        position = std::min<size_t>(position, at.number);
      } else {
        isCut = true;
      }
      waiting[here + 1] |= lanes;
    }
  }

  void compute(const Instruction &at, Dim thread, LaneMask lanes) {
    if (at.op < Op::Compare) {
      computeIntegers(at, registers, lanes);
    } else if (at.op < Op::FloatAdd) {
      computeChoices(at, registers, lanes);
    } else if (at.op < Op::Load) {
      computeFloats(at, code, registers, lanes);
      steps += 8;
    } else if (at.op == Op::Special) {
      std::optional<uint32_t> value = start.special(at, thread);
      assign(registers(at.result), lanes, [=, own = blockIndex[at.number].data()](size_t lane) {
        return value ? *value : own[lane];
      });
    } else {
      const Lanes before = stores;
      assign(stores, lanes, [&](size_t lane) { return before[lane] + 1; });
      assign(anchors, lanes & ~anchored,
             [own = registers(at.a).data()](size_t lane) { return own[lane]; });
      anchored |= lanes;
    }
  }

  void decide(const Instruction &at, Decision &decision, LaneMask lanes) {
    const uint64_t *a = registers(at.a).data(), *b = registers(at.b).data(),
                   *result = registers(at.result).data();
    const unsigned width = at.width;
    auto &[holds, fails, equal, less, greater] = decision.outcomes;
    LaneMask truths = 0;
    steps += 2;
    if (at.op == Op::Convert) {
      // A float no longer holds every integer.
      truths = lanesWhere(lanes, [=](size_t lane) { return a[lane] > uint64_t{1} << 24; });
    } else if (at.op == Op::Divide || at.op == Op::Remainder) {
      auto quotient = [=, isOwn = at.op == Op::Divide](size_t lane) {
        return isOwn ? result[lane] : a[lane] - result[lane];
      };
      lanes &= ~std::exchange(decision.visited, decision.visited | lanes);
      assign(decision.quotients, lanes & ~decision.divided, quotient);
      decision.divided |= lanes;
      truths = lanesWhere(lanes,
                          [&](size_t lane) { return quotient(lane) != decision.quotients[lane]; });
    } else {
      truths = at.op == Op::Compare
                   ? lanesWithTruth(registers(at.result), lanes)
                   : lanesWhere(lanes, [=](size_t lane) { return result[lane] == a[lane]; });
      LaneMask same = lanesWhere(lanes, [=](size_t lane) { return a[lane] == b[lane]; }),
               below = lanesWhere(lanes, [=, sign = uint64_t{1} << (width - 1)](size_t lane) {
                 return (a[lane] ^ sign) < (b[lane] ^ sign);
               });
      equal |= same;
      less |= below;
      greater |= lanes & ~same & ~below;
    }
    holds |= truths;
    fails |= lanes & ~truths;
  }

  void classify(uint64_t first, LaneMask lanes) {
    if (survey.anchors.size() < mostAnchors)
      forEachLane(anchored, [&](unsigned lane) { survey.anchors.push_back(anchors[lane]); });
    while (lanes != 0) {
      const unsigned lane = std::countr_zero(lanes);
      uint64_t signature = stores[lane];
      LaneMask alike = lanesWhere(lanes, [&](size_t other) { return stores[other] == signature; });
      for (const Decision &decision : decisions) {
        for (LaneMask blocks : decision.outcomes)
          alike &= (blocks >> lane & 1) != 0 ? blocks : ~blocks;
        signature = mix(signature, decision.outcomesOf(lane));
      }
      steps += decisions.size() / 2;
      lanes &= ~alike;
      if (BlockClass *found = classOf(signature, lane)) {
        found->first = found->count == 0 ? first + lane : found->first;
        found->last = first + std::bit_width(alike) - 1;
        found->count += std::popcount(alike);
      }
    }
  }

  /// Null if it would be one too many.
  BlockClass *classOf(uint64_t signature, unsigned lane) {
    if (auto known = classes.find(signature / 2); known != classes.end())
      return &survey.classes[known->second];
    bool isNew = false;
    for (auto [number, decision] : llvm::enumerate(decisions))
      isNew |= seen.insert({number, decision.outcomesOf(lane)}).second;
    if (!isNew && classes.size() >= mostClasses) {
      survey.isCoarse = true;
      return nullptr;
    }
    classes[signature / 2] = survey.classes.size();
    return &survey.classes.emplace_back(BlockClass{.isNew = isNew});
  }

  const Code &code;
  const Start &start;
  const std::vector<Instruction> slice;
  std::vector<Lanes> slots;
  const Registers registers;
  std::vector<Dim> corners;
  std::vector<Decision> decisions;
  /// By position in `slice`.
  std::vector<LaneMask> waiting;
  std::vector<uint32_t> trips, decisionAt;
  std::array<Lanes, 3> blockIndex{};
  /// How often each block has stored to global memory, and where first.
  Lanes stores{}, anchors{};
  LaneMask anchored = 0;
  uint32_t mostTrips = 1;
  bool isCut = false;
  uint64_t steps = 0;
  llvm::DenseMap<uint64_t, size_t> classes;
  llvm::DenseSet<std::pair<unsigned, unsigned>> seen;
  Survey survey;
};

} // namespace

bool Survey::hasTwins() const {
  std::vector<uint64_t> sorted = anchors;
  if (!llvm::is_sorted(sorted))
    llvm::sort(sorted);
  return std::ranges::adjacent_find(sorted) != sorted.end();
}

std::optional<Survey> surveyOf(const Code &code, const Start &start, Meter &meter) {
  return Surveyor(code, start).run(meter);
}

} // namespace warplint::equivalence
