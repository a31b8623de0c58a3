// Kernels whose cost depends on data, each followed by its cure.
// No constant of the model comes from them.
#include "buffers.cuh"
#include <vector>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

template <class T> T *upload(const std::vector<T> &host) {
  T *p = buffer<T>(host.size() * sizeof(T));
  cudaMemcpy(p, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return p;
}
__device__ float warpSum(float value) {
  for (int d = 16; d > 0; d /= 2) value += __shfl_xor_sync(~0u, value, d);
  return value;
}

// A checksum with its table in constant memory, and then in shared memory.
__constant__ unsigned crcTable[256];
__global__ void crc_before(unsigned *out, const unsigned *in, int words) {
  unsigned crc = ~0u;
  for (int k = 0; k < words; ++k) {
    crc ^= in[k * gridDim.x * blockDim.x + GID];
    for (int byte = 0; byte < 4; ++byte) crc = crcTable[crc & 255] ^ crc >> 8;
  }
  out[GID] = crc;
}
__global__ void crc_after(unsigned *out, const unsigned *in, const unsigned *source, int words) {
  __shared__ unsigned table[256];
  table[threadIdx.x] = source[threadIdx.x];
  __syncthreads();
  unsigned crc = ~0u;
  for (int k = 0; k < words; ++k) {
    crc ^= in[k * gridDim.x * blockDim.x + GID];
    for (int byte = 0; byte < 4; ++byte) crc = table[crc & 255] ^ crc >> 8;
  }
  out[GID] = crc;
}

// Rounds of a cipher with a table of 2,048 words in global memory, and then in shared memory.
__device__ unsigned rounds(const unsigned *table, unsigned state) {
  for (int round = 0; round < 128; ++round) state = table[state >> 21] + table[state & 2047] * 3 + round;
  return state;
}
__global__ void cipher_before(unsigned *out, const unsigned *in, const unsigned *table) { out[GID] = rounds(table, in[GID]); }
__global__ void cipher_after(unsigned *out, const unsigned *in, const unsigned *source) {
  __shared__ unsigned table[2048];
  for (int i = threadIdx.x; i < 2048; i += 256) table[i] = source[i];
  __syncthreads();
  out[GID] = rounds(table, in[GID]);
}

// Sums of rows between offsets, with 8 to 120 elements.
__global__ void segments_before(float *out, const int *start, const float *values) {
  float sum = 0;
  for (int j = start[GID]; j < start[GID + 1]; ++j) sum += values[j] * values[j];
  out[GID] = sum;
}
__global__ void segments_after(float *out, const int *start, const float *values) {
  float sum = 0;
  for (int j = start[GID / 32] + threadIdx.x % 32; j < start[GID / 32 + 1]; j += 32) sum += values[j] * values[j];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) out[GID / 32] = sum;
}

// Every pixel adds to the gradient of each item of its tile.
__global__ void gradient_before(float *grad, const int *items, const float *pixels) {
  float pixel = pixels[GID];
  for (int j = 0; j < 96; ++j)
    if (pixel * (j + 1) > 0.01f) atomicAdd(&grad[items[blockIdx.x * 96 + j]], pixel * j);
}
__global__ void gradient_after(float *grad, const int *items, const float *pixels) {
  float pixel = pixels[GID];
  for (int j = 0; j < 96; ++j) {
    float sum = warpSum(pixel * (j + 1) > 0.01f ? pixel * j : 0);
    if (threadIdx.x % 32 == 0) atomicAdd(&grad[items[blockIdx.x * 96 + j]], sum);
  }
}

// Four channels of a pixel leave as bytes, and then as one word.
__global__ void colour_before(unsigned char *__restrict__ out, const float *__restrict__ in) {
  float v = in[GID];
  for (int c = 0; c < 4; ++c) out[GID * 4 + c] = v * (60 * c + 70);
}
__global__ void colour_after(uchar4 *__restrict__ out, const float *__restrict__ in) {
  float v = in[GID];
  out[GID] = make_uchar4(v * 70, v * 130, v * 190, v * 250);
}

// The same with floats.
__global__ void moments_before(float *__restrict__ out, const float *__restrict__ in) {
  float v = in[GID], power = 1;
  for (int c = 0; c < 4; ++c) out[GID * 4 + c] = power *= v;
}
__global__ void moments_after(float4 *__restrict__ out, const float *__restrict__ in) {
  float v = in[GID];
  out[GID] = {v, v * v, v * v * v, v * v * v * v};
}

// A layer's normalisation reads each row three times.
__global__ void normalise_before(float *out, const float *in, int width) {
  const float *row = in + GID * width;
  float mean = 0, spread = 0;
  for (int k = 0; k < width; ++k) mean += row[k] * (1.f / 1536);
  for (int k = 0; k < width; ++k) spread += (row[k] - mean) * (row[k] - mean);
  for (int k = 0; k < width; ++k) out[GID * width + k] = (row[k] - mean) * rsqrtf(spread + 1);
}
__global__ void normalise_after(float *out, const float *in, int width) {
  const float *row = in + GID / 32 * width;
  float mean = 0, spread = 0;
  for (int k = threadIdx.x % 32; k < width; k += 32) mean += row[k] * (1.f / 1536);
  mean = warpSum(mean);
  for (int k = threadIdx.x % 32; k < width; k += 32) spread += (row[k] - mean) * (row[k] - mean);
  spread = warpSum(spread);
  for (int k = threadIdx.x % 32; k < width; k += 32) out[GID / 32 * width + k] = (row[k] - mean) * rsqrtf(spread + 1);
}

int main() {
  constexpr int n = 1 << 24, rows = 1 << 17;
  std::vector<unsigned> bits(n);
  std::vector<float> reals(n);
  std::vector<int> items(1 << 20), start(rows + 1);
  for (int i = 0; i < n; ++i) bits[i] = rand() * 2654435761u + rand(), reals[i] = rand() % 1000 / 1000.f + 0.001f;
  for (int &item : items) item = rand() % 500000;
  for (int row = 0; row < rows; ++row) start[row + 1] = start[row] + 8 + rand() % 113;
  cudaMemcpyToSymbol(crcTable, bits.data(), 1024);
  unsigned *random = upload(bits), *table = upload(bits);
  float *in = upload(reals), *out = buffer<float>(n * 16);
  int *offsets = upload(start), *ids = upload(items);

  crc_before<<<2048, 256>>>((unsigned *)out, random, 32);
  crc_after<<<2048, 256>>>((unsigned *)out, random, table, 32);
  cipher_before<<<4096, 256>>>((unsigned *)out, random, table);
  cipher_after<<<4096, 256>>>((unsigned *)out, random, table);
  segments_before<<<rows / 256, 256>>>(out, offsets, in);
  segments_after<<<rows / 8, 256>>>(out, offsets, in);
  gradient_before<<<4096, 256>>>(out, ids, in);
  gradient_after<<<4096, 256>>>(out, ids, in);
  colour_before<<<n / 256, 256>>>((unsigned char *)out, in);
  colour_after<<<n / 256, 256>>>((uchar4 *)out, in);
  moments_before<<<n / 256, 256>>>(out, in);
  moments_after<<<n / 256, 256>>>((float4 *)out, in);
  normalise_before<<<8192 / 64, 64>>>(out, in, 1536);
  normalise_after<<<8192 / 4, 128>>>(out, in, 1536);
  return finish();
}
