// A thread for each row, against a warp for each row, from few long rows to many short ones.
#include "../buffers.cuh"

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float warpSum(float value) {
  for (int d = 16; d > 0; d /= 2) value += __shfl_xor_sync(~0u, value, d);
  return value;
}
__device__ float warpMax(float value) {
  for (int d = 16; d > 0; d /= 2) value = fmaxf(value, __shfl_xor_sync(~0u, value, d));
  return value;
}

template <int Rows> __global__ void product_before(float *out, const float *matrix, const float *x, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += matrix[GID * width + k] * x[k];
  out[GID] = sum;
}
template <int Rows> __global__ void product_after(float *out, const float *matrix, const float *x, int width) {
  float sum = 0;
  for (int k = threadIdx.x % 32; k < width; k += 32) sum += matrix[GID / 32 * width + k] * x[k];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) out[GID / 32] = sum;
}

// The sum is kept in memory, as the arrays may overlap.
template <int Rows> __global__ void in_place_before(float *out, const float *matrix, const float *x, int width) {
  for (int k = 0; k < width; ++k) out[GID] += matrix[GID * width + k] * x[k];
}
template <int Rows> __global__ void in_place_after(float *out, const float *matrix, const float *x, int width) {
  float sum = 0;
  for (int k = threadIdx.x % 32; k < width; k += 32) sum += matrix[GID / 32 * width + k] * x[k];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) out[GID / 32] += sum;
}

template <int Rows> __global__ void softmax_before(float *out, const float *in, const float *, int width) {
  const int start = GID * width;
  float peak = -1e30f, sum = 0;
  for (int k = 0; k < width; ++k) peak = fmaxf(peak, in[start + k]);
  for (int k = 0; k < width; ++k) sum += expf(in[start + k] - peak);
  for (int k = 0; k < width; ++k) out[start + k] = expf(in[start + k] - peak) * (1 / sum);
}
template <int Rows> __global__ void softmax_after(float *out, const float *in, const float *, int width) {
  const int start = GID / 32 * width, lane = threadIdx.x % 32;
  float peak = -1e30f, sum = 0;
  for (int k = lane; k < width; k += 32) peak = fmaxf(peak, in[start + k]);
  peak = warpMax(peak);
  for (int k = lane; k < width; k += 32) sum += expf(in[start + k] - peak);
  sum = warpSum(sum);
  for (int k = lane; k < width; k += 32) out[start + k] = expf(in[start + k] - peak) * (1 / sum);
}

template <int Rows> void run(float *out, const float *in, const float *x, int width) {
  product_before<Rows><<<Rows / 128, 128>>>(out, in, x, width);
  product_after<Rows><<<Rows / 4, 128>>>(out, in, x, width);
  in_place_before<Rows><<<Rows / 128, 128>>>(out, in, x, width);
  in_place_after<Rows><<<Rows / 4, 128>>>(out, in, x, width);
  softmax_before<Rows><<<Rows / 128, 128>>>(out, in, x, width);
  softmax_after<Rows><<<Rows / 4, 128>>>(out, in, x, width);
}

int main() {
  float *out = buffer<float>(), *in = buffer<float>(), *x = buffer<float>(1 << 20);
  run<256>(out, in, x, 8192);
  run<1024>(out, in, x, 1001);
  run<4096>(out, in, x, 4096);
  run<16384>(out, in, x, 768);
  run<65536>(out, in, x, 250);
  run<131072>(out, in, x, 128);
  run<524288>(out, in, x, 24);
  return finish();
}
