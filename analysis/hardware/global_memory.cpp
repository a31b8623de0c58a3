#include "analysis/hardware/global_memory.h"

#include "analysis/hardware/blocks.h"

#include <llvm/Support/MathExtras.h>

namespace warplint {
namespace {

constexpr unsigned halfWarp = warpSize / 2;

/// The number of lanes whose addresses are coalesced together.
unsigned groupSize(const Gpu &gpu, const Request &request) {
  if (gpu.capability < 20)
    return halfWarp;
  if (gpu.capability < 50)
    return lanesPer(lineBytes, request);
  return gpu.capability < 70 ? std::min(8U, lanesPer(sectorBytes, request)) : warpSize;
}

/// Whether a load of compute capability 2.x or 3.x fills whole L1 lines.
bool loadsLines(const Gpu &gpu, Space space) {
  if (space == Space::Local)
    return true;
  if (gpu.capability < 30)
    return gpu.loadCache != LoadCache::L2Only;
  return gpu.capability >= 35 && gpu.loadCache == LoadCache::L1AndL2;
}

void addBlocks(const Request &request, LaneMask lanes, unsigned size, Transactions &issued) {
  for (uint64_t block : touchedBlocks(request, lanes, size))
    issued.push_back({block, size, lanesTouching(request, lanes, block, size)});
}

/// One transaction for each segment, halved while one half is unused, down to a sector.
void addShrunkSegments(const Request &request, LaneMask lanes, unsigned segment,
                       Transactions &issued) {
  size_t first = issued.size();
  addBlocks(request, lanes, segment, issued);
  for (Transaction &transaction : llvm::drop_begin(issued, first)) {
    while (transaction.bytes > sectorBytes) {
      unsigned half = transaction.bytes / 2;
      bool lower = lanesTouching(request, lanes, transaction.address, half) != 0;
      bool upper = lanesTouching(request, lanes, transaction.address + half, half) != 0;
      if (lower && upper)
        break;
      transaction.address += upper ? half : 0;
      transaction.bytes = half;
    }
  }
}

/// Compute capability 2.x and 3.x, past L1: one transaction for each line, which moves the sectors
/// that are used. nvprof describes its events uncached_global_load_transaction and
/// global_store_transaction as counting 1 for 32, 64, 96 or 128 bytes.
void addPartialLines(const Request &request, LaneMask lanes, Transactions &issued) {
  std::optional<uint64_t> line;
  for (uint64_t sector : touchedBlocks(request, lanes, sectorBytes)) {
    if (std::exchange(line, sector / lineBytes) != sector / lineBytes)
      issued.push_back({sector});
    Transaction &transaction = issued.back();
    transaction.skippedBytes += sector - transaction.address - transaction.bytes;
    transaction.bytes = sector + sectorBytes - transaction.address;
    transaction.lanes |= lanesTouching(request, lanes, sector, sectorBytes);
  }
}

/// Compute capability 1.0 and 1.1: lane k takes word k of a segment, or every lane pays alone.
void addStrictHalfWarp(const Request &request, LaneMask lanes, Transactions &issued) {
  unsigned leader = std::countr_zero(lanes);
  unsigned span = halfWarp * request.bytes;
  unsigned segment = std::min(span, lineBytes);
  uint64_t start = request.address[leader] - leader % halfWarp * request.bytes;
  bool coalesced =
      request.bytes >= wordBytes && std::has_single_bit(request.bytes) && start % segment == 0;
  forEachLane(lanes, [&](unsigned lane) {
    coalesced = coalesced && request.address[lane] == start + lane % halfWarp * request.bytes;
  });
  if (coalesced) {
    for (unsigned at = 0; at < span; at += segment)
      issued.push_back({start + at, segment, lanesTouching(request, lanes, start + at, segment)});
    return;
  }
  for (unsigned k = 0, lane = leader - leader % halfWarp; k < halfWarp; ++k, ++lane) {
    uint64_t address = request.address[request.isActive(lane) ? lane : leader];
    issued.push_back({llvm::alignDown(address, sectorBytes), sectorBytes, lanes & 1U << lane});
  }
}

/// The request in which each active lane takes the word of its lane number.
Request sequential(Request request) {
  forEachLane(request.active,
              [&](unsigned lane) { request.address[lane] = uint64_t{lane} * request.bytes; });
  return request;
}

void addTransactions(const Gpu &gpu, const Request &request, Counts &counts) {
  for (const Transaction &transaction : transactionsOf(gpu, request)) {
    ++counts.transactions;
    counts.bytesMoved += transaction.bytes - transaction.skippedBytes;
  }
  counts.idealTransactions += transactionsOf(gpu, sequential(request)).size();
}

} // namespace

Transactions transactionsOf(const Gpu &gpu, const Request &request) {
  Transactions issued;
  forEachGroup(request.active, groupSize(gpu, request), [&](LaneMask lanes) {
    if (gpu.capability < 12)
      addStrictHalfWarp(request, lanes, issued);
    else if (gpu.capability < 20)
      addShrunkSegments(request, lanes,
                        std::min(lineBytes, sectorBytes * std::bit_ceil(request.bytes)), issued);
    else if (gpu.capability >= 50)
      addBlocks(request, lanes, sectorBytes, issued);
    else if (request.op == Op::Load && loadsLines(gpu, request.space))
      addBlocks(request, lanes, lineBytes, issued);
    else
      addPartialLines(request, lanes, issued);
  });
  return issued;
}

void countGlobal(const Gpu &gpu, const Request &request, Counts &counts) {
  Blocks sectors = touchedBlocks(request, request.active, sectorBytes);
  counts.sectors = sectors.size();
  counts.idealSectors =
      std::min(counts.sectors, llvm::divideCeil(counts.lanes * request.bytes, sectorBytes));
  forEachGroup(request.active, lanesPer(lineBytes, request),
               [&](LaneMask) { ++counts.idealLines; });

  if (gpu.capability >= 20 && gpu.capability < 50)
    forEachGroup(request.active, groupSize(gpu, request), [&](LaneMask lanes) {
      counts.lines += touchedBlocks(request, lanes, lineBytes).size();
    });
  else
    for (size_t i = 0; i < sectors.size(); ++i)
      counts.lines += i == 0 || sectors[i] / lineBytes != sectors[i - 1] / lineBytes;

  if (countsTransactions(gpu) && request.space == Space::Global)
    addTransactions(gpu, request, counts);
}

void countLocal(const Gpu &gpu, const Request &request, Counts &counts) {
  // Words are interleaved across lanes, so eight lanes share a sector for each word.
  forEachGroup(request.active, sectorBytes / wordBytes, [&](LaneMask lanes) {
    counts.sectors += touchedBlocks(request, lanes, wordBytes).size();
    counts.idealSectors += llvm::divideCeil(request.bytes, wordBytes);
  });
  if (!countsTransactions(gpu))
    return;
  for (unsigned at = 0; at < request.bytes; at += wordBytes) {
    Request words{.space = Space::Local, .op = request.op, .active = request.active};
    forEachLane(request.active, [&](unsigned lane) {
      words.address[lane] = (request.address[lane] + at) / wordBytes * lineBytes + lane * wordBytes;
    });
    addTransactions(gpu, words, counts);
  }
}

} // namespace warplint
