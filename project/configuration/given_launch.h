#pragma once

// Lays what the user says of a launch over what is known of it.

#include "analysis/report/report.h"
#include "project/settings.h"

namespace warplint {

struct ArgumentValue {
  /// The position of the kernel's parameter, from 0.
  unsigned parameter = 0;
  ArgumentField field;
};

/// What a part of an argument holds, as far as that decides how its value is written.
enum class ValueType { Pointer, Boolean, Signed, Unsigned, Integer, Real };

/// Reads `text` into `field`, whose `bytes` are set. Returns what was expected instead, or null.
/// An `Integer` may be signed or unsigned.
const char *parseValue(ValueType type, llvm::StringRef text, ArgumentField &field);

bool isFor(const LaunchSetting &setting, const KernelInfo &kernel);

/// Gives `launch` the origin, the grid and the block of `setting`.
void reshape(Launch &launch, const LaunchSetting &setting);

/// Replaces what `launch` has for the same bytes of the argument.
void overwrite(Launch &launch, const ArgumentValue &value);

/// For a kernel that only a cubin has: its recorded launches, else one with the shape that the
/// settings give it.
std::vector<Launch> launchesWithoutSource(const Settings &settings, const KernelInfo &kernel);

} // namespace warplint
