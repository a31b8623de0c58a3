// The records of a warp's 32 threads lie in a row, so the warp can move them as flat words: in turn
// k, lane l takes word 32 k + l. Lanes that do not arrive together each move their own record, so
// guards, early returns and ragged ends stay as they are.

#include "plugin/rewrite/launch_edits.h"
#include "plugin/rewrite/record_uses.h"
#include "plugin/rewrite/shared_buffer.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

/// Declares `isWhole`. In a loop, or in a narrow block, 32 lanes may arrive with records that are
/// no neighbours; `first` then differs between them.
Lines warpTest(const WarpNames &warp, const std::string &first, const Stmt &place,
               KernelDraft &kernel) {
  std::string test = warp.active + " == 0xffffffff";
  if (!loopsAround(place, kernel.code).empty() || kernel.threadInBlock() != "threadIdx.x" ||
      kernel.code.functionOf(place) != &kernel.kernel)
    test += formatv(" &&\n{0}__all_sync({1}, __shfl_sync({1}, reinterpret_cast<size_t>({2}), 0) == "
                    "reinterpret_cast<size_t>({2}))",
                    kernel.style.step + kernel.style.step, warp.active, first);
  return {"const bool " + warp.isWhole + " = " + test + ";"};
}

std::string loopOverWords(const WarpNames &warp, const std::string &words, const std::string &word,
                          const std::string &statement, Style &style) {
  std::string turn = style.shared("turn");
  return style.braced(formatv("for (int {0} = 0; {0} < {1}; ++{0})", turn, words),
                      {formatv("const int {0} = {1} ? {2} * 32 + {3} : {3} * {4} + {2};", word,
                               warp.isWhole, turn, warp.lane, words),
                       statement});
}

std::string wordType(uint64_t bytes) {
  constexpr std::array names{"unsigned char", "unsigned short", "unsigned", "uint2", "uint4"};
  return names[llvm::Log2_64(bytes)];
}

/// The condition that word `position` of a record is among those written; empty if all are.
std::string isWritten(const RecordUses &record, const std::string &position) {
  uint64_t bits = 0;
  for (unsigned word = 0; word < record.words(); ++word)
    bits |= uint64_t{record.written[word * record.wordBytes]} << word % 64;
  if (record.written.all())
    return "";
  if (llvm::isMask_64(bits))
    return position + " < " + std::to_string(llvm::popcount(bits));
  return formatv("({0:x}ull >> {1} & 1) != 0", bits, position);
}

void stage(llvm::ArrayRef<RecordUses> records, llvm::ArrayRef<const Stmt *> statements,
           unsigned threads, KernelDraft &kernel) {
  relyOnWholeWarps(kernel);
  Style &style = kernel.style;
  WarpNames warp(kernel);
  std::string word = style.fresh("word"), wait = "__syncwarp(" + warp.active + ");";
  Lines before{"// The warp moves its records as flat words, through shared memory."}, loads,
      stores, firsts;
  llvm::append_range(before, warp.declarations);
  for (const RecordUses &record : records) {
    const Expr &element = *record.elements.front().expression;
    std::string stem = arrayWords(record.touch),
                type = sharedType(record.type, element, kernel, record.isStruct);
    std::string buffer = style.fresh(stem + "staged"), own = style.fresh(stem + "record"),
                first = style.fresh(stem + "words");
    std::string unit = record.isStruct ? wordType(record.wordBytes) : type;
    std::string words = std::to_string(record.words());
    std::string pointer = (record.written.any() ? "" : "const ") + unit + " *";
    before.push_back(
        formatv("__shared__ {0} {1}[{2}][{3}];", unit, buffer, threads, record.words() | 1));
    std::string slot = formatv("{0}[{1}]", buffer, kernel.threadInBlock());
    if (record.isStruct) {
      before.push_back(
          formatv("static_assert(sizeof({0}) == sizeof({1}) * {2}, \"the words of a record\");",
                  type, unit, words));
      before.push_back(formatv("{0} &{1} = *reinterpret_cast<{0} *>({2});", type, own, slot));
      before.push_back(formatv("{0}{1} = reinterpret_cast<{0}>({2}) - {3} * {4};", pointer, first,
                               record.start, warp.lane, words));
    } else {
      before.push_back(formatv("{0} *{1} = {2};", type, own, slot));
      before.push_back(
          formatv("{0}{1} = {2} - {3} * {4};", pointer, first, record.start, warp.lane, words));
    }
    firsts.push_back(first);
    std::string staged = formatv("{0}[{1} - {2} + {3} / {4}][{3} % {4}]", buffer,
                                 kernel.threadInBlock(), warp.lane, word, words);
    std::string flat = formatv("{0}[{1}]", first, word);
    if (record.isRead)
      loads.push_back(loopOverWords(warp, words, word, formatv("{0} = {1};", staged, flat), style));
    if (record.written.any()) {
      std::string store = formatv("{0} = {1};", flat, staged),
                  condition = isWritten(record, formatv("{0} % {1}", word, words).str());
      stores.push_back(loopOverWords(
          warp, words, word,
          condition.empty() ? store : style.block("if (" + condition + ")", {store}), style));
    }
    for (const auto &[expression, position] : record.elements)
      kernel.draft.replace(*expression,
                           (isa<ArraySubscriptExpr>(expression) ? "" : "&") +
                               (record.isStruct ? own : formatv("{0}[{1}]", own, position).str()));
  }
  llvm::append_range(before, warpTest(warp, firsts.front(), *statements.front(), kernel));
  llvm::append_range(before, loads);
  Lines after = stores;
  if (!loads.empty())
    before.push_back(wait);
  if (!stores.empty())
    after.insert(after.begin(), wait);
  // The next records must not overtake these.
  if (!loopsAround(*statements.front(), kernel.code).empty())
    after.push_back(wait);
  kernel.draft.dropUnused(kernel.kernel, kernel.code, llvm::join(before, "\n"));
  kernel.draft.around(*statements.front(), kernel.code).before = before;
  kernel.draft.around(*statements.back(), kernel.code).after = after;
}

} // namespace

std::optional<Rewrite> copyFlatWords(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    const ASTContext &ast = kernel.subject.ast;
    const Expr *copy = nullptr;
    std::array<const Expr *, 2> sides{};
    for (const FunctionDecl *function : kernel.own)
      walk(function->getBody(), [&](const Stmt &part) {
        const auto *call = dyn_cast<CXXOperatorCallExpr>(&part);
        const auto *plain = dyn_cast<BinaryOperator>(&part);
        bool assigns = call ? call->getOperator() == OO_Equal && call->getDirectCallee() &&
                                  call->getDirectCallee()->isTrivial()
                            : plain && plain->getOpcode() == BO_Assign;
        if (!copy && assigns && kernel.isFound(cast<Expr>(part)) &&
            &statementOf(part, kernel.code) == &part) {
          copy = &cast<Expr>(part);
          sides = {call ? call->getArg(0) : plain->getLHS(),
                   call ? call->getArg(1) : plain->getRHS()};
        }
        return !copy;
      });
    if (!copy || !ast.hasSameUnqualifiedType(sides[0]->getType(),
                                             sides[1]->IgnoreParenImpCasts()->getType()))
      return std::nullopt;
    const Effects &all = effectsOf(kernel.kernel.getBody(), kernel.reader);
    int64_t bytes = ast.getTypeSizeInChars(sides[0]->getType()).getQuantity();
    // A record of one word is flat already, though another instantiation's may not be.
    if (&kernel.kernel == &kernel.occurrence.kernel &&
        bytes <= std::min<int64_t>(ast.getTypeAlignInChars(sides[0]->getType()).getQuantity(), 16))
      return std::nullopt;
    for (const Expr *&side : sides) {
      side = side->IgnoreParenImpCasts();
      Place place = side->isLValue() ? kernel.reader.placeOf(*side) : Place();
      if (!place.base || place.local() || kernel.laneStep(place.address()) != Form(bytes) ||
          side->HasSideEffects(ast, false) || side->getType().isVolatileQualified() ||
          llvm::count_if(all.touches,
                         [&](const Touch &it) { return it.place.base == place.base; }) != 1)
        return std::nullopt;
    }
    kernel.restOnBody(*kernel.code.functionOf(*copy));
    kernel.requireNoCooperation();
    relyOnWholeWarps(kernel);

    Style &style = kernel.style;
    WarpNames warp(kernel);
    std::string type = style.spell(sides[0]->getType()), word = style.fresh("word");
    std::string unit = style.fresh("Word"), align = style.fresh("word_bytes"),
                words = style.fresh("words");
    std::string to = style.fresh("to"), from = style.fresh("from");
    auto startOf = [&](const Expr &side) {
      return "&" + asOperand(kernel.draft.text(side)) + " - " + warp.lane;
    };
    Lines lines{"// The warp copies its records as flat words.",
                formatv("constexpr int {0} = alignof({1}) < 16 ? alignof({1}) : 16;", align, type),
                formatv("constexpr int {0} = sizeof({1}) / {2};", words, type, align),
                formatv("struct alignas({0}) {1} {{ char bytes[{0}]; };", align, unit)};
    llvm::append_range(lines, warp.declarations);
    lines.push_back(
        formatv("auto *{0} = reinterpret_cast<{1} *>({2});", to, unit, startOf(*sides[0])));
    lines.push_back(
        formatv("auto *{0} = reinterpret_cast<const {1} *>({2});", from, unit, startOf(*sides[1])));
    llvm::append_range(lines, warpTest(warp, to, *copy, kernel));
    std::string held = style.fresh("held"), one = held + "[" + style.shared("turn") + "]";
    lines.push_back(formatv("{0} {1}[{2}];", unit, held, words));
    lines.push_back(
        loopOverWords(warp, words, word, formatv("{0} = {1}[{2}];", one, from, word), style));
    lines.push_back(
        loopOverWords(warp, words, word, formatv("{0}[{1}] = {2};", to, word, one), style));
    kernel.draft.around(*copy, kernel.code).replacement = lines;
    return "copy the records in '" + kernel.kernel.getNameAsString() + "' as flat words";
  });
}

std::optional<Rewrite> stageRecords(const Occurrence &occurrence, bool takesAll) {
  return rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
    auto [records, statements] = findRecords(kernel, takesAll);
    if (records.empty())
      return std::nullopt;
    // A store must not move past a barrier.
    for (const Stmt *statement : statements)
      if (const Stmt *effect = effectsOf(statement, kernel.reader).opaque;
          effect && kernel.cooperates())
        kernel.refuse(effect, "the threads of a block work together");
    kernel.restOnBody(kernel.kernel);
    unsigned threads = limitThreads(kernel);
    uint64_t bytes = 0;
    for (const RecordUses &record : records)
      bytes += threads * (record.words() | 1) * record.wordBytes;
    if (bytes > spareSharedBytes(kernel))
      kernel.refuse(statements.front(), "the records of a block would take too much shared memory");
    stage(records, statements, threads, kernel);
    return "move the records in '" + kernel.kernel.getNameAsString() +
           "' as flat words, through shared memory";
  });
}

} // namespace warplint
