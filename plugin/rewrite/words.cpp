#include "plugin/rewrite/words.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace warplint {
namespace {

StringRef nameOf(const Token &token) {
  return token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
}

bool changes(const Token &token) {
  return token.isOneOf(tok::equal, tok::plusequal, tok::minusequal, tok::starequal, tok::slashequal,
                       tok::percentequal, tok::ampequal, tok::pipeequal, tok::caretequal,
                       tok::lesslessequal, tok::greatergreaterequal, tok::plusplus,
                       tok::minusminus);
}

/// Whether what stands in the parentheses after `name` is taken by value.
bool onlyReads(StringRef name) {
  return name.ends_with("printf") || name.starts_with("cuda") ||
         llvm::is_contained(
             {">>>", "assert", "static_assert", "sizeof", "min", "max", "if", "while"}, name);
}

/// Whether a declaration's type may end in `token`.
bool mayEndType(const Token &token) {
  return token.is(tok::raw_identifier) &&
         !llvm::is_contained({"return", "else", "case", "do", "if", "ifdef", "ifndef", "elif",
                              "defined", "endif", "unroll"},
                             nameOf(token));
}

/// Whether `tokens` start with parameters and a body.
bool startsDefinition(llvm::ArrayRef<Token> tokens) {
  int depth = 0;
  for (auto [index, token] : llvm::enumerate(tokens)) {
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (depth <= 0)
      return index > 0 && index + 1 < tokens.size() &&
             tokens[index + 1].isOneOf(tok::l_brace, tok::raw_identifier, tok::arrow);
  }
  return false;
}

} // namespace

std::vector<Token> tokensIn(SourceRange range, const Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  if (range.isInvalid())
    return {};
  range = sources.getExpansionRange(range).getAsRange();
  auto [file, first] = sources.getDecomposedLoc(range.getBegin());
  StringRef text = sources.getBufferOrFake(file).getBuffer();
  unsigned last = sources.getFileID(range.getEnd()) == file ? sources.getFileOffset(range.getEnd())
                                                            : text.size();
  Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), text.begin(),
              text.begin() + std::min<size_t>(first, text.size()), text.end());
  std::vector<Token> tokens;
  Token token;
  for (lexer.LexFromRawLexer(token);
       token.isNot(tok::eof) && sources.getFileOffset(token.getLocation()) <= last;
       lexer.LexFromRawLexer(token))
    tokens.push_back(token);
  return tokens;
}

std::vector<Word> wordsIn(SourceRange range, const Preprocessor &preprocessor) {
  std::vector<Token> tokens = tokensIn(range, preprocessor);
  Token none;
  none.startToken();
  auto at = [&](size_t index) -> const Token & {
    return index < tokens.size() ? tokens[index] : none;
  };
  std::vector<Word> words;
  // What precedes each parenthesis that is open.
  std::vector<StringRef> callees;
  for (auto [index, token] : llvm::enumerate(tokens)) {
    const Token &before = at(index - 1);
    const Token &after = at(index + 1);
    if (token.is(tok::l_paren))
      callees.push_back(before.is(tok::greatergreatergreater) ? ">>>" : nameOf(before));
    else if (token.is(tok::r_paren) && !callees.empty())
      callees.pop_back();
    if (token.isNot(tok::raw_identifier) ||
        (before.isOneOf(tok::period, tok::arrow) && !after.isOneOf(tok::l_paren, tok::less)))
      continue;

    Word word{nameOf(token), token.getLocation()};
    bool followsType = mayEndType(before) || before.isOneOf(tok::star, tok::amp, tok::greater);
    word.mayDefineCode =
        llvm::is_contained({"define", "undef"}, nameOf(before)) ||
        (followsType &&
         !preprocessor.getIdentifierInfo(word.text)->isKeyword(preprocessor.getLangOpts()) &&
         startsDefinition(llvm::ArrayRef(tokens).drop_front(index + 1)));
    word.mayDeclare =
        word.mayDefineCode ||
        (after.is(tok::equal) && (followsType || before.isOneOf(tok::comma, tok::l_brace))) ||
        ((mayEndType(before) || before.is(tok::r_brace)) &&
         after.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::l_square, tok::l_paren));

    size_t end = index + 1;
    while (at(end).is(tok::period) && at(end + 1).is(tok::raw_identifier))
      end += 2;
    bool isBare = before.isOneOf(tok::l_paren, tok::comma, tok::equal) &&
                  at(end).isOneOf(tok::r_paren, tok::comma, tok::semi);
    word.mayChange =
        word.mayDeclare || changes(at(end)) || (end > index + 1 && at(end).is(tok::l_paren)) ||
        before.isOneOf(tok::amp, tok::plusplus, tok::minusminus, tok::greatergreater) ||
        (isBare && (callees.empty() || !onlyReads(callees.back())));
    words.push_back(word);
  }
  return words;
}

/// As in a header without a guard.
static bool repeatsEarlier(const DefMacroDirective &definition, Preprocessor &preprocessor) {
  const auto *earlier = dyn_cast_or_null<DefMacroDirective>(definition.getPrevious());
  const SourceManager &sources = preprocessor.getSourceManager();
  return earlier && sources.getCharacterData(earlier->getLocation()) ==
                        sources.getCharacterData(definition.getLocation());
}

std::vector<SourceRange> macrosNamed(StringRef name, Preprocessor &preprocessor) {
  std::vector<SourceRange> ranges;
  for (const MacroDirective *directive =
           preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo(name));
       directive; directive = directive->getPrevious())
    if (const auto *definition = dyn_cast<DefMacroDirective>(directive)) {
      const MacroInfo &macro = *definition->getInfo();
      // Those that stand in for nvcc's have no text.
      if (!macro.isBuiltinMacro() && macro.getDefinitionEndLoc().isValid() &&
          !preprocessor.getSourceManager().isInSystemHeader(macro.getDefinitionLoc()) &&
          !repeatsEarlier(*definition, preprocessor))
        ranges.emplace_back(macro.getDefinitionLoc(), macro.getDefinitionEndLoc());
    }
  return ranges;
}

} // namespace warplint
