// An SM holds two blocks of 1,024 threads only at 32 registers a thread, and one more register for
// a new index halves the occupancy. Launch bounds make the compiler stay within the 32.

#include "analysis/hardware/device.h"
#include "plugin/rewrite/editor.h"
#include "plugin/rewrite/rewriters.h"

#include <clang/AST/Attr.h>

using namespace clang;

namespace warplint {

std::optional<Rewrite> withOldRegisters(const Occurrence &occurrence, Rewrite rewrite) {
  constexpr unsigned threads = 1024, registers = 32, warps = 2 * threads / warpSize;
  const Report &report = occurrence.report;
  const FunctionDecl &kernel = occurrence.kernel;
  auto holdsTwo = [](const Gpu &gpu) {
    return usualDevice(gpu) && usualDevice(gpu)->warpsPerSm >= warps;
  };
  auto fillsSm = [&](const Access *access) {
    const Extents &block = report.launches[access->launch].launch.block;
    return block[0].value_or(0) * block[1].value_or(0) * block[2].value_or(0) == threads &&
           report.kernelOf(*access).registers.value_or(registers + 1) <= registers;
  };
  if (rewrite.refusal || kernel.hasAttr<CUDALaunchBoundsAttr>() ||
      !llvm::all_of(report.gpus, holdsTwo) || llvm::none_of(occurrence.accesses, fillsSm))
    return std::nullopt;
  Proof proof(occurrence.subject);
  Editor editor(proof);
  editor.insertBefore(startOfName(kernel), "__launch_bounds__(1024, 2) ");
  Rewrite bounds = editor.finish("");
  if (bounds.refusal)
    return std::nullopt;
  llvm::append_range(rewrite.edits, bounds.edits);
  llvm::sort(rewrite.edits, [](const Edit &a, const Edit &b) { return a.range < b.range; });
  rewrite.action += ", with launch bounds that keep two blocks on an SM";
  return rewrite;
}

} // namespace warplint
