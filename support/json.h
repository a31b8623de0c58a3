#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace llvm::json {
class Value;
} // namespace llvm::json

namespace warplint {

/// LLVM's JSON parser recurses without a limit, so deeply nested text would overflow the stack.
bool isTooDeepForJson(llvm::StringRef text);

/// Parses a user's JSON file, which may start with a byte order mark.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

/// `text` with whatever is not UTF-8 replaced, as JSON demands.
std::string validUtf8(llvm::StringRef text);

} // namespace warplint
