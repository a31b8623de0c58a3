#pragma once

#include "analysis/hardware/device.h"

namespace warplint {

/// What a data sheet or the driver says of a product.
struct Peaks {
  unsigned sms;
  double l2MiB, gigahertz, dramGBPerSecond;
};

/// `device` with those sizes. It reaches the same shares of its DRAM rate and L2 size as the H100
/// does of its own, and has the H100's rate at L2 for each SM and cycle.
constexpr Device withPeaks(Device device, const Peaks &peaks) {
  constexpr Device h100;
  constexpr double h100DramGBPerSecond = 3350, h100L2MiB = 50;
  device.isMeasured = false;
  device.sms = peaks.sms;
  device.l2MiB = peaks.l2MiB * h100.l2MiB / h100L2MiB;
  device.gigahertz = peaks.gigahertz;
  device.dramGBPerSecond = peaks.dramGBPerSecond * h100.dramGBPerSecond / h100DramGBPerSecond;
  device.l2GBPerSecond =
      h100.l2GBPerSecond * peaks.sms / h100.sms * peaks.gigahertz / h100.gigahertz;
  return device;
}

} // namespace warplint
