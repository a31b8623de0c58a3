// Stands in for the CUDA runtime, and prints each launch of `k<LINE>(value, pointer)`.

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstdio>
#include <map>
#include <vector>

namespace {

std::map<const void *, const char *> &names() {
  static std::map<const void *, const char *> byStub;
  return byStub;
}

struct Configuration {
  dim3 grid, block;
};

std::vector<Configuration> &pending() {
  static thread_local std::vector<Configuration> stack;
  return stack;
}

} // namespace

// NOLINTBEGIN: nvcc's generated code gives the names.
extern "C" {

void **__cudaRegisterFatBinary(void *binary) { return static_cast<void **>(binary); }
void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}
char __cudaInitModule(void **) { return 1; }
void __cudaRegisterFunction(void **, const char *stub, char *, const char *name, ...) {
  names()[stub] = name;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t, void *) {
  pending().push_back({grid, block});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void *) {
  *grid = pending().back().grid;
  *block = pending().back().block;
  *shared = 0;
  pending().pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t,
                             cudaStream_t) {
  std::printf("launch %s %u %u %u %u %u %u %llu %u\n", names().at(stub), grid.x, grid.y, grid.z,
              block.x, block.y, block.z, *static_cast<unsigned long long *>(arguments[0]),
              *static_cast<uint32_t *>(arguments[1]));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(stub, grid, block, arguments, shared, stream);
}

/// The low half of a pointer is then its offset.
cudaError_t cudaMalloc(void **pointer, size_t) {
  static uintptr_t count = 0;
  *pointer = reinterpret_cast<void *>(++count << 32);
  return cudaSuccess;
}

cudaError_t cudaFree(void *) { return cudaSuccess; }
}
// NOLINTEND
