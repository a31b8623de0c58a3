// Micro-benchmarks of atomics in which `Alike` lanes share a word, of what joins such lanes, and of
// look-ups in a table by data.
#include "../buffers.cuh"
#include <vector>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
constexpr int trips = 256;

// The words of a request are `Apart` words apart. `zero` hides from the compiler that lanes agree.
template <class T, int Alike, int Apart> __global__ void onGlobal(T *words, T value, unsigned zero) {
  unsigned at = GID / Alike * Apart + (threadIdx.x & zero);
  for (int n = 0; n < trips; ++n) atomicAdd(words + (at + n * 37 * 1024) % (1 << 20), value);
}
// One lane of each warp, and all warps of a block on one word.
__global__ void oneLane(float *words) {
  for (int n = 0; n < trips; ++n)
    if (threadIdx.x % 32 == 0) atomicAdd(words + (blockIdx.x * 64 + n), 1.f);
}
template <class T, int Alike, bool Counts> __global__ void onShared(T *out, T value, unsigned zero) {
  __shared__ T words[256];
  words[threadIdx.x] = 0;
  __syncthreads();
  for (int n = 0; n < trips; ++n)
    atomicAdd(words + (threadIdx.x / Alike + (threadIdx.x & zero) + 32 * n) % 256, Counts ? T(1) : value);
  __syncthreads();
  out[GID] = words[threadIdx.x];
}
template <int Alike> __global__ void match(unsigned *out) {
  unsigned sum = 0;
#pragma unroll 8
  for (int n = 0; n < trips; ++n) sum += __match_any_sync(~0u, threadIdx.x / Alike + n);
  out[GID] = sum;
}
__global__ void reduce(unsigned *out) {
  unsigned sum = 0;
#pragma unroll 8
  for (int n = 0; n < trips; ++n) sum ^= __reduce_add_sync(~0u, threadIdx.x * n);
  out[GID] = sum;
}

__constant__ unsigned constantTable[4096];
enum Place { Constant, Global, Shared };
template <Place place, int Entries> __global__ void lookUp(unsigned *out, const unsigned *seeds, const unsigned *table) {
  __shared__ unsigned copy[place == Shared ? Entries : 1];
  if (place == Shared) {
    for (int i = threadIdx.x; i < Entries; i += 256) copy[i] = table[i];
    __syncthreads();
  }
  unsigned state = seeds[GID], sum = 0;
#pragma unroll 8
  for (int n = 0; n < trips; ++n) {
    state = state * 1664525 + 1013904223;
    unsigned at = state >> 8 & (Entries - 1);
    sum ^= place == Constant ? constantTable[at] : place == Global ? table[at] : copy[at];
  }
  out[GID] = sum;
}

constexpr int blocks = 2112;
template <class T, int Apart, int... Alikes> void runGlobal(T *words) {
  ((onGlobal<T, Alikes, Apart><<<blocks, 256>>>(words, 3, 0)), ...);
}
template <class T, bool Counts, int... Alikes> void runShared(T *out) {
  ((onShared<T, Alikes, Counts><<<blocks, 256>>>(out, 3, 0)), ...);
}
template <Place place, int... Entries> void runLookUps(unsigned *out, const unsigned *seeds) {
  ((lookUp<place, Entries><<<blocks, 256>>>(out, seeds, seeds)), ...);
}

int main() {
  unsigned *out = buffer<unsigned>(16 << 20), *seeds = buffer<unsigned>(16 << 20);
  std::vector<unsigned> random(blocks * 256);
  for (unsigned &each : random) each = rand() * 2654435761u;
  cudaMemcpy(seeds, random.data(), random.size() * 4, cudaMemcpyHostToDevice);
  runGlobal<float, 1, 1, 2, 4, 8, 32>((float *)out);
  runGlobal<float, 32, 1, 4, 32>((float *)out);
  runGlobal<unsigned, 1, 1, 2, 8, 32>(out);
  runGlobal<double, 1, 1, 32>((double *)out);
  oneLane<<<blocks, 256>>>((float *)out);
  runShared<unsigned, true, 1, 2, 32>(out);
  runShared<unsigned, false, 1, 2, 32>(out);
  runShared<float, false, 1, 2, 8, 32>((float *)out);
  match<1><<<blocks, 256>>>(out), match<2><<<blocks, 256>>>(out), match<8><<<blocks, 256>>>(out), match<32><<<blocks, 256>>>(out);
  reduce<<<blocks, 256>>>(out);
  runLookUps<Constant, 4, 16, 256, 4096>(out, seeds);
  runLookUps<Global, 16, 256, 1024, 4096, 65536, 1 << 20>(out, seeds);
  runLookUps<Shared, 16, 256, 4096>(out, seeds);
  return finish();
}
