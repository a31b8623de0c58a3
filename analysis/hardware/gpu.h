#pragma once

#include "analysis/hardware/counts.h"
#include "analysis/hardware/request.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <string>

namespace warplint {

/// ptxas's `-dlcm`: whether global loads go through L1.
enum class LoadCache { Default, L1AndL2, L2Only };

/// The GPU that counts are predicted for. It is independent of the one that Clang parses for.
struct Gpu {
  std::string name = "sm_90";
  /// The compute capability times ten.
  unsigned capability = 90;
  LoadCache loadCache = LoadCache::Default;
  /// The 8-byte bank mode of compute capability 3.x.
  bool wideBanks = false;

  bool operator==(const Gpu &) const = default;
};

/// The GPU called `name` ("sm_90", "sm_90a"), or an error that lists the known ones. The suffixes
/// ":ca" and ":cg" stand for `-dlcm`, and ":banks8" for `wideBanks`.
llvm::Expected<Gpu> findGpu(llvm::StringRef name);

/// Whether the model was held against this GPU's counters, or only follows its documentation.
bool isMeasured(const Gpu &gpu);

/// Whether global memory is counted in transactions of the GPU's own, as before capability 7.0.
inline bool countsTransactions(const Gpu &gpu) { return gpu.capability < 70; }

/// The widest access that one lane can make to `space`, in bytes.
unsigned widestAccess(const Gpu &gpu, Space space);

/// What `request` costs on `gpu`. It has at least one active lane.
Counts count(const Gpu &gpu, const Request &request);

/// The pair of figures that an access is judged by. `ideal` never exceeds `actual`.
struct Cost {
  uint64_t actual = 0;
  uint64_t ideal = 0;
  /// In the singular: "sector", "wavefront", "transaction".
  const char *unit = "";

  uint64_t excess() const { return actual - std::min(actual, ideal); }
};

Cost headline(const Gpu &gpu, Space space, const Counts &counts);

} // namespace warplint
