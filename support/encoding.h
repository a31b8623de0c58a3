#pragma once

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Error.h>

namespace warplint {

/// PowerShell and Visual Studio write UTF-16, of which a reader of UTF-8 reports only nonsense.
inline llvm::Error refuseUtf16(llvm::StringRef text) {
  bool startsWithAscii = text.size() >= 2 && (text[0] == '\0') != (text[1] == '\0');
  if (startsWithAscii || llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return llvm::createStringError("the file is in UTF-16; save it as UTF-8");
  return llvm::Error::success();
}

} // namespace warplint
