#include "support/kernel_pattern.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace warplint {
namespace {

std::string withoutSpaces(llvm::StringRef text) {
  std::string packed = text.str();
  std::erase(packed, ' ');
  return packed;
}

} // namespace

bool matchesKernel(llvm::StringRef pattern, llvm::StringRef name, llvm::StringRef symbol) {
  std::string wanted = withoutSpaces(pattern);
  auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(wanted));
  auto matches = [&](llvm::StringRef text) {
    return text == wanted || (glob && glob->match(text));
  };
  std::string packed = withoutSpaces(name);
  for (llvm::StringRef rest = packed; !rest.empty();) {
    llvm::StringRef plain = rest.split('<').first;
    if (matches(rest) || matches(plain))
      return true;
    rest = plain.contains("::") ? rest.split("::").second : "";
  }
  return !symbol.empty() && matches(symbol);
}

bool passesFilter(llvm::ArrayRef<std::string> patterns, llvm::StringRef name,
                  llvm::StringRef symbol) {
  return patterns.empty() || llvm::any_of(patterns, [&](llvm::StringRef pattern) {
           return matchesKernel(pattern, name, symbol);
         });
}

} // namespace warplint
