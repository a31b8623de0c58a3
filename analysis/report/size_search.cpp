#include "analysis/report/size_search.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace warplint::symbolic {
namespace {

using Use = SizeSearch::Variable::Use;

constexpr double maxBlockThreads = 1024, usualBlockThreads = 256;
constexpr std::array<double, 3> maxGrid{0x7fffffff, 65535, 65535};
constexpr uint64_t maxSharedBytes = 227 << 10, maxBufferBytes = uint64_t{1} << 39;
/// A usual value up to this one is an offset, a ratio or a radius, and does not grow with the rest.
constexpr int64_t largestSmallValue = 16;
/// Bounds the evaluations of one repair.
constexpr unsigned maxTrials = 4000;

std::vector<TermId> rootsOf(const std::array<TermId, 3> &extents) {
  return {extents.begin(), extents.end()};
}

/// The `k` of `1 << k` or `pow(2, k - 1)`, if it is an unknown; else null.
const Term *exponentOf(const LaunchFunction &function, const Term &power) {
  auto isOneOf = [](const Term &term, std::initializer_list<Opcode> opcodes) {
    return term.kind == Term::Kind::Operation && llvm::is_contained(opcodes, term.opcode);
  };
  if (!isOneOf(power, {Opcode::ShiftLeft, Opcode::ShiftRight, Opcode::Power}))
    return nullptr;
  const Term *term = &function.terms[power.operands[1]];
  while (isOneOf(*term, {Opcode::Convert, Opcode::Add, Opcode::Subtract}))
    term = &function.terms[term->operands[0]];
  return term->kind == Term::Kind::Unknown ? term : nullptr;
}

} // namespace

int64_t SizeSearch::Variable::valueFor(double size) const {
  double value = isExponent ? std::floor(std::log2(std::max(size, 1.0))) : size;
  return value < static_cast<double>(largest) ? static_cast<int64_t>(value) : largest;
}

SizeSearch::SizeSearch(Functions functions, const Sizes &given, const Sizes &usual, bool joinsNames)
    : functions(functions) {
  llvm::StringMap<unsigned> numbers;
  auto variableFor = [&](const std::string &name, const std::string &key) {
    auto [entry, isNew] = numbers.try_emplace(name, variables.size());
    if (isNew)
      variables.emplace_back();
    if (!llvm::is_contained(variables[entry->second].keys, key))
      variables[entry->second].keys.push_back(key);
    return entry->second;
  };
  for (const LaunchFunction *function : functions) {
    std::vector<unsigned> &own = variableOf.emplace_back();
    for (const auto &[name, key, format, likely] : function->unknowns) {
      own.push_back(variableFor(joinsNames && !name.empty() ? name : key, key));
      if (const Variable &joined = variables[own.back()];
          joined.use == Use::Given && valueIn(given, key).value_or(*joined.start) != joined.start) {
        llvm::erase(variables[own.back()].keys, key);
        own.back() = variableFor(key, key);
      }
      Variable &variable = variables[own.back()];
      bool isReal = format.kind == Format::Kind::Float;
      if (!isReal)
        variable.largest = std::min<int64_t>(
            variable.largest,
            llvm::maxUIntN(std::min(format.bits - (format.kind == Format::Kind::Signed), 63)));
      if (std::optional<int64_t> value = valueIn(given, key, name)) {
        variable.use = Use::Given;
        variable.start = value;
      } else if (variable.use != Use::Given) {
        variable.use = isReal ? Use::Real : Use::Flag;
        variable.start = variable.start ? variable.start : valueIn(usual, key, name);
      }
    }
    for (const Buffer &buffer : function->buffers)
      if (buffer.kind == Buffer::Kind::Unknown) {
        Variable &variable = variables[variableFor("*" + buffer.key, buffer.key)];
        variable.start = valueIn(given, buffer.key);
        variable.use = variable.start ? Use::Given : Use::Misalignment;
      }
    for (const Term &term : function->terms)
      if (term.kind == Term::Kind::Constant && term.value > 1 && term.value <= INT32_MAX)
        constants.push_back(term.value);
  }
  llvm::sort(constants);
  constants.erase(llvm::unique(constants), constants.end());
  findUses();
}

void SizeSearch::findUses() {
  std::vector<bool> inGrid(variables.size()), inBlock(variables.size());
  for (auto [function, numbers] : llvm::zip(functions, variableOf)) {
    std::vector<TermId> values{function->sharedBytes};
    for (const Field &field : function->fields)
      values.push_back(field.term);
    for (const Buffer &buffer : function->buffers)
      values.push_back(buffer.bytes);
    std::vector<bool> ofGrid = unknownsOf(*function, rootsOf(function->grid)),
                      ofBlock = unknownsOf(*function, rootsOf(function->block)),
                      ofValues = unknownsOf(*function, values);
    for (auto [index, number] : llvm::enumerate(numbers)) {
      inGrid[number] = inGrid[number] || ofGrid[index];
      inBlock[number] = inBlock[number] || ofBlock[index];
      if (Variable &variable = variables[number];
          variable.use == Use::Flag && variable.largest > UINT8_MAX &&
          (ofGrid[index] || ofBlock[index] || ofValues[index]))
        variable.use = Use::Other;
    }
    for (const Term &term : function->terms)
      if (const Term *exponent = exponentOf(*function, term))
        variables[numbers[exponent->value]].isExponent = true;
  }
  for (unsigned number = 0; number < variables.size(); ++number)
    if (variables[number].use == Use::Other && inBlock[number])
      classify(number, /*isInBlock=*/true);
  while (blockSide > 1 && measure(pointAt(1024)).blockThreads > usualBlockThreads &&
         llvm::any_of(variables, [](const Variable &it) { return it.use == Use::Block; }))
    blockSide /= 2;
  for (unsigned number = 0; number < variables.size(); ++number)
    if (variables[number].use == Use::Other && inGrid[number])
      classify(number, /*isInBlock=*/false);
}

/// Varies one variable. The others take several sizes in turn, as too small ones give no block, and
/// too large ones overflow.
void SizeSearch::classify(unsigned number, bool isInBlock) {
  Variable &variable = variables[number];
  for (double others : {64, 1024, 2}) {
    Point point = pointAt(others);
    auto threadsAt = [&](double size) {
      point[number] = variable.valueFor(size);
      Measure at = measure(point);
      return isInBlock ? at.blockThreads : at.threads;
    };
    // A block of `min(n, 256)` threads does not keep `n` small.
    if (isInBlock && threadsAt(8192) > std::max(threadsAt(2048), 0.0)) {
      variable.use = Use::Block;
      return;
    }
    if (isInBlock)
      continue;
    for (int64_t low : {512, 32768, 32}) {
      if (threadsAt(low) <= 0 || threadsAt(4 * low) <= threadsAt(low))
        continue;
      variable.use = Use::Grid;
      int64_t end = 16 * low;
      auto nextStep = [&](int64_t from) {
        double before = threadsAt(from);
        return *llvm::partition_point(llvm::seq(from + 1, end),
                                      [&](int64_t size) { return threadsAt(size) == before; });
      };
      if (int64_t first = nextStep(low), second = nextStep(std::min(first, end - 1));
          second < end && !variable.isExponent)
        variable.tile = second - first;
      return;
    }
    if (threadsAt(1) > std::max(threadsAt(32), 0.0))
      variable.use = Use::Divisor;
  }
}

SizeSearch::Point SizeSearch::pointAt(double size) const {
  Point point;
  for (const Variable &variable : variables) {
    bool isSmall = variable.start && *variable.start <= largestSmallValue;
    switch (variable.use) {
    case Use::Given:
    case Use::Misalignment:
      point.push_back(variable.start.value_or(0));
      break;
    case Use::Flag:
    case Use::Real:
      point.push_back(variable.start.value_or(1));
      break;
    case Use::Block:
      point.push_back(variable.valueFor(blockSide));
      break;
    case Use::Divisor:
      point.push_back(isSmall && *variable.start > 0 ? *variable.start : 2);
      break;
    case Use::Grid:
      point.push_back(variable.valueFor(size));
      break;
    case Use::Other:
      point.push_back(isSmall ? *variable.start : variable.valueFor(size));
      break;
    }
  }
  return point;
}

std::vector<std::optional<uint64_t>> SizeSearch::termsAt(size_t function,
                                                         const Point &point) const {
  Sizes placement;
  for (auto [variable, value] : llvm::zip(variables, point))
    if (value != 0 && (variable.use == Use::Misalignment || variable.use == Use::Given))
      placement.push_back({variable.keys.front(), value});
  std::vector<std::optional<int64_t>> unknowns;
  unknowns.reserve(variableOf[function].size());
  for (unsigned number : variableOf[function])
    unknowns.emplace_back(point[number]);
  return evaluateTerms(*functions[function], unknowns, placement);
}

SizeSearch::Measure SizeSearch::measure(const Point &point) const {
  Measure result;
  bool isDefined = true;
  for (auto [number, function] : llvm::enumerate(functions)) {
    std::vector<std::optional<uint64_t>> values = termsAt(number, point);
    for (auto [term, holds] : function->conditions)
      result.faults += !values[term] || (*values[term] != 0) != holds;
    for (const Field &field : function->fields)
      result.faults += !values[field.term];
    auto extentOf = [&](TermId term) {
      bool isSensible = values[term] && *values[term] <= INT32_MAX;
      isDefined &= isSensible;
      result.faults += !isSensible;
      return isSensible ? static_cast<double>(*values[term]) : 1;
    };
    double blocks = 1, threads = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      double ofGrid = extentOf(function->grid[axis]), ofBlock = extentOf(function->block[axis]);
      result.faults += ofGrid > maxGrid[axis];
      result.faults += allowsEmptyGrid ? 0 : (ofGrid == 0) + (ofBlock == 0);
      blocks *= ofGrid;
      threads *= ofBlock;
    }
    result.faults += threads > maxBlockThreads;
    if (function->sharedBytes != noTerm)
      result.faults += values[function->sharedBytes] > maxSharedBytes;
    for (const Buffer &buffer : function->buffers)
      if (buffer.bytes != noTerm && values[buffer.bytes]) {
        result.faults += *values[buffer.bytes] > maxBufferBytes;
        result.largestBuffer = std::max<double>(result.largestBuffer, *values[buffer.bytes]);
      }
    result.threads = std::max(result.threads, blocks * threads);
    result.blockThreads = std::max(result.blockThreads, threads);
  }
  if (!isDefined)
    result.threads = result.blockThreads = -1;
  return result;
}

/// The operands of comparisons, such as `rows * width` in `fread(...) == rows * width`.
std::vector<int64_t> SizeSearch::comparedAt(const Point &point) const {
  std::vector<int64_t> operands;
  for (auto [number, function] : llvm::enumerate(functions)) {
    std::vector<std::optional<uint64_t>> values = termsAt(number, point);
    for (const Term &term : function->terms)
      if (term.kind == Term::Kind::Operation &&
          (term.opcode == Opcode::Less || term.opcode == Opcode::Equal))
        for (TermId operand : {term.operands[0], term.operands[1]})
          if (values[operand] && *values[operand] < maxBufferBytes)
            operands.push_back(*values[operand]);
  }
  return operands;
}

/// The values at which a comparison, a remainder or a mask may change, the nearest first.
std::vector<int64_t> SizeSearch::candidatesFor(unsigned number, const Point &point) const {
  const Variable &variable = variables[number];
  if (variable.use == Use::Misalignment)
    return {8, 4, 2, 1};
  int64_t now = point[number];
  std::vector<int64_t> values{0, now - 1, now + 1, -1};
  for (unsigned bits = 0; bits <= 31; ++bits)
    values.push_back(int64_t{1} << bits);
  for (llvm::ArrayRef<int64_t> marks : {constants, point})
    for (int64_t mark : marks) {
      if (mark < 1 || mark > INT32_MAX)
        continue;
      llvm::append_values(values, mark - 1, mark, mark + 1);
      // A mask is one less than its modulus.
      for (int64_t step : {mark, llvm::isMask_64(mark) ? mark + 1 : mark})
        llvm::append_values(values, now / step * step, now / step * step + step);
    }
  if (variable.use == Use::Flag)
    for (int64_t operand : comparedAt(point))
      llvm::append_values(values, operand, operand + 1);
  llvm::erase_if(values, [&](int64_t value) { return value == now || value > variable.largest; });
  // Nothing is launched for a size of 0, so that is the last resort.
  auto distance = [&](int64_t value) {
    return std::pair(value <= 0
                         ? 64.0 - value
                         : std::abs(std::log2(static_cast<double>(value) /
                                              static_cast<double>(std::max<int64_t>(now, 1)))),
                     value);
  };
  std::ranges::sort(values, {}, distance);
  values.erase(llvm::unique(values), values.end());
  return values;
}

bool SizeSearch::repair(Point &point) const {
  unsigned faults = measure(point).faults, trials = 0;
  // What only a condition reads is the first to be moved, and a size of the grid the last.
  auto order = llvm::to_vector(llvm::seq<unsigned>(variables.size()));
  std::ranges::sort(order, {}, [&](unsigned n) {
    return std::tuple(variables[n].use != Use::Flag, variables[n].use == Use::Grid, n);
  });
  for (bool isBetter = true; faults > 0 && std::exchange(isBetter, false);)
    for (unsigned number : order) {
      if (faults == 0 || variables[number].use == Use::Given)
        continue;
      Point trial = point;
      for (int64_t value : candidatesFor(number, point)) {
        if (faults == 0 || ++trials > maxTrials)
          break;
        trial[number] = value;
        if (unsigned left = measure(trial).faults; left < faults) {
          faults = left;
          point = trial;
          isBetter = true;
        }
      }
    }
  return faults == 0;
}

Sizes SizeSearch::sizesAt(const Point &point) const {
  Sizes sizes;
  for (auto [variable, value] : llvm::zip(variables, point))
    if (variable.use != Use::Misalignment || value != 0)
      for (const std::string &key : variable.keys)
        sizes.push_back({key, value});
  return sizes;
}

} // namespace warplint::symbolic
