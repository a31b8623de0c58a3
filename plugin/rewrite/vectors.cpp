// Neighbouring elements move through a local array, which one vector access fills or empties:
//
//                                alignas(8) float in2[2];
//                                *reinterpret_cast<float2 *>(in2) =
//                                    *reinterpret_cast<const float2 *>(&in[2 * i]);
//   s = in[2 * i];         ──►   s = in2[0];
//   t = in[2 * i + 1];           t = in2[1];

#include "plugin/rewrite/neighbours.h"
#include "plugin/rewrite/rewriters.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

constexpr uint64_t widestAccess = 16;
constexpr uint64_t mostComponents = 4;

/// "uint" for `unsigned`, as in `uint4`; empty if CUDA has no vectors of the type.
std::string vectorStemOf(QualType element, const ASTContext &ast) {
  element = element.getCanonicalType().getUnqualifiedType();
  if (!llvm::is_contained({ast.FloatTy, ast.DoubleTy, ast.CharTy, ast.SignedCharTy,
                           ast.UnsignedCharTy, ast.ShortTy, ast.UnsignedShortTy, ast.IntTy,
                           ast.UnsignedIntTy, ast.LongTy, ast.UnsignedLongTy, ast.LongLongTy,
                           ast.UnsignedLongLongTy},
                          element))
    return "";
  std::string spelling = element.getAsString();
  StringRef plain = spelling;
  bool isUnsigned = plain.consume_front("unsigned ");
  plain.consume_front("signed ");
  std::string stem = (isUnsigned ? "u" : "") + plain.str();
  std::erase(stem, ' ');
  return stem;
}

/// One run of neighbours in one kernel.
class Merger {
public:
  Merger(const Neighbours &run, const FunctionDecl &kernel, Proof &proof, Editor &editor)
      : run(run), kernel(kernel), code(proof.subject.codeOf(kernel)), proof(proof), editor(editor),
        ast(proof.subject.ast), first(run.members.front()), at(first.element->getBeginLoc()) {}

  /// Returns the vector's type.
  std::string merge(const std::string &array, uint64_t wantedBytes) {
    QualType element = first.element->getType().getUnqualifiedType();
    std::string stem = vectorStemOf(element, ast);
    if (stem.empty() || element->getAs<SubstTemplateTypeParmType>()) {
      proof.refuse(at, "no one vector type fits its elements");
      return "";
    }
    uint64_t size = ast.getTypeSizeInChars(element).getQuantity();
    uint64_t components = std::min({llvm::MinAlign(run.count, mostComponents), widestAccess / size,
                                    std::max<uint64_t>(llvm::bit_floor(wantedBytes / size), 2)});
    if (components < 2) {
      proof.refuse(at, "no vector has " + llvm::Twine(run.count) + " elements");
      return "";
    }
    std::string vector = stem + std::to_string(components);
    checkMerge(run, components * size, kernel, proof);
    rewrite(freshName(array), element, vector, components);
    return vector;
  }

private:
  std::string freshName(const std::string &array) const {
    const SourceManager &sources = ast.getSourceManager();
    StringRef function = Lexer::getSourceText(
        sources.getExpansionRange(code.functionOf(*first.element)->getSourceRange()), sources,
        ast.getLangOpts());
    std::string stem = array + (llvm::isDigit(array.back()) ? "_" : "") + std::to_string(run.count);
    std::string name = stem;
    for (unsigned number = 2; function.contains(name) || ast.Idents.get(name).hadMacroDefinition();
         ++number)
      name = stem + "_" + std::to_string(number);
    return name;
  }

  void rewrite(const std::string &name, QualType element, const std::string &vector,
               uint64_t components) {
    std::string address = "&" + editor.textOf(first.element->getBase()->getSourceRange()) + "[" +
                          editor.textOf(first.start().getSourceRange()) + "]";
    uint64_t pieces = run.count / components;
    auto piece = [&](const char *qualifier, const std::string &pointer, uint64_t number) {
      std::string cast =
          llvm::formatv("reinterpret_cast<{0}{1} *>({2})", qualifier, vector, pointer);
      return pieces == 1 ? "*" + cast : cast + "[" + std::to_string(number) + "]";
    };
    std::vector<std::string> before{llvm::formatv(
        "alignas({0}) {1} {2}[{3}];", components * ast.getTypeSizeInChars(element).getQuantity(),
        element.getCanonicalType().getUnqualifiedType().getAsString(), name, run.count)};
    std::vector<std::string> after;
    for (uint64_t number = 0; number < pieces; ++number) {
      if (run.loads())
        before.push_back(piece("", name, number) + " = " + piece("const ", address, number) + ";");
      after.push_back(piece("", address, number) + " = " + piece("const ", name, number) + ";");
    }
    for (const Neighbour &member : run.members) {
      editor.requireWritten({member.element->getBeginLoc(), member.element->getRBracketLoc()},
                            "this access");
      std::string index = std::to_string(member.offset);
      if (member.counter) {
        std::string counter = editor.textOf(member.counter->getSourceRange());
        index =
            member.offset != 0 ? llvm::formatv("{0} + {1}", member.offset, counter).str() : counter;
        std::string bound = editor.factorOf(*member.bound);
        std::string check =
            llvm::formatv("static_assert({0} == {1}, \"the size of {2} needs this\");", bound,
                          member.count, name);
        if (llvm::any_of(bound, llvm::isAlpha) && !llvm::is_contained(before, check))
          before.insert(before.begin(), check);
      }
      editor.replace(member.element->getSourceRange(), llvm::formatv("{0}[{1}]", name, index));
    }
    // One use of a macro may be several statements.
    for (SourceLocation edge :
         {run.statements.front()->getBeginLoc(), run.statements.back()->getEndLoc()})
      if (edge.isMacroID() &&
          !Lexer::isAtStartOfMacroExpansion(edge, ast.getSourceManager(), ast.getLangOpts()) &&
          !Lexer::isAtEndOfMacroExpansion(edge, ast.getSourceManager(), ast.getLangOpts()))
        proof.refuse(edge, "a macro holds more than these statements");
    editor.insertBefore(*run.statements.front(), before);
    if (run.stores())
      editor.insertAfter(*run.statements.back(), after);
  }

  const Neighbours &run;
  const FunctionDecl &kernel;
  const Code &code;
  Proof &proof;
  Editor &editor;
  ASTContext &ast;
  const Neighbour &first;
  SourceLocation at;
};

std::vector<const ArraySubscriptExpr *> subscriptsIn(const Code &code) {
  std::vector<const ArraySubscriptExpr *> found;
  for (const Decl *definition : code.definitions)
    if (!isSystem(*definition))
      forEachStatement(*definition, [&](const Stmt &statement) {
        if (const auto *element = dyn_cast<ArraySubscriptExpr>(&statement);
            element && !element->getType()->isArrayType())
          found.push_back(element);
      });
  return found;
}

/// The outermost subscript that starts at `place`. Machine code may tell only the line.
const ArraySubscriptExpr *subscriptAt(const Location &place, StringRef array, const Code &code,
                                      Subject &subject) {
  const SourceManager &sources = subject.ast.getSourceManager();
  SourceLocation wanted = subject.files.find(place);
  const ArraySubscriptExpr *onLine = nullptr;
  for (const ArraySubscriptExpr *element : subscriptsIn(code)) {
    SourceLocation start = sources.getFileLoc(element->getBeginLoc());
    if (start == wanted)
      return element;
    if (sources.getFileID(start) == sources.getFileID(wanted) &&
        sources.getSpellingLineNumber(start) == place.line &&
        identifierOf(variableIn(element->getBase())) == array)
      onLine = element;
  }
  return onLine;
}

} // namespace

Rewrite vectorize(const Occurrence &occurrence, const Access &access, unsigned bytes) {
  Subject &subject = occurrence.subject;
  const FunctionDecl &kernel = occurrence.kernel;
  std::string array = plainName(access.array);
  Proof proof(subject);
  Editor editor(proof);
  std::string action = "merge the accesses to '" + array + "'";
  const Code &own = subject.codeOf(kernel);
  const ArraySubscriptExpr *seed = subscriptAt(access.location, array, own, subject);
  const FunctionDecl *function = seed ? own.functionOf(*seed) : nullptr;
  if (!function) {
    proof.refuse({}, "they are not written as subscripts");
    return editor.finish(action);
  }
  // Its callers decide the addresses, and its instantiations the types.
  if (!function->hasAttr<CUDAGlobalAttr>())
    proof.restOnAllUses(*function);
  else if (function->isTemplateInstantiation())
    proof.restOn(*function);
  if (function->hasAttr<CUDAHostAttr>() && function->getIdentifier())
    proof.markUnsafe(function->getLocation(),
                     "the host may call this function with other addresses");
  const VarDecl *base = variableIn(seed->getBase());
  std::string stem = base && base->getIdentifier() ? base->getNameAsString() : "values";

  std::string vector;
  std::optional<std::vector<std::pair<SourceLocation, int64_t>>> plan;
  bool isPrivate = true;
  for (const FunctionDecl *user : subject.kernels) {
    const Code &code = subject.codeOf(*user);
    for (const ArraySubscriptExpr *element : subscriptsIn(code)) {
      if (element->getRBracketLoc() != seed->getRBracketLoc() || proof.isRefused())
        continue;
      isPrivate &= isSameText(*user, kernel);
      std::optional<Neighbours> run = findNeighbours(*element, code, subject.ast);
      if (!run) {
        proof.refuse(seed->getBeginLoc(),
                     "a branch, a barrier or a call parts this access from its neighbours");
        continue;
      }
      std::vector<std::pair<SourceLocation, int64_t>> places;
      for (const Neighbour &member : run->members)
        places.emplace_back(member.element->getRBracketLoc(), member.offset);
      if (plan && *plan != places)
        proof.refuse(seed->getBeginLoc(), "the instantiations of this text need different edits");
      plan = places;
      vector = Merger(*run, *user, proof, editor).merge(stem, bytes);
    }
  }
  return editor.finish(action + (vector.empty() ? "" : " into a " + vector), !isPrivate);
}

} // namespace warplint
