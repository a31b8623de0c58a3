#include "analysis/hardware/blocks.h"
#include "analysis/kernel/array_uses.h"
#include "analysis/pattern/spacing.h"
#include "analysis/remedy/layouts.h"
#include "support/wording.h"

using namespace llvm;

namespace warplint::engine {
namespace {

bool isSwizzled(const CountedLaunch &launch, unsigned number) {
  return any_of(launch.written(number).formula().terms, [](const Term &term) {
    return any_of(term.factors, [](const Variable *factor) { return factor->isXor; });
  });
}

bool isDynamic(const ArrayShape &array) { return array.isVariable && array.bytes == 0; }

bool usesDynamicShared(const CountedLaunch &launch) {
  return any_of(launch.countedIn(Space::Shared),
                [&](unsigned number) { return isDynamic(launch.written(number).array()); });
}

/// Whether an access to an array of declared rows goes from one row into the next by one index.
bool crossesRows(const CountedLaunch &launch, unsigned number, uint64_t rowBytes) {
  if (!launch.isCounted(number) || !ignoresRows(launch.written(number)))
    return false;
  const Request &typical = *launch.prediction(number).typical;
  bool crosses = false;
  forEachLane(typical.active, [&](unsigned lane) {
    crosses |= typical.address[lane] - lowestAddress(typical) >= rowBytes;
  });
  // Warps that take one row each look alike, so only the formula tells of them.
  const Scenario &scenario = launch.forecast.scenario;
  double threads = 1;
  for (uint32_t extent : concat<const uint32_t>(scenario.grid, scenario.block))
    threads *= extent;
  bool isMadeByAll =
      launch.prediction(number).effort.requests * std::popcount(typical.active) >= threads;
  auto mostOf = [&](const Variable &factor) -> uint64_t {
    using Kind = SpecialRegister::Kind;
    if (factor.special && factor.special->kind == Kind::BlockIndex)
      return scenario.grid[factor.special->axis] - 1;
    if (factor.special && factor.special->kind == Kind::ThreadIndex && isMadeByAll)
      return scenario.block[factor.special->axis] - 1;
    return launch.usedValue(factor).value_or(1);
  };
  uint64_t reach = 0;
  for (const Term &term : launch.written(number).formula().terms) {
    uint64_t product = term.variation() != 0 ? AbsoluteValue(term.coefficient) : 0;
    for (const Variable *factor : term.factors)
      product *= mostOf(*factor);
    reach += product;
  }
  return crosses || reach >= rowBytes;
}

/// What else must change with a layout. If it `mapsIndices`, runs of `cell` elements stay together.
std::vector<std::string> dutiesOf(const CountedLaunch &launch, unsigned number, const Rows &rows,
                                  bool mapsIndices, unsigned cell) {
  Constraints constraints = constraintsOn(launch, number);
  if (mapsIndices && constraints.merged > constraints.unit &&
      cell * rows.element >= constraints.merged && rows.kind != Rows::Kind::Declared)
    return {"add the place within each " + std::to_string(cell) +
            " elements afterwards, or the compiler splits its " +
            std::to_string(constraints.merged) + "-byte accesses"};
  if (rows.kind == Rows::Kind::Declared)
    for (unsigned other : launch.accessesToArray(number))
      if (crossesRows(launch, other, rows.length))
        return {"first give a row and a column to the access on line " +
                std::to_string(launch.access(other).location.line) + ", which takes it as flat"};
  return {};
}

std::string withDuties(const std::string &text, const std::vector<std::string> &duties) {
  return duties.empty() ? text : text + ", and " + listed(duties);
}

std::string times(unsigned factor) { return factor > 1 ? " * " + std::to_string(factor) : ""; }

std::string wordingOf(const CountedLaunch &launch, unsigned number, const Rows &rows,
                      const remedy::Swizzle &swizzle) {
  bool isDeclared = rows.kind == Rows::Kind::Declared;
  unsigned divisor = swizzle.rowsPerStep * (isDeclared ? 1 : swizzle.rowLength);
  std::string mask = std::string(isDeclared ? "(r" : "(i") +
                     (divisor > 1 ? " / " + std::to_string(divisor) : "") + " % " +
                     std::to_string(swizzle.period) + times(swizzle.cell) + ")";
  std::string name = launch.arrayName(number);
  std::string change =
      isDeclared ? "[r][c ^ " + mask + "] for [r][c]" : "[i ^ " + mask + "] for [i]";
  if (launch.written(number).array().elementBytes != rows.element)
    change += ", counting in elements of " + counted(rows.element, "byte");
  return withDuties((isSwizzled(launch, number)
                         ? "change the swizzle of " + name + ": on top of it, write "
                         : "swizzle " + name + ", writing ") +
                        change + " in every access",
                    dutiesOf(launch, number, rows, true, swizzle.cell));
}

std::string wordingOf(const CountedLaunch &launch, unsigned number, const Rows &rows,
                      const remedy::PadRows &padding) {
  std::string name = launch.arrayName(number), text;
  unsigned length = padding.rowLength, amount = padding.amount;
  uint64_t bytes = amount * rows.element;
  if (padding.isSkew)
    text =
        "skew " + name + ", keeping element i at i + i / " + std::to_string(length) + times(amount);
  else if (rows.kind == Rows::Kind::Records)
    text = "pad each struct in " + name + " by " + counted(bytes, "byte") + ", from " +
           std::to_string(rows.length) + " to " + std::to_string(rows.length + bytes);
  else
    text = "pad the rows of " + name + " by " + counted(amount, "element") + ", from " +
           std::to_string(length) + " to " + std::to_string(length + amount);

  const ArrayShape &array = launch.written(number).array();
  Constraints constraints = constraintsOn(launch, number);
  std::vector<std::string> duties = dutiesOf(launch, number, rows, padding.isSkew, amount);
  if (rows.kind != Rows::Kind::Records && array.elementBytes != rows.element)
    text += ", counting in elements of " + counted(rows.element, "byte");
  if (constraints.hasFragments)
    duties.emplace_back("give wmma the new length");
  if (isDynamic(array))
    duties.emplace_back("give the launch that much more shared memory");
  else if (rows.kind == Rows::Kind::Computed || padding.isSkew)
    duties.emplace_back("enlarge it to match");
  if (uint64_t added = array.bytes / (length * rows.element) * bytes;
      added != 0 && usesDynamicShared(launch))
    duties.push_back("make sure that " + counted(added, "more byte") +
                     " fit beside the launch's dynamic shared memory");
  if (constraints.hasCopies)
    duties.emplace_back("expect cp.async to take more sectors");
  return withDuties(text, duties);
}

} // namespace

std::vector<Advice> adviseLayouts(const CountedLaunch &launch, unsigned number, const Rows &rows,
                                  const Layouts &layouts) {
  auto passes = [&](const Advice &layout) {
    return helps(launch, layout.trial, number, 1) &&
           spoiled(launch, layout.trial).size() <=
               spoiled(launch, layouts.best.back().trial).size();
  };
  std::vector<Advice> all;
  copy_if(layouts.spares, std::back_inserter(all), passes);
  for (const Advice &layout : make_filter_range(layouts.best, passes)) {
    const auto *padding = layout.remedy.as<remedy::PadRows>();
    all.emplace_back(layout).note =
        (padding ? wordingOf(launch, number, rows, *padding)
                 : wordingOf(launch, number, rows, *layout.remedy.as<remedy::Swizzle>())) +
        outcome(launch, layout.trial, number);
  }
  return all;
}

} // namespace warplint::engine
