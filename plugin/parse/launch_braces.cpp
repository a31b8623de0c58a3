#include "plugin/parse/launch_braces.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace warplint {

void LaunchBraces::operator()(Token &token) {
  bool isFirst = std::exchange(startsArgument, false);
  if (token.is(tok::lesslessless)) {
    depth = 0;
    startsArgument = true;
  } else if (!depth) {
    return;
  } else if (isFirst && token.is(tok::l_brace) && !preprocessor->isBacktrackEnabled()) {
    // The brace comes once more. A tentative parse has cached it as it was, and would see two.
    auto again = std::make_unique<Token[]>(1); // NOLINT(modernize-avoid-c-arrays)
    again[0] = token;
    preprocessor->EnterTokenStream(std::move(again), 1, /*DisableMacroExpansion=*/true,
                                   /*IsReinject=*/true);
    token.setKind(tok::identifier);
    token.setIdentifierInfo(preprocessor->getIdentifierInfo("dim3"));
    ++*depth;
  } else if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
    ++*depth;
  } else if (*depth > 0) {
    *depth -= token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? 1 : 0;
  } else if (token.isOneOf(tok::greatergreatergreater, tok::semi)) {
    depth.reset();
  } else {
    startsArgument = token.is(tok::comma);
  }
}

} // namespace warplint
