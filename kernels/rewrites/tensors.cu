// Kernels as libraries of tensors write them. Run with: BATCH CHANNELS PIXELS
#include "check.cuh"
#define GRID_LOOP(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)

dim3 grid_for(int count) {
  const int blocks = (count + 255) / 256;
  return blocks <= 65535 ? dim3(blocks) : dim3(256, (blocks + 255) / 256);
}

__global__ void channels_last(float *out, const float *in, int count, int channels, int pixels) {
  GRID_LOOP(i, count) {
    const int pixel = i % pixels, rest = i / pixels;
    const int channel = rest % channels, image = rest / channels;
    out[(image * pixels + pixel) * channels + channel] = in[i];
  }
}

__global__ void channels_first(float *out, const float *in, int count, int channels, int pixels) {
  int i = (blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const int at = i, pixel = i % pixels;
  i /= pixels;
  const int channel = i % channels;
  i = i / channels;
  out[at] = in[(i * pixels + pixel) * channels + channel];
}

__global__ void reverse_axes(float *out, const float *in, int images, int channels, int pixels) {
  const size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x, area = size_t(channels) * pixels;
  const size_t image = i / area, rest = i - image * area, channel = rest / pixels, pixel = rest - channel * pixels;
  if (image < images) out[(pixel * channels + channel) * images + image] = in[i];
}

__global__ void pool(float *out, const float *in, int count, int pixels) {
  const int row = (blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x + threadIdx.x;
  if (row >= count) return;
  in += size_t(row) * pixels;
  float sum = 0;
  for (int k = 0; k < pixels; k = k + 1) sum += in[k];
  out[row] = sum;
}

__global__ void walk(float *out, const float *in, int count, int pixels) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= count) return;
  const float *from = in + row * pixels;
  int to = row * pixels;
  for (int k = 0; k < pixels; ++k, ++to) out[to] = 2 * *from++;
}

__global__ void recurrence(float *out, const float *in, int count, int length) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= count) return;
  out[row * length] = in[row * length];
  for (int k = 1; k < length; ++k) out[row * length + k] = in[row * length + k] - out[row * length + k - 1];
}

__global__ void block_totals(float *out, const float *in, int length) {
  __shared__ float totals[128];
  float sum = 0;
  for (int k = 0; k < length; ++k) sum += in[(blockIdx.x * 128 + threadIdx.x) * length + k];
  totals[threadIdx.x] = sum;
  __syncthreads();
  out[blockIdx.x * 128 + threadIdx.x] = sum - totals[127 - threadIdx.x];
}

__constant__ float levels[256];
__global__ void decode(float *out, const unsigned char *in, int count) {
  GRID_LOOP(i, count) out[i] = levels[in[i]];
}

__global__ void sparse_rows(float *out, const float *values, const int *starts, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k];
  out[row] = sum;
}

int main(int, char **argv) {
  const int images = atoi(argv[1]), channels = atoi(argv[2]), pixels = atoi(argv[3]);
  const int rows = images * channels, count = rows * pixels;
  float *out, *in, table[256];
  int *starts;
  cudaMalloc(&out, Words * 4), cudaMalloc(&in, Words * 4), cudaMalloc(&starts, 4 << 20);
  for (int i = 0; i < 256; ++i) table[i] = i * i % 31;
  cudaMemcpyToSymbol(levels, table, sizeof table);
  Check check(out, in, starts);
  channels_last<<<4096, 512>>>(out, in, count, channels, pixels);
  check.done("channels_last");
  channels_first<<<grid_for(count), 256>>>(out, in, count, channels, pixels);
  check.done("channels_first");
  reverse_axes<<<(count + 255) / 256, 256>>>(out, in, images, channels, pixels);
  check.done("reverse_axes");
  pool<<<grid_for(rows), 256>>>(out, in, rows, pixels);
  check.done("pool");
  walk<<<(rows + 127) / 128, 128>>>(out, in, rows, pixels);
  check.done("walk");
  recurrence<<<(count / 128 + 127) / 128, 128>>>(out, in, count / 128, 128);
  check.done("recurrence");
  block_totals<<<count / 128 / 128, 128>>>(out, in, 128);
  check.done("block_totals");
  decode<<<4096, 256>>>(out, reinterpret_cast<unsigned char *>(starts), 4 << 20);
  check.done("decode");
  sparse_rows<<<4096, 256>>>(out, in, starts, (1 << 20) - 1);
  check.done("sparse_rows");
}
