#include "analysis/predict/refusal.h"

#include "analysis/predict/scenarios.h"
#include "analysis/report/launch_function.h"
#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Function.h>

namespace warplint::engine {
namespace {

constexpr uint64_t registersOfBlock = 65536, sharedWithoutAsking = 48 * 1024;

/// The numbers of an attribute such as "2,1,1".
llvm::SmallVector<uint64_t, 3> numbersOf(const Kernel &kernel, llvm::StringRef attribute) {
  llvm::SmallVector<uint64_t, 3> numbers;
  for (llvm::StringRef word :
       llvm::split(kernel.function->getFnAttribute(attribute).getValueAsString(), ','))
    if (uint64_t number = 0; llvm::to_integer(word, number) && number != 0)
      numbers.push_back(number);
  return numbers;
}

std::string whyTooManyThreads(const Launch &launch, const Kernel &kernel) {
  uint64_t threads = 1, allowed = 1;
  for (std::optional<uint32_t> extent : launch.block)
    threads *= extent.value_or(1);
  llvm::SmallVector<uint64_t, 3> bounds = numbersOf(kernel, "nvvm.maxntid");
  for (uint64_t bound : bounds)
    allowed *= bound;
  if (!bounds.empty() && threads > allowed)
    return "a block has " + withCommas(threads) + " threads, and the kernel allows " +
           withCommas(allowed);
  // Each of an SM's four parts holds whole warps, and a thread's registers come in eights.
  uint64_t registers =
      llvm::alignTo(threads, 4 * warpSize) * llvm::alignTo(kernel.work.registers, 8);
  return registers > registersOfBlock
             ? "a block needs " + withCommas(registers) + " registers, more than 65,536"
             : "";
}

std::string whyTooMuchShared(const symbolic::LaunchFunction &function, const Kernel &kernel,
                             const Device *device) {
  if (function.sharedBytes == symbolic::noTerm)
    return "";
  const symbolic::Term &dynamic = function.terms[function.sharedBytes];
  if (dynamic.kind != symbolic::Term::Kind::Constant || dynamic.value == 0)
    return "";
  uint64_t bytes = dynamic.value + kernel.work.sharedBytes;
  std::string needs = "a block needs " + withCommas(bytes) + " bytes of shared memory, ";
  // The kernel's own figure may hold the 1 KiB that the system reserves.
  if (!function.mayRaiseSharedLimit &&
      std::max(dynamic.value, bytes - std::min<uint64_t>(bytes, 1024)) > sharedWithoutAsking)
    return needs + "and more than 48 KiB takes cudaFuncSetAttribute";
  return device && bytes > uint64_t{device->sharedKiB} * 1024 ? needs + "more than an SM has" : "";
}

} // namespace

std::string whyRefused(const Launch &launch, const Kernel &kernel, const AnalysisOptions &options) {
  std::string why = whyInvalid(launch);
  // The GPU has run it, whatever we make of the kernel.
  if (!why.empty() || launch.origin == LaunchOrigin::Recording)
    return why;
  for (auto [blocks, cluster] : llvm::zip(launch.grid, numbersOf(kernel, "nvvm.cluster_dim")))
    if (blocks && *blocks % cluster != 0)
      return "the grid is no whole number of clusters";
  // A launch that stands for several calls starts if one of them does.
  for (const auto &function : launch.background.functions) {
    why = whyTooMuchShared(*function, kernel,
                           options.device ? options.device : usualDevice(options.gpus[0]));
    if (why.empty())
      break;
  }
  return why.empty() ? whyTooManyThreads(launch, kernel) : why;
}

} // namespace warplint::engine
