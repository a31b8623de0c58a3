#pragma once

// Lays what the user says of a launch over what is known of it.

#include "analysis/report/report.h"
#include "project/settings.h"

#include <llvm/ADT/STLFunctionalExtras.h>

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

/// For a kernel that only a cubin has: its recorded launches, else `known` with the settings laid
/// over it. Each entry of the configuration makes a launch, and the command line changes them all.
/// Arguments are used only if there is `valuesOf` to read them.
std::vector<Launch> launchesWithoutSource(
    const Settings &settings, const KernelInfo &kernel, const Launch &known = {},
    llvm::function_ref<std::vector<ArgumentValue>(const LaunchSetting &)> valuesOf = nullptr);

} // namespace warplint
