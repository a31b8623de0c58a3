#include "analysis/predict/scenarios.h"

#include "analysis/kernel/objects.h"
#include "support/wording.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <set>

using namespace llvm;

namespace warplint::engine {
namespace {

using Shape = std::array<uint32_t, 3>;

constexpr uint64_t maxThreads = 1024;
constexpr Shape maxBlock{1024, 1024, 64}, maxGrid{0x7fffffff, 65535, 65535};

uint64_t usualThreads(const Function &kernel) {
  uint64_t bound = 0;
  StringRef text = kernel.getFnAttribute("nvvm.maxntid").getValueAsString();
  return text.consumeInteger(10, bound) || bound == 0 ? 256 : std::min(bound, maxThreads);
}

/// The last axis that is read gets the threads that are left.
Shape plausibleBlock(const Axes &axes, const Extents &known, bool isFirstChoice) {
  std::array<bool, 3> read = axes.threads;
  read[0] |= !read[1] && !read[2];
  uint64_t left = axes.usualThreads;
  SmallVector<unsigned, 3> open;
  Shape block{1, 1, 1};
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (known[axis])
      left /= block[axis] = *known[axis];
    else if (read[axis] || (axis == 0 && isFirstChoice))
      open.push_back(axis);
  }
  for (unsigned axis : open) {
    uint64_t wanted = axis == open.back() ? left
                      : axis == 1         ? 4
                      : isFirstChoice     ? warpSize
                                          : warpSize / 2;
    block[axis] = std::clamp<uint64_t>(std::min(wanted, left), 1, maxBlock[axis]);
    left /= block[axis];
  }
  return block;
}

} // namespace

bool isKnown(const Extents &extents) { return !is_contained(extents, std::nullopt); }

bool hasKnownSize(const Launch &launch) { return isKnown(launch.grid) && isKnown(launch.block); }

std::string whyInvalid(const Launch &launch) {
  uint64_t threads = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    for (auto [name, extent, limit] : {std::tuple{"block", launch.block[axis], maxBlock[axis]},
                                       {"grid", launch.grid[axis], maxGrid[axis]}})
      if (extent && (*extent == 0 || *extent > limit))
        return std::string("the ") + name + "'s " + "xyz"[axis] + " extent is " +
               withCommas(*extent) + ", outside 1 to " + withCommas(limit);
    threads *= launch.block[axis].value_or(1);
  }
  return threads > maxThreads ? "a block has " + withCommas(threads) + " threads, more than 1,024"
                              : "";
}

std::vector<Launch> distinctLaunches(ArrayRef<Launch> launches, const Code &code) {
  std::set<unsigned> read;
  for (const Block &block : code.blocks)
    for (const Operation &operation : block.operations)
      if (operation.opcode == Opcode::ReadArgument) {
        const auto *load = dyn_cast<LoadInst>(operation.origin);
        read.insert(cast<llvm::Argument>(load ? pointeeOf(load->getPointerOperand()).object
                                              : operation.origin)
                        ->getArgNo());
      }
  std::set<std::pair<Extents, std::vector<Argument>>> seen;
  std::vector<Launch> distinct;
  for (const Launch &launch : launches) {
    std::vector<Argument> values;
    for (unsigned number : read) {
      Argument &fields = values.emplace_back();
      if (number < launch.arguments.size())
        copy_if(
            launch.arguments[number], std::back_inserter(fields),
            [](const ArgumentField &field) { return field.kind != ArgumentField::Kind::Identity; });
    }
    if (hasKnownSize(launch) || seen.emplace(launch.block, std::move(values)).second)
      distinct.push_back(launch);
  }
  return distinct;
}

Axes axesOf(const Function &kernel) {
  Axes axes{.usualThreads = usualThreads(kernel)};
  for (const Instruction &instruction : instructions(kernel)) {
    std::optional<SpecialRegister> special = specialRegisterOf(&instruction);
    if (special && special->kind == SpecialRegister::Kind::ThreadIndex)
      axes.threads[special->axis] = true;
    else if (special && special->kind == SpecialRegister::Kind::BlockIndex)
      axes.blocks[special->axis] = true;
  }
  return axes;
}

Scenario makeScenario(const Axes &axes, const Launch &launch, bool isFirstChoice) {
  Scenario scenario{.launch = &launch};
  for (unsigned axis = 0; axis < 3; ++axis) {
    scenario.block[axis] = launch.block[axis].value_or(1);
    scenario.grid[axis] = launch.grid[axis].value_or(1);
  }
  if (!isKnown(launch.block))
    scenario.block = plausibleBlock(axes, launch.block, isFirstChoice);
  constexpr Shape oddGrid{29, 7, 3};
  for (unsigned axis = 0; axis < 3 && !isFirstChoice; ++axis)
    scenario.grid[axis] = launch.grid[axis].value_or(axes.blocks[axis] ? oddGrid[axis] : 1);
  return scenario;
}

std::vector<std::string> describeChoice(const Scenario &scenario, ArrayRef<AssumedValue> values,
                                        const Explainer &explainer) {
  std::vector<std::string> assumptions;
  auto add = [&](const std::string &name, int64_t value) {
    if (std::string text = name + " = " + std::to_string(value); !is_contained(assumptions, text))
      assumptions.push_back(text);
  };
  std::set<std::string> told;
  for (const AssumedValue &value : values) {
    auto host =
        find_if(scenario.names, [&](const HostName &it) { return it.place == value.place; });
    std::string name = explainer.nameOf(value.origin);
    if (host != scenario.names.end()) {
      told.insert(host->name);
      name = name.empty() ? host->name : name;
    }
    const auto *load = dyn_cast<LoadInst>(value.origin);
    add(load && name.empty()
            ? "the field at byte " + std::to_string(value.place.second) + " of " +
                  inQuotes(explainer.nameOf(pointeeOf(load->getPointerOperand()).object))
            : inQuotes(name),
        value.value);
  }
  for (const HostName &host : scenario.names)
    if (host.makesGrid && !host.name.empty() && told.insert(host.name).second)
      add(inQuotes(host.name), host.value);
  if (!isKnown(scenario.launch->block))
    assumptions.push_back("blocks of " + shapeText(scenario.block) + " threads");
  if (!isKnown(scenario.launch->grid))
    assumptions.push_back("a grid of " + shapeText(scenario.grid) +
                          (scenario.grid == Shape{1, 1, 1} ? " block" : " blocks"));
  return assumptions;
}

} // namespace warplint::engine
