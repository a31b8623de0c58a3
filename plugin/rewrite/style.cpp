#include "plugin/rewrite/style.h"

#include "plugin/rewrite/form_reader.h"
#include "plugin/rewrite/words.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace warplint {
namespace {

StringRef lineUpTo(SourceLocation location, const SourceManager &sources) {
  auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  StringRef text = sources.getBufferData(file).take_front(offset);
  return text.substr(text.rfind('\n') + 1);
}

/// `text` in parentheses, if one of `operators` stands in it outside all brackets.
std::string enclosedFor(StringRef text, StringRef operators) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("->"))
      ++at;
    else if (depth == 0 && operators.contains(text[at]))
      return "(" + text.str() + ")";
    else
      depth += StringRef("([{").contains(text[at]) - StringRef(")]}").contains(text[at]);
  }
  return text.str();
}

} // namespace

Style::Style(llvm::ArrayRef<const FunctionDecl *> functions, Preprocessor &preprocessor)
    : preprocessor(&preprocessor), ast(&functions.front()->getASTContext()) {
  const SourceManager &sources = ast->getSourceManager();
  int snakes = 0, ownLines = 0;
  auto take = [&](const NamedDecl *decl) {
    StringRef name = identifierOf(decl);
    if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->getTypeSourceInfo())
      written.push_back(variable->getTypeSourceInfo());
    if (taken.insert(name).second && isa<VarDecl>(decl) && !isSystem(*decl) && name != name.upper())
      snakes += name.trim('_').contains('_') - (name != name.lower());
  };
  for (const FunctionDecl *function : functions) {
    llvm::for_each(function->parameters(), take);
    walk(function->getBody(), [&](const Stmt &part) {
      if (const auto *name = dyn_cast<DeclRefExpr>(&part))
        take(name->getDecl());
      else if (const auto *declarations = dyn_cast<DeclStmt>(&part))
        for (const Decl *decl : declarations->decls())
          if (const auto *named = dyn_cast<NamedDecl>(decl))
            take(named);
      if (isa<CompoundStmt>(part) && &part != function->getBody())
        ownLines += startsLine(part.getBeginLoc(), sources) ? 1 : -1;
      return true;
    });
    for (const Word &word : wordsIn(function->getSourceRange(), preprocessor))
      taken.insert(word.text);
  }
  isSnakeCase = snakes > 0;
  bracesOnOwnLine = ownLines > 0;
  const auto *body = dyn_cast_or_null<CompoundStmt>(functions.front()->getBody());
  if (body && !body->body_empty())
    if (StringRef inner = indentationAt(body->body_front()->getBeginLoc(), sources);
        inner.consume_front(indentationAt(body->getRBracLoc(), sources)) && !inner.empty())
      step = inner;
}

std::string Style::fresh(StringRef words) {
  std::string stem = isSnakeCase ? words.str() : llvm::convertToCamelFromSnakeCase(words);
  for (unsigned number = 1;; ++number) {
    std::string name = number == 1 ? stem : stem + std::to_string(number);
    const IdentifierInfo *identifier = preprocessor->getIdentifierInfo(name);
    if (!identifier->hadMacroDefinition() && !identifier->isKeyword(ast->getLangOpts()) &&
        ast->getTranslationUnitDecl()->lookup(identifier).empty() && taken.insert(name).second)
      return name;
  }
}

std::string Style::shared(StringRef words) {
  std::string &name = given[words];
  if (name.empty())
    name = fresh(words);
  return name;
}

std::string Style::indented(const Lines &lines) const {
  std::string joined = llvm::join(lines, "\n");
  Lines deeper;
  for (StringRef line : llvm::split(joined, '\n'))
    deeper.push_back(line.trim().empty() ? "" : step + line.str());
  return llvm::join(deeper, "\n");
}

std::string Style::braced(const std::string &head, const Lines &body) const {
  StringRef gap = head.empty() ? "" : bracesOnOwnLine ? "\n" : " ";
  return head + gap.str() + "{\n" + indented(body) + "\n}";
}

std::string Style::block(const std::string &head, const Lines &body) const {
  bool isPlain = body.size() == 1 && StringRef(body[0]).count(';') == 1 &&
                 StringRef(body[0]).ends_with(";") && !StringRef(body[0]).starts_with("if");
  return isPlain ? head + "\n" + indented(body) : braced(head, body);
}

std::string Style::spell(QualType type) const {
  for (QualType at = type.getUnqualifiedType();;) {
    if (const auto *parameter = dyn_cast<SubstTemplateTypeParmType>(at))
      return identifierOf(parameter->getReplacedParameter()).str();
    QualType next = at.getSingleStepDesugaredType(*ast).getUnqualifiedType();
    if (isa<TypedefType, TemplateSpecializationType>(at) || next == at) {
      std::string text = at.getAsString(ast->getPrintingPolicy());
      return StringRef(text).contains('<') ? asDeclared(at).value_or(text) : text;
    }
    at = next;
  }
}

/// Clang prints `acc_type<T>` with the argument of this instantiation.
std::optional<std::string> Style::asDeclared(QualType type) const {
  for (const TypeSourceInfo *declared : written)
    for (TypeLoc part = declared->getTypeLoc(); part; part = part.getNextTypeLoc())
      if (part.getType() == type)
        if (StringRef text =
                Lexer::getSourceText(CharSourceRange::getTokenRange(part.getSourceRange()),
                                     ast->getSourceManager(), ast->getLangOpts());
            !text.empty())
          return text.str();
  return std::nullopt;
}

StringRef indentationAt(SourceLocation location, const SourceManager &sources) {
  return lineUpTo(location, sources).take_while([](char c) { return c == ' ' || c == '\t'; });
}

bool startsLine(SourceLocation location, const SourceManager &sources) {
  return lineUpTo(location, sources).trim().empty();
}

std::string asTerm(StringRef text) { return enclosedFor(text, "<>=!&|^?,"); }

std::string asFactor(StringRef text) { return enclosedFor(text, "+-<>=!&|^?,"); }

std::string asOperand(StringRef text) { return enclosedFor(text, "+-<>=!&|^?,*/%"); }

} // namespace warplint
