#include "support/printable.h"

#include "support/json.h"

#include <llvm/Support/ConvertUTF.h>

namespace warplint {
namespace {

/// The C1 controls, the separators of lines and paragraphs, and Unicode's Bidi_Control.
bool steers(llvm::UTF32 c) {
  return (c >= 0x80 && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

} // namespace

std::string printable(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  std::string valid = validUtf8(text);
  std::string shown;
  const llvm::UTF8 *end = llvm::StringRef(valid).bytes_end();
  for (const llvm::UTF8 *at = llvm::StringRef(valid).bytes_begin(); at != end;) {
    const llvm::UTF8 *start = at;
    llvm::UTF32 c = 0;
    llvm::convertUTF8Sequence(&at, end, &c, llvm::lenientConversion);
    if ((c < ' ' && c != '\t') || c == 0x7f)
      shown += ' ';
    else if (steers(c))
      shown += "\uFFFD";
    else
      shown.append(start, at);
  }
  return shown;
}

} // namespace warplint
