#include "analysis/hardware/gpu.h"

#include "analysis/hardware/blocks.h"
#include "analysis/hardware/global_memory.h"
#include "analysis/hardware/shared_memory.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

constexpr std::array capabilities{10U, 11U, 12U, 13U,  20U,  21U,  30U,  32U,  35U, 37U, 50U,
                                  52U, 53U, 60U, 61U,  62U,  70U,  72U,  75U,  80U, 86U, 87U,
                                  88U, 89U, 90U, 100U, 101U, 103U, 110U, 120U, 121U};

llvm::Expected<Gpu> withMode(Gpu gpu, llvm::StringRef mode) {
  if (mode == "ca" || mode == "cg")
    gpu.loadCache = mode == "ca" ? LoadCache::L1AndL2 : LoadCache::L2Only;
  else if (mode == "banks8" && gpu.capability / 10 == 3)
    gpu.wideBanks = true;
  else
    return llvm::createStringError("unknown mode '" + mode + "' in architecture '" + gpu.name +
                                   "'; known are ca, cg and, for sm_30 to sm_37, banks8");
  return gpu;
}

/// One pass for each distinct address, in each half-warp on compute capability 1.x.
void countConstant(const Gpu &gpu, const Request &request, Counts &counts) {
  forEachGroup(request.active, gpu.capability < 20 ? warpSize / 2 : warpSize, [&](LaneMask lanes) {
    counts.wavefronts += touchedBlocks(request, lanes, std::bit_ceil(request.bytes)).size();
    ++counts.idealWavefronts;
  });
}

} // namespace

llvm::Expected<Gpu> findGpu(llvm::StringRef name) {
  auto [chip, modes] = name.split(':');
  // The members of a family count alike, so those that are yet to come are known too.
  auto isMember = [](unsigned number) {
    return number >= 100 && number / 10 <= capabilities.back() / 10;
  };
  unsigned capability = 0;
  llvm::StringRef rest = chip;
  if (!rest.consume_front("sm_") || rest.starts_with("0") || rest.consumeInteger(10, capability) ||
      !(llvm::is_contained(capabilities, capability) || isMember(capability)) ||
      !(rest.empty() || (capability >= 90 && (rest == "a" || rest == "f")))) {
    std::string known;
    for (unsigned each : capabilities)
      known += "sm_" + std::to_string(each) + ", ";
    return llvm::createStringError("unknown architecture '" + name + "'; known are " + known +
                                   "and the other members of the families from sm_100 on");
  }
  llvm::Expected<Gpu> gpu = Gpu{name.str(), capability};
  if (name.contains(':'))
    for (llvm::StringRef mode : llvm::split(modes, ':'))
      if (gpu)
        gpu = withMode(*gpu, mode);
  return gpu;
}

bool isMeasured(const Gpu &gpu) { return gpu.capability == 90; }

unsigned widestAccess(const Gpu &gpu, Space space) {
  return gpu.capability >= 100 && space == Space::Global ? 32 : 16;
}

Counts count(const Gpu &gpu, const Request &request) {
  Counts counts{.requests = 1, .lanes = static_cast<uint64_t>(std::popcount(request.active))};
  switch (request.space) {
  case Space::Global:
  case Space::Texture:
    countGlobal(gpu, request, counts);
    break;
  case Space::Shared:
    countShared(gpu, request, counts);
    break;
  case Space::Constant:
    countConstant(gpu, request, counts);
    break;
  case Space::Local:
    countLocal(gpu, request, counts);
    break;
  }
  return counts;
}

Cost headline(const Gpu &gpu, Space space, const Counts &counts) {
  if (space == Space::Shared || space == Space::Constant)
    return {counts.wavefronts, counts.idealWavefronts, "wavefront"};
  if (countsTransactions(gpu) && space != Space::Texture)
    return {counts.transactions, std::min(counts.transactions, counts.idealTransactions),
            "transaction"};
  return {counts.sectors, counts.idealSectors, "sector"};
}

} // namespace warplint
