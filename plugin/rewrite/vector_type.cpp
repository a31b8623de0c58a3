#include "plugin/rewrite/vector_type.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// Each `$` starts a name that one of the user's macros may have, and `@` is the struct's.
constexpr llvm::StringLiteral definition =
    R"(// Neighbouring elements, which move at once where their address and number allow it.
template <class $T, int $Count, int $Size = sizeof($T) * $Count>
struct alignas($Size % 16 == 0 ? 16 : $Size & -$Size) @ {
  $T items[$Count];
  __host__ __device__ bool fits(const $T *at, long long count) const {
    return count >= $Count && (unsigned long long)at % alignof(@) == 0;
  }
  __host__ __device__ void load(const $T *from, long long count = $Count) {
    if (fits(from, count))
      *this = *reinterpret_cast<const @ *>(from);
    else
      for (int k = 0; k < $Count; ++k)
        if (k < count) items[k] = from[k];
  }
  __host__ __device__ void store($T *to, long long count = $Count) const {
    if (fits(to, count))
      *reinterpret_cast<@ *>(to) = *this;
    else
      for (int k = 0; k < $Count; ++k)
        if (k < count) to[k] = items[k];
  }
};)";

std::string unlessMacro(std::string name, const ASTContext &ast) {
  while (ast.Idents.get(name).hadMacroDefinition())
    name += '_';
  return name;
}

std::string definitionOf(const std::string &name, const ASTContext &ast) {
  std::string text;
  for (StringRef rest = definition; !rest.empty();) {
    bool isName = rest.consume_front("$");
    StringRef part = isName ? rest.take_while(llvm::isAlpha) : rest.take_front();
    text += isName ? unlessMacro(part.str(), ast) : part == "@" ? name : part.str();
    rest = rest.drop_front(part.size());
  }
  return text;
}

/// The text of `decl` with its comment and semicolon, if it is what `definitionOf` wrote. It may
/// have been formatted since.
std::optional<CharSourceRange> rangeOfDefinition(const NamedDecl &decl, const std::string &name) {
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  if (!decl.getBeginLoc().isFileID() || !decl.getEndLoc().isFileID())
    return std::nullopt;
  auto [file, start] = sources.getDecomposedLoc(decl.getBeginLoc());
  StringRef text = sources.getBufferData(file);
  std::string own = definitionOf(name, decl.getASTContext());
  auto squeezed = [](StringRef part) {
    std::string kept = part.str();
    std::erase_if(kept, [](char c) { return llvm::isSpace(c) || StringRef("{}/").contains(c); });
    return kept;
  };
  size_t end = text.find(';', sources.getFileOffset(decl.getEndLoc())) + 1;
  if (squeezed(text.slice(start, end)) != squeezed(StringRef(own).split('\n').second))
    return std::nullopt;
  if (size_t comment = text.take_front(start).rfind(StringRef(own).take_front(24));
      squeezed(text.slice(comment, end)) == squeezed(own))
    start = comment;
  end = std::min(text.find_first_not_of("\r\n", end), text.size());
  return CharSourceRange::getCharRange(sources.getComposedLoc(file, start),
                                       sources.getComposedLoc(file, end));
}

} // namespace

std::string declareVectorType(SourceLocation place, Subject &subject, Editor &editor) {
  ASTContext &ast = subject.ast;
  const SourceManager &sources = ast.getSourceManager();
  StringRef file = sources.getBufferData(sources.getFileID(place));
  for (unsigned number = 1;; ++number) {
    std::string name = "VectorAccess" + (number == 1 ? "" : std::to_string(number));
    auto found = ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(name));
    std::optional<CharSourceRange> old =
        found.isSingleResult() ? rangeOfDefinition(*found.front(), name) : std::nullopt;
    if (old && sources.isBeforeInTranslationUnit(old->getBegin(), place))
      return name;
    // One that a later kernel of the file got moves up.
    if (old ? sources.getFileID(old->getBegin()) != sources.getFileID(place)
            : !found.empty() || unlessMacro(name, ast) != name || file.contains(name))
      continue;
    if (old)
      editor.add(*old, "");
    editor.declareBefore(place, {definitionOf(name, ast)});
    return name;
  }
}

} // namespace warplint
