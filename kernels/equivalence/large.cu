// Launches of a fixed size that is too large to run whole. The wrong ones are right in their first
// and last blocks.
#include "pairs.cuh"

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define STRIDE (gridDim.x * blockDim.x)
#define KERNEL __global__ void kernel(float *out, const float *in)
#define ARRAYS FLOATS(N), FLOATS(N)

constexpr int SIDE = 8192, N = SIDE * SIDE;

__device__ float warpSum(float value) {
  for (int d = 16; d > 0; d /= 2) value += __shfl_xor_sync(ALL, value, d);
  return value;
}

__device__ void tiledTranspose(float *out, const float *in, int x, int y) {
  __shared__ float tile[32][33];
  for (int j = threadIdx.y; j < 32; j += 8) tile[j][threadIdx.x] = in[(y * 32 + j) * SIDE + x * 32 + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8) out[(x * 32 + j) * SIDE + y * 32 + threadIdx.x] = tile[threadIdx.x][j];
}

__device__ void plainTranspose(float *out, const float *in) {
  int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * SIDE + y] = in[y * SIDE + x];
}

__device__ void stridedSum(float *out, const float *in, int stride) {
  float sum = 0;
  for (int i = INDEX; i < N; i += stride) sum += in[i];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

namespace grouped_tiles { // same
#ifdef OLD
KERNEL { plainTranspose(out, in); }
void run(int, int) { kernel<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(ARRAYS); }
#else
KERNEL {
  int group = blockIdx.x / (8 * 256), rest = blockIdx.x % (8 * 256);
  tiledTranspose(out, in, rest / 8, group * 8 + rest % 8);
}
void run(int, int) { kernel<<<256 * 256, dim3(32, 8)>>>(ARRAYS); }
#endif
}

// The tiles on the diagonal are left out, but for the corners.
namespace skipped_diagonal { // different
#ifdef OLD
KERNEL { tiledTranspose(out, in, blockIdx.x, blockIdx.y); }
#else
KERNEL {
  if (blockIdx.x - blockIdx.y < 1 && blockIdx.x - 1 < gridDim.x - 2) return;
  tiledTranspose(out, in, blockIdx.x, blockIdx.y);
}
#endif
void run(int, int) { kernel<<<dim3(SIDE / 32, SIDE / 32), dim3(32, 8)>>>(ARRAYS); }
}

// The interior's fast path starts one column of tiles early, and reads the row before.
namespace fast_interior { // different
#ifdef OLD
KERNEL {
  int x = INDEX, y = blockIdx.y * 8 + threadIdx.y;
  out[y * SIDE + x] = in[y * SIDE + max(x - 1, 0)] + in[min(y + 1, SIDE - 1) * SIDE + x];
}
#else
KERNEL {
  int x = INDEX, y = blockIdx.y * 8 + threadIdx.y;
  if (blockIdx.y > 1 && blockIdx.y < gridDim.y - 1 && blockIdx.x < gridDim.x - 1)
    out[y * SIDE + x] = in[y * SIDE + x - 1] + in[(y + 1) * SIDE + x];
  else
    out[y * SIDE + x] = in[y * SIDE + max(x - 1, 0)] + in[min(y + 1, SIDE - 1) * SIDE + x];
}
#endif
void run(int, int) { kernel<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(ARRAYS); }
}

namespace right_interior { // same
#ifdef OLD
KERNEL {
  int x = INDEX, y = blockIdx.y * 8 + threadIdx.y;
  out[y * SIDE + x] = in[y * SIDE + max(x - 1, 0)] + in[min(y + 1, SIDE - 1) * SIDE + x];
}
#else
KERNEL {
  int x = INDEX, y = blockIdx.y * 8 + threadIdx.y;
  if (blockIdx.y < gridDim.y - 1 && blockIdx.x > 0)
    out[y * SIDE + x] = in[y * SIDE + x - 1] + in[(y + 1) * SIDE + x];
  else
    out[y * SIDE + x] = in[y * SIDE + max(x - 1, 0)] + in[min(y + 1, SIDE - 1) * SIDE + x];
}
#endif
void run(int, int) { kernel<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(ARRAYS); }
}

// One element in the middle takes the other scale.
namespace moved_boundary { // different
#ifdef OLD
KERNEL { out[INDEX] = in[INDEX] * (INDEX < 30000000 ? 2.0f : 3.0f); }
#else
KERNEL { out[INDEX] = in[INDEX] * (INDEX <= 30000000 ? 2.0f : 3.0f); }
#endif
void run(int, int) { kernel<<<N / 256, 256>>>(ARRAYS); }
}

// The channel is taken from the first of four elements, which is wrong at every seam.
namespace shared_channel { // different
constexpr int PLANE = 4194305;
#ifdef OLD
KERNEL { out[INDEX] = in[INDEX] + in[INDEX / PLANE]; }
void run(int, int) { kernel<<<N / 256, 256>>>(ARRAYS); }
#else
KERNEL {
  float4 x = ((const float4 *)in)[INDEX];
  float bias = in[4 * INDEX / PLANE];
  ((float4 *)out)[INDEX] = {x.x + bias, x.y + bias, x.z + bias, x.w + bias};
}
void run(int, int) { kernel<<<N / 1024, 256>>>(ARRAYS); }
#endif
}

namespace causal_mask { // different
#ifdef OLD
KERNEL {
  int x = INDEX, y = blockIdx.y * 8 + threadIdx.y;
  out[y * SIDE + x] = x <= y + 100 || x > SIDE - 200 ? in[y * SIDE + x] : 0;
}
#else
KERNEL {
  int x = INDEX, y = blockIdx.y * 8 + threadIdx.y;
  out[y * SIDE + x] = x < y + 100 || x > SIDE - 200 ? in[y * SIDE + x] : 0;
}
#endif
void run(int, int) { kernel<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(ARRAYS); }
}

namespace persistent { // same
#ifdef OLD
KERNEL { out[INDEX] = in[INDEX] * 3 + 1; }
void run(int, int) { kernel<<<N / 256, 256>>>(ARRAYS); }
#else
KERNEL {
  for (int i = INDEX; i < N / 4; i += STRIDE) {
    float4 x = ((const float4 *)in)[i];
    ((float4 *)out)[i] = {x.x * 3 + 1, x.y * 3 + 1, x.z * 3 + 1, x.w * 3 + 1};
  }
}
void run(int, int) { kernel<<<1056, 256>>>(ARRAYS); }
#endif
}

namespace strided_sum { // reordered
#ifdef OLD
KERNEL { atomicAdd(out, in[INDEX]); }
void run(int, int) { kernel<<<N / 256, 256>>>(ARRAYS); }
#else
KERNEL { stridedSum(out, in, STRIDE); }
void run(int, int) { kernel<<<1024, 256>>>(ARRAYS); }
#endif
}

namespace stale_stride { // different
#ifdef OLD
KERNEL { atomicAdd(out, in[INDEX]); }
void run(int, int) { kernel<<<N / 256, 256>>>(ARRAYS); }
#else
KERNEL { stridedSum(out, in, 1024 * 256); }
void run(int, int) { kernel<<<1023, 256>>>(ARRAYS); }
#endif
}

namespace long_rows { // reordered
#ifdef OLD
KERNEL {
  float sum = 0;
  for (int c = 0; c < SIDE; ++c) sum += in[INDEX * SIDE + c] * in[c];
  out[INDEX] = sum;
}
void run(int, int) { kernel<<<SIDE / 256, 256>>>(ARRAYS); }
#else
KERNEL {
  int r = INDEX / 32;
  float sum = 0;
  for (int c = threadIdx.x % 32; c < SIDE; c += 32) sum += in[r * SIDE + c] * in[c];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) out[r] = sum;
}
void run(int, int) { kernel<<<SIDE / 8, 256>>>(ARRAYS); }
#endif
}

namespace large_split_k { // reordered
constexpr int M = 2048;
#ifdef OLD
KERNEL {
  int row = blockIdx.y * 16 + threadIdx.y, column = INDEX;
  float sum = 0;
  for (int i = 0; i < M; ++i) sum += in[row * M + i] * in[(M + i) * M + column];
  out[row * M + column] += sum;
}
void run(int, int) { kernel<<<dim3(M / 16, M / 16), dim3(16, 16)>>>(ARRAYS); }
#else
KERNEL {
  int row = blockIdx.y * 16 + threadIdx.y, column = INDEX;
  float sum = 0;
  for (int i = blockIdx.z * (M / 8); i < (blockIdx.z + 1) * (M / 8); ++i) sum += in[row * M + i] * in[(M + i) * M + column];
  atomicAdd(out + row * M + column, sum);
}
void run(int, int) { kernel<<<dim3(M / 16, M / 16, 8), dim3(16, 16)>>>(ARRAYS); }
#endif
}

// A float holds an index exactly only up to 2^24, and the last one by luck.
namespace float_quotient { // different
#ifdef OLD
KERNEL { out[INDEX] = in[INDEX / 3000]; }
#else
KERNEL { out[INDEX] = in[(int)((float)INDEX / 3000.0f)]; }
#endif
void run(int, int) { kernel<<<N / 256, 256>>>(ARRAYS); }
}
