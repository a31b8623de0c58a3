#include "plugin/rewrite/relayout.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <llvm/Support/FormatVariadic.h>

#include <numeric>

using namespace clang;

namespace warplint {

std::string scaled(const char *sign, uint64_t operand) {
  return operand == 1 ? "" : llvm::formatv(" {0} {1}", sign, operand).str();
}

Relayout::Relayout(const Occurrence &occurrence, StringRef array)
    : subject(occurrence.subject), kernel(occurrence.kernel), name(plainName(array)),
      proof(subject), editor(proof), style(&kernel, subject.unit.preprocessor),
      arrays(findArray(name, kernel, proof)) {
  // A buffer of bytes goes by the name of the pointer that gives it a type.
  if (!arrays.empty() && arrays[0].unit() != arrays[0].elementBytes && !arrays[0].aliases.empty())
    if (StringRef typed = identifierOf(arrays[0].aliases[0].variable); !typed.empty())
      name = typed;
}

unsigned Relayout::inUnits(unsigned length, unsigned elementBytes) const {
  // The remedy may have been found in any instantiation.
  if (llvm::any_of(arrays, [&](const SharedArray &it) { return it.unit() == elementBytes; }))
    return length;
  return llvm::divideCeil(uint64_t{length} * elementBytes, arrays.front().unit());
}

unsigned Relayout::alignment() const {
  uint64_t units = 1;
  for (const SharedArray &array : arrays) {
    units = std::lcm(units, array.alignment());
    for (const ElementUse &use : array.uses)
      units = std::lcm(units, std::max<uint64_t>(use.stepBytes / array.unit(), 1));
  }
  return units;
}

SourceRange Relayout::bracketsOf(const ArraySubscriptExpr &subscript) {
  const SourceManager &sources = subject.ast.getSourceManager();
  if (!foreign) {
    llvm::DenseSet<const Stmt *> own;
    for (const SharedArray &array : arrays)
      for (const ElementUse &use : array.uses)
        own.insert_range(use.steps);
    foreign.emplace();
    for (const Decl *definition : subject.program.definitions)
      forEachStatement(*definition, [&](const Stmt &statement) {
        if (const auto *other = dyn_cast<ArraySubscriptExpr>(&statement);
            other && !own.contains(other))
          (*foreign)[sources.getSpellingLoc(other->getRBracketLoc())] = other->getBeginLoc();
      });
  }
  SourceLocation close = sources.getSpellingLoc(subscript.getRBracketLoc());
  if (auto other = foreign->find(close); other != foreign->end())
    proof.refuse(other->second, "the text of an access also serves another array here");
  proof.restOnPlainArgument(subscript.getRBracketLoc());
  // Code that is left out may use the same macros for another array.
  for (SourceLocation at = subscript.getRBracketLoc(); at.isMacroID();
       at = sources.getImmediateMacroCallerLoc(at))
    if (sources.isMacroBodyExpansion(at))
      proof.restOnNoUseOf(Lexer::getImmediateMacroName(at, sources, subject.ast.getLangOpts()));

  auto [file, end] = sources.getDecomposedLoc(close);
  StringRef text = sources.getBufferData(file);
  size_t open = end;
  for (int depth = 1; depth > 0 && open != StringRef::npos;) {
    open = text.find_last_of("[]", open);
    depth += open != StringRef::npos && text[open] == ']' ? 1 : -1;
  }
  if (text[end] != ']' || open == StringRef::npos || subscript.getBase() != subscript.getLHS()) {
    proof.refuse(subscript.getBeginLoc(), "this access is not written as name[index]");
    return {close, close};
  }
  return {close.getLocWithOffset(-static_cast<int>(end - open)), close};
}

std::string Relayout::helperName(StringRef word) {
  SourceLocation owner = arrays.front().variable->getLocation();
  for (;;)
    if (std::string fresh = style.fresh(name + "_" + word.str());
        subject.helperOwners.try_emplace(fresh, owner).first->second == owner)
      return fresh;
}

void Relayout::declareHelper(const Lines &lines) {
  const SourceManager &sources = subject.ast.getSourceManager();
  const Decl *first = nullptr;
  auto consider = [&](const Decl *decl) {
    if (decl && (!first || sources.isBeforeInTranslationUnit(startOfOutermost(*decl),
                                                             startOfOutermost(*first))))
      first = decl;
  };
  for (const SharedArray &array : arrays)
    for (const ElementUse &use : array.uses)
      if (!use.steps.empty())
        consider(subject.codeOf(*array.kernel).functionOf(*use.steps.back()));
  if (first)
    editor.declareBefore(startOfOutermost(*first), lines);
}

void Relayout::explain(StringRef comment) {
  const SourceManager &sources = subject.ast.getSourceManager();
  SourceLocation last = arrays.front().variable->getEndLoc();
  if (!last.isFileID())
    return;
  StringRef rest = StringRef(sources.getCharacterData(last)).take_until([](char c) {
    return c == '\r' || c == '\n';
  });
  if (rest.rtrim().ends_with(";") && rest.count(';') == 1 && !rest.contains('/'))
    editor.insertBefore(last.getLocWithOffset(static_cast<int>(rest.rtrim().size())),
                        " // " + comment.str());
}

Rewrite Relayout::finish(const std::string &action) {
  return editor.finish(action, llvm::any_of(arrays, [&](const SharedArray &array) {
                         return !isSameText(*array.kernel, kernel);
                       }));
}

std::vector<Rewrite> layOutAnew(const Occurrence &occurrence) {
  std::vector<Rewrite> rewrites;
  auto isLastClean = [&] { return !rewrites.back().refusal && rewrites.back().unsafe.empty(); };
  // Longer declared rows cost no instruction, so no swizzle that is only a spare can be better.
  bool hasLongerRows = false;
  for (const Remedy &remedy : llvm::reverse(occurrence.finding.remedies)) {
    const auto *pattern = remedy.as<remedy::Swizzle>();
    const auto *padding = remedy.as<remedy::PadRows>();
    if (!padding && (!pattern || hasLongerRows))
      continue;
    Relayout layout(occurrence, remedy.subject);
    if (llvm::any_of(layout.arrays, isSwizzled)) {
      layout.proof.refuse(layout.arrays.front().variable->getLocation(), "it is swizzled already");
      layout.arrays.clear();
    }
    if (layout.arrays.empty()) {
      rewrites.push_back(layout.finish((padding ? "pad '" : "swizzle '") + layout.name + "'"));
    } else if (pattern) {
      rewrites.push_back(swizzle(layout, *pattern));
    } else if (std::optional<Rewrite> rows = padRows(layout, *padding)) {
      rewrites.push_back(std::move(*rows));
      // Rows that keep the compiler's vectors whole may cost registers, and so resident warps.
      if (unsigned bytes = padding->amount * padding->elementBytes;
          isLastClean() && bytes > 4 && bytes <= 16 && llvm::isPowerOf2_32(padding->amount)) {
        remedy::PadRows least = *padding;
        least.amount = llvm::divideCeil(4, least.elementBytes);
        Relayout anew(occurrence, remedy.subject);
        if (std::optional<Rewrite> fewer = padRows(anew, least);
            fewer && !fewer->refusal && fewer->unsafe.empty())
          rewrites.push_back(std::move(*fewer));
      }
      hasLongerRows |= isLastClean() && !layout.arrays.front().isFlat();
      if (isLastClean() || !layout.arrays.front().isFlat())
        continue;
    }
    if (padding && !layout.arrays.empty() && layout.arrays.front().isFlat()) {
      Relayout anew(occurrence, remedy.subject);
      rewrites.push_back(padFlatArray(anew, *padding));
    }
  }
  return rewrites;
}

} // namespace warplint
