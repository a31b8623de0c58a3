#include "analysis/hardware/device.h"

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

/// Takes what the sheet does not tell from the H100: the shares of its own sheet's DRAM rate and L2
/// size that it reaches, and L2's rate for each SM and cycle.
constexpr Device fromDataSheet(const DataSheet &sheet) {
  constexpr Device h100;
  constexpr double h100DramGBPerSecond = 3350, h100L2MiB = 50, lanesOfMma = 16 * 8 * 16;
  return {.name = sheet.name,
          .phrase = sheet.phrase,
          .isMeasured = false,
          .capability = sheet.capability,
          .sms = sheet.sms,
          .warpsPerSm = sheet.warpsPerSm,
          .blocksPerSm = sheet.blocksPerSm,
          .l1KiB = sheet.l1KiB,
          .sharedKiB = sheet.sharedKiB,
          .l2MiB = sheet.l2MiB * h100.l2MiB / h100L2MiB,
          .gigahertz = sheet.gigahertz,
          .dramGBPerSecond = sheet.dramGBPerSecond * h100.dramGBPerSecond / h100DramGBPerSecond,
          .l2GBPerSecond =
              h100.l2GBPerSecond * sheet.sms / h100.sms * sheet.gigahertz / h100.gigahertz,
          .perCycle = {sheet.floatLanes / warpSize, 2, 2, sheet.doubleLanes / warpSize, 0.5,
                       std::min(sheet.tensorLanes / lanesOfMma, 0.6), 1, 4}};
}

constexpr std::array table{
    Device{},
    Device{.name = "h200",
           .phrase = "an H200",
           .l2MiB = 40,
           .dramGBPerSecond = 4400,
           .l2GBPerSecond = 9300,
           .turnover = 520,
           .launchNanoseconds = 1400},
    // The SXM module with 80 GB.
    fromDataSheet({"a100", "an A100", 80, 108, 64, 32, 192, 164, 40, 1.41, 2039, 64, 32, 1024}),
    fromDataSheet(
        {"rtx4090", "an RTX 4090", 89, 128, 48, 24, 128, 100, 72, 2.52, 1008, 128, 2, 256}),
    fromDataSheet({"l4", "an L4", 89, 58, 48, 24, 128, 100, 48, 2.04, 300, 128, 2, 512}),
    fromDataSheet({"b200", "a B200", 100, 148, 64, 32, 256, 228, 126, 1.98, 7700, 128, 64, 4096}),
};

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
  // "NVIDIA L40" is no L4.
  for (const Device &device : table) {
    llvm::StringRef model = llvm::StringRef(device.phrase).split(' ').second;
    if (size_t at = product.find(model); at != llvm::StringRef::npos)
      if (llvm::StringRef rest = product.drop_front(at + model.size());
          rest.empty() || !llvm::isAlnum(rest.front()))
        return &device;
  }
  return nullptr;
}

const Device *usualDevice(const Gpu &gpu) {
  if (countsTransactions(gpu))
    return nullptr;
  const auto *alike =
      llvm::find_if(table, [&](const Device &it) { return it.capability == gpu.capability; });
  return alike != table.end() ? alike : table.data();
}

} // namespace warplint
