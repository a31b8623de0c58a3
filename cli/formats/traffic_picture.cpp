#include "cli/formats/traffic_picture.h"

#include "cli/formats/cost_table.h"
#include "support/wording.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// A wavefront moves a line's worth of bytes.
constexpr uint64_t sectorsOfWavefront = 4;

struct Level {
  const char *name;
  uint64_t actual, ideal;
  bool isLimit;
};

/// What would remain is drawn plain, and the waste hatched after it.
std::string cell(uint64_t amount, uint64_t needed, uint64_t full, const std::string &label) {
  auto percent = [&](uint64_t part) {
    return decimal(100 * static_cast<double>(part) / static_cast<double>(full));
  };
  needed = std::min(needed, amount);
  return llvm::formatv("<td class=\"number\">{0}<td class=\"flow\"><div style=\"width:{1}%\"></div>"
                       "<div class=\"waste\" style=\"width:{2}%\"></div>",
                       label, percent(needed), percent(amount - needed));
}

} // namespace

std::string drawTraffic(const LaunchCost &cost) {
  const SectorTraffic &actual = cost.traffic, &ideal = cost.ideal;
  bool l2Reads = actual.l2Reads > actual.l2Writes, dramReads = actual.dramReads > actual.dramWrites;
  std::array levels{
      Level{"Shared memory", actual.sharedWavefronts * sectorsOfWavefront,
            ideal.sharedWavefronts * sectorsOfWavefront, cost.limit == Limit::Shared},
      Level{"L1", actual.l1, ideal.l1, cost.limit == Limit::L1},
      Level{"L2 reads", actual.l2Reads, ideal.l2Reads, cost.limit == Limit::L2 && l2Reads},
      Level{"L2 writes", actual.l2Writes, ideal.l2Writes, cost.limit == Limit::L2 && !l2Reads},
      Level{"DRAM reads", actual.dramReads, ideal.dramReads,
            cost.limit == Limit::Dram && dramReads},
      Level{"DRAM writes", actual.dramWrites, ideal.dramWrites,
            cost.limit == Limit::Dram && !dramReads}};
  uint64_t full = 1;
  for (const Level &level : levels)
    full = std::max({full, level.actual, level.ideal});

  bool hasCure = actual != ideal || cost.savedNanoseconds() != 0;
  std::string html = "<div class=\"wide\"><table class=\"traffic\">\n<tr><th>Estimate"
                     "<th colspan=\"2\">As it is";
  html += hasCure ? "<th colspan=\"2\">If cured\n" : "\n";
  auto addRow = [&](const Level &level, uint64_t scale, const auto &textOf) {
    html +=
        llvm::formatv("<tr><th>{0}{1}{2}{3}\n", level.name,
                      level.isLimit ? " <span class=\"bad\">&#9664; limit</span>" : "",
                      cell(level.actual, level.ideal, scale, textOf(level.actual)),
                      hasCure ? cell(level.ideal, level.ideal, scale, textOf(level.ideal)) : "");
  };
  for (const Level &level : levels)
    if (level.actual != 0 || &level != levels.data())
      addRow(level, full, volumeText);
  addRow({"Time", cost.nanoseconds, cost.idealNanoseconds, false},
         std::max<uint64_t>(cost.nanoseconds, 1),
         [](uint64_t time) { return durationText(static_cast<double>(time)); });
  return html + "</table></div>\n";
}

} // namespace warplint
