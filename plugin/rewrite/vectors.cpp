// Chooses the runs of neighbouring accesses that become vectors.

#include "plugin/rewrite/contraction.h"
#include "plugin/rewrite/rewriters.h"
#include "plugin/rewrite/vector_run.h"
#include "plugin/rewrite/vector_type.h"
#include "support/wording.h"
#include "support/words.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// An access that has neighbours, by where it is written.
struct Seed {
  SourceRange place;
  const FunctionDecl *function;
  std::string array, variable;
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
    bool loads = false;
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
        loads |= run->loads();
        writeRun(*run, {type, seed.variable}, style, reader,
                 drafts.try_emplace(&function, proof, style).first->second, proof);
      }
    reorders |= loads && findSumOfProducts(code);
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
      uint64_t bytes = run ? llvm::MinAlign(run->count * run->elementBytes, 16) : 0;
      if (std::cmp_less_equal(bytes,
                              subject.ast.getTypeAlignInChars(element->getType()).getQuantity()))
        continue;
      for (const Neighbour &member : run->members)
        known.insert(member.element);
      // The load and the store of one assignment may have one place.
      const VarDecl *base = run->start.base->variable;
      std::string array = identifierOf(base).empty() || base->getType()->isRecordType()
                              ? plainName(access.array)
                              : base->getNameAsString();
      StringRef stem = StringRef(array).take_while(isInWord);
      seeds.push_back({element->getSourceRange(), code.functionOf(*element), array,
                       style.fresh(stem.empty() ? "vector" : stem.str() + "_vector")});
    }
  }
}

/// For each finding of the kernel that has neighbours. A kernel seldom gains until all its arrays
/// move in vectors, so the runs that meet no objection share one rewrite.
std::map<const Finding *, Rewrite> mergeAll(const Occurrence &occurrence) {
  Subject &subject = occurrence.subject;
  const Report &report = occurrence.report;
  std::vector<const FunctionDecl *> functions{&occurrence.kernel};
  for (const Decl *definition : subject.codeOf(occurrence.kernel).definitions)
    if (isa<FunctionDecl>(definition) && !isSystem(*definition) && definition->getBody())
      functions.push_back(cast<FunctionDecl>(definition));
  Style style(functions, subject.unit.preprocessor);
  llvm::DenseSet<const Expr *> known;
  std::vector<Seed> good;
  std::vector<const Finding *> cured;
  std::map<const Finding *, Rewrite> rewrites;
  const Location &kernel = report.kernelOf(*occurrence.accesses.front()).location;
  for (const Finding &finding : report.findings) {
    if (finding.check != Check::SplitAccess || llvm::none_of(finding.accesses, [&](unsigned index) {
          return report.kernelOf(report.accesses[index]).location == kernel;
        }))
      continue;
    std::vector<Seed> seeds;
    addSeeds(finding, occurrence, style, known, seeds);
    // Halving finds the few that are objected to without trying each alone.
    for (std::vector<llvm::ArrayRef<Seed>> pending(seeds.empty() ? 0 : 1, seeds);
         !pending.empty();) {
      llvm::ArrayRef<Seed> some = pending.back();
      pending.pop_back();
      Rewrite tried = merge(some, occurrence);
      if (!tried.refusal && tried.unsafe.empty()) {
        llvm::append_range(good, some);
        cured.push_back(&finding);
      } else if (rewrites.try_emplace(&finding, std::move(tried)); some.size() > 1) {
        pending.insert(pending.end(),
                       {some.drop_front(some.size() / 2), some.take_front(some.size() / 2)});
      }
    }
  }
  Rewrite all = good.empty() ? Rewrite() : merge(good, occurrence);
  for (const Finding *finding : cured)
    rewrites[finding] = all;
  return rewrites;
}

} // namespace

Rewrite vectorize(const Occurrence &occurrence) {
  auto [known, isNew] = occurrence.subject.vectors.try_emplace(&occurrence.kernel);
  if (isNew)
    known->second = mergeAll(occurrence);
  if (auto own = known->second.find(&occurrence.finding); own != known->second.end())
    return own->second;
  return {.action = "merge the accesses to " +
                    inQuotes(plainName(occurrence.accesses.front()->array)) + " into vectors",
          .refusal =
              Note{{}, "a branch, a barrier or a call parts the access from its neighbours"}};
}

} // namespace warplint
