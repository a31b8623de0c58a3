#pragma once

#include "analysis/report/report.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <optional>

namespace warplint {

/// The words for an enumeration's values in output and in JSON, in the order of the values.
template <class Enum> inline constexpr std::array<const char *, 0> enumNames{};
template <>
inline constexpr std::array enumNames<Space>{"global", "shared", "local", "constant", "texture"};
template <> inline constexpr std::array enumNames<Op>{"load", "store", "atomic"};
template <>
inline constexpr std::array enumNames<Certainty>{"exact", "estimated", "conditional", "unknown"};
template <> inline constexpr std::array enumNames<Severity>{"remark", "warning", "error"};
template <>
inline constexpr std::array enumNames<Limit>{"dram",       "l2",      "l1",     "shared",
                                             "arithmetic", "latency", "launch", "tensor"};
template <> inline constexpr std::array enumNames<CodeKind>{"source", "machine"};
template <> inline constexpr std::array enumNames<CodeChoice>{"auto", "machine", "source"};
template <> inline constexpr std::array enumNames<Compiler>{"nvcc", "clang"};
template <>
inline constexpr std::array enumNames<LaunchOrigin>{"recording", "command-line", "configuration",
                                                    "host-code", "triton-cache", "assumption"};
template <>
inline constexpr auto enumNames<Check> = [] {
  std::array<const char *, checks.size()> names{};
  for (size_t i = 0; i < checks.size(); ++i)
    names[i] = checks[i].name;
  return names;
}();

template <class Enum> llvm::StringRef nameOf(Enum value) {
  return enumNames<Enum>[static_cast<size_t>(value)];
}

template <class Enum> std::optional<Enum> fromName(llvm::StringRef name) {
  for (size_t i = 0; i < enumNames<Enum>.size(); ++i)
    if (name == enumNames<Enum>[i])
      return static_cast<Enum>(i);
  return std::nullopt;
}

} // namespace warplint
