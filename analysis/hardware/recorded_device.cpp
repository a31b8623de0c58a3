#include "analysis/hardware/recorded_device.h"

#include "analysis/hardware/peaks.h"

#include <list>
#include <mutex>

namespace warplint {
namespace {

std::optional<Device> fromFigures(const Device &alike, const DeviceFigures &figures) {
  bool isWhole = true;
  auto figure = [&](const char *name, uint64_t most) {
    auto found = figures.find(name);
    isWhole &= found != figures.end() && found->second != 0 && found->second <= most;
    return isWhole ? static_cast<double>(found->second) : 1;
  };
  constexpr uint64_t few = 1 << 16, many = uint64_t{1} << 40;
  // DRAM moves data on both edges of its clock.
  double dram = 2 * figure("memory_kilohertz", many) * figure("bus_bits", few) / 8 / 1e6;
  Device device = withPeaks(alike, {static_cast<unsigned>(figure("sms", few)),
                                    figure("l2_bytes", many) / (1 << 20),
                                    figure("kilohertz", many) / 1e6, dram});
  device.perCycle[static_cast<size_t>(Pipe::Double)] =
      device.perCycle[static_cast<size_t>(Pipe::Float)] / figure("floats_per_double", few);
  return isWhole ? std::optional(device) : std::nullopt;
}

/// "NVIDIA A100-SXM4-80GB MIG 3g.40gb" has 3 sevenths of the SMs, and 4 eighths of the memory.
std::optional<Device> fromSliceName(llvm::StringRef product) {
  auto [whole, profile] = product.split(" MIG ");
  const Device *parent = deviceOfProduct(whole);
  unsigned slices = 0;
  if (!parent || profile.consumeInteger(10, slices) || !profile.starts_with("g.") || slices == 0 ||
      slices > 7)
    return std::nullopt;
  Device device = *parent;
  double memory = std::bit_ceil(slices) / 8.0;
  device.isMeasured = false;
  device.sms = std::max(parent->sms * slices / 7, 1U);
  device.l2MiB *= memory;
  device.dramGBPerSecond *= memory;
  device.l2GBPerSecond *= memory;
  return device;
}

const Device *keep(Device device, llvm::StringRef product) {
  static std::mutex guard;
  static std::list<std::pair<std::string, Device>> kept;
  auto sizesOf = [](const Device &it) {
    return std::tie(it.capability, it.sms, it.l2MiB, it.gigahertz, it.dramGBPerSecond, it.perCycle);
  };
  std::scoped_lock lock(guard);
  for (const auto &[name, known] : kept)
    if (name == product && sizesOf(known) == sizesOf(device))
      return &known;
  auto &[name, added] = kept.emplace_back(product, device);
  added.name = added.phrase = name.c_str();
  return &added;
}

} // namespace

const Device *recordedDevice(llvm::StringRef product, const Gpu &gpu,
                             const DeviceFigures &figures) {
  const Device *known = deviceOfProduct(product), *alike = known ? known : usualDevice(gpu);
  std::optional<Device> own = alike ? fromFigures(*alike, figures) : std::nullopt;
  if (known && (!own || own->sms == known->sms))
    return known;
  own = own ? own : fromSliceName(product);
  return own ? keep(*own, product) : nullptr;
}

} // namespace warplint
