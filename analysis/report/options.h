#pragma once

#include "analysis/hardware/gpu.h"
#include "analysis/report/check.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace warplint {

/// The compiler whose optimised build is predicted.
enum class Compiler { Nvcc, Clang };

struct AnalysisOptions {
  /// Never empty. Findings are for the first; the others only get counts.
  std::vector<Gpu> gpus{Gpu{}};
  Compiler compiler = Compiler::Nvcc;
  /// The device code is built without optimisation (`-G`), so no count is exact.
  bool debugBuild = false;
  /// Severities that differ from the checks' defaults; `nullopt` turns a check off.
  std::map<Check, std::optional<Severity>> severities;
  /// Actual over ideal cost from which a global access is reported.
  double uncoalescedRatio = 2;
  /// The same for a shared access.
  double bankConflictRatio = 2;
  /// Instructions that may be interpreted for one launch. Past it, counts are estimated.
  uint64_t stepBudget = 2'000'000;
  /// Off, every warp and iteration is run by itself. It serves to check the counting in bulk.
  bool shortcuts = true;

  std::optional<Severity> severityOf(Check check) const {
    auto found = severities.find(check);
    return found == severities.end() ? infoOf(check).severity : found->second;
  }
};

} // namespace warplint
