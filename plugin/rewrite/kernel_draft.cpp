#include "plugin/rewrite/kernel_draft.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// Of loops that each start at the counter of another.
constexpr unsigned deepestNest = 8;

/// Whether the text of an intrinsic's name or of inline PTX tells of lanes or special registers.
bool mentionsLanes(StringRef text) {
  return llvm::any_of(std::array{"%%", "%tid", "%ntid", "ctaid", "%lane", "sreg", "shfl", "vote",
                                 "match", "redux", "warp", "mma", "matrix", "activemask", "elect",
                                 "cluster", "bar_sync", "bar.", "barrier"},
                      [&](StringRef word) { return text.contains(word); });
}

bool isLaneName(StringRef name) {
  return name == "warpSize" || (name.starts_with("__") && mentionsLanes(name));
}

/// Whether what `statement` does depends on which threads share a warp.
bool dependsOnLanes(const Stmt &statement) {
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(&statement))
    return mentionsLanes(assembly->getAsmString());
  const auto *expression = dyn_cast<Expr>(&statement);
  // Volatile shared memory is how older code talks within a warp.
  if (expression && expression->isGLValue() && expression->getType().isVolatileQualified())
    return true;
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  return name && isLaneName(identifierOf(name->getDecl()));
}

bool dependsOnBlock(const Stmt &statement) {
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  StringRef text = name ? identifierOf(name->getDecl()) : "";
  return name && (name->getDecl()->hasAttr<CUDASharedAttr>() || text.starts_with("__syncthreads") ||
                  text.starts_with("__threadfence"));
}

std::vector<const FunctionDecl *> ownFunctions(const FunctionDecl &kernel, Subject &subject) {
  std::vector<const FunctionDecl *> own{&kernel};
  for (const Decl *definition : subject.codeOf(kernel).definitions)
    if (const auto *helper = dyn_cast<FunctionDecl>(definition);
        helper && helper != &kernel && helper->getBody() && !isSystem(*helper) &&
        !helper->hasAttr<CUDAHostAttr>() && !helper->hasAttr<CUDAGlobalAttr>() &&
        !isa<CXXMethodDecl>(helper))
      own.push_back(helper);
  // All that use a helper's text must be own, which one removal may undo for the next.
  for (size_t size = 0; size != own.size();) {
    size = own.size();
    auto isOwn = [all = own](const FunctionDecl *user) {
      return user && llvm::any_of(all, [&](auto *it) { return isSameText(*it, *user); });
    };
    std::erase_if(own, [&](const FunctionDecl *helper) {
      return helper != &kernel && llvm::any_of(subject.program.definitions, [&](const Decl *decl) {
               const auto *twin = dyn_cast<FunctionDecl>(decl);
               return twin && isSameText(*twin, *helper) &&
                      llvm::any_of(subject.program.usesOf(*twin), [&](const DeclRefExpr *use) {
                        return !isOwn(subject.program.functionOf(*use));
                      });
             });
    });
  }
  return own;
}

/// The first statement of the kernel's code for which `matters`; null if there is none.
const Stmt *findIn(const Code &code, llvm::function_ref<bool(const Stmt &)> matters) {
  const Stmt *first = nullptr;
  for (const Decl *definition : code.definitions)
    if (!identifierOf(dyn_cast<NamedDecl>(definition)).starts_with("__fetch_builtin"))
      forEachStatement(*definition, [&](const Stmt &statement) {
        if (!first && matters(statement))
          first = &statement;
      });
  return first;
}

/// Makes the grid or the block of the launches at `site` unknown, if left-out code may change it.
void forgetIfOpen(const LaunchSite &site, const Expr &argument, Extents Launch::*part,
                  KernelDraft &kernel) {
  Proof trial(*site.subject);
  trial.restOn(argument);
  bool isNumber = argument.IgnoreUnlessSpelledInSource()->getType()->isArithmeticType();
  for (Launch &launch : kernel.launches)
    if (!trial.unsafe.empty() && site.makes(launch))
      std::fill_n((launch.*part).begin(), isNumber ? 1 : 3, std::nullopt);
}

using Writer = llvm::function_ref<std::optional<std::string>(KernelDraft &)>;

std::optional<Rewrite> rewriteInstances(const Occurrence &occurrence, Writer write,
                                        bool trustsExtents) {
  auto rewriteOne = [&](const FunctionDecl &instance) -> std::optional<Rewrite> {
    KernelDraft kernel(occurrence, instance, trustsExtents);
    std::optional<std::string> action = write(kernel);
    return action ? std::optional(kernel.finish(*action)) : std::nullopt;
  };
  std::optional<Rewrite> first = rewriteOne(occurrence.kernel);
  for (const FunctionDecl *instance : occurrence.subject.kernels) {
    if (!first || first->refusal)
      break;
    if (instance == &occurrence.kernel || !isSameText(*instance, occurrence.kernel))
      continue;
    std::optional<Rewrite> other = rewriteOne(*instance);
    if (other && other->refusal)
      return other;
    if (!other || !isSame(*first, *other))
      return Rewrite{.action = first->action,
                     .refusal = Note{{}, "the instantiations of this text need different edits"}};
    first->reorders |= other->reorders;
    if (first->unsafe.empty())
      first->unsafe = other->unsafe;
  }
  return first;
}

} // namespace

KernelDraft::KernelDraft(const Occurrence &occurrence, const FunctionDecl &kernel,
                         bool trustsExtents)
    : occurrence(occurrence), subject(occurrence.subject), kernel(kernel),
      code(subject.codeOf(kernel)), own(ownFunctions(kernel, subject)),
      trustsExtents(trustsExtents), reader(subject.readerOf(kernel)), proof(subject),
      style(own, subject.unit.preprocessor), draft(proof, style) {
  for (const FunctionDecl *instance : subject.kernels)
    if (isSameText(*instance, kernel))
      llvm::append_range(launches, subject.launchesOf(*instance));
  if (!trustsExtents)
    for (const LaunchSite &site : subject.mentionsOf(kernel).launches) {
      forgetIfOpen(site, site.grid(), &Launch::grid, *this);
      forgetIfOpen(site, site.block(), &Launch::block, *this);
    }
  if (occurrence.ignoresLaunches)
    launches = {Launch()};
}

bool KernelDraft::isFound(const Stmt &expression) const {
  const SourceManager &sources = subject.ast.getSourceManager();
  SourceRange range = sources.getExpansionRange(expression.getSourceRange()).getAsRange();
  auto holds = [&](const Location &place) {
    SourceLocation at = subject.files.find(place);
    return at.isValid() && sources.isPointWithin(at, range.getBegin(), range.getEnd());
  };
  // An access that the compiler has hoisted stands at its loop, and the finding at its text.
  return holds(occurrence.finding.location) ||
         llvm::any_of(occurrence.accesses, [&](const Access *access) {
           return holds(access->location) || llvm::any_of(access->callers, holds);
         });
}

std::vector<Touch> KernelDraft::found(bool inCallees) {
  std::vector<Touch> touches;
  for (const FunctionDecl *function : own)
    for (const Touch &touch : effectsOf(function->getBody(), reader).touches)
      if (touch.isMemory() && touch.place.base && (inCallees || !touch.isInCallee) &&
          isFound(*touch.expression))
        touches.push_back(touch);
  return touches;
}

std::vector<QualType> KernelDraft::typesOf(const Expr &expression) const {
  std::vector<QualType> types;
  for (const FunctionDecl *instance : subject.kernels)
    if (isSameText(*instance, kernel))
      findIn(subject.codeOf(*instance), [&](const Stmt &part) {
        if (const auto *twin = dyn_cast<Expr>(&part);
            twin && twin->isLValue() && twin->getSourceRange() == expression.getSourceRange())
          types.push_back(twin->getType());
        return false;
      });
  return types;
}

std::optional<uint32_t> KernelDraft::blockExtent(unsigned axis) const {
  std::optional<uint32_t> extent = launches.front().block[axis];
  return llvm::all_of(launches, [&](const Launch &it) { return it.block[axis] == extent; })
             ? extent
             : std::nullopt;
}

std::string KernelDraft::threadInBlock() const {
  // A launch that is not seen has no axis that the kernel ignores, as its threads would collide.
  auto has = [&](unsigned axis) {
    return llvm::any_of(launches,
                        [&](const Launch &it) { return it.block[axis].value_or(1) != 1; }) ||
           findIn(code, [&](const Stmt &part) {
             const MSPropertyRefExpr *member = builtInMember(part);
             return member && threadVariableOf(*member)->getDecl()->getName() == "threadIdx" &&
                    member->getPropertyDecl()->getName().front() == "xyz"[axis];
           });
  };
  if (has(2))
    return "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x";
  return has(1) ? "threadIdx.y * blockDim.x + threadIdx.x" : "threadIdx.x";
}

std::optional<Form> KernelDraft::stepAlong(const Form &form, const Atom *index, unsigned depth) {
  std::optional<Form> step = form.stepOf(index);
  // The counter of a loop that strides over a grid or a block starts at the thread's index.
  for (const Atom *leaf : form.leaves()) {
    if (!leaf->variable || !step)
      continue;
    const CountedLoop *loop = loopOf(*leaf->variable, reader);
    if (!loop || depth == deepestNest ||
        stepAlong(loop->stride(reader), index, depth + 1) != Form(0))
      return std::nullopt;
    std::optional<Form> inner = stepAlong(reader.of(*loop->start), index, depth + 1),
                        outer = form.stepOf(leaf);
    if (inner != Form(0))
      step = inner && outer ? std::optional(*step + *inner * *outer) : std::nullopt;
  }
  return step;
}

std::optional<Form> KernelDraft::laneStep(const Form &form, unsigned axis) {
  return stepAlong(form, reader.builtIn(Atom::Kind::ThreadIdx, axis));
}

bool KernelDraft::runsAlong(const Touch &touch, unsigned axis, Atom::Kind kind) {
  auto isNear = [&](const Atom *index) {
    int64_t step =
        std::abs(stepAlong(touch.place.offset, index).value_or(0).constant().value_or(0));
    return step != 0 && static_cast<uint64_t>(step) <= std::max<uint64_t>(4 * touch.bytes, 16);
  };
  const Atom *index = reader.builtIn(kind, axis), *lane = reader.builtIn(Atom::Kind::ThreadIdx, 0);
  return isNear(index) &&
         (index == lane || (!isNear(lane) && laneStep(touch.place.offset) != Form(0)));
}

bool KernelDraft::isUniform(const Form &form) {
  return llvm::all_of(std::array{0U, 1U, 2U},
                      [&](unsigned axis) { return laneStep(form, axis) == Form(0); });
}

bool KernelDraft::isNamedOutside(const Expr &expression, const Effects &effects) const {
  bool isVisible = true;
  walk(&expression, [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    return isVisible &= !name || !effects.declared.contains(dyn_cast<VarDecl>(name->getDecl()));
  });
  return isVisible;
}

bool KernelDraft::refuse(const Stmt *where, const llvm::Twine &why) {
  const SourceManager &sources = subject.ast.getSourceManager();
  // The user is not sent into the toolkit's headers.
  bool isUsers = where && !sources.isInSystemHeader(sources.getExpansionLoc(where->getBeginLoc()));
  proof.refuse(isUsers ? where->getBeginLoc() : kernel.getLocation(), why);
  return false;
}

void KernelDraft::requireNoLanes() {
  if (const Stmt *use = findIn(code, dependsOnLanes))
    refuse(use, "the kernel depends on which threads share a warp");
  proof.restOnNoWord(code, [](StringRef word) {
    return isThreadVariable(word) || isLaneName(word) || word.starts_with("atomic") ||
           word.starts_with("this_") || word.starts_with("__asm") ||
           llvm::is_contained({"asm", "volatile", "cooperative_groups", "cub", "wmma", "include"},
                              word);
  });
}

bool KernelDraft::cooperates() const { return findIn(code, dependsOnBlock); }

void KernelDraft::requireNoCooperation() {
  requireNoLanes();
  if (const Stmt *use = findIn(code, dependsOnBlock))
    refuse(use, "the threads of a block work together");
  proof.restOnNoWord(code, [](StringRef word) {
    return word.starts_with("__syncthreads") || word == "__shared__";
  });
}

void KernelDraft::allowOtherOrder() {
  for (const CallExpr *call : code.calls) {
    const FunctionDecl *caller = code.functionOf(*call);
    const FunctionDecl *callee = call->getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    StringRef name = identifierOf(callee);
    if (caller && isSystem(*caller))
      continue;
    // Sums, extremes and bitwise results of integers are the same in any order.
    bool commutes = isAtomicCall(*call) && !name.contains("Exch") && !name.contains("CAS") &&
                    code.isDiscarded(*call);
    if (!callee || (method && method->isVirtual()) ||
        (!callee->isDefined() && !callee->isTrivial() && !isSystem(*callee)))
      proof.markUnsafe(call->getBeginLoc(),
                       "a call that is not followed may read the thread's index");
    else if (commutes)
      reorders |= !call->getType()->isIntegerType();
    else if (isSystem(*callee) &&
             (name.contains("atomic") ||
              (method && identifierOf(method->getParent()).contains("atomic"))))
      proof.markUnsafe(call->getBeginLoc(),
                       "the result may depend on the order of atomic operations");
  }
}

void KernelDraft::restOnBody(const FunctionDecl &function) {
  if (code.hasGoto(&function))
    refuse(function.getBody(), "the function has a goto");
  if (subject.leftOut.varies(function.getBody()->getSourceRange()))
    proof.markUnsafe(function.getLocation(), "another build may compile other parts of '" +
                                                 function.getNameAsString() + "'");
  if (&function != &kernel && !llvm::is_contained(borrowed, &function))
    proof.restOnAllUses(function);
}

void KernelDraft::prepareToRepeat(const Effects &effects) {
  for (const Stmt *jump : effects.jumps) {
    const auto *exit = dyn_cast<ReturnStmt>(jump);
    if (!exit || exit->getRetValue() || !loopsAround(*jump, code).empty())
      refuse(jump, "the kernel returns from within a loop");
    draft.replace(*jump, "continue");
  }
}

HostDraft &KernelDraft::hostOf(const LaunchSite &site) {
  const FunctionDecl *function = site.subject->program.functionOf(*site.call);
  // A launch in the initialiser of a global stands in no function.
  if (!function)
    function = site.call->getDirectCallee();
  return hosts.try_emplace(function, proof.in(*site.subject), *function).first->second;
}

Rewrite KernelDraft::finish(std::string action) {
  for (const FunctionDecl *function : own)
    draft.dropUnused(*function, code);
  draft.settle();
  // A callee comes first, as the new name of its copy changes its callers.
  for (const FunctionDecl *helper : borrowed)
    copyHelper(*helper);
  Editor editor(proof);
  draft.commit(editor);
  for (HostDraft &host : llvm::make_second_range(hosts)) {
    Editor launching(host.proof);
    host.draft.commit(launching);
    editor.take(launching);
  }
  if (!declarations.empty())
    editor.declareBefore(startOfOutermost(kernel), declarations);
  Rewrite rewrite = editor.finish(std::move(action));
  rewrite.reorders = reorders;
  rewrite.restsOnLaunches = restsOnLaunches;
  return rewrite;
}

std::optional<Rewrite> rewriteKernel(const Occurrence &occurrence, Writer write) {
  std::optional<Rewrite> rewrite = rewriteInstances(occurrence, write, /*trustsExtents=*/true);
  // An edit that suits any extents does not rest on what gives them.
  if (rewrite && !rewrite->unsafe.empty() && rewrite->restsOnLaunches)
    if (std::optional<Rewrite> wary = rewriteInstances(occurrence, write, false);
        wary && !wary->refusal && wary->unsafe.empty())
      return wary;
  return rewrite;
}

} // namespace warplint
