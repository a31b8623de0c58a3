// Neighbouring elements move through a local vector, which tests their address as it runs:
//
//                                VectorAccess<float, 2, 8> inVector;
//                                inVector.load(&in[2 * i]);
//   s = in[2 * i];         ──►   s = inVector.items[0];
//   t = in[2 * i + 1];           t = inVector.items[1];

#include "plugin/rewrite/contraction.h"
#include "plugin/rewrite/draft.h"
#include "plugin/rewrite/neighbours.h"
#include "plugin/rewrite/rewriters.h"
#include "plugin/rewrite/vector_type.h"
#include "support/wording.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

constexpr uint64_t widestVector = 16;

/// An access that has neighbours, by where it is written.
struct Seed {
  SourceRange place;
  const FunctionDecl *function;
  std::string array, variable;
  uint64_t bytes;
};

/// The user's objects in memory that `code` reads or writes, in the order of the text.
std::vector<const Expr *> accessesIn(const Code &code, FormReader &reader) {
  std::vector<const Expr *> found;
  for (const Decl *definition : code.definitions)
    if (isa<FunctionDecl>(definition) && !isSystem(*definition))
      for (const Touch &touch : effectsOf(definition->getBody(), reader).touches)
        if (touch.isMemory() && !touch.isInCallee && touch.expression->isLValue())
          found.push_back(touch.expression);
  return found;
}

/// Machine code may tell only the line.
bool isAt(const Expr &object, const Access &access, FormReader &reader, const Subject &subject) {
  Location place = subject.files.locate(object.getBeginLoc());
  const Atom *base = reader.placeOf(object).base;
  auto isOnLine = [&](const Location &at) {
    return at.line == place.line && at.file == place.file;
  };
  return (isOnLine(access.location) || llvm::any_of(access.callers, isOnLine)) &&
         (place.column == access.location.column ||
          (base && identifierOf(base->variable) == plainName(access.array)));
}

/// Writes one run of neighbours in one kernel.
class Merger {
public:
  Merger(const Neighbours &run, FormReader &reader, Draft &draft, Proof &proof)
      : run(run), reader(reader), code(reader.code), draft(draft), proof(proof) {}

  void write(const Seed &seed, const std::string &type, const Style &style) {
    const Neighbour &first = run.members.front();
    QualType element = first.element->getType();
    if (!element.isTriviallyCopyableType(reader.ast) && !isSystem(*element->getAsRecordDecl()))
      proof.refuse(first.element->getBeginLoc(), "its elements are not copied byte by byte");
    std::string address = "&" + atStart(*first.element, first, style);
    Lines &before = draft.around(*run.statements.front(), code).before;
    before.push_back(llvm::formatv(
        "{0}<{1}, {2}{3}> {4};", type, style.spell(element), length(),
        seed.bytes == widestVector ? "" : ", " + std::to_string(seed.bytes), seed.variable));
    if (run.loads())
      before.push_back(
          llvm::formatv("{0}.load({1}{2});", seed.variable, address, limit(false, style)));
    if (run.stores())
      draft.around(*run.statements.back(), code)
          .after.push_back(
              llvm::formatv("{0}.store({1}{2});", seed.variable, address, limit(true, style)));
    for (const Neighbour &member : run.members) {
      std::string index = member.counter ? member.counter->getNameAsString() : "";
      if (member.offset != 0 || index.empty())
        index = std::to_string(member.offset) + (index.empty() ? "" : " + " + index);
      proof.restOnPlainArgument(member.element->getEndLoc());
      draft.replace(*member.element, llvm::formatv("{0}.items[{1}]", seed.variable, index));
    }
  }

private:
  /// A loop's bound as it is written, so that the vector follows a template or a macro.
  std::string length() {
    std::set<std::string> bounds;
    bool areWholeLoops = true;
    for (const Neighbour &member : run.members) {
      areWholeLoops &= member.bound && member.count == run.count;
      if (member.bound)
        bounds.insert(asFactor(draft.text(*member.bound)));
    }
    if (areWholeLoops && bounds.size() == 1)
      return *bounds.begin();
    if (llvm::any_of(bounds,
                     [](const std::string &it) { return !llvm::all_of(it, llvm::isDigit); }))
      proof.refuse(run.members.front().element->getBeginLoc(),
                   "a named size decides whether the accesses are neighbours");
    return std::to_string(run.count);
  }

  /// ", n - 4 * i": how many elements the guards let through; or nothing.
  std::string limit(bool ofStores, const Style &style) {
    int64_t least = run.covered(ofStores, /*withGuards=*/false);
    if (least == run.count)
      return "";
    const Neighbour *member = nullptr;
    for (const Neighbour &it : run.members)
      member = it.guard && (!member || it.offset < member->offset) ? &it : member;
    if (!member)
      return "";
    const auto &[index, end, isInclusive, passing] = *member->guard;
    std::string text = atStart(*end, *member, style);
    text = end->getType()->isSignedIntegerType() ? asFactor(text) : "(long long)" + asOperand(text);
    text += " - " + asFactor(atStart(*index, *member, style));
    if (int64_t rest = member->offset + isInclusive; rest != 0)
      text += " + " + std::to_string(rest);
    return ", " + (least == 0 ? text : llvm::formatv("llmax({0}, {1})", least, text).str());
  }

  /// The text of `value` as it would read before the run's statements, in the first turn of the
  /// loop of `member`.
  std::string atStart(const Expr &value, const Neighbour &member, const Style &style) {
    Draft copy(proof, style);
    auto isCounter = [&](const Expr *it) {
      return member.counter && variableIn(it) == member.counter;
    };
    walk(&value, [&](const Stmt &part) {
      const auto *sum = dyn_cast<BinaryOperator>(&part);
      if (sum && sum->getOpcode() == BO_Add && sum->getOperatorLoc().isFileID() &&
          (isCounter(sum->getLHS()) || isCounter(sum->getRHS()))) {
        copy.replace(*sum, atStart(isCounter(sum->getLHS()) ? *sum->getRHS() : *sum->getLHS(),
                                   member, style));
        return false;
      }
      const auto *name = dyn_cast<DeclRefExpr>(&part);
      if (const VarDecl *variable = name ? variableIn(name) : nullptr; variable && isCounter(name))
        copy.replace(*name, "0");
      else if (const Expr *definition = variable ? innerDefinitionOf(*variable) : nullptr)
        copy.substitute(*name, atStart(*definition, member, style), code);
      return true;
    });
    Effects effects = effectsOf(&value, reader);
    if (effects.opaque || llvm::any_of(effects.touches, [&](const Touch &touch) {
          return touch.isMemory() ||
                 (touch.writes && !effects.declared.contains(touch.place.local()));
        }))
      proof.refuse(value.getBeginLoc(), "this address loads or changes something");
    return copy.text(value);
  }

  /// The value of a variable that gets it among the run's statements; or null.
  const Expr *innerDefinitionOf(const VarDecl &variable) {
    if (llvm::none_of(run.statements,
                      [&](const Stmt *it) { return effectsOf(it, reader).changes(variable); }))
      return nullptr;
    const Expr *definition = reader.definitionOf(variable);
    if (!definition)
      proof.refuse(variable.getLocation(), "the address may change between the accesses");
    return definition;
  }

  const Neighbours &run;
  FormReader &reader;
  const Code &code;
  Draft &draft;
  Proof &proof;
};

/// A lambda in device code counts as the host's too, but the host cannot reach it.
bool mayRunOnHost(const FunctionDecl &function) {
  const FunctionDecl *outer =
      isLambdaCallOperator(&function) ? enclosingFunction(function) : nullptr;
  return function.hasAttr<CUDAHostAttr>() &&
         (!outer || outer->hasAttr<CUDAHostAttr>() ||
          !(outer->hasAttr<CUDAGlobalAttr>() || outer->hasAttr<CUDADeviceAttr>()));
}

/// Merges the run around each seed, in every kernel that has it.
Rewrite merge(llvm::ArrayRef<Seed> seeds, const Occurrence &occurrence) {
  Subject &subject = occurrence.subject;
  Proof proof(subject);
  Editor editor(proof);
  Style style(seeds.front().function, subject.unit.preprocessor);
  SourceLocation first = startOfOutermost(*seeds.front().function, /*pastNamespaces=*/true);
  for (const Seed &seed : seeds)
    first = std::min(first, startOfOutermost(*seed.function, /*pastNamespaces=*/true),
                     BeforeThanCompare<SourceLocation>(subject.ast.getSourceManager()));
  std::string type = declareVectorType(first, subject, editor);
  bool isPrivate = true, reorders = false;
  for (const FunctionDecl *user : subject.kernels) {
    const Code &code = subject.codeOf(*user);
    if (llvm::none_of(seeds, [&](const Seed &it) { return code.defines(*it.function); }))
      continue;
    isPrivate &= isSameText(*user, occurrence.kernel);
    FormReader reader(subject.ast, code);
    // A helper template may have several instantiations in one kernel.
    std::map<const FunctionDecl *, Draft> drafts;
    std::vector<const Expr *> accesses = accessesIn(code, reader);
    for (const Seed &seed : seeds)
      for (const Expr *element : accesses) {
        if (element->getSourceRange() != seed.place || proof.isRefused())
          continue;
        std::optional<Neighbours> run = findNeighbours(*element, reader);
        if (!run) {
          proof.refuse(element->getBeginLoc(), "it has no neighbours in another instantiation");
          continue;
        }
        const FunctionDecl &function = *code.functionOf(*element);
        if (mayRunOnHost(function))
          proof.markUnsafe(function.getLocation(), "the host runs this function too");
        if (!function.hasAttr<CUDAGlobalAttr>() && function.getIdentifier())
          proof.restOnAllUses(function);
        checkMerge(*run, *user, reader, proof);
        reorders |= run->loads() && findSumOfProducts(code);
        Merger(*run, reader, drafts.try_emplace(&function, proof, style).first->second, proof)
            .write(seed, type, style);
      }
    for (Draft &draft : llvm::make_second_range(drafts))
      draft.commit(editor);
  }
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> names;
  for (const Seed &seed : seeds)
    names.insert(inQuotes(seed.array));
  Rewrite rewrite = editor.finish(
      "merge the accesses to " + listed(names.takeVector()) + " into vectors", !isPrivate);
  rewrite.reorders = reorders;
  return rewrite;
}

/// The runs at the accesses of a finding, unless they are among `known`.
void addSeeds(const Finding &finding, const Occurrence &occurrence, Style &style,
              llvm::DenseSet<const Expr *> &known, std::vector<Seed> &seeds) {
  Subject &subject = occurrence.subject;
  const Code &code = subject.codeOf(occurrence.kernel);
  FormReader reader(subject.ast, code);
  std::vector<const Expr *> accesses = accessesIn(code, reader);
  std::set<std::pair<Location, std::string>> places;
  for (unsigned index : finding.accesses) {
    const Access &access = occurrence.report.accesses[index];
    if (!places.emplace(access.location, access.array).second)
      continue;
    for (const Expr *element : accesses) {
      std::optional<Neighbours> run =
          !known.contains(element) && isAt(*element, access, reader, subject)
              ? findNeighbours(*element, reader)
              : std::nullopt;
      uint64_t bytes = run ? llvm::MinAlign(run->count * run->elementBytes, widestVector) : 0;
      if (std::cmp_less_equal(bytes,
                              subject.ast.getTypeAlignInChars(element->getType()).getQuantity()))
        continue;
      for (const Neighbour &member : run->members)
        known.insert(member.element);
      std::string array = plainName(access.array);
      StringRef stem =
          StringRef(array).take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      seeds.push_back({element->getSourceRange(), code.functionOf(*element), array,
                       style.fresh(stem.empty() ? "vector" : stem.str() + "_vector"), bytes});
    }
  }
}

} // namespace

Rewrite vectorize(const Occurrence &occurrence) {
  Subject &subject = occurrence.subject;
  std::vector<const FunctionDecl *> functions{&occurrence.kernel};
  for (const Decl *definition : subject.codeOf(occurrence.kernel).definitions)
    if (isa<FunctionDecl>(definition) && !isSystem(*definition) && definition->getBody())
      functions.push_back(cast<FunctionDecl>(definition));
  Style style(functions, subject.unit.preprocessor);
  llvm::DenseSet<const Expr *> known;
  // A kernel seldom gains until all its arrays move in vectors, so one rewrite takes them all.
  std::vector<Seed> all, good;
  std::optional<Rewrite> own;
  const Location &kernel = occurrence.report.kernelOf(*occurrence.accesses.front()).location;
  for (const Finding &finding : occurrence.report.findings) {
    if (finding.check != Check::SplitAccess || finding.accesses.empty() ||
        llvm::none_of(finding.accesses, [&](unsigned index) {
          return occurrence.report.kernelOf(occurrence.report.accesses[index]).location == kernel;
        }))
      continue;
    size_t first = all.size();
    addSeeds(finding, occurrence, style, known, all);
    for (const Seed &seed : llvm::drop_begin(all, first)) {
      Rewrite alone = merge(seed, occurrence);
      if (!alone.refusal && alone.unsafe.empty())
        good.push_back(seed);
      else if (&finding == &occurrence.finding && !own)
        own = std::move(alone);
    }
  }
  std::string array = plainName(occurrence.accesses.front()->array);
  if (llvm::any_of(good, [&](const Seed &seed) { return seed.array == array; }))
    return merge(good, occurrence);
  return own.value_or(Rewrite{
      .action = "merge the accesses to " + inQuotes(array) + " into vectors",
      .refusal = Note{{}, "a branch, a barrier or a call parts the access from its neighbours"}});
}

} // namespace warplint
