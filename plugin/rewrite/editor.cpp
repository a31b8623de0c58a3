#include "plugin/rewrite/editor.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace warplint {

CharSourceRange Editor::charactersOf(SourceRange tokens) {
  const ASTContext &ast = proof.subject.ast;
  CharSourceRange characters = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens),
                                                        ast.getSourceManager(), ast.getLangOpts());
  if (characters.isInvalid())
    proof.refuse(tokens.getBegin(), "a macro hides the text to change");
  return characters;
}

std::string Editor::textOf(SourceRange tokens) {
  const ASTContext &ast = proof.subject.ast;
  StringRef text =
      Lexer::getSourceText(charactersOf(tokens), ast.getSourceManager(), ast.getLangOpts());
  if (text.contains('#'))
    proof.refuse(tokens.getBegin(), "a directive stands within the text to change");
  return text.str();
}

std::string Editor::factorOf(const Expr &expression) {
  std::string text = textOf(expression.getSourceRange());
  const Expr *written = expression.IgnoreImplicit();
  const auto *binary = dyn_cast<BinaryOperator>(written);
  bool isLoose = isa<AbstractConditionalOperator, CXXOperatorCallExpr>(written) ||
                 (binary && !binary->isMultiplicativeOp());
  return isLoose ? "(" + text + ")" : text;
}

void Editor::replace(SourceRange tokens, const std::string &text) {
  add(charactersOf(tokens), text);
}

void Editor::insertBefore(SourceLocation token, const std::string &text) {
  if (!token.isFileID())
    proof.refuse(token, "a macro hides the text to change");
  add(CharSourceRange::getCharRange(token, token), text);
}

/// What parts the statement at `start` from the one before: a line's end and its indentation, or a
/// space. A `#pragma` belongs to its statement, so `start` moves to the `#`.
std::string Editor::separatorBefore(SourceLocation &start) const {
  const SourceManager &sources = proof.subject.ast.getSourceManager();
  start = sources.getExpansionLoc(start);
  auto [file, offset] = sources.getDecomposedLoc(start);
  StringRef text = sources.getBufferData(file);
  size_t lineEnd = text.rfind('\n', offset);
  StringRef before = text.slice(lineEnd + 1, offset);
  StringRef written = before.ltrim();
  if (lineEnd == StringRef::npos || (!written.empty() && !written.starts_with("#")))
    return " ";
  start = start.getLocWithOffset(-static_cast<int>(written.size()));
  return (text.take_front(lineEnd).ends_with("\r") ? "\r\n" : "\n") +
         before.drop_back(written.size()).str();
}

void Editor::replaceCharacter(SourceLocation at, const std::string &text) {
  add(CharSourceRange::getCharRange(at, at.getLocWithOffset(1)), text);
}

void Editor::declareBefore(SourceLocation start, llvm::ArrayRef<std::string> lines) {
  const ASTContext &ast = proof.subject.ast;
  const SourceManager &sources = ast.getSourceManager();
  auto [file, offset] = sources.getDecomposedLoc(start);
  StringRef text = sources.getBufferData(file);
  auto lineStart = [&](size_t at) { return text.rfind('\n', at) + 1; };
  // The comments and pragmas just above a declaration belong to it.
  size_t top = lineStart(offset);
  StringRef indentation = text.slice(top, offset);
  bool startsLine = indentation.ltrim("\xEF\xBB\xBF \t").empty();
  while (startsLine && top > 0) {
    size_t above = lineStart(top - 1);
    StringRef line = text.slice(above, top).trim();
    size_t opening = line.ends_with("*/") ? text.take_front(top).rfind("/*") : StringRef::npos;
    if (opening != StringRef::npos && text.slice(lineStart(opening), opening).trim().empty())
      top = lineStart(opening);
    else if (line.starts_with("//") || line.starts_with("#pragma nv_exec"))
      top = above;
    else
      break;
  }
  if (top == 0 && text.starts_with("\xEF\xBB\xBF"))
    top = 3;
  std::string end = text.contains("\r\n") ? "\r\n" : "\n", all = startsLine ? "" : end;
  std::string joined = llvm::join(lines, "\n");
  for (StringRef line : llvm::split(joined, '\n'))
    all.append(startsLine ? indentation.ltrim("\xEF\xBB\xBF") : "").append(line).append(end);
  insertBefore(startsLine ? sources.getComposedLoc(file, top) : start, all + end);
}

void Editor::insertAfter(const VarDecl &variable, llvm::ArrayRef<std::string> lines) {
  // The declarators of one declaration share its start.
  SourceRange whole = variable.getSourceRange();
  for (const Decl *next = variable.getNextDeclInContext();
       next && next->getBeginLoc() == variable.getBeginLoc(); next = next->getNextDeclInContext())
    whole.setEnd(next->getEndLoc());
  insertAfter(whole, lines);
}

void Editor::insertAfter(SourceRange statement, llvm::ArrayRef<std::string> lines) {
  const ASTContext &ast = proof.subject.ast;
  const SourceManager &sources = ast.getSourceManager();
  SourceLocation start = statement.getBegin();
  std::string separator = separatorBefore(start);
  SourceLocation last = sources.getExpansionRange(statement.getEnd()).getEnd();
  // The range of an expression leaves out its semicolon.
  SourceLocation end = Lexer::findLocationAfterToken(last, tok::semi, sources, ast.getLangOpts(),
                                                     /*SkipTrailingWhitespaceAndNewLine=*/false);
  if (end.isInvalid() && StringRef(";}").contains(*sources.getCharacterData(last)))
    end = last.getLocWithOffset(1);
  if (end.isInvalid())
    return proof.refuse(last, "a macro hides the end of the statement");
  // A comment stays with its line.
  StringRef rest = StringRef(sources.getCharacterData(end)).take_until([](char c) {
    return c == '\r' || c == '\n';
  });
  if (separator != " " && rest.ltrim().starts_with("//") && !rest.ends_with("\\"))
    end = end.getLocWithOffset(static_cast<int>(rest.size()));
  insertBefore(end, separator + llvm::join(lines, separator));
}

void Editor::requireWritten(llvm::ArrayRef<SourceLocation> tokens, const llvm::Twine &what) {
  const SourceManager &sources = proof.subject.ast.getSourceManager();
  // Tokens of one argument went through the same uses of macros' parameters.
  auto wayOf = [&](SourceLocation token) {
    llvm::SmallVector<SourceLocation> way;
    for (; sources.isMacroArgExpansion(token); token = sources.getImmediateSpellingLoc(token))
      way.push_back(sources.getImmediateExpansionRange(token).getBegin());
    return token.isFileID() ? std::optional(way) : std::nullopt;
  };
  for (SourceLocation token : tokens)
    if (!wayOf(token) || wayOf(token) != wayOf(tokens.front()))
      proof.refuse(token, "a macro builds " + what + ", and may serve other code too");
}

void Editor::requireWritten(const CUDAKernelCallExpr &launch) {
  requireWritten(
      {launch.getCallee()->IgnoreParenImpCasts()->getExprLoc(), launch.getConfig()->getRParenLoc()},
      "this launch");
}

void Editor::add(CharSourceRange characters, const std::string &text) {
  const SourceManager &sources = proof.subject.ast.getSourceManager();
  SourceLocation start = characters.getBegin();
  if (proof.isRefused())
    return;
  if (sources.isInSystemHeader(start))
    return proof.refuse(start, "the text to change is in a system header");
  PresumedLoc begin = sources.getPresumedLoc(start, /*UseLineDirectives=*/false);
  PresumedLoc end = sources.getPresumedLoc(characters.getEnd(), /*UseLineDirectives=*/false);
  // The findings of a file with #line directives stand in another.
  if (begin.isInvalid() || sources.getPresumedLineNumber(start) != begin.getLine())
    return proof.refuse(start, "the file is generated");
  proof.subject.files.remember(start);
  Location range{proof.subject.files.absolute(begin.getFilename()), begin.getLine(),
                 begin.getColumn(), end.getLine(), end.getColumn()};
  add({range, text});
}

void Editor::add(const Edit &edit) {
  auto same = llvm::find_if(edits, [&](const Edit &it) { return it.range == edit.range; });
  if (same == edits.end())
    edits.push_back(edit);
  else if (same->text != edit.text)
    proof.refuse(proof.subject.files.find(edit.range),
                 "the instantiations of this text need different edits");
}

void Editor::take(const Editor &other) {
  for (const Edit &edit : other.edits)
    add(edit);
}

Rewrite Editor::finish(std::string action, bool affectsAllKernels) {
  if (edits.empty())
    proof.refuse({}, "there is nothing to change");
  if (proof.isRefused())
    return {.action = std::move(action), .refusal = proof.refusal};
  llvm::sort(edits, [](const Edit &a, const Edit &b) { return a.range < b.range; });
  // An insertion where a replacement starts becomes part of it.
  std::vector<Edit> joined;
  for (Edit &edit : edits) {
    if (const Location *last = joined.empty() ? nullptr : &joined.back().range;
        last && last->file == edit.range.file &&
        std::pair(edit.range.line, edit.range.column) < std::pair(last->endLine, last->endColumn))
      return {.action = std::move(action), .refusal = Note{edit.range, "two of its edits overlap"}};
    if (!joined.empty() &&
        joined.back().range == Location{edit.range.file, edit.range.line, edit.range.column,
                                        edit.range.line, edit.range.column}) {
      edit.text.insert(0, joined.back().text);
      joined.pop_back();
    }
    joined.push_back(std::move(edit));
  }
  return {.action = std::move(action),
          .edits = std::move(joined),
          .unsafe = proof.unsafe,
          .affectsAllKernels = affectsAllKernels,
          .restsOnLaunches = proof.needsAllLaunches};
}

SourceLocation startOfOutermost(const Decl &decl, bool pastNamespaces) {
  const Decl *outer = &decl;
  if (const auto *function = dyn_cast<FunctionDecl>(outer);
      function && function->getTemplateInstantiationPattern())
    outer = function->getTemplateInstantiationPattern();
  for (const DeclContext *around = outer->getLexicalDeclContext();
       around && !around->isTranslationUnit() && (pastNamespaces || !around->isNamespace());
       around = outer->getLexicalDeclContext())
    outer = cast<Decl>(around);
  if (const TemplateDecl *described = outer->getDescribedTemplate())
    outer = described;
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  SourceLocation start = sources.getExpansionLoc(outer->getBeginLoc());
  // The range of a declaration may leave out `__global__` and its like.
  for (const Attr *attribute : outer->attrs())
    if (SourceLocation at = sources.getExpansionLoc(attribute->getLocation());
        !attribute->isInherited() && !attribute->isImplicit() &&
        sources.getFileID(at) == sources.getFileID(start))
      start = std::min(start, at);
  return start;
}

SourceLocation startOfName(const FunctionDecl &kernel) {
  return kernel.getQualifier() ? kernel.getQualifierLoc().getBeginLoc() : kernel.getLocation();
}

std::string plainName(StringRef name) {
  std::string plain;
  int depth = 0;
  for (char c : name) {
    depth += (c == '<') - (c == '>');
    if (depth == 0 && (c == ':' || c == ' '))
      plain.clear();
    else if (depth == 0 && c != '>')
      plain += c;
  }
  return plain;
}

} // namespace warplint
