// Runs each launch on the same data, and prints its name, its microseconds and a hash of its output.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr size_t Words = 1 << 26;

struct Check {
  Check(float *out, float *in, int *starts) : out(out), host(Words) {
    cudaEventCreate(&begin), cudaEventCreate(&end);
    // Few levels, so that ties are common, and sums are exact in any order.
    for (size_t i = 0; i < Words; ++i) host[i] = int(i * 2654435761u % 4294967291u >> 9) % 9 - 3;
    cudaMemcpy(in, host.data(), Words * 4, cudaMemcpyHostToDevice);
    std::vector<int> bounds(1 << 20);
    for (size_t i = 1; i < bounds.size(); ++i) bounds[i] = bounds[i - 1] + i * 7919 % 120;
    cudaMemcpy(starts, bounds.data(), bounds.size() * 4, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, 4); // The first kernel of a process takes longer.
    start(in);
  }

  void start(const float *in) {
    source = in;
    cudaMemcpy(out, in + 1, Words * 4 - 4, cudaMemcpyDeviceToDevice);
    cudaEventRecord(begin);
  }

  void done(const char *name) {
    cudaEventRecord(end);
    if (cudaError_t error = cudaDeviceSynchronize(); error || (error = cudaGetLastError()))
      std::printf("%s: %s\n", name, cudaGetErrorString(error)), std::exit(1);
    float ms = 0;
    cudaEventElapsedTime(&ms, begin, end);
    cudaMemcpy(host.data(), out, Words * 4 - 4, cudaMemcpyDeviceToHost);
    unsigned long long hash = 0;
    for (size_t i = 0; i + 1 < Words; ++i) hash = hash * 1000003 + reinterpret_cast<unsigned &>(host[i]);
    std::printf("%s\t%.1f\t%llx\n", name, ms * 1e3, hash);
    start(source);
  }

  float *out;
  const float *source;
  std::vector<float> host;
  cudaEvent_t begin, end;
};
