#include "analysis/checks/checks.h"
#include "analysis/hardware/blocks.h"
#include "support/wording.h"

namespace warplint::engine {
namespace {

struct Fault {
  unsigned lane;
  /// By how much the lane's address is past a multiple of the width.
  uint64_t excess;
};

/// A misaligned address of the site, if it is misaligned whatever values are assumed.
std::optional<Fault> faultOf(const Context &context, unsigned index) {
  const Site &site = context.kernel.sites[index];
  const Tally &tally = context.forecast.run.tally;
  const SiteTally &requests = tally.sites[index];
  unsigned bits = std::countr_zero(site.bytes);
  if (site.bytes < 2 || !std::has_single_bit(site.bytes) || requests.speculationDepth != 0 ||
      (site.space != Space::Global && site.space != Space::Shared) ||
      context.forecast.sites[index].control.sources != 0 || requests.doubt.sureBits < bits ||
      context.forecast.run.sites[index].strayed)
    return std::nullopt;
  // Accesses were merged on a guess at where the compiler puts their array.
  if (!context.isMachineCode() && context.kernel.descriptions[index].sourceBytes < site.bytes)
    return std::nullopt;
  // Wherever the array starts, two addresses that differ in these bits are not both aligned.
  bool isPlaced = site.space == Space::Shared || requests.doubt.baseBits >= bits;
  std::optional<Fault> fault;
  for (const RequestClass &one : requests.classes) {
    const Pattern &pattern = tally.patterns[one.pattern];
    uint64_t start = isPlaced ? one.address : 0;
    bool isFaulty = false;
    forEachLane(pattern.active, [&](unsigned lane) {
      if (uint64_t excess = (start + pattern.offset[lane]) % site.bytes; excess != 0) {
        isFaulty = true;
        fault = fault.value_or(Fault{lane, excess});
      }
    });
    // With an unknown grid, a fault is sure only if every class of requests has it.
    if (!isFaulty && !isKnown(context.forecast.scenario.launch->grid))
      return std::nullopt;
  }
  return fault;
}

/// ": 'n' (1001) makes rows of 4,004 bytes", for a part of the address that is no multiple of it.
std::string culpritOf(const Context &context, unsigned number, unsigned width) {
  for (const Term &term : context.written(number).namedFormula().terms)
    for (const Variable *factor : term.factors) {
      std::optional<int64_t> known = context.knownValue(*factor);
      if (!known || factor->name.empty() || term.factors.size() > (term.variation() != 0 ? 2 : 1))
        continue;
      if (uint64_t bytes = static_cast<uint64_t>(*known) * term.coefficient; bytes % width != 0)
        return ": " + inQuotes(factor->name) + " (" + std::to_string(*known) + ") " +
               (term.variation() != 0 ? "makes steps of " : "moves it by ") +
               counted(std::min(bytes, -bytes), "byte");
    }
  return "";
}

/// Whether the kernel reads an unknown extent of the grid. Its assumed value carries no `Doubt`, so
/// a fault could rest on it unnoticed.
bool readsUnknownGrid(const Code &code, const Launch &launch) {
  return llvm::any_of(code.blocks, [&](const Block &block) {
    return llvm::any_of(block.operations, [&](const Operation &operation) {
      unsigned axis = operation.detail - static_cast<unsigned>(LaunchValue::GridDim);
      return operation.opcode == Opcode::Launch && axis < launch.grid.size() && !launch.grid[axis];
    });
  });
}

} // namespace

void checkFaults(Context &context) {
  const Launch &launch = *context.forecast.scenario.launch;
  if (readsUnknownGrid(context.prepared.code, launch))
    return;
  for (unsigned number = 0; number < context.accessCount() && isKnown(launch.block); ++number)
    for (unsigned site : context.prepared.groups[number].sites) {
      std::optional<Fault> fault = faultOf(context, site);
      std::optional<Draft> draft =
          fault ? context.draft(Check::MisalignedVector, number) : std::nullopt;
      if (!draft)
        continue;
      unsigned width = context.access(number).bytes;
      Finding &finding = draft->finding;
      // A compiler may split what the source has as one access.
      // Nor is it an error in a launch that the program may never make.
      draft->ceiling =
          context.isMachineCode() && !launch.isGuessed ? Severity::Error : Severity::Warning;
      finding.message = "moves " + counted(width, "byte") +
                        " at an address that is no multiple of " + std::to_string(width) +
                        ", which makes the kernel fault";
      finding.notes = {{finding.location, "the address of lane " + std::to_string(fault->lane) +
                                              " is " + counted(fault->excess, "byte") +
                                              " past one" + culpritOf(context, number, width)},
                       {launch.location.value_or(finding.location),
                        (launch.location ? "launched here with " : "launched with ") +
                            shapeText(context.forecast.scenario.block) + " threads a block"}};
      context.findings.add(std::move(*draft));
      break;
    }
}

} // namespace warplint::engine
