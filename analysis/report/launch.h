#pragma once

#include "analysis/report/location.h"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warplint {
namespace symbolic {
struct LaunchFunction;
} // namespace symbolic
struct RecordedCounts;

/// Where a launch's values come from, most trusted first.
enum class LaunchOrigin {
  Recording,
  CommandLine,
  Configuration,
  HostCode,
  TritonCache,
  Assumption
};

/// What is known of up to 8 bytes of a kernel argument.
struct ArgumentField {
  enum class Kind {
    /// `value` holds the bytes, little-endian: an integer, a float, or a pointer's real address.
    Bits,
    /// A pointer `value` bytes (two's complement) past the start of a 256-byte-aligned allocation.
    Allocation,
    /// Unknown, but equal to every field and block extent of this launch whose identity is `value`.
    Identity,
  };

  uint32_t offset = 0;
  uint32_t bytes = 0;
  Kind kind = Kind::Bits;
  uint64_t value = 0;

  auto operator<=>(const ArgumentField &) const = default;
};

/// The known parts of an argument: one field for a scalar, any number for a struct. Bytes that no
/// field covers are unknown. `Bits` fields need not follow the boundaries of the struct's members.
using Argument = std::vector<ArgumentField>;

/// Sizes along x, y and z, each of which may be unknown.
using Extents = std::array<std::optional<uint32_t>, 3>;

/// A value for one of the unknowns that a launch depends on.
struct Size {
  /// `symbolic::Unknown::key`. A size that is given may also go by the unknown's name.
  std::string key;
  int64_t value = 0;

  bool operator==(const Size &) const = default;
};

using Sizes = std::vector<Size>;

/// What accompanies a launch in the process that found it. It is not stored, and launches that
/// differ only in it are equal.
struct LaunchBackground {
  /// How the launch follows from the host's unknowns. There are several if it stands for several
  /// calls, and none if no host code makes it.
  std::vector<std::shared_ptr<const symbolic::LaunchFunction>> functions;
  /// There were too many calls to keep a function for each. Those kept cover every way in which
  /// the calls' pointers share buffers.
  bool omitsFunctions = false;
  /// What the GPU counted, if a recording has that.
  std::shared_ptr<const RecordedCounts> counts;
  /// The dynamic shared memory of a block, if a recording or Triton's cache has that.
  std::optional<uint32_t> recordedSharedBytes;

  bool operator==(const LaunchBackground &) const { return true; }
};

struct Launch {
  Extents grid;
  Extents block;
  /// For unknown block extents, their identity (see `ArgumentField::Kind::Identity`), or 0.
  std::array<uint64_t, 3> blockIdentity{};
  /// By position of the kernel's parameter. Missing ones are unknown.
  std::vector<Argument> arguments;
  LaunchOrigin origin = LaunchOrigin::Assumption;
  /// The launch in the host code, if there is one.
  std::optional<Location> location;
  /// Whether it rests on a guess at which way a branch of the host code goes.
  bool isGuessed = false;
  /// How often one run of the program makes it; 0 if that is not known.
  uint64_t times = 0;
  /// The values to assume for unknowns. In a report, all that were assumed.
  Sizes sizes;
  LaunchBackground background;

  bool operator==(const Launch &) const = default;
};

} // namespace warplint
