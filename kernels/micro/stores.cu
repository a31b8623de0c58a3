// Micro-benchmarks of stores that together fill sectors: which of them does L1 merge on their way
// to L2? Each thread writes `Count` values of type T, one store for each.
#include "../buffers.cuh"

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

template <class T> __device__ void put(T *to, unsigned value) {
  if constexpr (sizeof(T) == 1) asm volatile("st.global.u8 [%0], %1;" ::"l"(to), "r"(value));
  if constexpr (sizeof(T) == 2) asm volatile("st.global.u16 [%0], %1;" ::"l"(to), "r"(value));
  if constexpr (sizeof(T) == 4) asm volatile("st.global.u32 [%0], %1;" ::"l"(to), "r"(value));
  if constexpr (sizeof(T) == 8) asm volatile("st.global.v2.u32 [%0], {%1, %1};" ::"l"(to), "r"(value));
  if constexpr (sizeof(T) == 16) asm volatile("st.global.v4.u32 [%0], {%1, %1, %1, %1};" ::"l"(to), "r"(value));
}

// Records of `Stride` values, with `Pause` dependent operations between two stores.
template <class T, int Count, int Stride = Count, int Pause = 0> __global__ void records(T *out) {
  T *own = out + size_t(GID) * Stride;
  unsigned value = threadIdx.x;
#pragma unroll
  for (int k = 0; k < Count; ++k) {
#pragma unroll
    for (int n = 0; n < Pause; ++n) value = value * value + 1;
    put(own + k, value);
  }
}
// The same in a loop that is not unrolled.
template <class T, int Count> __global__ void rolled(T *out) {
#pragma unroll 1
  for (int k = 0; k < Count; ++k) put(out + size_t(GID) * Count + k, k);
}
// Each store waits for a load.
template <class T, int Count> __global__ void copied(T *out, const T *in) {
#pragma unroll
  for (int k = 0; k < Count; ++k) out[size_t(GID) * Count + k] = in[size_t(GID) * Count + k];
}
// All loads come first.
template <class T, int Count> __global__ void loaded(T *__restrict__ out, const T *__restrict__ in) {
#pragma unroll
  for (int k = 0; k < Count; ++k) out[size_t(GID) * Count + k] = in[size_t(k) * gridDim.x * blockDim.x + GID];
}
// Stores to two arrays take turns.
template <class T, int Count> __global__ void alternate(T *out, T *other) {
#pragma unroll
  for (int k = 0; k < Count; ++k) put(out + size_t(GID) * Count + k, k), put(other + size_t(GID) * Count + k, k);
}

char *to, *from;
constexpr int bytes = 64 << 20;
template <class T, int Count, int Stride = Count, int Pause = 0> void run() {
  records<T, Count, Stride, Pause><<<bytes / sizeof(T) / Stride / 256, 256>>>((T *)to);
}
template <class T, int... Counts> void runAll() { (run<T, Counts>(), ...); }
template <class T, int Count> void runForms() {
  constexpr int blocks = bytes / sizeof(T) / Count / 256;
  run<T, Count, Count, 2>(), run<T, Count, Count, 8>(), run<T, Count, Count, 32>();
  rolled<T, Count><<<blocks, 256>>>((T *)to);
  copied<T, Count><<<blocks, 256>>>((T *)to, (T *)from);
  loaded<T, Count><<<blocks, 256>>>((T *)to, (T *)from);
  alternate<T, Count><<<blocks / 2, 256>>>((T *)to, (T *)from);
}

int main() {
  to = buffer<char>(bytes), from = buffer<char>(bytes);
  runAll<char, 2, 3, 4, 8, 16, 32, 64>();
  runAll<short, 2, 4, 8, 16, 32>();
  runAll<float, 1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16, 24, 32, 48>();
  runAll<double, 2, 3, 4, 6, 8, 16>();
  runAll<float4, 1, 2, 3, 4, 8, 12>();
  run<float, 2, 4>(), run<float, 3, 6>(), run<float, 2, 8>(), run<float, 4, 8>(), run<float, 4, 16>(), run<float, 4, 32>();
  runForms<char, 8>(), runForms<float, 3>(), runForms<float, 4>(), runForms<float, 8>(), runForms<float, 16>();
  return finish();
}
