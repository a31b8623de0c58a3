#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warplint {

/// The first line of a recording holds both. New fields and types of line keep the version;
/// a change that older readers would misread raises it.
inline constexpr const char *recordingFormat = "warplint-recording";
inline constexpr int recordingVersion = 1;

/// A file's `hash`: 64-bit FNV-1a, in decimal. A byte order mark and carriage returns are left out,
/// so that every checkout of a text gives the same.
inline std::string hashOfSource(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0))
    if (byte != '\r')
      hash = (hash ^ byte) * 0x100000001b3;
  return std::to_string(hash);
}

} // namespace warplint
