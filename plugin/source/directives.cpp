#include "plugin/source/directives.h"

#include "plugin/source/files.h"
#include "support/inputs.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace warplint {
namespace {

constexpr llvm::StringLiteral suppressWord = "NOLINT";
constexpr llvm::StringLiteral ownWord = "warplint:";

std::vector<std::string> patternsOf(llvm::StringRef rest) {
  if (!rest.consume_front("("))
    return {"*"};
  std::vector<std::string> patterns;
  for (llvm::StringRef name : llvm::split(rest.split(')').first, ','))
    patterns.push_back(name.trim().str());
  return patterns;
}

/// Adds what the comment `text` says. `blank` has its place, and governs its line.
void readComment(llvm::StringRef text, Directive blank, bool standsAlone,
                 std::vector<Directive> &directives) {
  unsigned nextLine = blank.location.endLine + 1;
  if (text.drop_front(2).ltrim().starts_with(ownWord) &&
      text.split(ownWord).second.ltrim().take_while(llvm::isAlpha) == "ideal") {
    Directive &ideal = directives.emplace_back(blank);
    ideal.kind = Directive::Kind::Ideal;
    if (standsAlone)
      ideal.firstLine = ideal.lastLine = nextLine;
  }
  if (!text.contains(suppressWord))
    return;
  llvm::StringRef rest = text.split(suppressWord).second;
  llvm::StringRef form = rest.take_while(llvm::isAlnum);
  blank.patterns = patternsOf(rest.drop_front(form.size()));
  if (form == "END") {
    for (Directive &open : llvm::reverse(directives))
      if (open.lastLine == 0 && open.patterns == blank.patterns) {
        open.lastLine = blank.location.line;
        break;
      }
    return;
  }
  if (form == "NEXTLINE")
    blank.firstLine = blank.lastLine = nextLine;
  else if (form == "BEGIN")
    blank.lastLine = 0; // It governs nothing until its end is seen.
  else if (!form.empty())
    return;
  directives.push_back(std::move(blank));
}

} // namespace

std::vector<Directive> findDirectives(const SourceManager &sources, const LangOptions &language,
                                      FileID file) {
  llvm::MemoryBufferRef buffer = sources.getBufferOrFake(file);
  auto mayHoldOne = [](llvm::StringRef text) {
    return text.contains(suppressWord) || text.contains(ownWord);
  };
  if (!mayHoldOne(buffer.getBuffer()))
    return {};

  SourceFiles files(sources, language);
  std::vector<Directive> directives;
  std::vector<unsigned> conditionals{0};
  Lexer lexer(file, buffer, sources, language);
  lexer.SetCommentRetentionState(true);
  bool followsHash = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (followsHash && token.is(tok::raw_identifier)) {
      if (token.getRawIdentifier().starts_with("if"))
        conditionals.push_back(sources.getPresumedLineNumber(token.getLocation()));
      else if (token.getRawIdentifier() == "endif" && conditionals.size() > 1)
        conditionals.pop_back();
    }
    followsHash = token.is(tok::hash) && token.isAtStartOfLine();
    llvm::StringRef text(sources.getCharacterData(token.getLocation()), token.getLength());
    if (token.isNot(tok::comment) || !mayHoldOne(text))
      continue;
    Location location =
        files.locate(CharSourceRange::getCharRange(token.getLocation(), token.getEndLoc()));
    location.file = files.absolute(location.file);
    readComment(text,
                {.location = location,
                 .firstLine = location.line,
                 .lastLine = location.line,
                 .conditionalLine = conditionals.back()},
                token.isAtStartOfLine(), directives);
  }
  return directives;
}

std::vector<Directive> readDirectives(const std::string &path) {
  auto text = readInput(path);
  if (!text)
    return {};
  LangOptions language;
  std::vector<std::string> includes;
  LangOptions::setLangDefaults(language, Language::CUDA, llvm::Triple(), includes);
  SourceManagerForFile file("source.cu", (*text)->getBuffer());
  std::vector<Directive> directives =
      findDirectives(file.get(), language, file.get().getMainFileID());
  for (Directive &directive : directives)
    directive.location.file = path;
  return directives;
}

} // namespace warplint
