#include "plugin/rewrite/proof.h"

#include "plugin/rewrite/form_reader.h"
#include "project/clang_versions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace warplint {

Proof &Proof::in(Subject &other) {
  if (&other == &subject)
    return *this;
  std::unique_ptr<Proof> &part = parts[&other];
  if (!part) {
    part = std::make_unique<Proof>(other);
    part->parent = &whole();
  }
  return *part;
}

void Proof::refuse(SourceLocation where, const llvm::Twine &why) {
  if (isRefused())
    return;
  Location location = subject.files.locate(where);
  location.file = subject.files.absolute(location.file);
  whole().refusal = Note{location, why.str()};
}

void Proof::markUnsafe(SourceLocation where, const llvm::Twine &why) {
  std::string &reason = whole().unsafe;
  if (!reason.empty())
    return;
  reason = why.str();
  if (Location place = subject.files.locate(where); place.line != 0)
    reason +=
        (", at " + llvm::sys::path::filename(place.file) + ":" + llvm::Twine(place.line)).str();
}

void Proof::restOnLaunches(const FunctionDecl &kernel, bool withGrids) {
  const Mentions &mentions = subject.mentionsOf(kernel);
  if (mentions.mayBeLaunchedUnseen)
    markUnsafe({}, "launches that are not seen here may differ");
  for (const LaunchSite &site : mentions.launches) {
    if (withGrids)
      in(*site.subject).restOn(site.grid());
    in(*site.subject).restOn(site.block());
  }
  for (const CallExpr *launch : mentions.indirectLaunches) {
    restOn(*launch);
    if (const auto *chevrons = dyn_cast<CUDAKernelCallExpr>(launch))
      restOn(*chevrons->getConfig());
  }
}

void Proof::restOnWayTo(const Stmt &place, const Code &code) {
  auto restOnPart = [&](const Stmt *part) {
    if (part && subject.leftOut.mayBeAbsent(part->getBeginLoc(), place.getBeginLoc()))
      markUnsafe(part->getBeginLoc(), "another build may leave out this guard");
    if (isa_and_nonnull<Expr>(part))
      restOn(*part);
  };
  const Stmt *child = &place;
  for (const Stmt *at = code.parentOf(place); at; child = at, at = code.parentOf(*at)) {
    if (const auto *choice = dyn_cast<IfStmt>(at))
      restOnPart(choice->getCond());
    else if (const auto *loop = dyn_cast<ForStmt>(at))
      restOnPart(loop->getCond());
    else if (const auto *repeat = dyn_cast<WhileStmt>(at))
      restOnPart(repeat->getCond());
    else if (const auto *select = dyn_cast<ConditionalOperator>(at))
      restOnPart(select->getCond());
    if (!isa<CompoundStmt>(at))
      continue;
    for (auto earlier = at->child_begin(); *earlier != child; ++earlier)
      if (const auto *choice = dyn_cast<IfStmt>(*earlier))
        walk(choice, [&](const Stmt &part) {
          if (isa<ReturnStmt, BreakStmt, ContinueStmt>(part)) {
            restOnPart(choice->getCond());
            restOnPart(&part);
          }
          return !isa<Expr>(part);
        });
  }
}

void Proof::restOn(const Stmt &statement) {
  if (!unsafe.empty() || !visited.insert(&statement).second)
    return;
  restOnMacrosIn(statement.getSourceRange());
  llvm::SmallVector<const Stmt *> pending{&statement};
  while (!pending.empty()) {
    const Stmt *part = pending.pop_back_val();
    if (!part)
      continue;
    llvm::append_range(pending, part->children());
    if (const auto *name = dyn_cast<DeclRefExpr>(part))
      restOn(*name->getDecl());
    else if (const auto *member = dyn_cast<MemberExpr>(part))
      restOn(*member->getMemberDecl());
    else if (const auto *argument = dyn_cast<SubstNonTypeTemplateParmExpr>(part))
      restOn(*cast<NamedDecl>(argument->getAssociatedDecl()));
  }
}

void Proof::restOnMacrosIn(SourceRange text) {
  Preprocessor &preprocessor = subject.unit.preprocessor;
  // Text in a macro's argument does not rest on the macro around it.
  const SourceManager &sources = preprocessor.getSourceManager();
  if (sources.isMacroArgExpansion(text.getBegin()) && sources.isMacroArgExpansion(text.getEnd()))
    if (SourceRange written(sources.getFileLoc(text.getBegin()), sources.getFileLoc(text.getEnd()));
        !sources.isBeforeInTranslationUnit(written.getEnd(), written.getBegin()))
      text = written;
  for (const Word &word : wordsIn(text, preprocessor)) {
    std::vector<SourceRange> definitions = macrosNamed(word.text, preprocessor);
    if (definitions.empty() || !macros.insert(word.text).second)
      continue;
    restOnDefinition(word.text);
    for (SourceRange definition : definitions) {
      if (definitions.size() > 1 &&
          subject.leftOut.mayBeAbsent(definition.getBegin(), word.location))
        markUnsafe(definition.getBegin(), "another build may define '" + word.text + "' otherwise");
      restOnMacrosIn(definition);
    }
  }
}

void Proof::restOnDefinition(StringRef name) {
  for (const Word &word : subject.leftOut.everywhere())
    if (word.text == name && word.mayDeclare)
      return markUnsafe(word.location, "code that is left out may define '" + name + "' otherwise");
}

void Proof::restOn(const NamedDecl &decl) {
  if (!unsafe.empty() || isSystem(decl) || !visited.insert(&decl).second)
    return;
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (function && function->isTemplateInstantiation()) {
    // Its template arguments are written where it is named.
    restOnAllUses(decl);
    for (const DeclRefExpr *use : subject.program.usesOf(*function)) {
      restOnMacrosIn(use->getSourceRange());
      for (const TemplateArgumentLoc &argument : use->template_arguments())
        if (argument.getArgument().getKind() == TemplateArgument::Expression)
          restOn(*argument.getSourceExpression());
    }
  }
  if (decl.hasAttr<CUDAGlobalAttr>())
    return;
  if (!enclosingFunction(decl))
    restOnDefinition(identifierOf(&decl));
  if (function && function->hasBody()) {
    if (llvm::ArrayRef<Word> words = subject.leftOut.within(*function->getDefinition());
        !words.empty())
      markUnsafe(words[0].location, "code that is left out may change what '" +
                                        function->getNameAsString() + "' gives");
    return restOn(*function->getBody());
  }
  if (isa<FunctionDecl, TagDecl, TemplateDecl>(decl))
    return;
  restOnMacrosIn(decl.getSourceRange());
  if (isa<FieldDecl>(decl))
    for (const Word &word : subject.leftOut.everywhere())
      if (word.text == identifierOf(&decl) && word.mayChange)
        markUnsafe(word.location, "code that is left out may change '" + word.text + "'");
  if (const auto *constant = dyn_cast<EnumConstantDecl>(&decl); constant && constant->getInitExpr())
    restOn(*constant->getInitExpr());
  const auto *declarator = dyn_cast<DeclaratorDecl>(&decl);
  const auto *alias = dyn_cast<TypedefNameDecl>(&decl);
  if (const TypeSourceInfo *written = declarator ? declarator->getTypeSourceInfo()
                                      : alias    ? alias->getTypeSourceInfo()
                                                 : nullptr)
    for (TypeLoc type = written->getTypeLoc(); !type.isNull(); type = type.getNextTypeLoc()) {
      if (auto array = type.getAs<ArrayTypeLoc>(); array && array.getSizeExpr())
        restOn(*array.getSizeExpr());
      else if (auto named = type.getAs<TypedefTypeLoc>())
        restOn(declarationOf(named));
    }
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    restOnVariable(*variable);
}

void Proof::restOnVariable(const VarDecl &variable) {
  const Code &code = subject.program;
  QualType type = variable.getType();
  // No proof looks at what an array holds.
  bool isFixed = type.isConstQualified() || type->isArrayType();
  const FunctionDecl *function = enclosingFunction(variable);
  StringRef name = identifierOf(&variable);
  for (const Word &word :
       function ? subject.leftOut.within(*function) : subject.leftOut.everywhere())
    if (word.text == name && (isFixed ? word.mayDeclare : word.mayChange))
      markUnsafe(word.location, "code that is left out may change '" + name + "'");

  if (const auto *parameter = dyn_cast<ParmVarDecl>(&variable)) {
    if (function && !function->hasAttr<CUDAGlobalAttr>()) {
      restOnAllUses(*function);
      for (const Expr *passed : code.argumentsFor(*parameter).value_or(std::vector<const Expr *>()))
        restOn(*passed);
    }
  } else if (const Expr *initialiser = variable.getAnyInitializer()) {
    restOn(*initialiser);
  }
  if (!isFixed)
    for (const DeclRefExpr *use : code.usesOf(variable))
      if (code.roleOf(*use) != Role::Read)
        restOnChange(*use, variable);
}

void Proof::restOnChange(const Expr &use, const VarDecl &variable) {
  const Code &code = subject.program;
  if (subject.leftOut.mayBeAbsent(use.getExprLoc(), variable.getLocation()))
    markUnsafe(use.getExprLoc(),
               "another build may leave out a change to '" + variable.getName() + "'");
  const Stmt *whole = &use;
  while (isa_and_nonnull<Expr>(code.parentOf(*whole)))
    whole = code.parentOf(*whole);
  // The size of an allocation changes nothing of its address's alignment.
  if (variable.getType()->isPointerType() && code.roleOf(use) == Role::Escape)
    return;
  restOn(*whole);
  // Host code is run, so there the way taken decides which value a variable has.
  for (const Stmt *outer = whole; outer; outer = code.parentOf(*outer))
    if (const auto *choice = dyn_cast<IfStmt>(outer); choice && choice->getCond())
      restOn(*choice->getCond());
}

void Proof::restOnAllUses(const NamedDecl &decl) {
  if (isSystem(decl))
    return;
  const FunctionDecl *function = enclosingFunction(decl);
  StringRef name = identifierOf(&decl);
  for (const Word &word :
       function ? subject.leftOut.within(*function) : subject.leftOut.everywhere())
    if (word.text == name)
      return markUnsafe(word.location, "code that is left out uses '" + name + "'");
}

void Proof::restOnNoUseOf(StringRef macro) {
  for (const Word &word : subject.leftOut.everywhere())
    if (word.text == macro)
      return markUnsafe(word.location, "code that is left out uses '" + macro + "'");
}

void Proof::restOnPlainArgument(SourceLocation token) {
  const SourceManager &sources = subject.ast.getSourceManager();
  for (SourceLocation at = token; sources.isMacroArgExpansion(at);
       at = sources.getImmediateSpellingLoc(at)) {
    StringRef name = Lexer::getImmediateMacroName(sources.getImmediateExpansionRange(at).getBegin(),
                                                  sources, subject.ast.getLangOpts());
    for (SourceRange definition : macrosNamed(name, subject.unit.preprocessor))
      if (Lexer::getSourceText(CharSourceRange::getTokenRange(definition), sources,
                               subject.ast.getLangOpts())
              .contains('#'))
        markUnsafe(token, "'" + name + "' quotes or pastes its arguments");
  }
}

void Proof::restOnNoWord(const Code &code, llvm::function_ref<bool(StringRef)> matters) {
  for (const Decl *definition : code.definitions)
    if (const auto *function = dyn_cast<FunctionDecl>(definition); function && function->getBody())
      for (const Word &word : subject.leftOut.within(*function))
        if (matters(word.text))
          return markUnsafe(word.location, "code that is left out uses '" + word.text + "'");
}

} // namespace warplint
