#include "plugin/validate/edited_text.h"

#include "plugin/validate/copies.h"
#include "support/lines.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace warplint {
namespace {

/// Comments are no tokens.
void forEachToken(const std::string &text, const LangOptions &language,
                  llvm::function_ref<void(const Token &)> visit) {
  Lexer lexer(SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);)
    visit(token);
}

SourceRange wholeRangeOf(const FunctionDecl &function) {
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  return generic ? generic->getSourceRange() : function.getSourceRange();
}

} // namespace

const FunctionDecl *patternOf(const FunctionDecl &kernel) {
  const FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
  return pattern ? pattern : &kernel;
}

EditedText::EditedText(const Unit &unit, Launchers launchers)
    : unit(unit), files(unit.ast.getSourceManager(), unit.ast.getLangOpts()),
      functions(findFunctions(unit.ast)) {
  for (const Unit *launcher : launchers)
    this->launchers.emplace_back(*launcher);
}

llvm::StringRef EditedText::of(const std::string &file) {
  const SourceManager &sources = unit.ast.getSourceManager();
  if (SourceLocation start = files.find({file, 1, 1}); start.isValid())
    return sources.getBufferData(sources.getFileID(start));
  for (EditedText &launcher : launchers)
    if (llvm::StringRef text = launcher.of(file); !text.empty())
      return text;
  return "";
}

const llvm::StringSet<> &EditedText::wordsOf(const std::string &file) {
  auto [entry, isNew] = words.try_emplace(file);
  if (isNew)
    forEachToken(of(file).str(), unit.ast.getLangOpts(), [&](const Token &token) {
      if (token.is(tok::raw_identifier))
        entry->second.insert(token.getRawIdentifier());
    });
  return entry->second;
}

std::set<std::string> EditedText::newNamesIn(llvm::ArrayRef<Edit> edits) {
  std::set<std::string> names;
  for (const Edit &edit : edits) {
    bool isMember = false;
    forEachToken(edit.text, unit.ast.getLangOpts(), [&](const Token &token) {
      if (std::exchange(isMember, token.isOneOf(tok::period, tok::arrow, tok::coloncolon)) ||
          token.isNot(tok::raw_identifier) ||
          wordsOf(edit.range.file).contains(token.getRawIdentifier()))
        return;
      IdentifierInfo &name = unit.ast.Idents.get(token.getRawIdentifier());
      if (!name.isKeyword(unit.ast.getLangOpts()) && !name.hasMacroDefinition() &&
          unit.ast.getTranslationUnitDecl()->lookup(&name).empty())
        names.insert(name.getName().str());
    });
  }
  return names;
}

/// An edit may also start among the comments before the definition, to add a helper there.
bool EditedText::belongsTo(const Edit &edit, const Location &definition) {
  const Location &range = edit.range;
  if (range.file != definition.file ||
      std::max(std::pair(range.line, range.column), std::pair(range.endLine, range.endColumn)) >
          std::pair(definition.endLine, definition.endColumn))
    return false;
  llvm::StringRef text = of(range.file);
  Lines lines(text);
  bool isAdjacent = true;
  forEachToken(text.slice(lines.offsetOf(range.line, range.column),
                          lines.offsetOf(definition.line, definition.column))
                   .str(),
               unit.ast.getLangOpts(), [&](const Token &) { isAdjacent = false; });
  return isAdjacent;
}

bool EditedText::isInHostCode(const Edit &edit, const Reach::Definitions &reached) {
  CharSourceRange range = files.findRange(edit.range);
  auto holds = [&](const Decl *decl) {
    return range.isValid() && contains(*decl, range.getBegin()) && contains(*decl, range.getEnd());
  };
  return llvm::none_of(reached, holds) &&
         (llvm::any_of(functions.others,
                       [&](const FunctionDecl *function) {
                         return !function->hasAttr<CUDADeviceAttr>() && holds(function);
                       }) ||
          llvm::any_of(launchers, [&](EditedText &it) { return it.isInHostCode(edit, {}); }));
}

void EditedText::locate(Candidate &candidate, llvm::ArrayRef<const FunctionDecl *> instances) {
  const FunctionDecl &pattern = *patternOf(*candidate.rewrite.kernel);
  Location definition = files.locate(wholeRangeOf(pattern));
  definition.file = files.absolute(definition.file);
  Reach::Definitions reached;
  for (const FunctionDecl *instance : instances)
    reached.insert_range(reach.from(*instance));

  std::vector<Edit> own, outside;
  for (const Edit &edit : candidate.rewrite.edits) {
    if (belongsTo(edit, definition))
      own.push_back(edit);
    else
      (isInHostCode(edit, reached) ? candidate.editsHostCode : candidate.editsSharedCode) = true;
    if (own.empty() || own.back().range != edit.range ||
        std::pair(edit.range.line, edit.range.column) <=
            std::pair(definition.line, definition.column))
      outside.push_back(edit);
  }
  llvm::append_range(candidate.newNames, newNamesIn(outside));
  if (!candidate.editsSharedCode)
    candidate.copy = copyOf({pattern, instances, definition, of(definition.file)}, own,
                            candidate.build.scope, {files.mainFile(), of(files.mainFile())});
}

} // namespace warplint
