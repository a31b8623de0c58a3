#include "analysis/hardware/device.h"

#include "analysis/hardware/peaks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

struct DataSheet {
  const char *name, *phrase;
  unsigned capability, sms, warpsPerSm, blocksPerSm, l1KiB, sharedKiB;
  double l2MiB, gigahertz, dramGBPerSecond;
  /// Lanes of an SM that do single and double precision.
  double floatLanes, doubleLanes;
  /// Dense half-precision multiply-adds of an SM in a cycle, with sums in single precision.
  double tensorLanes;
};

/// Takes what the sheet does not tell from the H100.
constexpr Device fromDataSheet(const DataSheet &sheet) {
  constexpr double lanesOfMma = 16 * 8 * 16;
  Device device{.name = sheet.name,
                .phrase = sheet.phrase,
                .capability = sheet.capability,
                .warpsPerSm = sheet.warpsPerSm,
                .blocksPerSm = sheet.blocksPerSm,
                .l1KiB = sheet.l1KiB,
                .sharedKiB = sheet.sharedKiB,
                .perCycle = {sheet.floatLanes / warpSize, 2, 2, sheet.doubleLanes / warpSize, 0.5,
                             std::min(sheet.tensorLanes / lanesOfMma, 0.6), 1, 4}};
  return withPeaks(device, {sheet.sms, sheet.l2MiB, sheet.gigahertz, sheet.dramGBPerSecond});
}

/// The H100, H200 and A100 are the SXM modules, the last with 80 GB.
constexpr std::array table{
    Device{},
    Device{.name = "h200",
           .phrase = "an H200",
           .l2MiB = 40,
           .dramGBPerSecond = 4400,
           .l2GBPerSecond = 9300,
           .turnover = 520,
           .launchNanoseconds = 1400},
    // clang-format off
    //                                       sm   SMs warps blocks L1 shared L2  GHz   DRAM float double tensor
    fromDataSheet({"v100", "a V100",          70,  80, 64, 32, 128,  96,   6, 1.53,   900,  64, 32,  512}),
    fromDataSheet({"t4", "a T4",              75,  40, 32, 16,  96,  64,   4, 1.59,   320,  64,  2,  512}),
    fromDataSheet({"a100", "an A100",         80, 108, 64, 32, 192, 164,  40, 1.41,  2039,  64, 32, 1024}),
    fromDataSheet({"rtx3090", "an RTX 3090",  86,  82, 48, 16, 128, 100,   6, 1.695,  936, 128,  2,  256}),
    fromDataSheet({"a10", "an A10",           86,  72, 48, 16, 128, 100,   6, 1.695,  600, 128,  2,  512}),
    fromDataSheet({"rtx4090", "an RTX 4090",  89, 128, 48, 24, 128, 100,  72, 2.52,  1008, 128,  2,  256}),
    fromDataSheet({"l4", "an L4",             89,  58, 48, 24, 128, 100,  48, 2.04,   300, 128,  2,  512}),
    fromDataSheet({"l40s", "an L40S",         89, 142, 48, 24, 128, 100,  96, 2.52,   864, 128,  2,  512}),
    fromDataSheet({"h100-pcie", "an H100 PCIe", 90, 114, 64, 32, 256, 228, 50, 1.755, 2000, 128, 64, 2048}),
    fromDataSheet({"b200", "a B200",         100, 148, 64, 32, 256, 228, 126, 1.98,  7700, 128, 64, 4096}),
    fromDataSheet({"b300", "a B300",         103, 148, 64, 32, 256, 228, 126, 1.98,  7700, 128,  2, 4096}),
    fromDataSheet({"rtx5090", "an RTX 5090", 120, 170, 48, 24, 128, 100,  96, 2.41,  1792, 128,  2,  256}),
    // clang-format on
};

/// The driver's names, without their makers and brands.
constexpr std::array<std::pair<const char *, const char *>, 17> products{
    {{"H100 80GB HBM3", "h100"},
     {"H100 SXM5 80GB", "h100"},
     {"H100 PCIe", "h100-pcie"},
     {"H200", "h200"},
     {"V100-SXM2-16GB", "v100"},
     {"V100-SXM2-32GB", "v100"},
     {"T4", "t4"},
     {"A100-SXM4-80GB", "a100"},
     {"RTX 3090", "rtx3090"},
     {"A10", "a10"},
     {"RTX 4090", "rtx4090"},
     {"L4", "l4"},
     {"L40S", "l40s"},
     {"B200", "b200"},
     {"B300", "b300"},
     {"B300 SXM6 AC", "b300"},
     {"RTX 5090", "rtx5090"}}};

/// The capability in the table whose SMs are most like those of `capability`. Embedded GPUs are
/// nearest to the consumer cards of their time, and a family's newer members to its first.
unsigned classOf(unsigned capability) {
  if (llvm::any_of(table, [&](const Device &it) { return it.capability == capability; }))
    return capability;
  if (capability < 100)
    return capability < 80 ? 75 : 86;
  return capability == 101 || capability >= 110 ? 120 : 100;
}

} // namespace

llvm::ArrayRef<Device> devices() { return table; }

llvm::Expected<const Device *> findDevice(llvm::StringRef name) {
  std::vector<llvm::StringRef> known;
  for (const Device &device : table) {
    if (name.equals_insensitive(device.name))
      return &device;
    known.emplace_back(device.name);
  }
  return llvm::createStringError("unknown GPU '" + name + "'; known are " +
                                 llvm::join(known, ", "));
}

const Device *deviceOfProduct(llvm::StringRef product) {
  for (const char *brand : {"NVIDIA ", "Tesla ", "GeForce "})
    product.consume_front(brand);
  for (auto [known, name] : products)
    if (product == known)
      return llvm::cantFail(findDevice(name));
  return nullptr;
}

const Device *usualDevice(const Gpu &gpu) {
  if (countsTransactions(gpu))
    return nullptr;
  return llvm::find_if(table,
                       [&](const Device &it) { return it.capability == classOf(gpu.capability); });
}

} // namespace warplint
