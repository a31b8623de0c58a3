#include "analysis/hardware/lane_map.h"

#include "analysis/hardware/blocks.h"
#include "analysis/hardware/global_memory.h"
#include "analysis/hardware/shared_memory.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <vector>

namespace warplint {
namespace {

using llvm::formatv;

/// Two rows of 16 lanes, each above its label. An idle lane shows a dash.
std::string drawGrid(const Request &request, llvm::StringRef title,
                     llvm::function_ref<int64_t(unsigned)> labelOf) {
  std::array<std::string, warpSize> labels;
  size_t width = 2;
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    labels[lane] = request.isActive(lane) ? std::to_string(labelOf(lane)) : "-";
    width = std::max(width, labels[lane].size());
  }
  auto cell = [&](const std::string &text) {
    return std::string(width + 1 - text.size(), ' ') + text;
  };
  std::string grid;
  for (unsigned first = 0; first < warpSize; first += 16) {
    std::string top = "lane" + std::string(title.size() - 4, ' ');
    std::string bottom = title.str();
    for (unsigned lane = first; lane < first + 16; ++lane) {
      top += cell(std::to_string(lane));
      bottom += cell(labels[lane]);
    }
    grid += formatv("{0}\n{1}\n", top, bottom);
  }
  return grid;
}

std::string drawList(llvm::ArrayRef<std::string> rows, unsigned maxRows) {
  std::string list = rows.empty() ? "" : "\n";
  for (const std::string &row : rows.take_front(maxRows))
    list += row + "\n";
  if (rows.size() > maxRows)
    list += formatv("... and {0} more\n", rows.size() - maxRows);
  return list;
}

std::string nameLanes(LaneMask lanes) {
  if (lanes == 0)
    return "an idle lane";
  return (std::has_single_bit(lanes) ? "lane " : "lanes ") + listLanes(lanes);
}

/// Transactions are numbered from 0, and each is drawn with the parts of it that lanes use.
std::string drawGlobal(const Gpu &gpu, const Request &request, const char *unit, unsigned maxRows) {
  Transactions transactions = transactionsOf(gpu, request);
  std::vector<std::string> rows;
  for (const Transaction &transaction : transactions) {
    unsigned step = transaction.bytes / 32;
    std::string used;
    for (unsigned at = 0; at < transaction.bytes; at += step)
      used += lanesTouching(request, transaction.lanes, transaction.address + at, step) ? '#' : '.';
    rows.push_back(formatv("{0} {1,2}: {2,3} bytes at {3,-8} [{4}] {5}", unit, rows.size(),
                           transaction.bytes - transaction.skippedBytes,
                           static_cast<int64_t>(transaction.address), used,
                           nameLanes(transaction.lanes)));
  }
  auto numberOf = [&](unsigned lane) {
    auto serves = [&](const Transaction &transaction) { return transaction.lanes >> lane & 1; };
    return llvm::find_if(transactions, serves) - transactions.begin();
  };
  return drawGrid(request, unit, numberOf) + drawList(rows, maxRows);
}

/// Lists the lanes that start in one bank and take more passes than a single lane would.
std::string drawShared(const Gpu &gpu, const Request &request, unsigned maxRows) {
  Banks banks = banksOf(gpu);
  auto bankOf = [&](unsigned lane) { return banks.bankOf(request.address[lane]); };
  unsigned groupSize = sharedGroupSize(gpu, request);
  std::vector<std::string> rows;
  forEachGroup(request.active, groupSize, [&](LaneMask lanes) {
    std::array<LaneMask, 32> inBank{};
    forEachLane(lanes, [&](unsigned lane) { inBank[bankOf(lane)] |= 1U << lane; });
    unsigned alone = groupWavefronts(gpu, request, std::bit_floor(lanes));
    for (auto [bank, rivals] : llvm::enumerate(inBank))
      if (unsigned passes = groupWavefronts(gpu, request, rivals); passes > alone)
        rows.push_back(
            formatv("bank {0,2}: {1} wavefronts for {2}", bank, passes, nameLanes(rivals)));
  });
  std::string map = drawGrid(request, "bank", bankOf) + drawList(rows, maxRows);
  if (groupSize < warpSize)
    map += formatv("\nlanes are served in groups of {0}\n", groupSize);
  return map;
}

} // namespace

std::string listLanes(LaneMask lanes) {
  std::string list;
  for (uint64_t rest = lanes; rest != 0;) {
    int first = std::countr_zero(rest);
    int end = first + std::countr_one(rest >> first);
    list += (list.empty() ? "" : ", ") + std::to_string(first);
    if (end > first + 1)
      list += "-" + std::to_string(end - 1);
    rest = rest >> end << end;
  }
  return list;
}

std::string drawLaneMap(const Gpu &gpu, const Request &request, unsigned maxRows) {
  if (request.active == 0)
    return "no lane is active\n";
  Counts counts = count(gpu, request);
  Cost cost = headline(gpu, request.space, counts);
  std::string title =
      formatv("{0} x {1} B: {2} {3}{4} on {5}, ideally {6}\n\n", counts.lanes, request.bytes,
              cost.actual, cost.unit, cost.actual == 1 ? "" : "s", gpu.name, cost.ideal);
  switch (request.space) {
  case Space::Global:
    return title + drawGlobal(gpu, request, cost.unit, maxRows);
  case Space::Texture:
    return title + drawGlobal(Gpu{}, request, cost.unit, maxRows);
  case Space::Shared:
    return title + drawShared(gpu, request, maxRows);
  case Space::Constant:
  case Space::Local:
    break;
  }
  return title + drawGrid(request, "offset", [&](unsigned lane) { return request.address[lane]; }) +
         (request.space == Space::Local
              ? "\neight neighbouring lanes share a sector only where their offsets are equal\n"
              : "\neach distinct offset takes a pass of its own\n");
}

} // namespace warplint
