// Other ways to map threads to the indices along x and another axis. Each only renames the threads:
// a thread does the work that some thread did before, but in a warp with other neighbours.

#include "plugin/rewrite/launch_edits.h"
#include "plugin/rewrite/thread_indices.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

using Kind = Atom::Kind;

std::string inKernel(const KernelDraft &kernel) {
  return " in '" + kernel.kernel.getNameAsString() + "'";
}

/// Moves threads from the block's `axis` to its x, until a warp lies along x. The grid follows.
std::string widen(LaunchText &launch, unsigned axis, bool mayAddThreads) {
  Extent &width = launch.block[0], &height = launch.block[axis];
  uint64_t factor = 1;
  while (width.most().value_or(warpSize) * factor < warpSize && height.isMultipleOf(2 * factor))
    factor *= 2;
  if (factor == 1)
    return "its block cannot be wider";
  if (!mayAddThreads && !launch.assertMultiple(launch.grid[0], factor))
    return "a wider block would add threads, and the kernel has no guard for them";
  launch.assertMultiple(height, factor);
  width = width.times(Extent::literal(factor));
  height = height.over(factor);
  launch.grid[0] = launch.grid[0].over(factor);
  launch.grid[axis] = launch.grid[axis].times(Extent::literal(factor));
  return "";
}

/// Adds threads along x, and takes blocks from that axis alone, so that no limit comes nearer.
std::string grow(LaunchText &launch, bool mayAddThreads) {
  constexpr uint64_t usualThreads = 256, mostThreads = 1024;
  std::optional<uint64_t> threads = launch.mostThreads(), width = launch.block[0].most();
  uint64_t factor = 1;
  while (threads &&
         2 * factor * *threads <= (factor * *width < warpSize ? mostThreads : usualThreads))
    factor *= 2;
  if (factor == 1)
    return "its block cannot be wider";
  if (!mayAddThreads && !launch.assertMultiple(launch.grid[0], factor))
    return "a wider block would add threads, and the kernel has no guard for them";
  launch.block[0] = launch.block[0].times(Extent::literal(factor));
  launch.grid[0] = launch.grid[0].over(factor);
  return "";
}

/// Whether the block's index along `axis`, or a remainder of it, steps `touch` by one element.
bool runsAlongBlocks(const Touch &touch, unsigned axis, KernelDraft &kernel) {
  Form block = kernel.reader.builtIn(Kind::BlockIdx, axis);
  return kernel.runsAlong(touch, axis, Kind::BlockIdx) ||
         llvm::any_of(touch.place.offset.terms, [&](const auto &term) {
           const Division *division =
               term.first.size() == 1 ? term.first[0]->division.get() : nullptr;
           return division && division->isRemainder && division->dividend == block &&
                  std::cmp_equal(term.second, touch.bytes);
         });
}

void addToPrologues(KernelDraft &kernel, const ThreadIndices &indices, unsigned axis,
                    const Lines &lines) {
  llvm::SetVector<const FunctionDecl *> functions(llvm::from_range, indices.readers(0));
  functions.insert_range(indices.readers(axis));
  for (const FunctionDecl *function : functions)
    kernel.draft.startWith(lines, *function, kernel.code);
}

} // namespace

std::optional<Rewrite> swapAxes(const Occurrence &occurrence, unsigned axis, bool widens) {
  return rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
    ThreadIndices indices(kernel);
    if (widens && (!indices.isFree(0) || !indices.isFree(axis) ||
                   kernel.blockExtent(axis).value_or(warpSize) >= warpSize))
      return std::nullopt;
    widens ? kernel.requireNoCooperation() : kernel.requireNoLanes();
    kernel.allowOtherOrder();
    indices.rename(
        [&](Kind kind, unsigned own) {
          return builtInText(kind, own == 0 ? axis : own == axis ? 0 : own);
        },
        widens);
    bool mayAddThreads = indices.isGuarded(axis);
    editLaunches(kernel, [&](LaunchText &launch) {
      std::swap(launch.grid[0], launch.grid[axis]);
      std::swap(launch.block[0], launch.block[axis]);
      return widens ? widen(launch, axis, mayAddThreads) : "";
    });
    return std::string("swap x and ") + "xyz"[axis] + inKernel(kernel) + andLaunches(kernel) +
           (widens ? ", with a warp along x" : "");
  });
}

std::optional<Rewrite> widenBlock(const Occurrence &occurrence, bool grows) {
  return rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
    ThreadIndices indices(kernel);
    unsigned axis = kernel.blockExtent(1) == 1U ? 2 : 1;
    auto isNarrow = [](const Launch &it) { return it.block[0].value_or(warpSize) < warpSize; };
    if (llvm::none_of(kernel.launches, isNarrow) || kernel.blockExtent(axis) == 1U ||
        llvm::none_of(kernel.found(/*inCallees=*/true),
                      [&](const Touch &it) { return kernel.runsAlong(it, 0); }))
      return std::nullopt;
    kernel.requireNoCooperation();
    kernel.allowOtherOrder();
    if (!indices.isFree(0) || (!grows && !indices.isFree(axis)))
      kernel.refuse(nullptr, "the kernel depends on the shape of its block");
    indices.rename(builtInText, /*writesOut=*/true);
    bool mayAddThreads = indices.isGuarded(0);
    editLaunches(kernel, [&](LaunchText &launch) {
      if (launch.block[0].most() >= warpSize)
        return std::string();
      return grows ? grow(launch, mayAddThreads) : widen(launch, axis, mayAddThreads);
    });
    return "widen the block of '" + kernel.kernel.getNameAsString() + "' along x" +
           (grows ? ", with more threads" : "");
  });
}

std::optional<Rewrite> turnBlock(const Occurrence &occurrence, unsigned axis) {
  return rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
    if (kernel.blockExtent(axis) == 1U)
      return std::nullopt;
    kernel.requireNoLanes();
    kernel.allowOtherOrder();
    ThreadIndices indices(kernel);
    char other = "xyz"[axis];
    std::string flat = kernel.style.fresh("thread_in_block");
    std::string x = kernel.style.fresh("thread_x"),
                y = kernel.style.fresh(std::string("thread_") + other);
    indices.rename([&](Kind kind, unsigned own) {
      return kind != Kind::ThreadIdx || (own != 0 && own != axis) ? builtInText(kind, own)
             : own == 0                                           ? x
                                                                  : y;
    });
    for (const FunctionDecl *function : kernel.own) {
      Lines lines{
          formatv(
              "// Neighbouring lanes differ in {0}, so that their addresses are neighbours too.",
              other),
          formatv("const unsigned {0} = threadIdx.{1} * blockDim.x + threadIdx.x;", flat, other)};
      if (llvm::is_contained(indices.readers(0), function))
        lines.push_back(formatv("const unsigned {0} = {1} / blockDim.{2};", x, flat, other));
      if (llvm::is_contained(indices.readers(axis), function))
        lines.push_back(formatv("const unsigned {0} = {1} % blockDim.{2};", y, flat, other));
      if (lines.size() > 2)
        kernel.draft.startWith(lines, *function, kernel.code);
    }
    return std::string("let the lanes run along ") + other + " within each block" +
           inKernel(kernel);
  });
}

std::optional<Rewrite> exchangeWithBlock(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    std::optional<unsigned> axis;
    for (const Touch &touch : kernel.found(/*inCallees=*/true))
      for (unsigned each : {0, 1, 2})
        if (!axis && runsAlongBlocks(touch, each, kernel))
          axis = each;
    if (!axis)
      return std::nullopt;
    kernel.requireNoCooperation();
    kernel.allowOtherOrder();
    ThreadIndices indices(kernel);
    std::string old = builtInText(Kind::BlockIdx, *axis),
                blocks = builtInText(Kind::GridDim, *axis);
    std::string flat = kernel.style.fresh("thread_in_grid"),
                block = kernel.style.fresh("column_index"),
                thread = kernel.style.fresh("row_index");
    indices.rename([&](Kind kind, unsigned own) {
      return kind == Kind::BlockIdx && own == *axis ? block
             : kind == Kind::ThreadIdx && own == 0  ? thread
                                                    : builtInText(kind, own);
    });
    addToPrologues(
        kernel, indices, *axis,
        {formatv("// Neighbouring lanes take the columns that neighbouring blocks would, as those "
                 "are contiguous."),
         formatv(*axis == 0
                     ? "const size_t {0} = static_cast<size_t>({1}) * blockDim.x + threadIdx.x;"
                     : "const unsigned {0} = {1} * blockDim.x + threadIdx.x;",
                 flat, old),
         formatv("const unsigned {0} = {2} % {3}, {1} = {2} / {3};", block, thread, flat, blocks)});
    return "let the lanes take the place of " + old + inKernel(kernel);
  });
}

std::optional<Rewrite> turnGrid(const Occurrence &occurrence, unsigned axis) {
  return rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
    ThreadIndices indices(kernel);
    if (!indices.isFree(0) || !indices.isFree(axis) || !indices.isUsed(axis))
      return std::nullopt;
    kernel.requireNoCooperation();
    kernel.allowOtherOrder();
    char other = "xyz"[axis];
    std::string flat = kernel.style.fresh("thread_in_strip"),
                length = kernel.style.fresh("strip_length");
    // A grid has at most 65,535 blocks along y or z, so these fit 32 bits.
    addToPrologues(
        kernel, indices, axis,
        {formatv("// Neighbouring lanes differ in {0}, so that their addresses are neighbours too.",
                 other),
         formatv("const unsigned {0} = gridDim.{1} * blockDim.{1};", length, other),
         formatv("const unsigned {0} = (blockIdx.{1} * blockDim.{1} + threadIdx.{1}) * blockDim.x "
                 "+ threadIdx.x;",
                 flat, other)});
    auto prologue = [&](const FunctionDecl &function) -> Lines & {
      return kernel.draft.prologueOf(function, kernel.code);
    };
    indices.redefine(
        0,
        [&](auto widen) {
          return widen("blockIdx.x") + " * blockDim.x + " + flat + " / " + length;
        },
        prologue);
    indices.redefine(axis, [&](auto widen) { return widen(flat + " % " + length); }, prologue);
    return std::string("let the lanes run along ") + other + inKernel(kernel);
  });
}

} // namespace warplint
