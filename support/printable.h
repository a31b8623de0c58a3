#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint {

/// `text` made safe to show, character for character: valid UTF-8 with no byte order mark, spaces
/// for ASCII's control characters other than tabs, and U+FFFD for all others that steer a terminal
/// or the direction of writing.
std::string printable(llvm::StringRef text);

} // namespace warplint
