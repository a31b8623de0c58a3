#include "analysis/hardware/occupancy.h"

#include <cuda_occupancy.h>
#include <gtest/gtest.h>

#include <random>

namespace warplint {
namespace {

cudaOccDeviceProp propertiesOf(const Device &device) {
  cudaOccDeviceProp properties;
  properties.computeMajor = static_cast<int>(device.capability / 10);
  properties.computeMinor = static_cast<int>(device.capability % 10);
  properties.maxThreadsPerBlock = 1024;
  properties.maxThreadsPerMultiprocessor = static_cast<int>(device.warpsPerSm * 32);
  properties.regsPerBlock = properties.regsPerMultiprocessor = 65536;
  properties.warpSize = 32;
  properties.numSms = static_cast<int>(device.sms);
  properties.reservedSharedMemPerBlock = device.capability >= 80 ? 1024 : 0;
  properties.sharedMemPerBlock = size_t{48} * 1024;
  properties.sharedMemPerMultiprocessor = size_t{device.sharedKiB} * 1024;
  properties.sharedMemPerBlockOptin =
      properties.sharedMemPerMultiprocessor - properties.reservedSharedMemPerBlock;
  return properties;
}

TEST(Occupancy, IsThatOfCudasCalculator) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (const Device &device : devices())
    for (unsigned round = 0; round < 2000; ++round) {
      cudaOccDeviceProp properties = propertiesOf(device);
      unsigned threads = 1 + random() % (round % 2 == 0 ? 1024 : 128);
      unsigned registers = 1 + random() % (round % 3 == 0 ? 255 : 48);
      unsigned bytes = random() % (properties.sharedMemPerBlockOptin >> random() % 16);
      cudaOccFuncAttributes kernel;
      kernel.maxThreadsPerBlock = 1024;
      kernel.numRegs = static_cast<int>(registers);
      kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
      kernel.maxDynamicSharedSizeBytes = bytes;
      cudaOccDeviceState state;
      cudaOccResult result{};
      ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state,
                                                        static_cast<int>(threads), bytes),
                CUDA_OCC_SUCCESS)
          << device.name;
      ASSERT_EQ(static_cast<int>(residentBlocks(device, (threads + 31) / 32, registers, bytes)),
                result.activeBlocksPerMultiprocessor)
          << device.name << ": " << threads << " threads, " << registers << " registers, " << bytes;
    }
}

TEST(Devices, EveryArchitectureHasOneOfItsClass) {
  for (auto [capability, name] : {std::pair{70U, "v100"},
                                  {72, "t4"},
                                  {75, "t4"},
                                  {80, "a100"},
                                  {86, "rtx3090"},
                                  {87, "rtx3090"},
                                  {89, "rtx4090"},
                                  {90, "h100"},
                                  {100, "b200"},
                                  {103, "b300"},
                                  {107, "b200"},
                                  {110, "rtx5090"},
                                  {121, "rtx5090"}})
    EXPECT_STREQ(usualDevice({.capability = capability})->name, name);
}

} // namespace
} // namespace warplint
