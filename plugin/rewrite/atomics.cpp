// Atomics of a warp on one word take their turns. Here the lanes combine their values with shuffles
// first. The call keeps its arguments, so each is still evaluated once and in its place.

#include "plugin/rewrite/reductions.h"
#include "plugin/rewrite/shared_buffer.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

/// How two values of the atomic become one, with {0} and {1} for them; null if they cannot.
const char *combinationOf(StringRef atomic) {
  return llvm::StringSwitch<const char *>(atomic)
      .Case("atomicAdd", "{0} += {1};")
      .Case("atomicSub", "{0} += {1};")
      .Case("atomicMax", "{0} = max({0}, {1});")
      .Case("atomicMin", "{0} = min({0}, {1});")
      .Case("atomicAnd", "{0} &= {1};")
      .Case("atomicOr", "{0} |= {1};")
      .Case("atomicXor", "{0} ^= {1};")
      .Default(nullptr);
}

/// Writes a lambda that stands in for one atomic function.
class Combiner {
public:
  Combiner(KernelDraft &kernel, bool byRuns)
      : style(kernel.style), warp(kernel), byRuns(byRuns), address(style.fresh("address")),
        value(style.fresh("value")), key(style.fresh("key")), step(style.fresh("step")) {}

  std::string lambda(const std::string &name, StringRef atomic, const std::string &type) {
    Lines body = warp.declarations;
    body.push_back(formatv("const size_t {0} = reinterpret_cast<size_t>({1});", key, address));
    std::string call = formatv("{0}({1}, {2});", atomic, address, value);
    llvm::append_range(body, byRuns ? runs(combinationOf(atomic), call)
                                    : wholeWarp(combinationOf(atomic), call));
    return style.braced(
               formatv("const auto {0} = []({1} *{2}, {1} {3})", name, type, address, value),
               body) +
           ";";
  }

private:
  Lines wholeWarp(const char *combination, const std::string &call) {
    std::string other = formatv("__shfl_xor_sync({0}, {1}, {2})", warp.active, value, step);
    return {
        style.braced(
            formatv("if ({0} == 0xffffffff && __all_sync({0}, __shfl_sync({0}, {1}, 0) == {1}))",
                    warp.active, key),
            {style.block(formatv("for (int {0} = 16; {0} > 0; {0} /= 2)", step),
                         {formatv(combination, value, other)}),
             style.block("if (" + warp.lane + " != 0)", {"return;"})}),
        call};
  }

  /// Each lane points to the next of its run, or to itself at the end. Each step doubles the reach.
  Lines runs(const char *combination, const std::string &call) {
    std::string above = style.shared("above"), below = style.shared("below"),
                next = style.shared("next");
    std::string isFirst = style.shared("starts_run"), other = style.shared("other"),
                further = style.shared("further");
    auto from = [&](const std::string &what, const std::string &lane) {
      return formatv("__shfl_sync({0}, {1}, {2})", warp.active, what, lane).str();
    };
    return {formatv("const unsigned {0} = {2} & (~1u << {3}), {1} = {2} & ~(~0u << {3});", above,
                    below, warp.active, warp.lane),
            formatv("const bool {0} = {1} != {2} || {3} == 0;", isFirst,
                    from(key, formatv("{0} != 0 ? 31 - __clz({0}) : {1}", below, warp.lane)), key,
                    below),
            formatv("int {0} = {1} != 0 ? __ffs({1}) - 1 : {2};", next, above, warp.lane),
            style.block(formatv("if ({0} != {1})", from(key, next), key),
                        {next + " = " + warp.lane + ";"}),
            style.braced(formatv("for (int {0} = 0; {0} < 5; ++{0})", step),
                         {formatv("const auto {0} = {1};", other, from(value, next)),
                          formatv("const int {0} = {1};", further, from(next, next)),
                          style.braced(formatv("if ({0} != {1})", next, warp.lane),
                                       {formatv(combination, value, other),
                                        formatv("{0} = {1} == {0} ? {2} : {1};", next, further,
                                                warp.lane)})}),
            style.block("if (" + isFirst + ")", {call})};
  }

  Style &style;
  WarpNames warp;
  bool byRuns;
  std::string address, value, key, step;
};

/// The finding's atomics, and those that one lambda would serve too, as they have the same type
/// and their lanes meet alike. Each alone may gain little.
std::vector<Touch> contendedAtomics(KernelDraft &kernel) {
  auto kindOf = [&](const Touch &it) {
    return std::tuple(cast<CallExpr>(it.expression)->getDirectCallee(),
                      kernel.laneStep(it.place.address()), it.place.address().isData());
  };
  std::vector<Touch> found = kernel.found(), atomics;
  for (const FunctionDecl *function : kernel.own)
    for (const Touch &touch : effectsOf(function->getBody(), kernel.reader).touches)
      if (touch.isAtomic && touch.place.base && !touch.isInCallee &&
          llvm::any_of(found,
                       [&](const Touch &it) { return it.isAtomic && kindOf(it) == kindOf(touch); }))
        atomics.push_back(touch);
  return atomics;
}

/// Why another lane may not make the atomic, perhaps after this one has gone on; nulls if it may.
std::pair<const Stmt *, const char *> obstacleTo(const Touch &atomic, KernelDraft &kernel) {
  if (!kernel.code.isDiscarded(*atomic.expression))
    return {atomic.expression, "the result of the atomic is used"};
  for (const Touch &other : effectsOf(kernel.kernel.getBody(), kernel.reader).touches)
    if (!other.isAtomic && other.isMemory() && other.place.base == atomic.place.base &&
        !kernel.cooperates())
      return {other.expression, "the kernel also uses the array without an atomic"};
  for (const CallExpr *other : kernel.code.calls)
    if (identifierOf(other->getDirectCallee()).starts_with("__threadfence"))
      return {other, "a fence orders the atomic"};
  return {};
}

} // namespace

std::optional<Rewrite> combineAtomics(const Occurrence &occurrence, bool byRuns) {
  return rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
    Combiner combiner(kernel, byRuns);
    std::map<std::tuple<const FunctionDecl *, StringRef, std::string>, std::string> lambdas;
    for (const Touch &touch : contendedAtomics(kernel)) {
      const auto *call = cast<CallExpr>(touch.expression);
      StringRef atomic = identifierOf(call->getDirectCallee());
      if (!combinationOf(atomic) || !call->getType()->isArithmeticType() ||
          (!byRuns && kernel.laneStep(touch.place.address()).value_or(0) != Form(0)))
        continue;
      const FunctionDecl &function = *kernel.code.functionOf(*call);
      if (auto [where, why] = obstacleTo(touch, kernel); where) {
        if (kernel.isFound(*call))
          kernel.refuse(where, why);
        continue;
      }
      kernel.reorders |= !call->getType()->isIntegerType();
      std::string type = kernel.style.spell(
          call->getArg(0)->IgnoreParenImpCasts()->getType()->isArrayType()
              ? call->getType()
              : call->getArg(0)->IgnoreParenImpCasts()->getType()->getPointeeType());
      std::string &name = lambdas[{&function, atomic, type}];
      if (name.empty()) {
        name = kernel.style.fresh("warp_" + llvm::convertToSnakeFromCamelCase(atomic));
        llvm::append_range(
            kernel.draft.prologueOf(function, kernel.code),
            Lines{byRuns ? "// Neighbouring lanes with one address combine their values, and make "
                           "one atomic."
                         : "// A warp with one address combines its values, and makes one atomic.",
                  combiner.lambda(name, atomic, type)});
      }
      kernel.draft.replace(*call->getCallee(), name);
    }
    if (lambdas.empty() && !kernel.proof.isRefused())
      return std::nullopt;
    return std::string("make one atomic for each ") + (byRuns ? "run of equal addresses" : "warp") +
           " in '" + kernel.kernel.getNameAsString() + "'";
  });
}

} // namespace warplint
