// Branches and addresses that depend on arguments of half precision, as on the `beta` of a GEMM.
// Each outcome stores with a stride of its own.
#include "buffers.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __global__ void compare(float *out, T a, T b) {
  if (a != T(0.f))
    out[threadIdx.x] = 1;
  if (a < b)
    out[threadIdx.x * 2 + 512] = 2;
  if (b >= T(1.5f))
    out[threadIdx.x * 4 + 1024] = 3;
}

__global__ void widen(float *out, __half2 pair) {
  if (__low2float(pair) * 0x1p20f > threadIdx.x)
    out[(int)fminf(fabsf(__high2float(pair)) * threadIdx.x, 999)] = 1;
  if (__habs(__high2half(pair)) > __half(2.f))
    out[threadIdx.x * 8 + 1024] = 2;
}

int main() {
  float *out = buffer<float>();
  const float pairs[][2] = {{0, 1.5f}, {-0.f, -2.75f}, {1e-5f, 1.499f}, {3, NAN}, {INFINITY, 7.3f}};
  for (auto [a, b] : pairs) {
    compare<<<1, 32>>>(out, __half(a), __half(b));
    compare<<<1, 32>>>(out, __nv_bfloat16(a), __nv_bfloat16(b));
    widen<<<1, 32>>>(out, __half2(a, b));
  }
  return finish();
}
