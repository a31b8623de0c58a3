#include "project/comments/directives.h"

#include "support/inputs.h"
#include "support/lines.h"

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
  if (text.substr(2).ltrim().starts_with(ownWord) &&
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

bool mayHoldOne(llvm::StringRef text) {
  return text.contains(suppressWord) || text.contains(ownWord);
}

std::vector<Directive> findInPython(const Lines &lines, const std::string &path) {
  std::vector<Directive> directives;
  for (unsigned line = 1; line <= lines.count(); ++line)
    if (size_t at = lines[line].find('#'); at != llvm::StringRef::npos)
      readComment(lines[line].substr(at),
                  {.location = {path, line, static_cast<unsigned>(at) + 1, line},
                   .firstLine = line,
                   .lastLine = line},
                  lines[line].ltrim().starts_with("#"), directives);
  return directives;
}

} // namespace

std::vector<Directive> findDirectives(llvm::StringRef text,
                                      llvm::function_ref<Location(size_t, size_t)> locate) {
  if (!mayHoldOne(text))
    return {};
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(true);

  std::vector<Directive> directives;
  std::vector<unsigned> conditionals{0};
  bool followsHash = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    size_t end = lexer.getBufferLocation() - text.begin(), begin = end - token.getLength();
    llvm::StringRef spelling = text.slice(begin, end);
    if (followsHash && spelling.starts_with("if"))
      conditionals.push_back(locate(begin, end).line);
    else if (followsHash && spelling == "endif" && conditionals.size() > 1)
      conditionals.pop_back();
    followsHash = token.is(tok::hash) && token.isAtStartOfLine();
    if (token.isNot(tok::comment) || !mayHoldOne(spelling))
      continue;
    Location location = locate(begin, end);
    readComment(spelling,
                {.location = location,
                 .firstLine = location.line,
                 .lastLine = location.line,
                 .conditionalLine = conditionals.back()},
                token.isAtStartOfLine(), directives);
  }
  return directives;
}

std::vector<Directive> readDirectives(const std::string &path) {
  auto file = readInput(path);
  if (!file)
    return {};
  Lines lines((*file)->getBuffer());
  if (path.ends_with(".py"))
    return findInPython(lines, path);
  unsigned line = 1;
  auto advanceTo = [&](size_t offset) {
    while (line < lines.count() && lines.offsetOf(line + 1, 1) <= offset)
      ++line;
    return std::pair<unsigned, unsigned>(line, offset - lines.offsetOf(line, 1) + 1);
  };
  return findDirectives((*file)->getBuffer(), [&](size_t begin, size_t end) {
    Location location{path};
    std::tie(location.line, location.column) = advanceTo(begin);
    std::tie(location.endLine, location.endColumn) = advanceTo(end);
    return location;
  });
}

} // namespace warplint
