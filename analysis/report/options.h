#pragma once

#include "analysis/hardware/device.h"
#include "analysis/report/check.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace warplint {

/// The compiler whose optimised build is predicted.
enum class Compiler { Nvcc, Clang };

/// What counts are taken from.
enum class CodeKind {
  /// Clang's IR, optimised much as the compiler would. Counts are estimates at best.
  Source,
  /// The SASS that the user's compiler made.
  Machine,
};

/// What to count from. `Auto` is machine code where it can be had, and else source.
enum class CodeChoice { Auto, Machine, Source };

struct AnalysisOptions {
  /// Never empty. Findings are for the first; the others only get counts.
  std::vector<Gpu> gpus{Gpu{}};
  /// What costs are for. If null, the usual one for the first of `gpus`.
  const Device *device = nullptr;
  /// A finding whose cure gains less is a remark. If it is not set, the limit is `worthwhileGain`,
  /// and applies only to estimates that are sure.
  std::optional<double> minGain;
  Compiler compiler = Compiler::Nvcc;
  /// The device code is built without optimisation (`-G`).
  bool debugBuild = false;
  CodeChoice code = CodeChoice::Auto;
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
