#pragma once

#include "cli/formats/html.h"

#include <map>
#include <set>

namespace warplint {

/// What a report says of one source line. Accesses and findings are indices into it.
struct LineView {
  std::vector<unsigned> accesses;
  std::set<unsigned> findings;
  std::vector<const Measurement *> measurements;
};

/// How much there is to read about a kernel, the most first.
enum class Interest {
  /// Also a fix, a measurement, or that the kernel was not analysed.
  Warnings,
  Remarks,
  None,
};

/// What it says of one kernel as written, over all its instantiations.
struct KernelView {
  std::vector<const KernelInfo *> instances;
  std::vector<const LaunchInfo *> launches;
  /// By file and line.
  std::map<std::string, std::map<unsigned, LineView>> lines;
  std::vector<const Measurement *> measurements;
  std::set<unsigned> findings;
  uint64_t waste = 0;
  /// The sum over those of its launches that have one.
  std::optional<LaunchCost> cost;
  Interest interest = Interest::None;

  bool isMeasured() const;
  uint64_t savedNanoseconds() const { return cost ? cost->savedNanoseconds() : 0; }
};

struct KernelViews {
  /// By interest, then by the time that their cures would save, and then by waste.
  std::vector<KernelView> kernels;
  /// What belongs to no kernel.
  KernelView rest;
};

KernelViews viewByKernel(const Report &report, llvm::ArrayRef<Measurement> measurements);

} // namespace warplint
