#include "plugin/host/host_text.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace warplint::host {
namespace {

/// Those of a preamble are found only through what they declare.
llvm::SetVector<FileID> userFiles(const SourceManager &sources,
                                  ArrayRef<const NamedDecl *> declarations) {
  llvm::SetVector<FileID> ids;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i)
    if (const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
        entry.isFile() && !SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      ids.insert(sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset())));
  for (const NamedDecl *declaration : declarations)
    ids.insert(sources.getFileID(sources.getExpansionLoc(declaration->getLocation())));
  ids.remove_if([&](FileID id) { return id.isInvalid() || !sources.getFileEntryRefForID(id); });
  return ids;
}

/// A function's attributes often come from a macro that depends on the side, and do not matter.
SourceRange meaningOf(const NamedDecl &declaration) {
  if (const auto *constant = dyn_cast<EnumConstantDecl>(&declaration))
    return cast<EnumDecl>(constant->getDeclContext())->getSourceRange();
  if (isa<RecordDecl>(declaration))
    return declaration.getLocation();
  return isa<FunctionDecl>(declaration)
             ? SourceRange(declaration.getLocation(), declaration.getEndLoc())
             : declaration.getSourceRange();
}

/// Whether one operand decides the `#if` on every Linux host and device, whatever the others are,
/// as in `defined(__GNUC__) || defined(__clang__)` and `defined(_MSC_VER) && !defined(__clang__)`.
bool isSettled(StringRef directive) {
  std::string line = directive.str();
  std::erase_if(line, [](char c) { return StringRef("# \t\\\r\n").contains(c); });
  StringRef condition = line;
  if (!condition.consume_front("if") && !condition.consume_front("elif"))
    return false;
  return !condition.contains('?') &&
         (condition.starts_with("defined(__GNUC__)||") ||
          (condition.starts_with("defined(_MSC_VER)&&") && !condition.contains("||")));
}

} // namespace

HostText::HostText(const ASTContext &context, HostMacros &macros,
                   ArrayRef<const NamedDecl *> declarations)
    : context(context) {
  const SourceManager &sources = context.getSourceManager();
  llvm::SetVector<FileID> ids = userFiles(sources, declarations);
  auto anyHas = [&](std::initializer_list<StringRef> parts) {
    return llvm::any_of(ids, [&](FileID id) {
      return llvm::any_of(parts, [&](auto it) { return sources.getBufferData(id).contains(it); });
    });
  };
  bool dependsOnSide = anyHas({"__CUDA_ARCH", "CUB_PTX_ARCH", "NV_IF_", "NV_DISPATCH_"});
  for (FileID id : ids) {
    read(id, macros);
    dependsOnSide |= llvm::any_of(files[id].words, std::mem_fn(&Word::differs));
  }
  if (!dependsOnSide) {
    files.clear();
    return;
  }

  for (size_t known = 0, measures = 0; known != differing.size() + hiding.size() + measures;) {
    known = differing.size() + hiding.size() + measures;
    for (FileID id : ids) {
      findRegions(id, declarations);
      followMacros(id);
    }
    for (const NamedDecl *declaration : declarations)
      if (declaration->getIdentifier() && differs(meaningOf(*declaration)))
        differing.insert(declaration->getName());
    measures = markMeasures(declarations);
  }
  for (const File &file : llvm::make_second_range(files))
    for (auto [begin, end] : file.regions)
      for (const Word &word : file.between(begin, end))
        hiddenWords.insert(word.text);
}

void HostText::read(FileID id, HostMacros &macros) {
  const SourceManager &sources = context.getSourceManager();
  File &file = files[id];
  Lexer lexer(id, sources.getBufferOrFake(id), sources, context.getLangOpts());
  bool isInDirective = false, isInCondition = false;
  bool followsPragma = false;
  unsigned depth = 0;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    unsigned offset = sources.getFileOffset(token.getLocation());
    StringRef text(sources.getCharacterData(token.getLocation()), token.getLength());
    isInDirective = token.isAtStartOfLine() ? token.is(tok::hash) : isInDirective;
    isInCondition &= !token.isAtStartOfLine();
    if (token.isAtStartOfLine() && isInDirective)
      file.directives.push_back({offset});
    if (token.is(tok::raw_identifier)) {
      using enum HostMacros::Use;
      StringRef before = file.words.empty() ? "" : file.words.back().text;
      isInCondition =
          isInDirective &&
          (isInCondition || (file.between(file.directives.back().begin, offset).empty() &&
                             (text.starts_with("if") || text.starts_with("elif"))));
      bool asks = isInCondition && (before == "defined" || before.ends_with("def"));
      HostMacros::Use use = asks ? AskedIfDefined : isInCondition ? InCondition : InCode;
      bool isLongDouble =
          (before == "long" && text == "double") || (before == "double" && text == "long");
      file.words.push_back({text, offset, isLongDouble || macros.differs(text, use)});
    }
    bool isPragma = text == "omp" || text.starts_with("\"omp ") || pragmaMacros.contains(text);

    if (isInDirective) {
      Directive &directive = file.directives.back();
      directive.end = offset;
      ArrayRef<Word> words = file.between(directive.begin, offset);
      bool defines = words.size() >= 2 && words[0].text == "define";
      directive.takesArguments |=
          defines && text == "(" && offset == words[1].offset + words[1].text.size();
      if (isPragma && defines)
        pragmaMacros.insert(words[1].text);
      followsPragma |= isPragma && words.size() == 2 && words[0].text == "pragma";
    } else if (isPragma) {
      // The statement follows the parenthesis, or is part of the macro.
      parallel.insert(token.getLocation());
      followsPragma = true;
    } else if (followsPragma && (text == "(" || text == ")")) {
      depth = text == "(" ? depth + 1 : std::max(depth, 1U) - 1;
    } else if (followsPragma && depth == 0) {
      parallel.insert(token.getLocation());
      followsPragma = false;
    }
  }
}

void HostText::findRegions(FileID id, ArrayRef<const NamedDecl *> declarations) {
  const SourceManager &sources = context.getSourceManager();
  File &file = files[id];
  file.regions.clear();
  struct Group {
    unsigned begin;
    bool differs = false;
    /// It is `#if !defined(__CUDA_ARCH__) || ...` without an #else, so the host takes it.
    bool isForHostToo = false;
  };
  auto wasParsed = [&](unsigned begin, unsigned end) {
    return llvm::any_of(declarations, [&](const NamedDecl *declaration) {
      auto [in, offset] = sources.getDecomposedExpansionLoc(declaration->getLocation());
      return in == id && begin < offset && offset < end;
    });
  };
  std::vector<Group> open;
  for (const Directive &directive : file.directives) {
    ArrayRef<Word> words = file.between(directive.begin, directive.end);
    StringRef name = words.empty() ? "" : words.front().text;
    if (name.starts_with("if"))
      open.push_back({directive.begin});
    if (open.empty())
      continue;
    Group &group = open.back();
    if (name.starts_with("if") || name.starts_with("el")) {
      std::string line = sources.getBufferData(id).slice(directive.begin, directive.end).str();
      std::erase_if(line, [](char c) { return StringRef(" \t()").contains(c); });
      group.isForHostToo = line.starts_with("#if!defined__CUDA_ARCH__||");
      group.differs |=
          anyDiffers(words) &&
          !isSettled(sources.getBufferData(id).slice(directive.begin, directive.end + 1));
    } else if (name == "endif") {
      if (group.differs && !(group.isForHostToo && wasParsed(group.begin, directive.end)))
        file.regions.emplace_back(group.begin, directive.end);
      open.pop_back();
    }
  }
  // A use of such a macro, up to the end of its statement.
  StringRef text = sources.getBufferData(id);
  for (const Word &word : file.words)
    if (hiding.contains(word.text))
      file.regions.emplace_back(word.offset,
                                std::min(text.find_first_of(";\n", word.offset), text.size()));
}

void HostText::followMacros(FileID id) {
  const File &file = files[id];
  for (const Directive &directive : file.directives) {
    ArrayRef<Word> words = file.between(directive.begin, directive.end);
    if (words.size() < 2 || (words[0].text != "define" && words[0].text != "undef"))
      continue;
    auto at = [&](unsigned offset) {
      return context.getSourceManager().getComposedLoc(id, offset);
    };
    bool hides = hidesCode({at(directive.begin), at(directive.end)});
    if (hides || anyDiffers(words))
      differing.insert(words[1].text);
    if (hides && directive.takesArguments)
      hiding.insert(words[1].text);
  }
}

ArrayRef<HostText::Word> HostText::File::between(unsigned begin, unsigned end) const {
  auto first = llvm::partition_point(words, [&](const Word &it) { return it.offset < begin; });
  auto last = std::partition_point(first, words.end(), [&](auto &it) { return it.offset <= end; });
  return ArrayRef(words).slice(first - words.begin(), last - first);
}

bool HostText::anyDiffers(ArrayRef<Word> words) const {
  return llvm::any_of(words, [&](const Word &word) {
    return word.differs || differing.contains(word.text) ||
           word.text.starts_with("__CUDA_ARCH_FEAT_");
  });
}

bool HostText::hidesCode(SourceRange range) const {
  if (files.empty() || range.isInvalid())
    return false;
  const SourceManager &sources = context.getSourceManager();
  CharSourceRange text = sources.getExpansionRange(range);
  auto [id, begin] = sources.getDecomposedLoc(text.getBegin());
  unsigned end = sources.getFileOffset(text.getEnd());
  auto file = files.find(id);
  if (file == files.end())
    return false;
  return llvm::any_of(file->second.regions,
                      [&](auto region) { return region.first <= end && begin <= region.second; }) ||
         hidesCode(sources.getIncludeLoc(id));
}

bool HostText::tokenDiffers(SourceLocation token) const {
  const SourceManager &sources = context.getSourceManager();
  // The token's text, and the names of the macros whose definitions it comes from.
  llvm::SmallSetVector<SourceLocation, 16> places;
  places.insert(token);
  for (size_t next = 0; next < places.size(); ++next)
    if (SourceLocation place = places[next]; place.isMacroID()) {
      places.insert(sources.getImmediateSpellingLoc(place));
      // A macro's argument is the same on both sides, unless the macro's own definition differs. In
      // that case the macro `hidesCode`.
      if (!sources.isMacroArgExpansion(place))
        places.insert(sources.getImmediateExpansionRange(place).getBegin());
      else if (hidesCode(sources.getExpansionLoc(place)))
        return true;
    } else if (differs(place)) {
      return true;
    }
  return false;
}

bool HostText::differs(SourceRange range) const {
  if (files.empty() || range.isInvalid())
    return false;
  // One token of a macro's expansion has nothing to do with the macro's other arguments.
  if (range.getBegin() == range.getEnd() && range.getBegin().isMacroID())
    return tokenDiffers(range.getBegin());
  const SourceManager &sources = context.getSourceManager();
  CharSourceRange text = sources.getExpansionRange(range);
  auto [id, begin] = sources.getDecomposedLoc(text.getBegin());
  auto file = files.find(id);
  return file != files.end() &&
         (anyDiffers(file->second.between(begin, sources.getFileOffset(text.getEnd()))) ||
          hidesCode(range));
}

bool HostText::isParallel(SourceLocation location) const {
  return !parallel.empty() &&
         parallel.contains(context.getSourceManager().getExpansionLoc(location));
}

} // namespace warplint::host
