#pragma once

#include "analysis/hardware/device.h"

#include <map>

namespace warplint {

/// What the driver told of a device, by the names of docs/verify.md. Older recordings have none.
using DeviceFigures = std::map<std::string, uint64_t>;

/// The device that a recording was made on: the table's if it is just that product, else one that
/// is made from its figures, or from the name of a MIG slice. That one is named `product`, and
/// lasts as long as the process. Null if nothing tells how fast it is.
const Device *recordedDevice(llvm::StringRef product, const Gpu &gpu, const DeviceFigures &figures);

} // namespace warplint
