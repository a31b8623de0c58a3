#include "support/wording.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace warplint {

std::string withCommas(uint64_t number) { return llvm::formatv("{0:N}", number); }

std::string decimal(double number) {
  std::string text = llvm::formatv("{0:F2}", number);
  return llvm::StringRef(text).rtrim('0').rtrim('.').str();
}

std::string counted(double number, llvm::StringRef noun, llvm::StringRef plural) {
  std::string text = number == std::floor(number) && number < 0x1p63
                         ? withCommas(static_cast<uint64_t>(number))
                         : decimal(number);
  return text + " " + (text == "1" ? noun.str() : plural.empty() ? noun.str() + "s" : plural.str());
}

std::string inQuotes(llvm::StringRef name) { return "'" + name.str() + "'"; }

std::string shortName(llvm::StringRef name) {
  constexpr size_t longest = 80;
  if (name.size() <= longest)
    return name.str();
  std::string text;
  size_t firstComma = std::string::npos;
  int depth = 0;
  for (char c : name) {
    depth -= c == '>';
    if (depth <= 1)
      text += c;
    if (c == ',' && depth == 1)
      firstComma = std::min(firstComma, text.size());
    if (c == '<' && ++depth == 2)
      text += "...";
  }
  return text.size() <= longest || firstComma == std::string::npos
             ? text
             : text.substr(0, firstComma) + " ...>";
}

std::string listed(llvm::ArrayRef<std::string> items) {
  std::string text;
  for (size_t n = 0; n < items.size(); ++n)
    text += (n == 0 ? "" : n + 1 == items.size() ? " and " : ", ") + items[n];
  return text;
}

std::string shapeText(llvm::ArrayRef<uint32_t> extents) {
  while (extents.size() > 1 && extents.back() == 1)
    extents = extents.drop_back();
  std::string text;
  for (uint32_t extent : extents)
    text += (text.empty() ? "" : "x") + std::to_string(extent);
  return text;
}

} // namespace warplint
