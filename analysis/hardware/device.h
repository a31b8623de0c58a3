#pragma once

#include "analysis/hardware/gpu.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// The units of an SM that can be slower than its schedulers.
enum class Pipe {
  Float,
  /// Integer multiplication, which takes half of the float units.
  Multiply,
  /// Integer addition, logic, shifts, comparisons and moves.
  Logic,
  Double,
  /// Transcendental functions and conversions.
  Special,
  /// In units of one `mma` of 16 x 8 x 16 halves.
  Tensor,
  /// Shuffles, which pass through L1 as a wavefront does.
  Shuffle,
  /// Instructions that need only an issue slot at the scheduler.
  Other,
};
inline constexpr size_t pipeCount = static_cast<size_t>(Pipe::Other) + 1;

/// How fast one product is. Where `Gpu` tells how many transactions there are, this tells how long
/// they take. The defaults are an H100's, by kernels/rates.cu.
struct Device {
  /// As users write it, and as it stands in a sentence.
  const char *name = "h100", *phrase = "an H100";
  /// Whether its figures were measured. If not, sizes and peak rates come from the data sheet, and
  /// the other figures are the H100's, per cycle.
  bool isMeasured = true;
  unsigned capability = 90;

  unsigned sms = 132, warpsPerSm = 64, blocksPerSm = 32;
  /// L1 and shared memory together, and the most of it that can be shared memory.
  unsigned l1KiB = 256, sharedKiB = 228;
  /// The usable size of L2 for data that all SMs read. Each half of a large L2 keeps its own copy
  /// of such data.
  double l2MiB = 34;
  double gigahertz = 1.98;
  double dramGBPerSecond = 3100;
  /// The rate of reads of whole lines. The other costs at L2 are multiples of a sector's time at
  /// this rate.
  double l2GBPerSecond = 8000;
  /// Warp instructions that an SM takes in a cycle, by `Pipe`.
  std::array<double, pipeCount> perCycle{4, 2, 2, 2, 0.5, 0.6, 1, 4};

  /// Cycles from a load to its use.
  double l1Latency = 40, l2Latency = 280, dramLatency = 680;
  /// Cycles from the end of a block to the start of the next in its place.
  double turnover = 450;
  /// For a launch that does nothing, and between the starts of two blocks.
  double launchNanoseconds = 2100, blockNanoseconds = 0.606;
  /// Between two atomics on one word.
  double atomicNanoseconds = 1.76;
};

llvm::ArrayRef<Device> devices();

/// The device called `name` ("h100", in either case), or an error that lists the known ones.
llvm::Expected<const Device *> findDevice(llvm::StringRef name);

/// The device that the driver calls `product` ("NVIDIA H100 80GB HBM3"). Null for a variant or a
/// slice that the table lacks.
const Device *deviceOfProduct(llvm::StringRef product);

/// A device of the GPU's own class. Null before capability 7.0, whose caches work otherwise.
const Device *usualDevice(const Gpu &gpu);

} // namespace warplint
