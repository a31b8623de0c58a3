#pragma once

#include "analysis/report/report.h"

namespace warplint {

/// GPU number `index` of `report` as it runs `access`: files may differ in their `-dlcm`.
inline Gpu gpuFor(const Report &report, const Access &access, size_t index = 0) {
  Gpu gpu = report.gpus[index];
  if (gpu.loadCache == LoadCache::Default)
    gpu.loadCache = report.kernelOf(access).loadCache;
  return gpu;
}

/// Whether a compile's `-dlcm` decides for `gpu`, as its name has no ":ca" or ":cg".
inline bool followsFlags(const Gpu &gpu) { return gpu.name.find(":c") == std::string::npos; }

} // namespace warplint
