#include "plugin/rewrite/draft.h"

#include "plugin/rewrite/form_reader.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace warplint {
namespace {

/// Moves all lines but the first from the indentation `from` to `to`. A directive at the margin
/// stays.
std::string reindented(StringRef text, StringRef from, StringRef to) {
  Lines lines;
  for (StringRef line : llvm::split(text, '\n')) {
    bool stays = lines.empty() || line.empty();
    if (!stays)
      line.consume_front(from);
    lines.push_back((stays ? "" : to.str()) + line.str());
  }
  return llvm::join(lines, "\n");
}

llvm::Regex wordPattern(StringRef word) {
  return llvm::Regex("(^|[^[:alnum:]_.])" + llvm::Regex::escape(word) + "([^[:alnum:]_]|$)");
}

bool namesVariable(StringRef text, StringRef word) { return wordPattern(word).match(text); }

const Stmt &unhinted(const Stmt &statement) {
  const auto *hinted = dyn_cast<AttributedStmt>(&statement);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the syntax tree owns statements.
  return hinted ? *hinted->getSubStmt() : statement;
}

/// The `//` lines just above `start`, which begins its line, and which moves to the first of them.
Lines takeCommentAbove(SourceLocation &start, const SourceManager &sources) {
  auto [file, offset] = sources.getDecomposedLoc(start);
  StringRef text = sources.getBufferData(file);
  Lines lines;
  for (StringRef earlier = text.take_front(offset).rsplit('\n').first; earlier.contains('\n');) {
    auto [rest, line] = earlier.rsplit('\n');
    if (!line.ltrim().starts_with("//"))
      break;
    lines.insert(lines.begin(), line.trim().str());
    start = sources.getComposedLoc(file, line.ltrim().begin() - text.begin());
    earlier = rest;
  }
  return lines;
}

llvm::SmallVector<StringRef> splitLines(StringRef text) {
  llvm::SmallVector<StringRef> lines;
  do {
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
    text = text.substr(lines.back().size());
  } while (!text.empty());
  return lines;
}

/// Calls `change` with each part of `before` that differs, and what stands for it in `after`. Lines
/// that both have, in their order, stay out, so that an edit is no larger than it must be.
void forEachChange(StringRef before, StringRef after,
                   llvm::function_ref<void(StringRef, StringRef)> change) {
  auto old = splitLines(before), fresh = splitLines(after);
  size_t from = 0, to = 0;
  auto flush = [&](size_t oldEnd, size_t freshEnd) {
    if (before.slice(from, oldEnd) != after.slice(to, freshEnd))
      change(before.slice(from, oldEnd), after.slice(to, freshEnd));
  };
  const auto *next = fresh.begin();
  for (StringRef line : old) {
    const auto *same = std::find(next, std::as_const(fresh).end(), line);
    if (same == fresh.end() || !line.ends_with("\n") || line.trim(" \t\r\n{}").empty())
      continue;
    flush(line.begin() - before.begin(), same->begin() - after.begin());
    from = line.end() - before.begin();
    to = same->end() - after.begin();
    next = same + 1;
  }
  flush(before.size(), after.size());
}

} // namespace

const SourceManager &Draft::sources() const { return proof.subject.ast.getSourceManager(); }

bool Draft::isWritten(const Stmt &node) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(node.getSourceRange()), sources(),
                                  proof.subject.ast.getLangOpts())
      .isValid();
}

const Expr &Draft::withParentheses(const Expr &node, const Code &code) const {
  const Expr *whole = &node;
  while (const auto *outer = dyn_cast_or_null<ParenExpr>(code.parentOf(*whole)))
    if (whole = outer; isWritten(*whole))
      break;
  return *whole;
}

Draft::Span Draft::spanOf(SourceRange tokens) {
  CharSourceRange characters = Editor(proof).charactersOf(tokens);
  return {characters.getBegin(), characters.getEnd()};
}

Draft::Span Draft::spanOfStatement(const Stmt &statement) {
  const auto *hinted = dyn_cast<AttributedStmt>(&statement);
  SourceRange tokens = unhinted(statement).getSourceRange();
  // A macro that has been written out may have had several statements.
  if (!isWritten(unhinted(statement)) && isInReplaced(tokens.getBegin()))
    tokens = sources().getExpansionRange(tokens).getAsRange();
  Span span = spanOf(tokens);
  if (span.begin.isInvalid())
    return span;
  if (hinted) {
    SourceLocation hint = sources().getExpansionLoc(hinted->getBeginLoc());
    unsigned column = sources().getSpellingColumnNumber(hint) - 1;
    SourceLocation line =
        hint.getLocWithOffset(static_cast<int>(indentationAt(hint, sources()).size() - column));
    span.begin = *sources().getCharacterData(line) == '#' ? line : hint;
  }
  StringRef rest = sources().getCharacterData(span.end);
  const char *end = rest.begin();
  if (rest.ltrim().starts_with(";") && end[-1] != ';')
    rest = rest.ltrim().drop_front();
  if (StringRef line = rest.take_until([](char c) { return c == '\r' || c == '\n'; });
      line.ltrim().starts_with("//") && !line.ends_with("\\"))
    rest = rest.substr(line.size());
  span.end = span.end.getLocWithOffset(static_cast<int>(rest.begin() - end));
  return span;
}

StringRef Draft::original(Span span) const {
  return {sources().getCharacterData(span.begin),
          span.end.getRawEncoding() - span.begin.getRawEncoding()};
}

std::string Draft::text(Span span) const {
  if (span.begin.isInvalid() || span.end.isInvalid() || span.end < span.begin)
    return "";
  std::string result;
  SourceLocation at = span.begin;
  for (const auto &[inner, replacement] : replaced)
    if (!(inner.begin < span.begin) && !(span.end < inner.end)) {
      result.append(original({at, inner.begin})).append(replacement);
      at = inner.end;
    }
  result.append(original({at, span.end}));
  std::erase(result, '\r');
  return result;
}

std::string Draft::lines(const Stmt &first, const Stmt &last) {
  Span span{spanOfStatement(first).begin, spanOfStatement(last).end};
  return reindented(text(span), indentationAt(unhinted(first).getBeginLoc(), sources()), "");
}

std::string Draft::inside(const Stmt &body) {
  const auto *block = dyn_cast<CompoundStmt>(&body);
  if (!block || block->body_empty())
    return block ? "" : lines(body, body);
  std::string all = text({spanOf(block->getLBracLoc()).end, spanOf(block->getRBracLoc()).begin});
  return reindented(StringRef(all).trim(),
                    indentationAt(unhinted(*block->body_front()).getBeginLoc(), sources()), "");
}

void Draft::replace(Span span, std::string replacement) {
  if (span.begin.isInvalid() || span.end.isInvalid())
    return;
  std::erase_if(replaced, [&](const auto &entry) {
    return !(entry.first.begin < span.begin) && !(span.end < entry.first.end);
  });
  for (const Span &other : llvm::make_first_range(replaced))
    if (other.begin < span.end && span.begin < other.end)
      return proof.refuse(span.begin, "two of its edits overlap");
  replaced[span] = std::move(replacement);
}

void Draft::replaceInside(const CompoundStmt &block, const Lines &lines) {
  replace(
      {spanOf(block.getLBracLoc()).end, spanOf(block.getRBracLoc()).begin},
      reindented("\n" + style.indented(lines), "", indentationAt(block.getRBracLoc(), sources())) +
          "\n" + indentationAt(block.getRBracLoc(), sources()).str());
}

void Draft::rename(Span span, StringRef old, const std::string &name) {
  for (auto &[outer, replacement] : replaced)
    if (!(span.begin < outer.begin) && !(outer.end < span.end)) {
      while (namesVariable(replacement, old))
        replacement = wordPattern(old).sub(llvm::formatv("\\1{0}\\2", name).str(), replacement);
      return;
    }
  replace(span, name);
}

void Draft::substitute(const Expr &node, const std::string &value, const Code &code) {
  const Stmt *user = code.parentOf(node);
  while (isa_and_nonnull<ImplicitCastExpr, MaterializeTemporaryExpr>(user))
    user = code.parentOf(*user);
  const auto *binary = dyn_cast_or_null<BinaryOperator>(user);
  // A macro need not put its argument in parentheses.
  bool isTight = node.getBeginLoc().isMacroID() ||
                 isa_and_nonnull<UnaryOperator, CStyleCastExpr>(user) ||
                 (binary && (binary->isMultiplicativeOp() || binary->getOpcode() == BO_Sub));
  replace(node, isTight ? asOperand(value) : value);
}

void Draft::remove(const Stmt &statement, const Code &code) {
  Span span = spanOfStatement(statement);
  if (span.begin.isInvalid())
    return;
  if (!isa_and_nonnull<CompoundStmt>(code.parentOf(statement)))
    return replace(span, "{}");
  StringRef rest = sources().getCharacterData(span.end);
  if (StringRef next = rest.ltrim(" \t\r");
      next.consume_front("\n") && startsLine(span.begin, sources()))
    span = {
        span.begin.getLocWithOffset(-static_cast<int>(indentationAt(span.begin, sources()).size())),
        span.end.getLocWithOffset(static_cast<int>(next.begin() - rest.begin()))};
  replace(span, "");
}

bool Draft::isGone(const DeclRefExpr &use) const {
  SourceLocation at = sources().getFileLoc(use.getLocation());
  // The name of the variable, or that of the macro which has it.
  StringRef word = StringRef(sources().getCharacterData(at)).take_while([](char c) {
    return isAsciiIdentifierContinue(c);
  });
  return llvm::any_of(replaced, [&](const auto &entry) {
    return !(at < entry.first.begin) && at < entry.first.end && !namesVariable(entry.second, word);
  });
}

void Draft::dropUnused(const FunctionDecl &function, const Code &code, StringRef added) {
  std::vector<const DeclStmt *> declarations;
  walk(function.getBody(), [&](const Stmt &part) {
    if (isa<DeclStmt>(part) && isa_and_nonnull<CompoundStmt>(code.parentOf(part)))
      declarations.push_back(&cast<DeclStmt>(part));
    return !isa<Expr>(part);
  });
  // A use may have moved into the place of other code.
  Lines coming{added.str()};
  llvm::append_range(coming, llvm::make_second_range(replaced));
  for (const Pending &entry : llvm::make_second_range(pending)) {
    const auto &[before, after, condition, last, replacement] = entry.change;
    llvm::append_range(coming, llvm::concat<const std::string>(before, after));
    llvm::append_range(coming, replacement.value_or(Lines()));
    coming.push_back(condition);
  }
  std::string text = llvm::join(coming, "\n");
  for (const DeclStmt *declaration : llvm::reverse(declarations))
    if (llvm::all_of(declaration->decls(), [&](const Decl *decl) {
          const auto *variable = dyn_cast<VarDecl>(decl);
          return variable && variable->getType()->isScalarType() && variable->getInit() &&
                 !variable->getInit()->HasSideEffects(function.getASTContext(), false) &&
                 !code.usesOf(*variable).empty() && !isInReplaced(variable->getLocation()) &&
                 !namesVariable(text, variable->getName()) &&
                 llvm::all_of(code.usesOf(*variable), [&](auto *use) { return isGone(*use); });
        }))
      remove(*declaration, code);
}

bool Draft::isInReplaced(SourceLocation location) const {
  SourceLocation at = sources().getFileLoc(location);
  return llvm::any_of(replaced,
                      [&](auto &it) { return !(at < it.first.begin) && at < it.first.end; });
}

Draft::Surrounding &Draft::around(const Stmt &statement, const Code &code) {
  const Stmt *parent = code.parentOf(statement);
  if (isa_and_nonnull<AttributedStmt>(parent))
    return around(*parent, code);
  pending[&statement].parent = parent;
  return pending[&statement].change;
}

Lines &Draft::prologueOf(const FunctionDecl &function, const Code &code) {
  const Stmt &first = **function.getBody()->child_begin();
  Lines &lines = around(first, code).before;
  pending[&first].isPrologue = true;
  return lines;
}

void Draft::startWith(const Lines &lines, const FunctionDecl &function, const Code &code) {
  Lines &prologue = prologueOf(function, code);
  prologue.insert(prologue.begin(), lines.begin(), lines.end());
}

void Draft::apply(const Stmt &first, const Pending &entry) {
  const auto &[parent, change, isPrologue] = entry;
  const Stmt &last = change.last ? *change.last : first;
  Span span{spanOfStatement(first).begin, spanOfStatement(last).end};
  // A statement that was removed has taken its line along.
  for (const auto &[inner, replacement] : replaced)
    if (!(span.begin < inner.begin) && span.end < inner.end && replacement.empty()) {
      std::string indentation = indentationAt(span.begin, sources()).str();
      return replace(
          inner, indentation + reindented(llvm::join(change.before, "\n"), "", indentation) + "\n");
    }
  if (proof.isRefused() || !parent)
    return proof.refuse(first.getBeginLoc(), "instantiations share the statement to change");
  Lines all = change.before, own = change.replacement.value_or(Lines{lines(first, last)});
  if (!change.condition.empty())
    own = {style.block("if (" + change.condition + ")", own)};
  if (isPrologue && startsLine(span.begin, sources()))
    llvm::append_range(all, takeCommentAbove(span.begin, sources()));
  llvm::append_range(all, llvm::concat<const std::string>(own, change.after));

  SourceLocation start = unhinted(first).getBeginLoc();
  std::string indentation = indentationAt(start, sources()).str();
  std::string code = llvm::join(all, "\n");
  // Both ways start behind the token before, so as to choose the line and its indentation.
  StringRef earlier = sources()
                          .getBufferData(sources().getFileID(span.begin))
                          .take_front(sources().getFileOffset(span.begin));
  if (isa<CompoundStmt>(parent)) {
    span.begin = span.begin.getLocWithOffset(
        -static_cast<int>(earlier.size() - earlier.rtrim(" \t").size()));
    bool isInline = !startsLine(start, sources());
    code.insert(0, isInline ? "\n" : indentation);
    if (isInline && indentation == indentationAt(parent->getBeginLoc(), sources()))
      indentation += style.step;
  } else {
    std::optional<Token> previous = Lexer::findPreviousToken(
        span.begin, sources(), proof.subject.ast.getLangOpts(), /*IncludeComments=*/true);
    bool followsComment =
        !previous || previous->is(tok::comment) || earlier.rtrim().ends_with("unroll");
    span.begin =
        span.begin.getLocWithOffset(-static_cast<int>(earlier.size() - earlier.rtrim().size()));
    indentation = indentationAt(parent->getBeginLoc(), sources());
    code = (followsComment || style.bracesOnOwnLine ? "\n" : " ") + style.braced("", all);
  }
  replace(span, reindented(code, "", indentation));
}

void Draft::settle() {
  std::vector<std::pair<Span, const Stmt *>> order;
  order.reserve(pending.size());
  for (const auto &[first, entry] : pending)
    order.push_back({{spanOfStatement(*first).begin,
                      spanOfStatement(entry.change.last ? *entry.change.last : *first).end},
                     first});
  // Of nested statements the inner starts later.
  llvm::sort(order, [](const auto &a, const auto &b) { return b.first < a.first; });
  for (const Stmt *first : llvm::make_second_range(order))
    if (!proof.isRefused())
      apply(*first, pending[first]);
  for (auto &[function, wrapper] : wrappers) {
    const auto &body = *cast<CompoundStmt>(function->getBody());
    wrapper.start.push_back(inside(body));
    wrapper.before.push_back(style.braced(wrapper.head, wrapper.start));
    replaceInside(body, wrapper.before);
  }
  pending.clear();
  wrappers.clear();
}

bool Draft::changes(Span span) const {
  return llvm::any_of(
      replaced, [&](auto &it) { return span.begin < it.first.end && it.first.begin < span.end; });
}

void Draft::keepOriginal(Span span) {
  std::string old = original(span).str();
  std::erase(old, '\r');
  replace(span, old + "\n\n" + indentationAt(span.begin, sources()).str() + text(span));
}

void Draft::commit(Editor &editor) {
  settle();
  for (const auto &[span, replacement] : replaced) {
    StringRef before = original(span);
    bool hasReturns = sources().getBufferData(sources().getFileID(span.begin)).contains("\r\n");
    std::string after = llvm::join(llvm::split(replacement, '\n'), hasReturns ? "\r\n" : "\n");
    forEachChange(before, after, [&, start = span.begin](StringRef old, StringRef fresh) {
      SourceLocation begin = start.getLocWithOffset(static_cast<int>(old.begin() - before.begin()));
      editor.add(CharSourceRange::getCharRange(
                     begin, begin.getLocWithOffset(static_cast<int>(old.size()))),
                 fresh.str());
    });
  }
}

} // namespace warplint
