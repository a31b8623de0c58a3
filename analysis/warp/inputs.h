#pragma once

#include "analysis/kernel/explanation.h"
#include "analysis/report/launch.h"
#include "analysis/warp/code.h"

#include <functional>
#include <map>

namespace warplint::engine {

/// What the host code calls a value that was chosen for it.
struct HostName {
  /// May be empty.
  std::string name;
  int64_t value = 0;
  /// Where the kernel gets it, if it does.
  std::optional<ArgumentPlace> place;
  bool makesGrid = false;
};

/// What a load finds in a run that only estimates: for element `i` of its array, `i * step +
/// start`.
struct MadeUpValue {
  int64_t start = 0, step = 0;
  unsigned elementBytes = 4;
};

/// A launch, with something assumed for all that is not known of it.
struct Scenario {
  const Launch *launch = nullptr;
  std::array<uint32_t, 3> grid{1, 1, 1};
  std::array<uint32_t, 3> block{1, 1, 1};
  /// Where the code leaves it open whether parted lanes meet again, they do not.
  bool staysApart = false;
  /// The value to assume for an unknown integer.
  std::function<int64_t(ArgumentPlace)> assume;
  /// The values of the host's unknowns from which all that follows.
  Sizes sizes;
  std::vector<HostName> names;
  /// For estimates: the integers that lanes load from different places are random, and not opaque.
  bool drawsData = false;
  /// For estimates, by the load.
  std::map<const llvm::Value *, MadeUpValue> madeUp;
};

/// An argument whose value was assumed.
struct AssumedValue {
  ArgumentPlace place;
  /// The parameter, or the load from it.
  const llvm::Value *origin = nullptr;
  ValueKind kind = ValueKind::Integer;
  /// A whole number, also for a float.
  int64_t value = 0;
  Sources source = 0;
};

/// The values that a kernel reads from outside: its arguments, and stand-ins for its data.
class Inputs {
public:
  explicit Inputs(const Scenario &scenario) : scenario(scenario) {}

  const Lanes &argument(ArgumentPlace place, const Operation &reader);

  /// What a whole warp is assumed to find in one place in memory. Later loads find larger numbers,
  /// so that a range from `start[row]` to `start[row + 1]` is not empty.
  Lanes standIn(const Operation &reader, Doubt doubt);

  const std::vector<AssumedValue> &assumed() const { return assumedValues; }

private:
  Lanes read(ArgumentPlace place, const Operation &reader);
  Lanes assume(ArgumentPlace place, const Operation &reader, uint64_t identity);
  Lanes newAllocation(unsigned alignedBits, uint64_t offset);

  const Scenario &scenario;
  std::map<std::pair<ArgumentPlace, unsigned>, Lanes> arguments;
  std::map<uint64_t, Lanes> byIdentity;
  std::map<const llvm::Value *, int64_t> standIns;
  std::vector<AssumedValue> assumedValues;
  unsigned allocations = 0;
};

/// The `bytes` at `place`, if the launch has them all.
std::optional<uint64_t> knownBits(const Launch &launch, ArgumentPlace place, unsigned bytes);

} // namespace warplint::engine
