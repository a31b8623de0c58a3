#include "plugin/rewrite/left_out.h"

#include "plugin/lower/kernels.h"
#include "plugin/lower/reach.h"
#include "plugin/rewrite/conditionals.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringSet.h>

using namespace clang;

namespace warplint {
namespace {

/// From `location` to the end of its line, and of those that continue it.
SourceRange restOfLine(SourceLocation location, const SourceManager &sources) {
  auto [file, offset] = sources.getDecomposedLoc(location);
  StringRef text = sources.getBufferData(file).substr(offset);
  size_t end = text.find('\n');
  while (end != StringRef::npos && text.take_front(end).rtrim().ends_with("\\"))
    end = text.find('\n', end + 1);
  return {location, location.getLocWithOffset(std::min(end, text.size()))};
}

/// What follows the name of a macro in its definition, without a comment.
StringRef replacementOf(const Word &name, const SourceManager &sources) {
  return StringRef(sources.getCharacterData(name.location))
      .substr(name.text.size())
      .take_until([](char c) { return c == '\n' || c == '/'; })
      .trim();
}

/// A declaration's range in an instantiation may be that of a prototype.
SourceRange textOf(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return (pattern ? pattern : &function)->getSourceRange();
}

} // namespace

LeftOut::LeftOut(const Unit &unit, const Parse &parse, const Code &code) : unit(unit) {
  const SourceManager &sources = unit.ast.getSourceManager();
  Conditionals conditionals = findConditionals(parse, unit.ast.getSourceManager());
  branches = std::move(conditionals.branches);
  for (SourceRange region : conditionals.skipped)
    addWords(region);
  addDiscarded(code);
  for (const CompileError &error : unit.errors)
    if (SourceLocation at = sources.getExpansionLoc(error.location);
        at.isValid() && !sources.isInSystemHeader(at))
      addWords(restOfLine(
          at.getLocWithOffset(1 - static_cast<int>(sources.getSpellingColumnNumber(at))), sources));

  all = direct;
  llvm::StringSet<> seen;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < all.size(); ++next)
    if (StringRef name = all[next].text; seen.insert(name).second)
      for (SourceRange macro : macrosNamed(name, unit.preprocessor))
        llvm::append_range(all, llvm::drop_begin(wordsIn(macro, unit.preprocessor)));
}

void LeftOut::addWords(SourceRange region) {
  const SourceManager &sources = unit.ast.getSourceManager();
  StringRef previous;
  llvm::StringSet<> tested;
  for (const Word &word : wordsIn(region, unit.preprocessor)) {
    if (previous == "ifdef" || previous == "defined")
      tested.insert(word.text);
    // `#ifdef TILE_OPTION`, `#define TILE TILE_OPTION` is only another way to pass a -D.
    if (previous == "define" && tested.contains(replacementOf(word, sources))) {
      previous = word.text;
      continue;
    }
    direct.push_back(word);
    if (word.mayDefineCode)
      unparsed[word.text].push_back(previous == "define" || previous == "undef"
                                        ? restOfLine(word.location, sources)
                                        : SourceRange(word.location, region.getEnd()));
    previous = word.text;
  }
}

void LeftOut::addDiscarded(const Code &code) {
  llvm::DenseSet<const FunctionDecl *> instantiated;
  llvm::DenseSet<SourceLocation> kept;
  for (const Decl *definition : code.definitions)
    if (const auto *function = dyn_cast<FunctionDecl>(definition))
      if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern()) {
        instantiated.insert(pattern);
        forEachStatement(*function, [&](const Stmt &statement) {
          if (isa<Expr>(statement))
            kept.insert(statement.getBeginLoc());
        });
      }
  // An instantiation has an empty statement in place of the branch that it discards.
  auto addUnlessKept = [&](const Stmt *branch) {
    llvm::SmallVector<const Stmt *> pending{branch};
    while (!pending.empty())
      if (const Stmt *part = pending.pop_back_val()) {
        if (isa<Expr>(part) && kept.contains(part->getBeginLoc()))
          return;
        llvm::append_range(pending, part->children());
      }
    if (branch)
      addWords(branch->getSourceRange());
  };
  for (const FunctionDecl *pattern : instantiated)
    forEachStatement(*pattern, [&](const Stmt &statement) {
      if (const auto *choice = dyn_cast<IfStmt>(&statement); choice && choice->isConstexpr()) {
        addUnlessKept(choice->getThen());
        addUnlessKept(choice->getElse());
      }
    });

  UserFunctions functions = findFunctions(unit.ast);
  for (const FunctionDecl *function :
       llvm::concat<const FunctionDecl *>(functions.kernels, functions.others)) {
    if (!function->doesThisDeclarationHaveABody())
      continue;
    parsed[identifierOf(function)].push_back(textOf(*function));
    if (function->isTemplated() && !instantiated.contains(function))
      addWords(function->getBody()->getSourceRange());
  }
  // The first word that matters is the one that a message names.
  llvm::sort(direct, [](const Word &a, const Word &b) { return a.location < b.location; });
}

bool LeftOut::holds(SourceRange range, SourceLocation location) const {
  const SourceManager &sources = unit.ast.getSourceManager();
  range = sources.getExpansionRange(range).getAsRange();
  location = sources.getExpansionLoc(location);
  return range.isValid() && location.isValid() &&
         sources.isPointWithin(location, range.getBegin(), range.getEnd());
}

llvm::ArrayRef<Word> LeftOut::within(const FunctionDecl &function) {
  auto [entry, isNew] = added.try_emplace(&function);
  std::vector<Word> &words = entry->second;
  if (!isNew || isSystem(function))
    return words;
  SourceRange text = textOf(function);
  llvm::copy_if(direct, std::back_inserter(words),
                [&](const Word &word) { return holds(text, word.location); });
  auto addDefinitions = [&](llvm::ArrayRef<SourceRange> ranges, std::vector<Word> &to) {
    for (SourceRange range : ranges)
      llvm::append_range(to, wordsIn(range, unit.preprocessor));
  };

  std::vector<Word> named = wordsIn(function.getBody()->getSourceRange(), unit.preprocessor);
  llvm::StringSet<> seen;
  for (size_t next = 0; next < named.size(); ++next)
    if (StringRef name = named[next].text; seen.insert(name).second) {
      addDefinitions(macrosNamed(name, unit.preprocessor), named);
      addDefinitions(unparsed.lookup(name), words);
    }
  seen.clear();
  for (size_t next = 0; next < words.size(); ++next)
    if (StringRef name = words[next].text; seen.insert(name).second) {
      addDefinitions(macrosNamed(name, unit.preprocessor), words);
      addDefinitions(unparsed.lookup(name), words);
      addDefinitions(parsed.lookup(name), words);
    }
  return words;
}

bool LeftOut::mayBeAbsent(SourceLocation part, SourceLocation whole) const {
  return llvm::any_of(
      branches, [&](SourceRange branch) { return holds(branch, part) && !holds(branch, whole); });
}

bool LeftOut::varies(SourceRange text) const {
  return llvm::any_of(branches,
                      [&](SourceRange branch) {
                        return holds(text, branch.getBegin()) || holds(text, branch.getEnd());
                      }) ||
         llvm::any_of(direct, [&](const Word &word) { return holds(text, word.location); });
}

const FunctionDecl *enclosingFunction(const Decl &decl) {
  const auto *function =
      dyn_cast_or_null<FunctionDecl>(decl.getParentFunctionOrMethod(/*LexicalParent=*/true));
  const FunctionDecl *outer =
      function && isLambdaCallOperator(function) ? enclosingFunction(*function) : nullptr;
  return outer ? outer : function;
}

} // namespace warplint
