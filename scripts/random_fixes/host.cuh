// Enough of CUDA to run the generated kernels on a CPU. Each thread of a block is a fiber, and runs
// alone until it has to wait for others. So a missing barrier shows in the results.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <ucontext.h>
#include <utility>

#define __global__
#define __device__
#define __host__
#define __shared__ static
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#include "vectors.cuh"

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
static dim3 threadIdx, blockIdx, blockDim, gridDim;
static float dynamic[256];

namespace fibers {

enum class State { Running, AtBarrier, AtLanes, AtActiveMask, Ended };

struct Thread {
  State state;
  // The lanes that it waits for; at `__activemask`, at first the line of that call.
  unsigned mask;
  uint64_t offered, received[32];
  ucontext_t context;
  char stack[1 << 15];
};

static Thread threads[1024], *self;
static ucontext_t scheduler;
static std::function<void()> body;

inline const uint64_t *wait(State state, unsigned mask = 0, uint64_t offered = 0) {
  self->state = state, self->mask = mask, self->offered = offered;
  swapcontext(&self->context, &scheduler);
  return self->received;
}

// Lets the lanes go on that wait for each other. Returns whether there were any.
inline bool release(Thread *warp, unsigned lanes, State state) {
  for (unsigned first = 0; first < lanes; ++first) {
    unsigned mask = warp[first].mask, arrived = 0, alive = 0;
    for (unsigned lane = 0; lane < lanes && warp[first].state == state; ++lane) {
      arrived |= unsigned(warp[lane].state == state && warp[lane].mask == mask) << lane;
      alive |= unsigned(warp[lane].state != State::Ended) << lane;
    }
    if (arrived == 0 || (state == State::AtLanes && arrived != (mask & alive)))
      continue;
    for (unsigned lane = 0; lane < lanes; ++lane)
      if (arrived >> lane & 1) {
        for (unsigned other = 0; other < 32; ++other)
          warp[lane].received[other] = arrived >> other & 1 ? warp[other].offered : ~uint64_t(0);
        warp[lane].state = State::Running, warp[lane].mask = arrived;
      }
    return true;
  }
  return false;
}

inline void runBlock() {
  const unsigned count = blockDim.x * blockDim.y * blockDim.z;
  for (Thread *it = threads; it < threads + count; ++it) {
    getcontext(&it->context);
    it->context.uc_stack = {it->stack, 0, sizeof it->stack};
    makecontext(&it->context, [] { body(), wait(State::Ended); }, 0);
    it->state = State::Running;
  }
  for (bool goesOn = true; goesOn;) {
    for (unsigned first = 0; first < count; first += 32) {
      const unsigned lanes = std::min(32U, count - first);
      do
        for (unsigned n = first; n < first + lanes; ++n)
          if ((self = &threads[n])->state == State::Running) {
            threadIdx = {n % blockDim.x, n / blockDim.x % blockDim.y, n / blockDim.x / blockDim.y};
            swapcontext(&scheduler, &self->context);
          }
      while (release(threads + first, lanes, State::AtLanes) ||
             release(threads + first, lanes, State::AtActiveMask));
    }
    goesOn = false;
    for (Thread *it = threads; it < threads + count; ++it)
      if (it->state == State::AtBarrier)
        it->state = State::Running, goesOn = true;
      else if (it->state != State::Ended)
        abort(); // It waits for lanes that never come.
  }
}

} // namespace fibers

inline void __syncthreads() { fibers::wait(fibers::State::AtBarrier); }
inline void __syncwarp(unsigned mask = ~0U) { fibers::wait(fibers::State::AtLanes, mask); }
inline unsigned __activemask(unsigned line = __builtin_LINE()) {
  return fibers::wait(fibers::State::AtActiveMask, line), fibers::self->mask;
}
inline int __all_sync(unsigned mask, int holds) {
  const uint64_t *all = fibers::wait(fibers::State::AtLanes, mask, holds != 0);
  return std::count(all, all + 32, 0) == 0;
}
template <class T> T __shfl_sync(unsigned mask, T value, int lane) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  memcpy(&value, fibers::wait(fibers::State::AtLanes, mask, bits) + (lane & 31), sizeof value);
  return value;
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, int lanes) {
  return __shfl_sync(mask, value, (fibers::self - fibers::threads) ^ lanes);
}
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int max(int a, int b) { return std::max(a, b); }
inline int atomicMax(int *address, int value) { return std::exchange(*address, max(*address, value)); }

// `kernel<<<grid, block>>>(arguments)` is rewritten to `LAUNCH(kernel)(grid, block)(arguments)`.
#define LAUNCH(...) launcher([](auto... arguments) { __VA_ARGS__(arguments...); })

template <class Kernel> auto launcher(Kernel kernel) {
  return [=](dim3 grid, dim3 block, int = 0) {
    return [=](auto... arguments) {
      gridDim = grid, blockDim = block;
      fibers::body = [=] { kernel(arguments...); };
      for (unsigned n = 0; n < grid.x * grid.y * grid.z; ++n) {
        blockIdx = {n % grid.x, n / grid.x % grid.y, n / grid.x / grid.y};
        fibers::runBlock();
      }
    };
  };
}

enum { cudaMemcpyDefault };
inline void cudaMalloc(float **pointer, size_t bytes) { *pointer = (float *)aligned_alloc(256, bytes); }
inline void cudaMemcpy(void *to, const void *from, size_t bytes, int) { memcpy(to, from, bytes); }
inline int cudaGetLastError() { return 0; }
