// Where each thread walks a row of its own, neighbouring lanes are a row apart. Here 2 to 32 lanes
// take the place of each thread, and walk its row side by side:
//
//   for (int k = 0; k < n; ++k)            for (int k = lane; k < n; k += lanes)
//     sum += in[row * n + k];        =>      sum += in[row * n + k];
//   out[row] = sum;                        (shuffles add up the sums)
//                                          if (lane == 0) out[row] = sum;

#include "plugin/rewrite/launch_edits.h"
#include "plugin/rewrite/row_rest.h"
#include "plugin/rewrite/stepped_loop.h"
#include "plugin/rewrite/thread_indices.h"
#include "plugin/rewrite/thread_rewriters.h"

#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace warplint {
namespace {

/// With more bytes from turn to turn, lanes side by side would still each take a line.
constexpr int64_t longestStride = 64;
constexpr uint64_t usualBlock = 256;

/// The loop in which `touch` moves least from turn to turn, if it walks along a row in that.
std::optional<CountedLoop> walkOf(const Touch &touch, KernelDraft &kernel) {
  std::optional<CountedLoop> best;
  int64_t least = longestStride + 1;
  if (Form apart = kernel.laneStep(touch.place.address()).value_or(least);
      apart.constant() && apart != Form(0))
    least = std::min(least, std::abs(*apart.constant()));
  for (const Stmt *outer : loopsAround(*touch.expression, kernel.code))
    if (std::optional<CountedLoop> loop = steppedLoop(*outer, kernel.reader))
      if (int64_t stride = std::abs(strideIn(*loop, touch, kernel.reader).value_or(0));
          stride != 0 && stride < least) {
        least = stride;
        best = std::move(loop);
      }
  return best;
}

/// `inner` with the loops around it, as far as each only holds the next and goes on where it ends.
std::vector<CountedLoop> nestOf(CountedLoop inner, const Touch &touch, KernelDraft &kernel) {
  std::vector<CountedLoop> nest{std::move(inner)};
  auto isBox = [&](const CountedLoop &loop) {
    return loop.isPlain(kernel.reader) && loop.exits.empty() &&
           loop.increment == loop.head().getInc() && isa<DeclStmt>(loop.head().getInit()) &&
           loop.length.leaves().empty() && !loop.length.isData();
  };
  for (const Stmt *outer : loopsAround(*nest[0].statement, kernel.code)) {
    const CountedLoop *loop = countedLoop(outer, kernel.reader);
    const Form &offset = touch.place.offset;
    if (!loop || !isBox(*loop) || !isBox(nest[0]) || unwrapped(loop->turn) != nest[0].statement ||
        !offset.stepOf(nest[0].atom) ||
        offset.stepOf(loop->atom) != *offset.stepOf(nest[0].atom) * nest[0].length)
      break;
    nest.insert(nest.begin(), *loop);
  }
  return nest;
}

/// The loops of the finding first, and then all others that walk a row and can be shared.
std::vector<ParallelLoop> chooseLoops(KernelDraft &kernel, unsigned lanes, bool flattens) {
  std::vector<Touch> touches = kernel.found(/*inCallees=*/true);
  size_t found = touches.size();
  // Of loops within each other only one can be shared, and the inner one makes more accesses.
  auto deepest = std::ranges::max_element(touches, {}, [&](const Touch &it) {
    return loopsAround(*it.expression, kernel.code).size();
  });
  if (deepest != touches.end())
    std::rotate(touches.begin(), deepest, deepest + 1);
  for (const FunctionDecl *function : kernel.own)
    llvm::copy_if(effectsOf(function->getBody(), kernel.reader).touches,
                  std::back_inserter(touches),
                  [](const Touch &it) { return it.isMemory() && it.place.base; });

  std::vector<ParallelLoop> loops;
  std::optional<Dependence> obstacle;
  llvm::DenseSet<const Stmt *> tried;
  for (auto [number, touch] : llvm::enumerate(touches)) {
    if (number == found && loops.empty())
      break;
    std::optional<CountedLoop> loop = walkOf(touch, kernel);
    if (!loop || !tried.insert(loop->statement).second)
      continue;
    std::vector<CountedLoop> nest = flattens ? nestOf(*loop, touch, kernel) : std::vector{*loop};
    const Stmt &outer = *nest[0].statement;
    const FunctionDecl *function = kernel.code.functionOf(outer);
    bool isApart = llvm::none_of(loops, [&](const ParallelLoop &it) {
      return kernel.code.encloses(&outer, *it.outer().statement) ||
             kernel.code.encloses(it.outer().statement, outer);
    });
    bool isShort = nest.size() == 1 && loop->length.constant().value_or(lanes) < lanes / 2 + 1;
    if (!isApart || isShort ||
        (number >= found && function != kernel.code.functionOf(*loops[0].outer().statement)))
      continue;
    auto parallel = asParallel(std::move(nest), kernel.reader);
    if (auto *shared = std::get_if<ParallelLoop>(&parallel))
      loops.push_back(std::move(*shared));
    else if (!obstacle)
      obstacle = std::get<Dependence>(parallel);
  }
  if (loops.empty() && obstacle)
    kernel.refuse(obstacle->where, obstacle->why);
  return loops;
}

/// Whether a loop starts at `threadIdx.x % n` and steps by `n`.
bool sharesRowsAlready(KernelDraft &kernel) {
  bool isFound = false;
  walk(kernel.kernel.getBody(), [&](const Stmt &part) {
    const CountedLoop *loop = countedLoop(&part, kernel.reader);
    Form start = loop ? kernel.reader.of(*loop->start) : 0;
    for (const Form::Product &product : llvm::make_first_range(start.terms))
      if (const Division *division = product.size() == 1 ? product[0]->division.get() : nullptr)
        isFound |= division->isRemainder && division->divisor == loop->stride(kernel.reader) &&
                   division->dividend == Form(kernel.reader.builtIn(Atom::Kind::ThreadIdx, 0));
    return !isFound;
  });
  return isFound;
}

/// Makes `lanes` threads of each, in the kernel's indices and in its launches.
void multiplyThreads(KernelDraft &kernel, RowLanes &row, unsigned count) {
  using enum Atom::Kind;
  ThreadIndices indices(kernel);
  std::string lanes = row.lanes(*kernel.kernel.getBody());
  Extent factor = Extent::literal(count);
  bool isFree = indices.isFree(0);
  bool keepsBlock = isFree || llvm::all_of(kernel.launches, [&](const Launch &it) {
                      return it.block[0].value_or(1) % count == 0;
                    });
  for (const FunctionDecl *function : indices.readers(0))
    row.lanes(*function->getBody());
  indices.rename(
      [&](Atom::Kind kind, unsigned axis) {
        std::string text = builtInText(kind, axis);
        if (axis != 0)
          return text;
        // Either a block has fewer rows, or several blocks stand for one.
        if (isFree || !keepsBlock)
          return kind == ThreadIdx || kind == BlockDim ? text + " / " + lanes : text;
        if (kind == ThreadIdx)
          return "(blockIdx.x % " + lanes + " * blockDim.x + threadIdx.x) / " + lanes;
        return kind == BlockDim ? text : text + " / " + lanes;
      },
      /*writesOut=*/isFree);
  editLaunches(kernel, [&](LaunchText &launch) {
    if (!keepsBlock) {
      launch.block[0] = launch.block[0].times(factor);
    } else if (launch.assertMultiple(launch.block[0], count)) {
      launch.grid[0] = launch.grid[0].times(factor);
    } else {
      // Any number of rows fills blocks of one row. Under a guard, the last block may have spare
      // ones.
      bool isFlat = launch.block[1].text == "1" && launch.block[2].text == "1";
      uint64_t rows = isFlat && indices.isGuarded(0) ? usualBlock / count : 1;
      launch.grid[0] = launch.grid[0].times(launch.block[0]).over(rows);
      launch.block[0] = Extent::literal(rows * count);
    }
    return "";
  });
}

/// Where the launches are out of reach, the lanes take the rows of their threads one after another.
void takeRowsInTurn(KernelDraft &kernel, RowLanes &row) {
  const Stmt &body = *kernel.kernel.getBody();
  std::string turn = kernel.style.fresh("turn"), thread = kernel.style.fresh("row_thread");
  ThreadIndices indices(kernel);
  const Effects &effects = effectsOf(&body, kernel.reader);
  if (llvm::any_of(indices.readers(0), [&](auto *it) { return it != &kernel.kernel; }))
    kernel.refuse(nullptr, "a helper reads the thread's index");
  indices.rename([&](Atom::Kind kind, unsigned axis) {
    return kind == Atom::Kind::ThreadIdx && axis == 0 ? thread : builtInText(kind, axis);
  });
  kernel.prepareToRepeat(effects);
  Draft::Wrapper &wrapper = kernel.draft.wrapperOf(kernel.kernel);
  wrapper.head =
      "for (int " + turn + " = 0; " + turn + " < " + row.lanes(body) + "; ++" + turn + ")";
  wrapper.start = {"const unsigned " + thread + " = threadIdx.x - " + row.lane(body) + " + " +
                   turn + ";"};
  // As after `in += row * width`, each turn needs the arguments anew.
  for (const ParmVarDecl *parameter : kernel.kernel.parameters())
    if (effects.changes(*parameter)) {
      std::string name = parameter->getNameAsString(), given = kernel.style.fresh("given_" + name);
      wrapper.before.push_back(llvm::formatv("const auto {0} = {1};", given, name));
      wrapper.start.push_back(llvm::formatv("{0} = {1};", name, given));
    }
}

std::optional<Rewrite> share(const Occurrence &occurrence, unsigned lanes, bool flattens) {
  return rewriteKernel(occurrence, [&](KernelDraft &kernel) -> std::optional<std::string> {
    std::string count = std::to_string(lanes);
    std::string what = " share each row in '" + kernel.kernel.getNameAsString() + "'";
    std::string action = "let " + (lanes == warpSize ? "a warp" : count + " lanes") + what;
    kernel.borrowHelpers("by_lanes");
    std::vector<ParallelLoop> loops = chooseLoops(kernel, lanes, flattens);
    if (kernel.proof.isRefused())
      return "let lanes" + what;
    if (loops.empty() || (flattens && loops[0].nest.size() == 1))
      return std::nullopt;
    if (sharesRowsAlready(kernel))
      kernel.refuse(nullptr, "lanes share its rows already");
    kernel.requireNoCooperation();
    kernel.allowOtherOrder();
    if (kernel.proof.isRefused())
      return "let lanes" + what;

    bool keepsLaunches = !canEditLaunches(kernel);
    RowLanes row(kernel, lanes, keepsLaunches);
    if (keepsLaunches)
      takeRowsInTurn(kernel, row);
    else
      multiplyThreads(kernel, row, lanes);
    shareLoops(kernel, row, loops);
    for (const FunctionDecl *function : kernel.own) {
      Lines lines = row.declarationsOf(*function);
      if (lines.empty())
        continue;
      bool isKernel = function == &kernel.kernel;
      lines.insert(
          lines.begin(),
          !isKernel ? "// The lanes that share a row call this together."
          : keepsLaunches
              ? "// Neighbouring lanes share each of their rows in turn."
              : llvm::formatv(
                    "// {0} lanes share each row, so a launch needs {0} threads for each.", count)
                    .str());
      if (isKernel && keepsLaunches) {
        Lines &before = kernel.draft.wrapperOf(*function).before;
        before.insert(before.begin(), lines.begin(), lines.end());
      } else {
        kernel.draft.startWith(lines, *function, kernel.code);
      }
    }
    return action + (keepsLaunches ? "" : andLaunches(kernel)) +
           (flattens ? ", with its loops as one" : "");
  });
}

} // namespace

std::optional<Rewrite> shareRows(const Occurrence &occurrence, unsigned lanes, bool flattens) {
  std::optional<Rewrite> rewrite = share(occurrence, lanes, flattens);
  Occurrence forAnyLaunch = occurrence;
  if (rewrite && rewrite->refusal && !std::exchange(forAnyLaunch.ignoresLaunches, true))
    if (std::optional<Rewrite> inTurn = share(forAnyLaunch, lanes, flattens);
        inTurn && !inTurn->refusal)
      return inTurn;
  return rewrite;
}

} // namespace warplint
