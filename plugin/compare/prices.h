#pragma once

#include "plugin/compare/version.h"

namespace warplint {

class MachineCodeJob;

/// Where the machine code of a version's kernels is.
struct Build {
  /// Null if they are priced from source.
  std::shared_ptr<const machine::Module> module;
  /// If not empty, the kernels are copies, which stand in a further namespace of this name.
  std::string scope;

  /// The kernel's symbol in the module; empty if it is not there.
  std::string symbolOf(const Version &version, const Version::Kernel &kernel) const;
};

/// Waits for the job, which has started.
llvm::Expected<Build> finishBuild(MachineCodeJob &job);

struct PricedLaunch : LaunchInfo {
  /// The sectors and wavefronts of all accesses, which are known also where no time is.
  uint64_t transactions = 0;
  /// Of a block, as far as they are known: the static ones only from machine code.
  uint64_t sharedBytes = 0;
  /// The largest waste of a typical request, among accesses that data has no part in, and the rest.
  uint64_t sureWaste = 0, guessedWaste = 0;
};

/// What a kernel costs in each of some launches.
struct Prices {
  KernelInfo kernel;
  std::vector<PricedLaunch> launches;
};

/// Without `launches`, it assumes one.
Prices price(const Version &version, const Version::Kernel &kernel, std::vector<Launch> launches,
             const Build &build, const AnalysisOptions &options);

/// Two forms of a kernel at the same sizes.
struct Costs {
  struct Pair {
    PricedLaunch before, after;

    /// How many times as fast the new launch is. None if either has no time.
    std::optional<double> gain() const;
  };

  /// Over all launches that have times, each as often as the program makes it.
  std::optional<double> gain() const;

  /// The launch with the lowest gain; null if none has one.
  const Pair *worst() const;

  KernelInfo before, after;
  std::vector<Pair> launches;
  /// Why some launch has no gain to rely on; empty if all have.
  std::string gap;
};

/// Prices each of `launches` at the sizes of its counterpart in `before`. Without any, `kernel` is
/// launched as the old one is.
Costs priceBeside(const Prices &before, const Version &version, const Version::Kernel &kernel,
                  llvm::ArrayRef<Launch> launches, const Build &build,
                  const AnalysisOptions &options);

} // namespace warplint
