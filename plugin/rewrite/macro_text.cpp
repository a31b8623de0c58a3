#include "plugin/rewrite/macro_text.h"

#include "plugin/rewrite/code.h"
#include "plugin/rewrite/style.h"
#include "plugin/rewrite/words.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace warplint {
namespace {

constexpr size_t mostTokens = 128;
constexpr unsigned deepestMacro = 8;

struct Piece {
  std::string text;
  bool followsSpace = false;
};

using Pieces = std::vector<Piece>;

class Expander {
public:
  Expander(Preprocessor &preprocessor, SourceLocation use) : preprocessor(preprocessor), use(use) {}

  Pieces spell(llvm::ArrayRef<Token> tokens) const {
    Pieces pieces;
    for (const Token &token : tokens)
      pieces.push_back(
          {preprocessor.getSpelling(token), token.hasLeadingSpace() || token.isAtStartOfLine()});
    return pieces;
  }

  /// Adds `rest` to `result`. Returns false if it cannot be written out.
  bool expand(llvm::ArrayRef<Piece> rest, unsigned depth = 0) {
    while (!rest.empty()) {
      const Piece &first = rest.consume_front();
      const MacroInfo *macro = macroNamed(first.text);
      if (first.text.starts_with('#') || result.size() > mostTokens || depth > deepestMacro)
        return false;
      if (!macro || !readsThread(*macro)) {
        result.push_back(first);
        continue;
      }
      std::vector<Pieces> arguments;
      if (macro->isFunctionLike() && (macro->isVariadic() || !takeArguments(rest, arguments) ||
                                      arguments.size() < macro->getNumParams()))
        return false;
      Pieces body = bodyOf(*macro, arguments);
      body.front().followsSpace = first.followsSpace;
      if (!expand(body, depth + 1))
        return false;
    }
    return true;
  }

  Pieces result;

private:
  const MacroInfo *macroNamed(StringRef name) const {
    return preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(name), use)
        .getMacroInfo();
  }

  bool readsThread(const MacroInfo &macro, unsigned depth = 0) const {
    return depth < deepestMacro &&
           llvm::any_of(
               macro.tokens(),
               [&](const Token &token) {
                 StringRef name =
                     token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
                 const MacroInfo *inner = name.empty() ? nullptr : macroNamed(name);
                 return isThreadVariable(name) || (inner && readsThread(*inner, depth + 1));
               });
  }

  static bool takeArguments(llvm::ArrayRef<Piece> &rest, std::vector<Pieces> &arguments) {
    for (int depth = 0; !rest.empty() && (depth > 0 || rest.front().text == "(");) {
      const Piece &piece = rest.consume_front();
      depth += (piece.text == "(") - (piece.text == ")");
      if (depth == 0)
        return true;
      if (depth == 1 && (piece.text == "(" || piece.text == ","))
        arguments.emplace_back();
      else
        arguments.back().push_back(piece);
    }
    return false;
  }

  Pieces bodyOf(const MacroInfo &macro, llvm::ArrayRef<Pieces> arguments) const {
    Pieces body;
    for (auto [token, piece] : llvm::zip(macro.tokens(), spell(macro.tokens()))) {
      int number =
          token.is(tok::identifier) ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
      if (number < 0) {
        body.push_back(piece);
      } else if (!arguments[number].empty()) {
        llvm::append_range(body, arguments[number]);
        body[body.size() - arguments[number].size()].followsSpace = piece.followsSpace;
      }
    }
    return body;
  }

  Preprocessor &preprocessor;
  SourceLocation use;
};

} // namespace

std::optional<std::string> writtenOut(SourceRange tokens, Preprocessor &preprocessor,
                                      llvm::function_ref<std::string(StringRef)> rename) {
  Expander expander(preprocessor, tokens.getBegin());
  if (!expander.expand(expander.spell(tokensIn(tokens, preprocessor))))
    return std::nullopt;
  const Pieces &all = expander.result;
  auto at = [&](size_t number) -> StringRef {
    return number < all.size() ? StringRef(all[number].text) : "";
  };
  std::string text;
  int depth = 0;
  for (size_t number = 0; number < all.size(); ++number) {
    if (number != 0 && (all[number].followsSpace || (depth == 0 && at(number - 1) == ";")))
      text += depth == 0 && at(number - 1) == ";" ? '\n' : ' ';
    if (isThreadVariable(at(number)) && at(number + 1) == ".") {
      std::string value = rename((at(number) + "." + at(number + 2)).str());
      bool isTerm = llvm::is_contained({"+", "=", "+=", "("}, at(number - 1)) &&
                    llvm::is_contained({"+", ";", ",", ")"}, at(number + 3));
      text += isTerm ? asFactor(value) : asOperand(value);
      number += 2;
    } else if (at(number) == "(" && at(number + 2) == ")" &&
               llvm::is_contained({"<", "<=", "="}, at(number - 1)) &&
               llvm::is_contained({";", ","}, at(number + 3)) &&
               !preprocessor.isMacroDefined(at(number + 1))) {
      // One word needs no parentheses.
      text += at(number + 1);
      number += 2;
    } else {
      depth += (at(number) == "(") - (at(number) == ")");
      text += at(number);
    }
  }
  return text;
}

} // namespace warplint
