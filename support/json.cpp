#include "support/json.h"

#include "support/encoding.h"

#include <llvm/Support/JSON.h>

namespace warplint {

constexpr int maxJsonDepth = 64;

bool isTooDeepForJson(llvm::StringRef text) {
  int depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size() && depth <= maxJsonDepth; ++at) {
    if (text[at] == '"')
      isInString = !isInString;
    else if (isInString)
      at += text[at] == '\\' ? 1 : 0;
    else
      depth += (text[at] == '[' || text[at] == '{') - (text[at] == ']' || text[at] == '}');
  }
  return depth > maxJsonDepth;
}

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
  if (llvm::Error error = refuseUtf16(text))
    return error;
  text.consume_front("\xEF\xBB\xBF");
  if (isTooDeepForJson(text))
    return llvm::createStringError("JSON nested more than " + llvm::Twine(maxJsonDepth) + " deep");
  return llvm::json::parse(text);
}

std::string validUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace warplint
