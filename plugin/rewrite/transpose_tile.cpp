// In a transpose no order of the threads suits both arrays. So a block takes a square of 32 by 32
// threads' work, and the accesses that run down a column go through a tile in shared memory:
//
//   load the tiles, with the lanes along y;  barrier
//   the old body, with the lanes along x, on the tiles;  barrier
//   store the tiles, with the lanes along y

#include "plugin/rewrite/launch_edits.h"
#include "plugin/rewrite/quotients.h"
#include "plugin/rewrite/shared_buffer.h"
#include "plugin/rewrite/slice.h"
#include "plugin/rewrite/thread_indices.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace warplint {
namespace {

constexpr unsigned side = 32, rowsAtOnce = 8, mostTiles = 4;

/// An element that the body reads or writes, in one place or several.
struct Tile {
  std::vector<Touch> touches;
  std::string name;

  const Touch *first(bool Touch::*does) const {
    auto found = llvm::find_if(touches, [&](const Touch &it) { return it.*does; });
    return found == touches.end() ? nullptr : &*found;
  }
};

class Transposer {
public:
  /// `quotient` is the row of a kernel that takes its coordinates from one flat index, or null.
  Transposer(KernelDraft &kernel, const Digit *quotient)
      : kernel(kernel), style(kernel.style), draft(kernel.draft), indices(kernel),
        quotient(quotient), effects(effectsOf(kernel.kernel.getBody(), kernel.reader)) {}

  bool findTiles(llvm::ArrayRef<Digit> digits) {
    bool hasOtherSide = false;
    for (const Touch &touch : effects.touches) {
      if (!touch.isMemory() || !touch.place.base)
        continue;
      const Digit *unit = quotient ? unitDigit(touch, digits, kernel) : nullptr;
      bool runsDown = quotient
                          ? unit && unit->divisor(kernel.reader) == quotient->divisor(kernel.reader)
                          : kernel.runsAlong(touch, 1);
      if (!runsDown || touch.isInCallee || touch.isAtomic || !touch.expression->isLValue()) {
        hasOtherSide |= quotient ? !kernel.isUniform(touch.place.offset)
                                 : kernel.runsAlong(touch, 0) &&
                                       kernel.laneStep(touch.place.offset, 1) != Form(0);
        continue;
      }
      auto same =
          llvm::find_if(tiles, [&](const Tile &it) { return it.touches[0].place == touch.place; });
      (same == tiles.end() ? tiles.emplace_back() : *same).touches.push_back(touch);
    }
    return hasOtherSide && !tiles.empty() && tiles.size() <= mostTiles &&
           llvm::all_of(tiles, [&](const Tile &it) {
             return loopsAround(*it.touches[0].expression, kernel.code).empty();
           });
  }

  void write() {
    check();
    Lines all{
        "// A tile in shared memory turns columns into rows, so that all accesses are coalesced."};
    for (Tile &tile : tiles) {
      const Touch &touch = tile.touches[0];
      tile.name = style.fresh(arrayWords(touch) + "tile");
      all.push_back(formatv("__shared__ {0} {1}[{2}][{3}];",
                            sharedType(touch.expression->getType(), *touch.expression, kernel),
                            tile.name, side,
                            side + std::max<uint64_t>(1, 4 / plannedBytes(touch, kernel))));
    }
    Lines phases, stores;
    Lines head = placeThreads(true);
    for (const Tile &tile : tiles) {
      auto add = [&](Lines &to, const Touch &touch, const std::string &statement) {
        Lines body = head;
        llvm::append_range(body, sliceFor(*touch.expression, statement, kernel));
        to.push_back(style.braced(loopOverRows(), body));
      };
      std::string element = formatv("{0}[{1}][{2}]", tile.name, column(), row());
      if (const Touch *load = tile.first(&Touch::reads))
        add(phases, *load, element + " = " + draft.text(*load->expression) + ";");
      if (const Touch *store = tile.first(&Touch::writes))
        add(stores, *store, draft.text(*store->expression) + " = " + element + ";");
    }
    if (!phases.empty())
      phases.emplace_back("__syncthreads();");
    phases.push_back(style.braced(loopOverRows(), body()));
    if (!stores.empty())
      phases.emplace_back("__syncthreads();");
    llvm::append_range(phases, stores);
    llvm::append_range(all, quotient ? loopOverTiles(std::move(phases)) : phases);

    draft.replaceInside(*cast<CompoundStmt>(kernel.kernel.getBody()), all);
    editLaunches(kernel, [&](LaunchText &launch) { return fitLaunch(launch); });
  }

private:
  void check() {
    kernel.requireNoCooperation();
    kernel.allowOtherOrder();
    kernel.restOnBody(kernel.kernel);
    for (unsigned axis = 0; axis < (quotient ? 1 : 2); ++axis)
      if (!indices.isFree(axis) || indices.isCounted(axis) ||
          llvm::any_of(indices.readers(axis), [&](auto *it) { return it != &kernel.kernel; }))
        kernel.refuse(nullptr, "the kernel depends on the shape of its launch");
    if (kernel.blockExtent(2) != 1U || (quotient && kernel.blockExtent(1) != 1U))
      kernel.refuse(nullptr, "its block has a further axis");
    for (const Tile &tile : tiles) {
      const Touch &first = tile.touches[0];
      for (const Touch &touch : tile.touches)
        if (!isAsOften(*touch.expression, *first.expression, effects, kernel.code))
          kernel.refuse(touch.expression, "the element is used under several conditions");
      for (const Touch &other : effects.touches)
        if ((other.writes || tile.first(&Touch::writes)) && mayShareArray(first, other) &&
            llvm::none_of(tile.touches,
                          [&](const Touch &it) { return it.expression == other.expression; }))
          kernel.refuse(other.expression, "the array is both read and written");
    }
  }

  std::string column() const { return quotient ? "threadIdx.x % 32" : "threadIdx.x"; }
  std::string row() {
    return quotient ? style.shared("tile_row") : "threadIdx.y + " + style.shared("rows_done");
  }

  std::string loopOverRows() {
    if (quotient)
      return formatv("for (unsigned {0} = threadIdx.x / 32; {0} < {1}; {0} += blockDim.x / 32)",
                     row(), side);
    return formatv("for (int {0} = 0; {0} < {1}; {0} += {2})", style.shared("rows_done"), side,
                   rowsAtOnce);
  }

  /// Gives the threads their indices in the tile, and returns the lines that a phase starts with.
  Lines placeThreads(bool isTurned) {
    Lines head;
    std::array<std::string, 2> inTile{column(), row()};
    if (isTurned)
      std::swap(inTile[0], inTile[1]);
    auto declare = [&](const FunctionDecl &) -> Lines & { return head; };
    if (!quotient) {
      for (unsigned axis : {0, 1})
        indices.redefine(
            axis,
            [&](auto widen) {
              return formatv("{0} * {1} + {2}", widen(builtInText(Atom::Kind::BlockIdx, axis)),
                             side, inTile[axis])
                  .str();
            },
            declare);
      return head;
    }
    std::string x = style.shared("tile_column"), flat = style.shared("position"),
                width = style.shared("row_length");
    head = {formatv("const unsigned {0} = {1} + {2};", x, style.shared("first_column"), inTile[0]),
            formatv("const size_t {0} = ({1} + {2}) * {3} + {4};", flat, style.shared("first_row"),
                    inTile[1], width, x),
            style.block(formatv("if ({0} >= {1} || {2} >= {3})", x, width, flat,
                                style.shared("thread_count")),
                        {"continue;"})};
    indices.redefine(
        0,
        [&](auto widen) {
          return widen("x") == "x" ? "static_cast<unsigned>(" + flat + ")" : widen(flat);
        },
        declare);
    return head;
  }

  /// The old threads form rows as long as the divisor, and the blocks share the tiles of those.
  Lines loopOverTiles(Lines phases) {
    std::string width = style.shared("row_length"), count = style.shared("thread_count");
    std::string across = style.fresh("tiles_across"), tiles = style.fresh("tile_count"),
                tile = style.fresh("tile_number");
    phases.insert(phases.begin(), {formatv("const unsigned {0} = {1} % {2} * 32;",
                                           style.shared("first_column"), tile, across),
                                   formatv("const size_t {0} = {1} / {2} * 32;",
                                           style.shared("first_row"), tile, across)});
    phases.emplace_back("__syncthreads();");
    return {formatv("const unsigned {0} = {1};", width, divisor),
            style.block(formatv("if ({0} == 0)", width), {"return;"}),
            formatv("const size_t {0} = static_cast<size_t>(gridDim.x) * blockDim.x;", count),
            formatv("const unsigned {0} = ({1} + 31) / 32;", across, width),
            formatv("const size_t {0} = (({1} + {2} - 1) / {2} + 31) / 32 * {3};", tiles, count,
                    width, across),
            style.braced(
                formatv("for (size_t {0} = blockIdx.x; {0} < {1}; {0} += gridDim.x)", tile, tiles),
                phases)};
  }

  Lines body() {
    if (quotient) {
      divisor = quotient->divisorText(draft);
      for (const Expr *factor : quotient->divisors)
        if (!kernel.isNamedOutside(*factor, effects))
          kernel.refuse(factor, "the length of a row is computed in the kernel");
    }
    Lines lines = placeThreads(false);
    for (const Tile &tile : tiles)
      for (const Touch &touch : tile.touches)
        draft.replace(*touch.expression, formatv("{0}[{1}][{2}]", tile.name, row(), column()));
    if (const Touch *change = effects.changesOuterVariable())
      kernel.refuse(change->expression, "the kernel changes a parameter");
    kernel.prepareToRepeat(effects);
    draft.dropUnused(kernel.kernel, kernel.code);
    lines.push_back(draft.inside(*kernel.kernel.getBody()));
    return lines;
  }

  std::string fitLaunch(LaunchText &launch) {
    if (quotient)
      return launch.assertMultiple(launch.block[0], warpSize) ? ""
                                                              : "its block may have part of a warp";
    for (unsigned axis : {0, 1}) {
      Extent &blocks = launch.grid[axis], &threads = launch.block[axis];
      uint64_t extent = llvm::all_equal(threads.values) ? threads.most().value_or(0) : 0;
      if (extent == 0 || (side % extent != 0 && extent % side != 0))
        return "its block does not fit a tile of 32 by 32";
      if (!threads.constant.empty())
        launch.assertions.emplace_back(asTerm(threads.constant) + " == " + std::to_string(extent),
                                       "the grid is counted in such blocks");
      if (extent < side && !indices.isGuarded(axis) &&
          !launch.assertMultiple(blocks, side / extent))
        return "a tile would add threads, and the kernel has no guard for them";
      blocks =
          extent < side ? blocks.over(side / extent) : blocks.times(Extent::literal(extent / side));
      threads = Extent::literal(axis == 0 ? side : rowsAtOnce);
    }
    return "";
  }

  KernelDraft &kernel;
  Style &style;
  Draft &draft;
  ThreadIndices indices;
  const Digit *quotient;
  std::string divisor;
  const Effects &effects;
  std::vector<Tile> tiles;
};

} // namespace

std::optional<Rewrite> tileTranspose(const Occurrence &occurrence) {
  return rewriteKernel(occurrence, [](KernelDraft &kernel) -> std::optional<std::string> {
    std::vector<Digit> digits = digitsOf(kernel);
    for (const Touch &touch : kernel.found()) {
      const Digit *quotient = unitDigit(touch, digits, kernel);
      if (!quotient && !kernel.runsAlong(touch, 1))
        continue;
      Transposer transposer(kernel, quotient);
      if (!transposer.findTiles(digits))
        break;
      transposer.write();
      return "pass the transpose in '" + kernel.kernel.getNameAsString() +
             "' through a tile in shared memory";
    }
    return std::nullopt;
  });
}

} // namespace warplint
