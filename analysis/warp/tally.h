#pragma once

#include "analysis/hardware/async_copy.h"
#include "analysis/warp/sweeps.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <deque>
#include <unordered_map>
#include <vector>

namespace warplint::engine {

/// A number of requests. It stops growing at `tooMany`.
using Weight = uint64_t;
inline constexpr Weight tooMany = ~Weight{0};

/// What the cost of a copy depends on beside its addresses in global memory.
struct CopyShape {
  DestinationBlocks blocks{};
  /// Of a bulk copy, in bytes.
  uint32_t length = 0;

  bool operator==(const CopyShape &) const = default;
};

/// The active lanes of a request, and their distances in bytes from the first of them.
struct Pattern {
  LaneMask active = 0;
  std::array<int64_t, warpSize> offset{};
  CopyShape copy;

  bool operator==(const Pattern &) const = default;
};

/// Requests with one pattern, whose addresses differ by multiples of the space's `costPeriod`.
struct RequestClass {
  /// Index into `Tally::patterns`.
  unsigned pattern = 0;
  /// That of the first active lane, in one of the requests.
  uint64_t address = 0;
  Weight weight = 0;
};

/// The requests of one site.
struct SiteTally {
  std::vector<RequestClass> classes;
  /// Of all addresses together.
  Doubt doubt;
  /// Requests with a lane whose address is opaque, and the most lanes that one of them has.
  Weight opaqueRequests = 0;
  unsigned opaqueLanes = 0;
  /// 0 if lanes came here under the assumed values. Else only other values bring them here, and
  /// this is how many branches they took against the assumption.
  unsigned speculationDepth = ~0U;
};

/// Collects the requests of a launch. Those of a run stay open until it is known how many warps and
/// iterations each stands for.
class Tally {
public:
  explicit Tally(size_t siteCount) : sites(siteCount), sweeps(siteCount), classNumbers(siteCount) {}

  std::vector<SiteTally> sites;
  std::deque<Pattern> patterns;
  /// Of the requests that are not speculative.
  Sweeps sweeps;
  /// See `Limits::isCoarse`.
  bool isCoarse = false;

  /// Like `commit`, it returns the work done, in steps.
  unsigned add(unsigned site, Space space, const Lanes &address, int64_t offset, LaneMask active,
               unsigned speculationDepth, const CopyShape &copy = {});

  /// A position among the open requests, for `repeat`.
  size_t mark() const { return open.size(); }

  /// The requests since `mark` are made once for each of the first `extent` values of `symbol`.
  void repeat(size_t mark, unsigned symbol, uint64_t extent);

  /// Counts the open requests, `times` over.
  uint64_t commit(Weight times);
  void discard();

private:
  static constexpr unsigned opaque = ~0U;

  struct OpenRequest {
    unsigned site, period, speculationDepth, lanes;
    RequestClass first;
    Doubt doubt;
    Steps step;
    /// How far its repeats move the address down and up.
    uint64_t down = 0, up = 0;
    /// Steps that change the class, and how many values each one's symbol takes.
    llvm::SmallVector<std::pair<int64_t, uint64_t>, 1> shifts;
  };

  struct PatternHash {
    size_t operator()(const Pattern &pattern) const;
  };

  void widenBounds(const OpenRequest &request);
  void count(const OpenRequest &request, const RequestClass &more);

  std::vector<OpenRequest> open;
  /// The least and the greatest offset of each pattern.
  std::vector<std::ranges::minmax_result<int64_t>> spans;
  std::unordered_map<std::reference_wrapper<const Pattern>, unsigned, PatternHash,
                     std::equal_to<Pattern>>
      patternNumbers;
  std::vector<llvm::SmallDenseMap<uint64_t, unsigned, 2>> classNumbers;
};

} // namespace warplint::engine
