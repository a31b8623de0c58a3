#include "plugin/host/functions.h"

#include "analysis/report/launch_function.h"

#include <clang/AST/Expr.h>

#include <bit>

namespace warplint::host {
namespace {

using Kind = Term::Kind;
using symbolic::Buffer;
using symbolic::LaunchFunction;
using symbolic::noTerm;
using symbolic::TermId;
using Exported = symbolic::Term;

/// For one launch, beside those that differ in which pointers share a buffer.
constexpr size_t maxFunctions = 8;

class Exporter {
public:
  explicit Exporter(Origins &origins) : origins(origins) {}

  /// `format` is for an unknown that was never read from a variable.
  TermId add(Value value, Format format = {}) {
    if (auto found = ids.find(value); found != ids.end())
      return found->second;
    TermId id = convert(value, format);
    hashes |= value->unknowns;
    return ids[value] = id;
  }

  /// Adds those of `facts` that mention an unknown or a buffer that the function has.
  void addConditions(llvm::ArrayRef<Fact> facts) {
    std::vector<Fact> relevant;
    for (const Fact &fact : facts)
      gather(fact.condition, fact.holds, relevant);
    for (const Fact &fact : relevant)
      function.conditions.push_back({add(fact.condition, truth), fact.holds});
  }

  LaunchFunction function;

private:
  static constexpr Format truth{Format::Kind::Unsigned, 8};

  /// Takes conjunctions apart, so that each part can be met by itself.
  void gather(Value condition, bool holds, std::vector<Fact> &relevant) {
    if (!isRelevant(condition))
      return;
    auto [first, second, third] = condition->operands;
    if (condition->isOperation(Opcode::Equal) && second->isConstant(0) && first->is(Kind::Choice) &&
        condition->format.kind != Format::Kind::Float) {
      gather(first, !holds, relevant);
    } else if (condition->is(Kind::Choice) && (isNot(second, holds) || isNot(third, holds))) {
      gather(first, isNot(third, holds), relevant);
      gather(isNot(third, holds) ? second : third, holds, relevant);
    } else if (!restsOnLoop(condition)) {
      relevant.push_back({condition, holds});
    }
  }

  /// Whether it has a loop's variable that the launch has not. `i >= n`, after a loop that fills an
  /// array, holds for any `n`.
  bool restsOnLoop(Value value) {
    if (!value || ids.contains(value) || value->isConstant())
      return false;
    if (auto found = loopUse.find(value); found != loopUse.end())
      return found->second;
    bool result = value->isOfLoop ||
                  llvm::any_of(value->operands, [&](Value part) { return restsOnLoop(part); });
    return loopUse[value] = result;
  }

  static bool isNot(Value value, bool holds) {
    return value->isConstant() && (value->value != 0) != holds;
  }

  bool isRelevant(Value value) {
    if (!value || (value->unknowns & hashes) == 0)
      return false;
    if (ids.contains(value) || (value->is(Kind::Allocation) && buffers.contains(value->value)))
      return true;
    if (auto found = relevance.find(value); found != relevance.end())
      return found->second;
    bool result = llvm::any_of(value->operands, [&](Value part) { return isRelevant(part); });
    return relevance[value] = result;
  }

  TermId push(const Exported &term) {
    function.terms.push_back(term);
    return function.terms.size() - 1;
  }

  TermId unknown(const Origins::Label &label, Format format) {
    function.unknowns.push_back({label.name, label.key, format, label.likely});
    return push({.kind = Exported::Kind::Unknown, .value = function.unknowns.size() - 1});
  }

  /// For what has no term of the host's that could be given a key.
  Origins::Label stray() { return {"", "/other#" + std::to_string(++strays)}; }

  TermId pointer(uint64_t buffer, TermId offset) {
    return push(
        {.kind = Exported::Kind::Pointer, .value = buffer, .operands = {offset, noTerm, noTerm}});
  }

  /// The buffer of an allocation, a host object or an unknown pointer.
  unsigned bufferOf(Value value) {
    if (auto found = buffers.find(value->value); found != buffers.end())
      return found->second;
    Origins::Label label = value->is(Kind::Address) ? stray() : origins.labelOf(value);
    Buffer buffer{.name = label.name, .key = label.key};
    if (value->is(Kind::Allocation)) {
      buffer.kind =
          origins.isOneAllocation(value) ? Buffer::Kind::Allocation : Buffer::Kind::SomeAllocation;
      if (Value bytes = origins.bytesOf(value))
        buffer.bytes = add(bytes);
    }
    function.buffers.push_back(std::move(buffer));
    return buffers[value->value] = function.buffers.size() - 1;
  }

  TermId convert(Value value, Format format) {
    auto [first, second, third] = value->operands;
    switch (value->kind) {
    case Kind::Constant:
      return push({.value = value->value});
    case Kind::Unknown: {
      const Origins::Read *read = origins.readOf(value);
      if (!read || !read->place->getType()->isPointerType())
        return unknown(origins.labelOf(value), read ? read->format : format);
      return pointer(bufferOf(value), push({}));
    }
    case Kind::Address:
    case Kind::Allocation: {
      unsigned buffer = bufferOf(value);
      return pointer(buffer, add(first));
    }
    case Kind::Operation:
      return operation(value);
    case Kind::Choice:
      return push({.kind = Exported::Kind::Choice,
                   .operands = {add(first, truth), add(second, format), add(third, format)}});
    default:
      return unknown(stray(), format);
    }
  }

  TermId operation(Value value) {
    Exported term{.kind = Exported::Kind::Operation,
                  .opcode = value->opcode,
                  .format = value->format,
                  .operands = {add(value->operands[0], value->format), noTerm, noTerm}};
    if (value->opcode == Opcode::Convert)
      term.target = std::bit_cast<Format>(static_cast<uint16_t>(value->value));
    if (!value->operands[1])
      return push(term);
    term.operands[1] = add(value->operands[1], value->format);
    Exported left = function.terms[term.operands[0]], right = function.terms[term.operands[1]];
    if (left.kind != Exported::Kind::Pointer ||
        (term.opcode != Opcode::Add && term.opcode != Opcode::Subtract))
      return push(term);
    term.operands[0] = left.operands[0];
    if (right.kind != Exported::Kind::Pointer)
      return pointer(left.value, push(term));
    // `end - begin` of two unknown pointers is a size like any other.
    if (left.value != right.value) {
      const Buffer &end = function.buffers[left.value], &begin = function.buffers[right.value];
      return unknown({"", end.key + " - " + begin.key}, {Format::Kind::Signed});
    }
    term.operands[1] = right.operands[0];
    return push(term);
  }

  Origins &origins;
  llvm::DenseMap<Value, TermId> ids;
  /// By `Term::value`. That of a host object has its storage in the top byte.
  llvm::DenseMap<uint64_t, unsigned> buffers;
  llvm::DenseMap<Value, bool> relevance, loopUse;
  /// `Term::unknowns` of all that was added.
  uint64_t hashes = 0;
  unsigned strays = 0;
};

/// For each pointer among the arguments, the number of its buffer.
std::vector<uint64_t> sharingOf(const LaunchFunction &function) {
  std::vector<uint64_t> numbers;
  for (const symbolic::Field &field : function.fields)
    if (const Exported &term = function.terms[field.term]; term.kind == Exported::Kind::Pointer)
      numbers.push_back(2 * term.value +
                        (function.buffers[term.value].kind == Buffer::Kind::Allocation));
  return numbers;
}

} // namespace

void assignKeys(llvm::ArrayRef<const SymbolicLaunch *> launches, Origins &origins) {
  std::vector<Value> pending, leaves;
  for (const SymbolicLaunch *launch : launches) {
    llvm::append_range(pending, launch->grid);
    llvm::append_range(pending, launch->block);
    pending.push_back(launch->sharedBytes);
    for (const Cells &argument : launch->arguments)
      for (const Cell &cell : argument)
        pending.push_back(cell.value);
  }
  for (llvm::DenseSet<Value> seen; !pending.empty();) {
    Value value = pending.back();
    pending.pop_back();
    if (!value || value->isConstant() || !seen.insert(value).second)
      continue;
    if (value->is(Kind::Unknown) || value->is(Kind::Allocation))
      leaves.push_back(value);
    if (value->is(Kind::Allocation))
      pending.push_back(origins.bytesOf(value));
    llvm::append_range(pending, value->operands);
  }
  std::ranges::sort(leaves, {}, &Term::value);
  for (Value leaf : leaves)
    origins.labelOf(leaf);
}

std::shared_ptr<const LaunchFunction> functionOf(const SymbolicLaunch &launch,
                                                 llvm::ArrayRef<Fact> facts, Origins &origins) {
  constexpr Format extent{Format::Kind::Unsigned, 32};
  Exporter exporter(origins);
  LaunchFunction &function = exporter.function;
  for (unsigned axis = 0; axis < 3; ++axis) {
    function.grid[axis] = exporter.add(launch.grid[axis], extent);
    function.block[axis] = exporter.add(launch.block[axis], extent);
  }
  function.mayRaiseSharedLimit = launch.mayRaiseSharedLimit;
  if (launch.sharedBytes)
    function.sharedBytes = exporter.add(launch.sharedBytes);
  for (auto [parameter, cells] : llvm::enumerate(launch.arguments))
    for (auto [offset, bytes, value] : cells)
      // Of an unknown that was never read, not even the type is known.
      if (!value->is(Kind::Function) && (!value->is(Kind::Unknown) || origins.readOf(value)))
        function.fields.push_back(
            {static_cast<uint32_t>(parameter), static_cast<uint32_t>(offset),
             static_cast<uint32_t>(bytes),
             exporter.add(value, {Format::Kind::Signed, static_cast<uint8_t>(8 * bytes)})});
  exporter.addConditions(facts);
  return std::make_shared<LaunchFunction>(std::move(function));
}

void addFunctions(LaunchBackground &kept, const LaunchBackground &more) {
  auto &functions = kept.functions;
  kept.omitsFunctions |= more.omitsFunctions;
  for (const auto &function : more.functions) {
    if (llvm::any_of(functions, [&](const auto &other) { return *other == *function; }))
      continue;
    // A loop's extremes are its first and its last launch, so the latest replaces the one before.
    auto alike = functions.rend();
    if (functions.size() >= maxFunctions)
      alike = llvm::find_if(llvm::reverse(functions), [&, own = sharingOf(*function)](auto &other) {
        return sharingOf(*other) == own;
      });
    if (alike == functions.rend()) {
      functions.push_back(function);
    } else {
      *alike = function;
      kept.omitsFunctions = true;
    }
  }
}

} // namespace warplint::host
