#include "plugin/rewrite/launch_edits.h"

#include "analysis/report/launch_function.h"
#include "project/clang_versions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

constexpr std::array<uint64_t, 3> mostBlocks{0x7fff'ffff, 65535, 65535};
constexpr std::array<uint64_t, 3> mostThreadsAlong{1024, 1024, 64};
/// A block of so many threads starts whatever registers they need.
constexpr uint64_t safeThreads = 256;

bool isDim3(const Expr &expression) {
  return identifierOf(expression.getType()->getAsCXXRecordDecl()) == "dim3";
}

std::optional<uint64_t> literalIn(StringRef text) {
  uint64_t value = 0;
  return text.getAsInteger(10, value) ? std::nullopt : std::optional(value);
}

/// Reads and writes the grid or the block of a launch.
class ExtentsText {
public:
  explicit ExtentsText(HostDraft &host)
      : host(host), subject(host.proof.subject), reader(subject.ast, subject.program) {}

  std::array<Extent, 3> read(const Expr &argument, llvm::ArrayRef<Extents> known) {
    const Expr *value = argument.IgnoreUnlessSpelledInSource();
    const Effects &effects = effectsOf(value, reader);
    std::array<Extent, 3> extents;
    std::vector<const Expr *> parts = partsOf(*value);
    std::string name;
    if (effects.changesOuterVariable()) {
      host.proof.refuse(value->getBeginLoc(), "these extents have side effects");
    } else if (effects.changesMemory() || (isa<CallExpr>(value) && isDim3(*value))) {
      name = held[&argument] = host.style.fresh(held.empty() ? "extents" : "more_extents");
      parts.resize(value->getType()->isArithmeticType() ? 1 : 0);
    } else if (parts.empty()) {
      if (!isDim3(*value))
        host.proof.refuse(value->getBeginLoc(), "these extents are converted from another type");
      name = asOperand(host.draft.text(*value));
      const VarDecl *variable = variableIn(value);
      if (const Expr *source = variable ? reader.definitionOf(*variable) : nullptr)
        parts = partsOf(*source);
    }
    for (unsigned axis = 0; axis < (parts.empty() ? 3 : parts.size()); ++axis) {
      Extent &extent = extents[axis];
      extent.text = name.empty() ? textOf(*parts[axis]) : name + "." + "xyz"[axis];
      extent.constant = parts.empty() || !parts[axis] ? "" : constantIn(*parts[axis]);
      extent.values.clear();
      if (llvm::all_of(known, [&](const Extents &it) { return it[axis].has_value(); }))
        for (const Extents &each : known)
          extent.values.push_back(*each[axis]);
    }
    return extents;
  }

  /// Evaluates the calls among the extents of `launch` once, before it, if they are to be edited.
  void hold(const CUDAKernelCallExpr &launch, const LaunchText &old, const LaunchText &fresh) {
    auto isKept = [](const std::array<Extent, 3> &a, const std::array<Extent, 3> &b) {
      return std::ranges::equal(a, b, {}, &Extent::text, &Extent::text);
    };
    const Code &program = subject.program;
    for (const auto &[argument, name] : held.takeVector()) {
      if (isKept(old.grid, fresh.grid) && isKept(old.block, fresh.block))
        break;
      const auto *whole = dyn_cast<Expr>(&statementOf(launch, program));
      if (!whole || whole->IgnoreImplicit() != &launch)
        host.proof.refuse(argument->getBeginLoc(), "these extents have side effects");
      host.draft.around(statementOf(launch, program), program)
          .before.push_back("const dim3 " + name + " = " + host.draft.text(*argument) + ";");
      host.draft.replace(*argument, name);
    }
  }

  void write(const Expr &argument, const std::array<Extent, 3> &old,
             const std::array<Extent, 3> &extents) {
    Lines parts;
    for (const Extent &extent : extents)
      parts.push_back(extent.text);
    if (llvm::equal(parts, old, [](auto &text, auto &it) { return text == it.text; }))
      return;
    while (parts.size() > 1 && parts.back() == "1")
      parts.pop_back();
    // A variable that serves only this launch gets the new numbers, and does not lose its use.
    const VarDecl *variable = variableIn(argument.IgnoreUnlessSpelledInSource());
    const Expr *source = variable && subject.program.usesOf(*variable).size() == 1
                             ? reader.definitionOf(*variable)
                             : nullptr;
    if (std::vector<const Expr *> given = source ? partsOf(*source) : std::vector<const Expr *>();
        given.size() > 1 &&
        llvm::all_of(parts, [](StringRef it) { return literalIn(it).has_value(); }) &&
        source->getEndLoc().isFileID())
      return host.draft.replace(
          host.draft.spanOf({given.front()->getBeginLoc(), given.back()->getEndLoc()}),
          llvm::join(parts, ", "));
    host.draft.replace(argument,
                       parts.size() == 1 ? parts[0] : "dim3(" + llvm::join(parts, ", ") + ")");
  }

private:
  /// The extents that are written, as in `n` or `dim3(n, m)`; none for any other expression.
  static std::vector<const Expr *> partsOf(const Expr &given) {
    const Expr *value = given.IgnoreUnlessSpelledInSource();
    if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(value); cast && isDim3(*cast))
      return partsOf(*cast->getSubExpr());
    if (value->getType()->isArithmeticType() || value->getType()->isEnumeralType())
      return {value};
    std::vector<const Expr *> parts;
    if (const auto *built = dyn_cast<CXXConstructExpr>(value); built && built->getNumArgs() == 3)
      llvm::copy_if(built->arguments(), std::back_inserter(parts),
                    [](const Expr *it) { return !isa<CXXDefaultArgExpr>(it); });
    return parts;
  }

  /// It can be a factor if it looks like one, also where a macro hides a sum.
  std::string textOf(const Expr &extent) {
    Draft &draft = host.draft;
    if (!draft.isWritten(extent))
      return draft.text(draft.withParentheses(extent, subject.program));
    std::string text = draft.text(extent);
    const Expr *bare = extent.IgnoreImplicit();
    const auto *binary = dyn_cast<BinaryOperator>(bare);
    bool isLoose = isa<ConditionalOperator>(bare) || (binary && !binary->isMultiplicativeOp());
    return isLoose && asFactor(text) == text ? "(" + text + ")" : text;
  }

  std::string constantIn(const Expr &extent) {
    const Expr *value = extent.IgnoreParenImpCasts();
    if (value->isIntegerConstantExpr(subject.ast) && host.draft.isWritten(*value)) {
      std::string text = host.draft.text(*value);
      return literalIn(text) ? "" : text;
    }
    const VarDecl *variable = variableIn(value);
    const Expr *source = variable ? reader.definitionOf(*variable) : nullptr;
    return source ? constantIn(*source) : "";
  }

  HostDraft &host;
  Subject &subject;
  FormReader reader;
  /// The arguments that a call gives, each with the name of a variable for it.
  llvm::MapVector<const Expr *, std::string> held;
};

/// In a template, one launch may stand for overloads or specialisations of a name.
bool startsOtherKernel(const LaunchSite &site, const Mentions &mentions) {
  return llvm::any_of(site.subject->program.calls, [&](const CallExpr *other) {
    return isa<CUDAKernelCallExpr>(other) && other->getRParenLoc() == site.call->getRParenLoc() &&
           llvm::none_of(mentions.launches, [&](const LaunchSite &it) { return it.call == other; });
  });
}

std::vector<Launch> launchesAt(const LaunchSite &site, KernelDraft &kernel) {
  std::vector<Launch> there;
  llvm::copy_if(kernel.launches, std::back_inserter(there),
                [&](const Launch &launch) { return site.makes(launch); });
  return there.empty() ? std::vector<Launch>(1) : there;
}

bool mayBeLonger(const LaunchText &old, const LaunchText &fresh, unsigned axis) {
  return fresh.grid[axis].text != old.grid[axis].text &&
         fresh.grid[axis].dividend != old.grid[axis].text;
}

std::string whyNotStarted(const LaunchText &old, const LaunchText &fresh) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    // Along x, no grid that fits a GPU's memory is near the limit.
    const Extent &blocks = fresh.grid[axis];
    if (mayBeLonger(old, fresh, axis) &&
        blocks.most().value_or(axis == 0 ? 0 : ~0ULL) > mostBlocks[axis])
      return std::string("the grid's ") + "xyz"[axis] + " might then pass its limit of " +
             std::to_string(mostBlocks[axis]) + " blocks";
    const Extent &threads = fresh.block[axis];
    if (threads.text != old.block[axis].text &&
        threads.most().value_or(mostThreadsAlong[0]) > mostThreadsAlong[axis])
      return std::string("the block's ") + "xyz"[axis] + " might then pass its limit of " +
             std::to_string(mostThreadsAlong[axis]) + " threads";
  }
  return "";
}

/// How many threads the compiler must be told to leave registers for; 0 if no more than before.
uint64_t threadsToDeclare(const LaunchText &old, const LaunchText &fresh,
                          const FunctionDecl &kernel) {
  uint64_t threads = fresh.mostThreads().value_or(~0ULL);
  uint64_t safe = std::max(old.mostThreads().value_or(0),
                           kernel.hasAttr<CUDALaunchBoundsAttr>() ? 0 : safeThreads);
  bool isTurned =
      std::ranges::is_permutation(old.block, fresh.block, {}, &Extent::text, &Extent::text);
  return isTurned || threads <= safe ? 0 : threads;
}

/// Has the compiler leave registers for so many threads.
void declareThreads(KernelDraft &kernel, uint64_t threads) {
  Draft::Span name =
      kernel.draft.spanOf({startOfName(kernel.kernel), kernel.kernel.getNameInfo().getEndLoc()});
  kernel.draft.replace(name, "__launch_bounds__(" + std::to_string(threads) + ") " +
                                 kernel.draft.text(name));
}

Extent sharedBytesOf(const Expr &argument, llvm::ArrayRef<Launch> launches, Draft &draft) {
  if (isa<CXXDefaultArgExpr>(argument))
    return Extent::literal(0);
  Extent bytes{draft.text(argument), {}};
  if (std::optional<uint64_t> value = literalIn(bytes.text))
    return Extent::literal(*value);
  for (const Launch &launch : launches) {
    if (launch.background.functions.empty())
      return {bytes.text, {}};
    for (const auto &function : launch.background.functions) {
      std::optional<symbolic::LaunchValues> values = symbolic::evaluate(*function, {});
      if (!values || !values->sharedBytes)
        return {bytes.text, {}};
      bytes.values.push_back(*values->sharedBytes);
    }
  }
  return bytes;
}

/// Whether a `dim3` comes straight from a function that is not seen. An edit would give its
/// unknowns names, and nothing would tie them to the old ones.
bool hasNamelessExtent(const Launch &launch) {
  return llvm::any_of(launch.background.functions, [](const auto &function) {
    return llvm::any_of(llvm::concat<const symbolic::TermId>(function->grid, function->block),
                        [&](auto extent) {
                          const symbolic::Term &term = function->terms[extent];
                          return term.kind == symbolic::Term::Kind::Unknown &&
                                 function->unknowns[term.value].name.empty();
                        });
  });
}

/// Returns the launch before and after.
std::pair<LaunchText, LaunchText> editLaunch(const LaunchSite &site, KernelDraft &kernel,
                                             llvm::function_ref<std::string(LaunchText &)> change) {
  HostDraft &host = kernel.hostOf(site);
  Editor(host.proof).requireWritten(*site.call);
  std::vector<Launch> there = launchesAt(site, kernel);
  auto all = [&](Extents Launch::*part) {
    return llvm::map_to_vector(there, [&](const Launch &it) { return it.*part; });
  };
  ExtentsText extents(host);
  LaunchText old{extents.read(site.grid(), all(&Launch::grid)),
                 extents.read(site.block(), all(&Launch::block)),
                 sharedBytesOf(site.sharedBytes(), there, host.draft)};
  LaunchText fresh = old;
  std::string fault = change(fresh);
  if (fault.empty())
    fault = whyNotStarted(old, fresh);
  if (!fault.empty())
    host.proof.refuse(site.call->getBeginLoc(), fault);
  // The new text holds for any values, but for those that `change` or the limits have asked about.
  if (kernel.trustsExtents)
    host.proof.restOn(site.block());
  if (kernel.trustsExtents &&
      (fresh.restsOnGrid || mayBeLonger(old, fresh, 1) || mayBeLonger(old, fresh, 2)))
    host.proof.restOn(site.grid());
  extents.hold(*site.call, old, fresh);
  extents.write(site.grid(), old.grid, fresh.grid);
  extents.write(site.block(), old.block, fresh.block);
  if (fresh.sharedBytes.text != old.sharedBytes.text) {
    host.proof.restOn(site.sharedBytes());
    host.draft.replace(site.sharedBytes(), fresh.sharedBytes.text);
  }
  const Code &program = site.subject->program;
  for (const auto &[condition, message] : fresh.assertions)
    host.draft.around(statementOf(*site.call, program), program)
        .before.push_back(llvm::formatv("static_assert({0}, \"{1}\");", condition, message));
  return {std::move(old), std::move(fresh)};
}

} // namespace

bool Extent::isMultipleOf(uint64_t divisor) const {
  return divisor == 1 ||
         (!values.empty() && llvm::all_of(values, [&](uint64_t it) { return it % divisor == 0; }));
}

std::optional<uint64_t> Extent::most() const {
  return values.empty() ? std::nullopt : std::optional(*llvm::max_element(values));
}

Extent Extent::times(const Extent &factor) const {
  if (literalIn(text) && literalIn(factor.text))
    return literal(*literalIn(text) * *literalIn(factor.text));
  if (factor.text == "1" || text == "1")
    return text == "1" ? factor : *this;
  Extent product{asFactor(text) + " * " + asOperand(factor.text), {}};
  for (uint64_t first : values)
    for (uint64_t second : factor.values)
      product.values.push_back(first * second);
  return product;
}

Extent Extent::over(uint64_t divisor) const {
  if (divisor == 1)
    return *this;
  if (std::optional<uint64_t> value = literalIn(text))
    return literal(llvm::divideCeil(*value, divisor));
  Extent quotient{"(" + asFactor(text) + " + " + std::to_string(divisor - 1) + ") / " +
                      std::to_string(divisor),
                  {},
                  "",
                  text};
  for (uint64_t value : values)
    quotient.values.push_back(llvm::divideCeil(value, divisor));
  return quotient;
}

std::optional<uint64_t> LaunchText::mostThreads() const {
  return block[0].times(block[1]).times(block[2]).most();
}

bool LaunchText::assertMultiple(const Extent &extent, uint64_t divisor) {
  if (!extent.isMultipleOf(divisor))
    return false;
  restsOnGrid |= llvm::any_of(grid, [&](const Extent &it) { return &it == &extent; });
  if (!extent.constant.empty())
    assertions.emplace_back(asFactor(extent.constant) + " % " + std::to_string(divisor) + " == 0",
                            "the kernel needs a multiple of " + std::to_string(divisor));
  return true;
}

bool canEditLaunches(KernelDraft &kernel) {
  const Mentions &mentions = kernel.subject.mentionsOf(kernel.kernel);
  return !kernel.occurrence.ignoresLaunches && mentions.addressTaken.isInvalid() &&
         !mentions.launches.empty() && !mentions.mayBeLaunchedUnseen &&
         llvm::none_of(kernel.launches, hasNamelessExtent) &&
         llvm::all_of(mentions.launches, [&](const LaunchSite &site) {
           Proof trial(*site.subject);
           Editor(trial).requireWritten(*site.call);
           return !trial.isRefused();
         });
}

void editLaunches(KernelDraft &kernel, llvm::function_ref<std::string(LaunchText &)> change) {
  const Mentions &mentions = kernel.subject.mentionsOf(kernel.kernel);
  if (mentions.addressTaken.isValid())
    kernel.proof.refuse(mentions.addressTaken, "the kernel's address is taken");
  else if (mentions.launches.empty() || kernel.occurrence.ignoresLaunches)
    kernel.refuse(nullptr, "its launches would have to change, and none is in sight");
  else if (llvm::any_of(kernel.launches, hasNamelessExtent))
    kernel.refuse(nullptr, "its launch comes from a function of another file; -p shows that");
  if (mayHaveClusterShape(kernel.kernel, kernel.subject.unit.preprocessor))
    kernel.refuse(nullptr, "the kernel's clusters have a shape");
  if (mentions.mayBeLaunchedUnseen)
    kernel.proof.markUnsafe({}, "launches that are not seen here would have to change too");
  kernel.restsOnLaunches = true;

  // A macro may expand its argument several times, and a template has several instantiations.
  llvm::DenseSet<std::pair<const Subject *, SourceLocation>> done;
  uint64_t declared = 0, most = 0;
  for (const LaunchSite &site : mentions.launches) {
    const SourceManager &sources = site.subject->ast.getSourceManager();
    if (kernel.proof.isRefused() ||
        !done.insert({site.subject, sources.getFileLoc(site.call->getConfig()->getRParenLoc())})
             .second)
      continue;
    if (startsOtherKernel(site, mentions))
      kernel.hostOf(site).proof.refuse(site.call->getBeginLoc(),
                                       "this launch also starts another kernel");
    auto [old, fresh] = editLaunch(site, kernel, change);
    declared = std::max(declared, threadsToDeclare(old, fresh, kernel.kernel));
    most = std::max(most, fresh.mostThreads().value_or(mostThreadsAlong[0]));
  }
  if (declared == 0)
    return;
  if (most > mostThreadsAlong[0] || declared > most ||
      kernel.kernel.hasAttr<CUDALaunchBoundsAttr>())
    return void(kernel.refuse(nullptr, "the block might then have too many threads"));
  declareThreads(kernel, most);
}

unsigned limitThreads(KernelDraft &kernel) {
  bool isInSight = canEditLaunches(kernel);
  uint64_t most = isInSight ? 1 : mostThreadsAlong[0];
  if (isInSight)
    editLaunches(kernel, [&](LaunchText &launch) {
      most = std::max(most, launch.mostThreads().value_or(mostThreadsAlong[0]));
      return "";
    });
  if (most >= mostThreadsAlong[0]) {
    if (!kernel.kernel.hasAttr<CUDALaunchBoundsAttr>())
      declareThreads(kernel, mostThreadsAlong[0]);
    return mostThreadsAlong[0];
  }
  most = llvm::alignTo(most, warpSize);
  editLaunches(kernel, [&](LaunchText &launch) {
    Lines factors;
    for (const Extent &extent : launch.block)
      if (extent.text != "1")
        factors.push_back(extent.constant.empty() ? std::to_string(extent.most().value_or(0))
                                                  : asFactor(extent.constant));
    if (llvm::any_of(launch.block, [](const Extent &it) { return !it.constant.empty(); }))
      launch.assertions.emplace_back(llvm::join(factors, " * ") + " <= " + std::to_string(most),
                                     "the kernel's shared memory serves no more threads");
    return "";
  });
  return most;
}

std::string andLaunches(KernelDraft &kernel) {
  return kernel.subject.mentionsOf(kernel.kernel).launches.size() > 1 ? " and its launches"
                                                                      : " and its launch";
}

} // namespace warplint
