#include "cli/compare/formats.h"

#include "cli/formats/table.h"
#include "support/printable.h"
#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

constexpr size_t mostTables = 3;

std::string shapeOf(const Extents &extents) {
  std::vector<uint32_t> known;
  for (std::optional<uint32_t> extent : extents)
    if (extent)
      known.push_back(*extent);
  return known.size() == extents.size() ? shapeText(known) : "-";
}

std::string numberOr(std::optional<unsigned> number) { return number ? withCommas(*number) : "-"; }

void writeTable(const Costs &costs, const Costs::Pair &pair, llvm::raw_ostream &out) {
  std::vector<std::string> sizes;
  for (const Size &size : pair.before.launch.sizes) {
    llvm::StringRef name = llvm::StringRef(size.key).split('#').first;
    name = name.substr(name.rfind('/') + 1);
    // A key in parentheses names no variable of the user's.
    if (std::string text = name.str() + " = " + std::to_string(size.value);
        !name.empty() && !size.key.starts_with("(") && !llvm::is_contained(sizes, text))
      sizes.push_back(text);
  }
  if (const std::optional<Location> &site = pair.after.launch.location)
    out << "  launched at line " << site->line << (sizes.empty() ? "\n" : ", ");
  if (!sizes.empty())
    out << (pair.after.launch.location ? "" : "  ") << "assuming " << printable(listed(sizes))
        << "\n";

  Table table({"", ">before", ">after"});
  auto add = [&](const char *name, auto cell) {
    table.add({name, cell(pair.before, costs.before), cell(pair.after, costs.after)});
  };
  add("time", [](auto &it, auto &) { return durationText(double(it.cost->nanoseconds)); });
  add("limited by", [](auto &it, auto &) { return limitText(*it.cost); });
  add("grid", [](auto &it, auto &) { return shapeOf(it.launch.grid); });
  add("block", [](auto &it, auto &) { return shapeOf(it.launch.block); });
  add("sectors", [](auto &it, auto &) { return withCommas(it.cost->traffic.l1); });
  add("wavefronts", [](auto &it, auto &) { return withCommas(it.cost->traffic.sharedWavefronts); });
  add("registers", [](auto &, auto &kernel) { return numberOr(kernel.registers); });
  add("spilled bytes", [](auto &, auto &kernel) { return numberOr(kernel.spillBytes); });
  add("occupancy",
      [](auto &it, auto &) { return withCommas(wholeNumber(100 * it.cost->occupancy)) + "%"; });
  table.print(out, 2);
}

void writeCosts(const Costs &costs, llvm::raw_ostream &out) {
  std::vector<const Costs::Pair *> priced;
  for (const Costs::Pair &pair : costs.launches)
    if (pair.gain())
      priced.push_back(&pair);
  // The one that may fail the gate comes first, and then the longest.
  const Costs::Pair *worst = costs.worst();
  llvm::sort(priced, [&](const Costs::Pair *a, const Costs::Pair *b) {
    return std::tuple(a == worst, a->before.cost->nanoseconds, b) >
           std::tuple(b == worst, b->before.cost->nanoseconds, a);
  });
  for (const Costs::Pair *pair : llvm::ArrayRef(priced).take_front(mostTables))
    writeTable(costs, *pair, out);
  if (priced.size() > mostTables)
    out << "  --format json has "
        << counted(double(priced.size() - mostTables), "more launch", "more launches") << "\n";
}

} // namespace

std::string textOf(const KernelPair &pair, const Judgement &judgement) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto &[rule, finding] : judgement.statements) {
    out << printable(placeOf(finding.location) + ": " + rule + ": " + finding.message) << "\n";
    for (const Note &note : finding.notes)
      out << printable(placeOf(note.location) + ": note: " + note.message) << "\n";
  }
  if (!pair.isIdentical)
    writeCosts(pair.costs, out);
  return text;
}

} // namespace warplint
