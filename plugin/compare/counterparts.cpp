#include "plugin/compare/counterparts.h"

#include "analysis/report/launch_function.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/MathExtras.h>

#include <set>

namespace warplint {
namespace {

using symbolic::LaunchFunction;

bool isMadeAt(const Launch &launch, const Sizes &sizes) {
  const auto &functions = launch.background.functions;
  return functions.empty() || llvm::any_of(functions, [&](const auto &function) {
           return symbolic::evaluate(*function, sizes).has_value();
         });
}

/// The share of the launches' sites that come before this one.
double positionOf(const Launch &launch, llvm::ArrayRef<Launch> all) {
  std::set<std::optional<Location>> sites;
  for (const Launch &each : all)
    sites.insert(each.location);
  return (static_cast<double>(std::distance(sites.begin(), sites.find(launch.location))) + 0.5) /
         static_cast<double>(sites.size());
}

size_t differingNumbers(const Launch &first, const Launch &second) {
  size_t count = 0;
  for (auto [one, other] : llvm::zip(first.arguments, second.arguments))
    for (auto [a, b] : llvm::zip(one, other))
      count += a.kind == ArgumentField::Kind::Bits && b.kind == a.kind && a != b;
  return count;
}

size_t knownNumbers(const Launch &launch) {
  size_t count = 0;
  for (const Argument &argument : launch.arguments)
    count += std::ranges::count(argument, ArgumentField::Kind::Bits, &ArgumentField::kind);
  return count;
}

std::optional<uint64_t> bitsOf(const Launch &launch, const symbolic::Field &field) {
  if (field.parameter < launch.arguments.size())
    for (const ArgumentField &known : launch.arguments[field.parameter])
      if (known.kind == ArgumentField::Kind::Bits && known.offset <= field.offset &&
          field.offset + field.bytes <= known.offset + known.bytes)
        return known.value >> 8 * (field.offset - known.offset) &
               llvm::maskTrailingOnes<uint64_t>(8 * field.bytes);
  return std::nullopt;
}

/// Gives `sizes` each unknown that `function` passes as a whole number, perhaps converted.
void addSizes(const LaunchFunction &function, const Launch &given, Sizes &sizes) {
  using Kind = symbolic::Term::Kind;
  for (const symbolic::Field &field : function.fields) {
    const symbolic::Term *term = &function.terms[field.term];
    while (term->kind == Kind::Operation && term->opcode == symbolic::Opcode::Convert &&
           term->target.kind != symbolic::Format::Kind::Float)
      term = &function.terms[term->operands[0]];
    if (std::optional<uint64_t> bits = bitsOf(given, field);
        bits && term->kind == Kind::Unknown &&
        function.unknowns[term->value].format.kind != symbolic::Format::Kind::Float)
      symbolic::setSize(sizes, function.unknowns[term->value].key,
                        llvm::SignExtend64(*bits, 8 * field.bytes));
  }
}

/// An unknown's key names the function that first reads it, which may be another in the new code.
void addByName(const Sizes &old, Launch &launch) {
  for (const auto &function : launch.background.functions)
    for (const symbolic::Unknown &unknown : function->unknowns)
      for (const Size &size : old)
        if (!symbolic::valueIn(launch.sizes, unknown.key) &&
            llvm::StringRef(size.key).ends_with("/" + unknown.name))
          symbolic::setSize(launch.sizes, unknown.key, size.value);
}

} // namespace

std::vector<Counterpart> counterparts(llvm::ArrayRef<Launch> before, llvm::ArrayRef<Launch> after) {
  std::set<std::pair<size_t, size_t>> pairs;
  auto fits = [&](size_t old, size_t now) { return isMadeAt(after[now], before[old].sizes); };
  if (before.size() == after.size() &&
      llvm::all_of(llvm::seq(before.size()), [&](size_t at) { return fits(at, at); })) {
    for (size_t at : llvm::seq(before.size()))
      pairs.emplace(at, at);
  } else {
    using Distance = std::tuple<size_t, bool, double, bool, size_t, size_t>;
    std::vector<std::optional<Distance>> ofOld(before.size()), ofNew(after.size());
    for (size_t old : llvm::seq(before.size()))
      for (size_t now : llvm::seq(after.size())) {
        if (!fits(old, now))
          continue;
        Distance distance{differingNumbers(before[old], after[now]),
                          knownNumbers(before[old]) != knownNumbers(after[now]),
                          std::abs(positionOf(before[old], before) - positionOf(after[now], after)),
                          before[old].block != after[now].block,
                          old,
                          now};
        for (std::optional<Distance> *least : {&ofOld[old], &ofNew[now]})
          *least = std::min(least->value_or(distance), distance);
      }
    for (const std::optional<Distance> &least : llvm::concat<std::optional<Distance>>(ofOld, ofNew))
      if (least)
        pairs.emplace(std::get<4>(*least), std::get<5>(*least));
  }

  std::vector<Counterpart> found;
  for (auto [old, now] : pairs) {
    found.push_back({old, after[now]});
    for (const Size &size : before[old].sizes)
      symbolic::setSize(found.back().launch.sizes, size.key, size.value);
    addByName(before[old].sizes, found.back().launch);
  }
  return found;
}

std::vector<Launch> atSizesOf(llvm::ArrayRef<Launch> given, llvm::ArrayRef<Launch> host) {
  std::vector<Launch> sized;
  for (Launch launch : host) {
    auto nearest = llvm::min_element(given, [&](const Launch &a, const Launch &b) {
      return std::pair(differingNumbers(a, launch), a.location != launch.location) <
             std::pair(differingNumbers(b, launch), b.location != launch.location);
    });
    if (!llvm::is_contained(given, launch) && nearest != given.end()) {
      Sizes sizes = nearest->sizes;
      for (const auto &function : launch.background.functions)
        addSizes(*function, *nearest, sizes);
      if (isMadeAt(launch, sizes))
        launch.sizes = std::move(sizes);
    }
    sized.push_back(std::move(launch));
  }
  return sized;
}

} // namespace warplint
