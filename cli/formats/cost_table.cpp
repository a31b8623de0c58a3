#include "cli/formats/cost_table.h"

#include "analysis/hardware/blocks.h"
#include "cli/formats/table.h"
#include "support/printable.h"
#include "support/wording.h"

#include <llvm/Support/raw_ostream.h>

namespace warplint {
namespace {

std::string estimate(uint64_t count) {
  return withCommas(count < 1000 ? count : wholeNumber(rounded(static_cast<double>(count), 3)));
}

} // namespace

std::string describeCost(const LaunchCost &cost) {
  return timeText(cost) + " on " + deviceText(cost) + ", limited by " + limitText(cost) +
         (cost.assumptions.empty() ? "" : "; this assumes " + listed(cost.assumptions));
}

std::string volumeText(uint64_t sectors) {
  double value = rounded(static_cast<double>(sectors) * sectorBytes, 2);
  for (const char *unit : {" B", " kB", " MB", " GB"}) {
    if (value < 1000)
      return decimal(value) + unit;
    value /= 1000;
  }
  return decimal(value) + " TB";
}

void writeCost(const LaunchCost &cost, llvm::raw_ostream &out) {
  out << "  " << printable(describeCost(cost)) << "\n";
  Table levels(
      {"estimate", ">time", ">L1", ">L2 reads", ">L2 writes", ">DRAM reads", ">DRAM writes"});
  auto addRow = [&](const char *name, uint64_t nanoseconds, const SectorTraffic &traffic) {
    levels.add({name, durationText(static_cast<double>(nanoseconds)), volumeText(traffic.l1),
                volumeText(traffic.l2Reads), volumeText(traffic.l2Writes),
                volumeText(traffic.dramReads), volumeText(traffic.dramWrites)});
  };
  addRow("as it is", cost.nanoseconds, cost.traffic);
  if (cost.ideal != cost.traffic || cost.savedNanoseconds() != 0)
    addRow("if cured", cost.idealNanoseconds, cost.ideal);
  levels.print(out, 2);
  if (cost.arrays.empty())
    return;
  Table arrays({"distinct sectors of", ">a warp", ">a block", ">a wave", ">the launch"});
  for (const ArrayFootprint &array : cost.arrays)
    arrays.add({(array.op == Op::Load ? "loads from " : "stores to ") +
                    (array.array.empty() ? "memory" : printable(inQuotes(array.array))),
                estimate(array.ofWarp), estimate(array.ofBlock), estimate(array.ofWave),
                estimate(array.ofLaunch)});
  arrays.print(out, 2);
}

} // namespace warplint
