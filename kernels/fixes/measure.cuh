// What the examples of fixes share: input, a digest of the output, and a timer.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

template <class T> T *pattern(size_t count) {
  std::vector<float> values(count * sizeof(T) / sizeof(float));
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(i * 2654435761u % 100003 % 16); // Sums are exact in any order.
  T *device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

// Prints `name`, the median time of 51 launches in microseconds, and a hash of `bytes` at `output`.
template <class Launch> int measure(const char *name, const void *output, size_t bytes, Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> times(51);
  for (size_t i = 0; i < times.size(); ++i) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&times[i], start, stop);
  }
  std::sort(times.begin(), times.end());

  std::vector<unsigned char> result(bytes);
  cudaMemcpy(result.data(), output, bytes, cudaMemcpyDeviceToHost);
  uint64_t hash = 14695981039346656037u;
  for (unsigned char byte : result)
    hash = (hash ^ byte) * 1099511628211u;
  std::printf("%s\t%.1f\t%016llx\n", name, 1000 * times[25], static_cast<unsigned long long>(hash));
  return cudaGetLastError() != cudaSuccess;
}
