// Enough of CUDA to run the generated kernels on a CPU, one thread after another.
#include <cstdlib>
#include <cstring>

#define __global__
#define __device__
#define __host__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))
#include "vectors.cuh"

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
static dim3 threadIdx, blockIdx, blockDim, gridDim;
static float dynamic[256];

// A kernel has one barrier at most, and may repeat what comes before it. So all its threads run
// up to there, and then all run again to the end.
static bool isWaiting, mayPass;
#define __syncthreads() if (!mayPass) return void(isWaiting = true)

// `kernel<<<grid, block>>>(arguments)` is rewritten to `LAUNCH(kernel)(grid, block)(arguments)`.
#define LAUNCH(...) launcher([](auto... arguments) { __VA_ARGS__(arguments...); })

template <class Kernel> auto launcher(Kernel kernel) {
  return [=](dim3 grid, dim3 block, int = 0) {
    return [=](auto... arguments) {
      gridDim = grid, blockDim = block;
      for (unsigned number = 0; number < grid.x * grid.y; ++number) {
        blockIdx = dim3(number % grid.x, number / grid.x, 0);
        mayPass = false;
        do {
          isWaiting = false;
          for (unsigned thread = 0; thread < block.x * block.y; ++thread) {
            threadIdx = dim3(thread % block.x, thread / block.x, 0);
            kernel(arguments...);
          }
          mayPass = true;
        } while (isWaiting);
      }
    };
  };
}

enum { cudaMemcpyDefault };
inline void cudaMalloc(float **pointer, size_t bytes) { *pointer = (float *)aligned_alloc(256, bytes); }
inline void cudaMemcpy(void *to, const void *from, size_t bytes, int) { memcpy(to, from, bytes); }
inline int cudaGetLastError() { return 0; }
