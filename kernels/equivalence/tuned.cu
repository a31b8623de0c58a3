// Rewrites as someone who tunes a kernel writes them, right and subtly wrong.
#include "pairs.cuh"

#include <cfloat>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define STRIDE (gridDim.x * blockDim.x)

template <class T> __device__ T warpSum(T value) {
  for (int d = 16; d > 0; d /= 2) value += __shfl_xor_sync(ALL, value, d);
  return value;
}

__device__ float blockSum(float value) {
  __shared__ float sums[32];
  value = warpSum(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  return warpSum(threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : 0.0f);
}

__device__ void plainSoftmax(float *out, const float *in, int rows, int width) {
  int r = INDEX;
  if (r >= rows) return;
  float top = -INFINITY, sum = 0;
  for (int c = 0; c < width; ++c) top = fmaxf(top, in[r * width + c]);
  for (int c = 0; c < width; ++c) sum += expf(in[r * width + c] - top);
  for (int c = 0; c < width; ++c) out[r * width + c] = expf(in[r * width + c] - top) / sum;
}

template <bool Rescales> __device__ void onlineSoftmax(float *out, const float *in, int rows, int width) {
  int r = INDEX;
  if (r >= rows) return;
  float top = -INFINITY, sum = 0;
  for (int c = 0; c < width; ++c) {
    float x = in[r * width + c], next = fmaxf(top, x);
    sum = (Rescales ? sum * expf(top - next) : sum) + expf(x - next);
    top = next;
  }
  for (int c = 0; c < width; ++c) out[r * width + c] = expf(in[r * width + c] - top) / sum;
}

__device__ void plainProduct(float *c, const float *a, const float *b, int m, int k) {
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  if (row >= m || column >= m) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * m + column];
  c[row * m + column] += sum;
}

__device__ void splitProduct(float *c, const float *a, const float *b, int m, int k, int chunk) {
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  if (row >= m || column >= m) return;
  float sum = 0;
  for (int i = blockIdx.z * chunk; i < min(k, (int)(blockIdx.z + 1) * chunk); ++i) sum += a[row * k + i] * b[i * m + column];
  atomicAdd(c + row * m + column, sum);
}

__device__ void plainBlur(float *out, const float *in, int rows, int width) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= width || y >= rows) return;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += in[min(max(y + dy, 0), rows - 1) * width + min(max(x + dx, 0), width - 1)];
  out[y * width + x] = sum / 9;
}

template <int Loaded> __device__ void tiledBlur(float *out, const float *in, int rows, int width) {
  __shared__ float tile[18][18];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < Loaded; i += 256) {
    int x = blockIdx.x * 16 + i % 18 - 1, y = blockIdx.y * 16 + i / 18 - 1;
    tile[i / 18][i % 18] = in[min(max(y, 0), rows - 1) * width + min(max(x, 0), width - 1)];
  }
  __syncthreads();
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= width || y >= rows) return;
  float sum = 0;
  for (int dy = 0; dy < 3; ++dy)
    for (int dx = 0; dx < 3; ++dx) sum += tile[threadIdx.y + dy][threadIdx.x + dx];
  out[y * width + x] = sum / 9;
}

__device__ void plainNorm(float *out, const float *in, int rows, int width) {
  int r = INDEX;
  if (r >= rows) return;
  float mean = 0, variance = 0;
  for (int c = 0; c < width; ++c) mean += in[r * width + c];
  mean /= width;
  for (int c = 0; c < width; ++c) variance += (in[r * width + c] - mean) * (in[r * width + c] - mean);
  float scale = 1.0f / sqrtf(variance / width + 1e-3f);
  for (int c = 0; c < width; ++c) out[r * width + c] = (in[r * width + c] - mean) * scale;
}

__device__ void blockNorm(float *out, const float *in, int width, float epsilon) {
  in += blockIdx.x * width, out += blockIdx.x * width;
  float sum = 0, squares = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) sum += in[c], squares += in[c] * in[c];
  float mean = blockSum(sum) / width, scale = rsqrtf(blockSum(squares) / width - mean * mean + epsilon);
  for (int c = threadIdx.x; c < width; c += blockDim.x) out[c] = (in[c] - mean) * scale;
}

__device__ void plainScan(int *out, const int *in, int rows, int width) {
  int r = INDEX, sum = 0;
  for (int c = 0; r < rows && c < width; ++c) out[r * width + c] = sum, sum += in[r * width + c];
}

template <bool Accumulates> __device__ void blellochScan(int *out, const int *in, int width) {
  __shared__ int tree[128], total;
  int t = threadIdx.x, carry = 0;
  in += blockIdx.x * width, out += blockIdx.x * width;
  for (int first = 0; first < width; first += 128) {
    for (int i = t; i < 128; i += 64) tree[i] = first + i < width ? in[first + i] : 0;
    for (int step = 1; step < 128; step *= 2) {
      __syncthreads();
      if (t < 64 / step) tree[step * (2 * t + 2) - 1] += tree[step * (2 * t + 1) - 1];
    }
    if (t == 0) total = tree[127], tree[127] = 0;
    for (int step = 64; step > 0; step /= 2) {
      __syncthreads();
      if (t < 64 / step) {
        int left = step * (2 * t + 1) - 1, right = left + step, old = tree[left];
        tree[left] = tree[right], tree[right] += old;
      }
    }
    __syncthreads();
    for (int i = t; i < 128 && first + i < width; i += 64) out[first + i] = tree[i] + carry;
    carry = Accumulates ? carry + total : total;
    __syncthreads();
  }
}

template <int Flushed> __device__ void privateBins(int *out, const unsigned char *in, int n) {
  __shared__ int bins[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) bins[i] = 0;
  __syncthreads();
  for (int i = INDEX; i < n; i += STRIDE) atomicAdd(bins + in[i], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < Flushed; i += blockDim.x)
    if (bins[i] != 0) atomicAdd(out + i, bins[i]);
}

template <bool KeepsFirst> __device__ void warpArgMin(int *out, const float *in, int rows, int width) {
  int r = INDEX / 32, where = 0x7fffffff;
  if (r >= rows) return;
  float best = INFINITY;
  for (int c = threadIdx.x % 32; c < width; c += 32)
    if (in[r * width + c] < best) best = in[r * width + c], where = c;
  for (int d = 16; d > 0; d /= 2) {
    float other = __shfl_down_sync(ALL, best, d);
    int there = __shfl_down_sync(ALL, where, d);
    if (other < best || (KeepsFirst && other == best && there < where)) best = other, where = there;
  }
  if (threadIdx.x % 32 == 0) out[r] = where;
}

__device__ void plainArgMin(int *out, const float *in, int rows, int width) {
  int r = INDEX, where = 0x7fffffff;
  if (r >= rows) return;
  float best = INFINITY;
  for (int c = 0; c < width; ++c)
    if (in[r * width + c] < best) best = in[r * width + c], where = c;
  out[r] = where;
}

namespace online_softmax { // reordered
#ifdef OLD
FLOAT_KERNEL { plainSoftmax(out, in, rows, width); }
#else
FLOAT_KERNEL { onlineSoftmax<true>(out, in, rows, width); }
#endif
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(MATRICES); }
}

namespace online_unscaled { // different
#ifdef OLD
FLOAT_KERNEL { plainSoftmax(out, in, rows, width); }
#else
FLOAT_KERNEL { onlineSoftmax<false>(out, in, rows, width); }
#endif
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(MATRICES); }
}

namespace online_warp { // reordered
#ifdef OLD
FLOAT_KERNEL { plainSoftmax(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(MATRICES); }
#else
FLOAT_KERNEL {
  int r = INDEX / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float top = -FLT_MAX, sum = 0;
  for (int c = lane; c < width; c += 32) {
    float x = in[r * width + c], next = fmaxf(top, x);
    sum = sum * __expf(top - next) + __expf(x - next), top = next;
  }
  for (int d = 16; d > 0; d /= 2) {
    float otherTop = __shfl_xor_sync(ALL, top, d), otherSum = __shfl_xor_sync(ALL, sum, d), next = fmaxf(top, otherTop);
    sum = sum * __expf(top - next) + otherSum * __expf(otherTop - next), top = next;
  }
  float scale = __fdividef(1.0f, sum);
  for (int c = lane; c < width; c += 32) out[r * width + c] = __expf(in[r * width + c] - top) * scale;
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(MATRICES); }
#endif
}

// Equal as real numbers, but it overflows where the old one does not.
namespace softmax_without_maximum { // unknown
#ifdef OLD
FLOAT_KERNEL { plainSoftmax(out, in, rows, width); }
#else
FLOAT_KERNEL {
  int r = INDEX;
  if (r >= rows) return;
  float sum = 0;
  for (int c = 0; c < width; ++c) sum += expf(in[r * width + c]);
  for (int c = 0; c < width; ++c) out[r * width + c] = expf(in[r * width + c]) / sum;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(MATRICES); }
}

namespace streamed_attention { // reordered
#ifdef OLD
FLOAT_KERNEL {
  int q = INDEX;
  if (q >= rows) return;
  float top = -INFINITY, sum = 0, result = 0;
  for (int k = 0; k < width; ++k) top = fmaxf(top, out[q] * in[2 * k] * 0.125f);
  for (int k = 0; k < width; ++k) sum += expf(out[q] * in[2 * k] * 0.125f - top);
  for (int k = 0; k < width; ++k) result += expf(out[q] * in[2 * k] * 0.125f - top) / sum * in[2 * k + 1];
  if (width > 0) out[q] = result;
}
#else
FLOAT_KERNEL {
  int q = INDEX;
  if (q >= rows) return;
  float top = -INFINITY, sum = 0, result = 0, query = out[q] * 0.125f;
  for (int k = 0; k < width; ++k) {
    float2 pair = ((const float2 *)in)[k];
    float score = query * pair.x, next = fmaxf(top, score), old = expf(top - next), weight = expf(score - next);
    sum = sum * old + weight, result = result * old + weight * pair.y, top = next;
  }
  if (width > 0) out[q] = result / sum;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(FLOATS(rows), FLOATS(2 * width), rows, width); }
}

namespace split_k { // reordered
#ifdef OLD
__global__ void kernel(float *c, const float *a, const float *b, int m, int k) { plainProduct(c, a, b, m, k); }
void run(int rows, int width) { kernel<<<dim3((rows + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(FLOATS(rows * rows), FLOATS(rows * width), FLOATS(rows * width), rows, width); }
#else
__global__ void kernel(float *c, const float *a, const float *b, int m, int k) { splitProduct(c, a, b, m, k, (k + 3) / 4); }
void run(int rows, int width) { kernel<<<dim3((rows + 15) / 16, (rows + 15) / 16, 4), dim3(16, 16)>>>(FLOATS(rows * rows), FLOATS(rows * width), FLOATS(rows * width), rows, width); }
#endif
}

namespace split_k_rest { // different
#ifdef OLD
__global__ void kernel(float *c, const float *a, const float *b, int m, int k) { plainProduct(c, a, b, m, k); }
void run(int rows, int width) { kernel<<<dim3((rows + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(FLOATS(rows * rows), FLOATS(rows * width), FLOATS(rows * width), rows, width); }
#else
__global__ void kernel(float *c, const float *a, const float *b, int m, int k) { splitProduct(c, a, b, m, k, k / 4); }
void run(int rows, int width) { kernel<<<dim3((rows + 15) / 16, (rows + 15) / 16, 4), dim3(16, 16)>>>(FLOATS(rows * rows), FLOATS(rows * width), FLOATS(rows * width), rows, width); }
#endif
}

namespace halo { // same
#ifdef OLD
FLOAT_KERNEL { plainBlur(out, in, rows, width); }
#else
FLOAT_KERNEL { tiledBlur<324>(out, in, rows, width); }
#endif
void run(int rows, int width) { kernel<<<dim3((width + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(MATRICES); }
}

namespace halo_corner { // hazard
#ifdef OLD
FLOAT_KERNEL { plainBlur(out, in, rows, width); }
#else
FLOAT_KERNEL { tiledBlur<323>(out, in, rows, width); }
#endif
void run(int rows, int width) { kernel<<<dim3((width + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(MATRICES); }
}

namespace layer_norm { // reordered
#ifdef OLD
FLOAT_KERNEL { plainNorm(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(MATRICES); }
#else
FLOAT_KERNEL { blockNorm(out, in, width, 1e-3f); }
void run(int rows, int width) { kernel<<<rows, 128>>>(MATRICES); }
#endif
}

namespace other_epsilon { // different
#ifdef OLD
FLOAT_KERNEL { plainNorm(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(MATRICES); }
#else
FLOAT_KERNEL { blockNorm(out, in, width, 1.1e-3f); }
void run(int rows, int width) { kernel<<<rows, 128>>>(MATRICES); }
#endif
}

namespace blelloch { // same
#ifdef OLD
INTEGER_KERNEL { plainScan(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
#else
INTEGER_KERNEL { blellochScan<true>(out, in, width); }
void run(int rows, int width) { kernel<<<rows, 64>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
#endif
}

// Only from the third tile on.
namespace lost_carry { // different
#ifdef OLD
INTEGER_KERNEL { plainScan(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
#else
INTEGER_KERNEL { blellochScan<false>(out, in, width); }
void run(int rows, int width) { kernel<<<rows, 64>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
#endif
}

namespace byte_bins { // same
#ifdef OLD
__global__ void kernel(int *out, const unsigned char *in, int n) {
  if (INDEX < n) atomicAdd(out + in[INDEX], 1);
}
void run(int rows, int width) { kernel<<<(rows * width + 255) / 256, 256>>>(INTEGERS(256), (unsigned char *)INTEGERS(rows * width), rows * width); }
#else
__global__ void kernel(int *out, const unsigned char *in, int n) { privateBins<256>(out, in, n); }
void run(int rows, int width) { kernel<<<min((rows * width + 255) / 256, 264), 128>>>(INTEGERS(256), (unsigned char *)INTEGERS(rows * width), rows * width); }
#endif
}

namespace last_bin { // different
#ifdef OLD
__global__ void kernel(int *out, const unsigned char *in, int n) {
  if (INDEX < n) atomicAdd(out + in[INDEX], 1);
}
void run(int rows, int width) { kernel<<<(rows * width + 255) / 256, 256>>>(INTEGERS(256), (unsigned char *)INTEGERS(rows * width), rows * width); }
#else
__global__ void kernel(int *out, const unsigned char *in, int n) { privateBins<255>(out, in, n); }
void run(int rows, int width) { kernel<<<min((rows * width + 255) / 256, 264), 128>>>(INTEGERS(256), (unsigned char *)INTEGERS(rows * width), rows * width); }
#endif
}

namespace arg_min { // same
#ifdef OLD
__global__ void kernel(int *out, const float *in, int rows, int width) { plainArgMin(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(INTEGERS(rows), FLOATS(rows * width), rows, width); }
#else
__global__ void kernel(int *out, const float *in, int rows, int width) { warpArgMin<true>(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(INTEGERS(rows), FLOATS(rows * width), rows, width); }
#endif
}

namespace arg_min_ties { // different
#ifdef OLD
__global__ void kernel(int *out, const float *in, int rows, int width) { plainArgMin(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(INTEGERS(rows), FLOATS(rows * width), rows, width); }
#else
__global__ void kernel(int *out, const float *in, int rows, int width) { warpArgMin<false>(out, in, rows, width); }
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(INTEGERS(rows), FLOATS(rows * width), rows, width); }
#endif
}

namespace vector_stride { // same
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = 2.5f * in[INDEX] + out[INDEX];
}
void run(int rows, int width) { kernel<<<(rows * width + 255) / 256, 256>>>(MATRICES); }
#else
FLOAT_KERNEL {
  int n = rows * width;
  for (int i = INDEX; i < n / 4; i += STRIDE) {
    float4 x = ((const float4 *)in)[i], y = ((float4 *)out)[i];
    ((float4 *)out)[i] = {2.5f * x.x + y.x, 2.5f * x.y + y.y, 2.5f * x.z + y.z, 2.5f * x.w + y.w};
  }
  if (int i = n / 4 * 4 + INDEX; i < n) out[i] = 2.5f * in[i] + out[i];
}
void run(int rows, int width) { kernel<<<528, 256>>>(MATRICES); }
#endif
}

// Only where there are more elements than threads.
namespace stride_forgets_offset { // different
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = in[INDEX] * 3;
}
void run(int rows, int width) { kernel<<<(rows * width + 255) / 256, 256>>>(MATRICES); }
#else
FLOAT_KERNEL {
  for (size_t i = INDEX; i < rows * width; i += STRIDE) out[i] = in[INDEX] * 3;
}
void run(int rows, int width) { kernel<<<1056, 256>>>(MATRICES); }
#endif
}

namespace capped_grid { // different
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = in[INDEX] * 3;
}
void run(int rows, int width) { kernel<<<(rows * width + 255) / 256, 256>>>(MATRICES); }
#else
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = in[INDEX] * 3;
}
void run(int rows, int width) { kernel<<<min((rows * width + 255) / 256, 65535), 256>>>(MATRICES); }
#endif
}

// The sum of a capped grid misses the elements past its threads.
namespace capped_sum { // different
#ifdef OLD
INTEGER_KERNEL {
  if (INDEX < rows) atomicAdd(out, in[INDEX]);
}
void run(int rows, int) { kernel<<<(rows + 255) / 256, 256>>>(INTEGERS(1), INTEGERS(rows), rows, 1); }
#else
INTEGER_KERNEL {
  int sum = warpSum(INDEX < rows ? in[INDEX] : 0);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
void run(int rows, int) { kernel<<<min((rows + 255) / 256, 1024), 256>>>(INTEGERS(1), INTEGERS(rows), rows, 1); }
#endif
}

// A row is kept in registers, which hold 2,048 elements.
namespace cached_row { // different
#ifdef OLD
INTEGER_KERNEL {
  int sum = 0;
  for (int c = threadIdx.x; c < width; c += 256) sum += in[blockIdx.x * width + c];
  atomicAdd(out + blockIdx.x, sum);
}
#else
INTEGER_KERNEL {
  int own[8], sum = 0;
  for (int i = 0; i < 8; ++i) own[i] = threadIdx.x + 256 * i < width ? in[blockIdx.x * width + threadIdx.x + 256 * i] : 0;
  for (int i = 0; i < 8; ++i) sum += own[i];
  atomicAdd(out + blockIdx.x, sum);
}
#endif
void run(int rows, int width) { kernel<<<rows, 256>>>(INTEGERS(rows), INTEGERS(rows * width), rows, width); }
}

namespace staged_vector { // hazard
#ifdef OLD
FLOAT_KERNEL {
  float sum = 0;
  for (int c = 0; INDEX < rows && c < width; ++c) sum += in[c * rows + INDEX] * in[c];
  if (INDEX < rows) out[INDEX] = sum;
}
#else
FLOAT_KERNEL {
  __shared__ float vector[4096];
  for (int c = threadIdx.x; c < width; c += blockDim.x) vector[c] = in[c];
  __syncthreads();
  float sum = 0;
  for (int c = 0; INDEX < rows && c < width; ++c) sum += in[c * rows + INDEX] * vector[c];
  if (INDEX < rows) out[INDEX] = sum;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(MATRICES); }
}

namespace double_buffer { // same
#ifdef OLD
__global__ void kernel(float *c, const float *a, const float *b, int m, int k) { plainProduct(c, a, b, m, k); }
#else
__global__ void kernel(float *c, const float *a, const float *b, int m, int k) {
  __shared__ float left[2][16][17], right[2][16][17];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  auto load = [&](int first) {
    left[first / 16 % 2][y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
    right[first / 16 % 2][y][x] = column < m && first + y < k ? b[(first + y) * m + column] : 0;
  };
  float sum = 0;
  load(0);
  for (int first = 0; first < k; first += 16) {
    __syncthreads();
    if (first + 16 < k) load(first + 16);
    for (int i = 0; i < 16; ++i) sum += left[first / 16 % 2][y][i] * right[first / 16 % 2][i][x];
  }
  if (row < m && column < m) c[row * m + column] += sum;
}
#endif
void run(int rows, int width) { kernel<<<dim3((rows + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(FLOATS(rows * rows), FLOATS(rows * width), FLOATS(rows * width), rows, width); }
}

namespace block_sums { // same
#ifdef OLD
INTEGER_KERNEL {
  if (INDEX < rows * width) atomicAdd(out, in[INDEX]);
}
#else
INTEGER_KERNEL {
  __shared__ int sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  int own = 0;
  for (int i = 4 * INDEX; i < min(4 * INDEX + 4, rows * width); ++i) own += in[i];
  own = __reduce_add_sync(ALL, own);
  if (threadIdx.x % 32 == 0) atomicAdd(&sum, own);
  __syncthreads();
  if (threadIdx.x == 0 && sum != 0) atomicAdd(out, sum);
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 255) / 256, 256>>>(INTEGERS(1), INTEGERS(rows * width), rows, width); }
}

namespace four_sums { // reordered
#ifdef OLD
FLOAT_KERNEL {
  float sum = 0;
  for (int r = 0; INDEX < width && r < rows; ++r) sum += in[r * width + INDEX];
  if (INDEX < width && rows > 0) out[INDEX] = sum / rows;
}
#else
FLOAT_KERNEL {
  if (INDEX >= width || rows <= 0) return;
  float sums[4] = {};
  int r = 0;
  for (; r + 4 <= rows; r += 4)
    for (int i = 0; i < 4; ++i) sums[i] += in[(r + i) * width + INDEX];
  for (; r < rows; ++r) sums[0] += in[r * width + INDEX];
  out[INDEX] = (sums[0] + sums[1] + (sums[2] + sums[3])) * (1.0f / rows);
}
#endif
void run(int rows, int width) { kernel<<<(width + 127) / 128, 128>>>(MATRICES); }
}

namespace half_dot { // reordered
#ifdef OLD
__global__ void kernel(__half *out, const __half *in, int rows, int width) {
  if (INDEX >= rows) return;
  float sum = 0;
  for (int c = 0; c < 2 * width; ++c) sum += __half2float(in[2 * INDEX * width + c]) * __half2float(in[c]);
  out[INDEX] = __float2half(sum);
}
void run(int rows, int width) { kernel<<<(rows + 63) / 64, 64>>>(HALVES(rows), HALVES(2 * rows * width), rows, width); }
#else
__global__ void kernel(__half *out, const __half *in, int rows, int width) {
  int r = INDEX / 32;
  if (r >= rows) return;
  float sum = 0;
  for (int c = threadIdx.x % 32; c < width; c += 32) {
    float2 a = __half22float2(((const __half2 *)in)[r * width + c]), b = __half22float2(((const __half2 *)in)[c]);
    sum += a.x * b.x + a.y * b.y;
  }
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) out[r] = __float2half(sum);
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(HALVES(rows), HALVES(2 * rows * width), rows, width); }
#endif
}

namespace squared { // reordered
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = 0.5f * in[INDEX] * (1 + tanhf(0.79788f * (in[INDEX] + 0.044715f * powf(in[INDEX], 3))));
}
#else
FLOAT_KERNEL {
  if (INDEX >= rows * width) return;
  float x = in[INDEX];
  out[INDEX] = 0.5f * x * (1 + tanhf(0.79788f * x * (1 + 0.044715f * x * x)));
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace reciprocal { // reordered
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX + 2 < rows * width) out[INDEX] = (in[INDEX] + in[INDEX + 1] + in[INDEX + 2]) / 3.0f;
}
#else
FLOAT_KERNEL {
  if (INDEX + 2 < rows * width) out[INDEX] = (in[INDEX] + in[INDEX + 1] + in[INDEX + 2]) * (1.0f / 3.0f);
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace single_literals { // reordered
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX + 1 < rows * width) out[INDEX] = 0.2 * (in[INDEX] + in[INDEX + 1]) + 0.6;
}
#else
FLOAT_KERNEL {
  if (INDEX + 1 < rows * width) out[INDEX] = 0.2f * (in[INDEX] + in[INDEX + 1]) + 0.6f;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace shifted_channels { // same
#ifdef OLD
INTEGER_KERNEL {
  if (INDEX >= rows * width) return;
  const unsigned char *from = (const unsigned char *)(in + INDEX);
  out[INDEX] = (from[0] * 77 + from[1] * 150 + from[2] * 29) / 256;
}
#else
INTEGER_KERNEL {
  if (INDEX >= rows * width) return;
  unsigned word = __ldg(in + INDEX);
  out[INDEX] = ((word & 255) * 77 + (word >> 8 & 255) * 150 + (word >> 16 & 255) * 29) >> 8;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
}

namespace shift_for_division { // different
#ifdef OLD
INTEGER_KERNEL {
  if (INDEX < rows * width) out[INDEX] = in[INDEX] / 4;
}
#else
INTEGER_KERNEL {
  if (INDEX < rows * width) out[INDEX] = in[INDEX] >> 2;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
}

namespace narrow_sum { // different
#ifdef OLD
__global__ void kernel(long long *out, const int *in, int rows, int width) {
  long long sum = 0;
  for (int c = 0; INDEX < rows && c < width; ++c) sum += in[c * rows + INDEX];
  if (INDEX < rows) out[INDEX] = sum;
}
#else
__global__ void kernel(long long *out, const int *in, int rows, int width) {
  unsigned sum = 0;
  for (int c = 0; INDEX < rows && c < width; ++c) sum += in[c * rows + INDEX];
  if (INDEX < rows) out[INDEX] = (int)sum;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>((long long *)INTEGERS(2 * rows), INTEGERS(rows * width), rows, width); }
}

// A NaN passed through, and now becomes 0.
namespace rectifier { // reordered
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = in[INDEX] < 0 ? 0 : in[INDEX];
}
#else
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = fmaxf(in[INDEX], 0);
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

// 0 times an infinity is no 0.
namespace multiplied_mask { // reordered
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = INDEX % width <= INDEX / width ? in[INDEX] : 0;
}
#else
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = in[INDEX] * (INDEX % width <= INDEX / width);
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

// A NaN took the first arm, and now takes the second.
namespace turned_test { // reordered
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX >= rows * width) return;
  if (in[INDEX] > 1) out[INDEX] = 5; else out[INDEX] = 7;
}
#else
FLOAT_KERNEL {
  if (INDEX >= rows * width) return;
  if (in[INDEX] <= 1) out[INDEX] = 7; else out[INDEX] = 5;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace skipped_zeros { // reordered
#ifdef OLD
FLOAT_KERNEL {
  if (INDEX < rows * width) out[INDEX] = out[INDEX] + in[INDEX] * in[0];
}
#else
FLOAT_KERNEL {
  if (INDEX < rows * width && in[INDEX] != 0) out[INDEX] = out[INDEX] + in[INDEX] * in[0];
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}
