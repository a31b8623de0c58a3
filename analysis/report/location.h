#pragma once

#include <compare>
#include <string>

namespace warplint {

/// A place in a source file. Lines and columns start at 1, and columns count bytes.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// One past the last byte of the range that starts here; 0 when only the point is known.
  unsigned endLine = 0;
  unsigned endColumn = 0;

  auto operator<=>(const Location &) const = default;
};

} // namespace warplint
