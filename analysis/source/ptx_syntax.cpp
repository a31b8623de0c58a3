#include "analysis/source/ptx_syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// LLVM writes braces as "$(" and "$)", and may wrap an operand's number: "${0}".
std::string plainText(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    if (text.consume_front("//")) {
      text = text.drop_until([](char c) { return c == '\n'; });
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.consume_front("${")) {
      plain += "$" + text.take_while(isDigit).str();
      text = text.split('}').second;
    } else if (text.consume_front("$(")) {
      plain += '{';
    } else if (text.consume_front("$)")) {
      plain += '}';
    } else {
      plain += text.front();
      text = text.drop_front();
    }
  }
  return plain;
}

StringRef takeWord(StringRef &text) {
  StringRef word = text.take_until([](char c) { return isSpace(c) || c == '{' || c == '['; });
  text = text.drop_front(word.size()).ltrim();
  return word;
}

SmallVector<std::string, 4> splitOperands(StringRef text) {
  SmallVector<std::string, 4> operands(text.empty() ? 0 : 1);
  int depth = 0;
  for (char c : text) {
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    if (c == ',' && depth == 0)
      operands.emplace_back();
    else if (!isSpace(c))
      operands.back() += c;
  }
  return operands;
}

} // namespace

bool PtxStatement::has(StringRef word) const { return is_contained(words, word); }

unsigned PtxStatement::typeBits() const {
  for (StringRef word : reverse(drop_begin(words))) {
    unsigned pack = word.consume_back("x2") ? 2 : 1, bits = 0;
    StringRef kind = word.take_until(isDigit);
    if (is_contained({"b", "u", "s", "f", "bf"}, kind) &&
        !word.drop_front(kind.size()).getAsInteger(10, bits) &&
        is_contained({8U, 16U, 32U, 64U, 128U}, bits))
      return bits * pack;
  }
  return 0;
}

unsigned PtxStatement::bytes() const {
  return typeBits() / 8 * (has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1);
}

std::vector<PtxStatement> parsePtx(StringRef text) {
  std::string plain = plainText(text);
  std::vector<PtxStatement> statements;
  for (StringRef line : split(plain, ';')) {
    PtxStatement statement;
    line = line.ltrim(" \t\r\n{}").rtrim();
    StringRef word = takeWord(line);
    while (word.ends_with(":")) {
      line = line.ltrim(" \t\r\n{}");
      word = takeWord(line);
    }
    if (word.consume_front("@")) {
      statement.isGuardNegated = word.consume_front("!");
      statement.guard = word.str();
      word = takeWord(line);
    }
    if (word.empty() || word.starts_with("."))
      continue;
    for (StringRef part : split(word, '.')) {
      statement.words.push_back(part.split("::").first.str());
      if (part.contains("::"))
        statement.qualifiers.push_back(part.split("::").second.str());
    }
    statement.operands = splitOperands(line);
    statements.push_back(std::move(statement));
  }
  return statements;
}

} // namespace warplint::engine
