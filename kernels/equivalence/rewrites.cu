// Right rewrites, of the kinds that fixes make. scripts/equivalence/pairs.py also mutates them.
#include "pairs.cuh"

namespace row_sum { // reordered
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int c = 0; c < width; ++c) sum += in[r * width + c] * in[c];
  out[r] = sum;
}
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(FLOATS(rows), FLOATS(rows * width), rows, width); }
#else
FLOAT_KERNEL {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float sum = 0.0f;
  for (int c = lane; c < width; c += 32) sum += in[r * width + c] * in[c];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(ALL, sum, d);
  if (lane == 0) out[r] = sum;
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(FLOATS(rows), FLOATS(rows * width), rows, width); }
#endif
}

namespace eight_lanes { // same
#ifdef OLD
INTEGER_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  int sum = out[r];
  for (int c = 0; c < width; ++c) sum += in[r * width + c] & 255;
  out[r] = sum;
}
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(INTEGERS(rows), INTEGERS(rows * width), rows, width); }
#else
INTEGER_KERNEL {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 8, lane = threadIdx.x % 8;
  if (r >= rows) return;
  unsigned mask = 255u << (threadIdx.x % 32 / 8 * 8);
  int sum = lane == 0 ? out[r] : 0;
  for (int c = lane; c < width; c += 8) sum += in[r * width + c] & 255;
  for (int d = 4; d > 0; d /= 2) sum += __shfl_down_sync(mask, sum, d, 8);
  if (lane == 0) out[r] = sum;
}
void run(int rows, int width) { kernel<<<(rows + 15) / 16, 128>>>(INTEGERS(rows), INTEGERS(rows * width), rows, width); }
#endif
}

namespace row_max { // same
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float best = -INFINITY;
  for (int c = 0; c < width; ++c) best = fmaxf(best, in[r * width + c]);
  out[r] = best;
}
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(FLOATS(rows), FLOATS(rows * width), rows, width); }
#else
FLOAT_KERNEL {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float best = -INFINITY;
  for (int c = lane; c < width; c += 32) best = fmaxf(best, in[r * width + c]);
  for (int d = 16; d > 0; d /= 2) best = fmaxf(best, __shfl_down_sync(ALL, best, d));
  if (lane == 0) out[r] = best;
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(FLOATS(rows), FLOATS(rows * width), rows, width); }
#endif
}

namespace arg_max { // same
#ifdef OLD
__global__ void kernel(int *out, const float *in, int rows, int width) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float best = -1e30f;
  int at = -1;
  for (int c = 0; c < width; ++c)
    if (float v = in[r * width + c]; v > best) best = v, at = c;
  out[r] = at;
}
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(INTEGERS(rows), FLOATS(rows * width), rows, width); }
#else
__global__ void kernel(int *out, const float *in, int rows, int width) {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float best = -1e30f;
  int at = -1;
  for (int c = lane; c < width; c += 32)
    if (float v = in[r * width + c]; v > best) best = v, at = c;
  for (int d = 16; d > 0; d /= 2) {
    float other = __shfl_xor_sync(ALL, best, d);
    int where = __shfl_xor_sync(ALL, at, d);
    if (other > best || (other == best && where < at)) best = other, at = where;
  }
  if (lane == 0) out[r] = at;
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(INTEGERS(rows), FLOATS(rows * width), rows, width); }
#endif
}

namespace softmax { // reordered
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float top = -INFINITY, sum = 0;
  for (int c = 0; c < width; ++c) top = fmaxf(top, in[r * width + c]);
  for (int c = 0; c < width; ++c) sum += expf(in[r * width + c] - top);
  for (int c = 0; c < width; ++c) out[r * width + c] = expf(in[r * width + c] - top) / sum;
}
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(MATRICES); }
#else
FLOAT_KERNEL {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float top = -INFINITY, sum = 0.0f;
  for (int c = lane; c < width; c += 32) top = fmaxf(top, in[r * width + c]);
  for (int d = 16; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(ALL, top, d));
  for (int c = lane; c < width; c += 32) sum += expf(in[r * width + c] - top);
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(ALL, sum, d);
  float scale = 1.0f / sum;
  for (int c = lane; c < width; c += 32) out[r * width + c] = expf(in[r * width + c] - top) * scale;
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(MATRICES); }
#endif
}

namespace sparse_rows { // reordered
#define SPARSE FLOATS(rows), FLOATS(rows * width), buffer<int>(rows + 1, Fill::Bounds, rows * width), buffer<int>(rows * width, Fill::Indices, rows * width), rows
#ifdef OLD
__global__ void kernel(float *out, const float *in, const int *starts, const int *columns, int rows) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int j = starts[r]; j < starts[r + 1]; ++j) sum += in[j] * in[columns[j]];
  out[r] = sum;
}
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(SPARSE); }
#else
__global__ void kernel(float *out, const float *in, const int *starts, const int *columns, int rows) {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  float sum = 0.0f;
  for (int j = starts[r] + lane; j < starts[r + 1]; j += 32) sum += in[j] * in[columns[j]];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(ALL, sum, d);
  if (lane == 0) out[r] = sum;
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(SPARSE); }
#endif
}

namespace transpose { // same
#ifdef OLD
FLOAT_KERNEL {
  int c = blockIdx.x * 32 + threadIdx.x, r = blockIdx.y * 8 + threadIdx.y;
  if (c < width && r < rows) out[c * rows + r] = in[r * width + c];
}
void run(int rows, int width) { kernel<<<dim3((width + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(MATRICES); }
#else
FLOAT_KERNEL {
  __shared__ float tile[32][33];
  int c = blockIdx.x * 32 + threadIdx.x, r = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (c < width && r + j < rows) tile[threadIdx.y + j][threadIdx.x] = in[(r + j) * width + c];
  __syncthreads();
  c = blockIdx.x * 32 + threadIdx.y, r = blockIdx.y * 32 + threadIdx.x;
  for (int j = 0; j < 32; j += 8)
    if (c + j < width && r < rows) out[(c + j) * rows + r] = tile[threadIdx.x][threadIdx.y + j];
}
void run(int rows, int width) { kernel<<<dim3((width + 31) / 32, (rows + 31) / 32), dim3(32, 8)>>>(MATRICES); }
#endif
}

namespace swapped_axes { // same
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x, c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < width && in[r * width + c] > 0.25f) out[r * width + c] = sqrtf(in[r * width + c]);
}
void run(int rows, int width) { kernel<<<dim3((rows + 31) / 32, (width + 7) / 8), dim3(32, 8)>>>(MATRICES); }
#else
FLOAT_KERNEL {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < width && in[r * width + c] > 0.25f) out[r * width + c] = sqrtf(in[r * width + c]);
}
void run(int rows, int width) { kernel<<<dim3((width + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(MATRICES); }
#endif
}

namespace quotient { // same
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * width) return;
  int r = i % rows, c = i / rows;
  out[r * width + c] += in[r * width + c] * (c + 2) - r;
}
#else
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * width) return;
  int r = i / width, c = i % width;
  out[r * width + c] += in[r * width + c] * (c + 2) - r;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace vectors { // same
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] + 1.5f;
}
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
#else
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = rows * width;
  if (4 * i + 3 < n) {
    float4 v = reinterpret_cast<const float4 *>(in)[i];
    reinterpret_cast<float4 *>(out)[i] = make_float4(v.x + 1.5f, v.y + 1.5f, v.z + 1.5f, v.w + 1.5f);
  } else {
    for (int j = 4 * i; j < n; ++j) out[j] = in[j] + 1.5f;
  }
}
void run(int rows, int width) { kernel<<<(rows * width + 511) / 512, 128>>>(MATRICES); }
#endif
}

namespace product { // same
#ifdef OLD
FLOAT_KERNEL {
  int c = blockIdx.x * 16 + threadIdx.x, r = blockIdx.y * 16 + threadIdx.y;
  if (r >= rows || c >= rows) return;
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += in[r * width + k] * in[k * rows + c];
  out[r * rows + c] = sum;
}
#else
FLOAT_KERNEL {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, c = blockIdx.x * 16 + x, r = blockIdx.y * 16 + y;
  float sum = 0.0f;
  for (int first = 0; first < width; first += 16) {
    left[y][x] = r < rows && first + x < width ? in[r * width + first + x] : 0.0f;
    right[y][x] = c < rows && first + y < width ? in[(first + y) * rows + c] : 0.0f;
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (r < rows && c < rows) out[r * rows + c] = sum;
}
#endif
void run(int rows, int width) { kernel<<<dim3((rows + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(FLOATS(rows * rows), FLOATS(rows * width), rows, width); }
}

namespace stencil { // same
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = rows * width;
  if (i < n) out[i] = (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < n ? in[i + 1] : 0);
}
#else
FLOAT_KERNEL {
  __shared__ float line[130];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = rows * width, t = threadIdx.x;
  line[t + 1] = i < n ? in[i] : 0.0f;
  if (t == 0) line[0] = i > 0 ? in[i - 1] : 0.0f;
  if (t == 127) line[129] = i + 1 < n ? in[i + 1] : 0.0f;
  __syncthreads();
  if (i < n) out[i] = line[t] + line[t + 1] + line[t + 2];
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace records { // same
#ifdef OLD
__global__ void kernel(float *out, const float3 *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i].x - in[i].y / (4 + in[i].z);
}
#else
__global__ void kernel(float *out, const float3 *in, int n) {
  __shared__ int words[4][96];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, first = i - lane;
  for (int j = lane; j < 96 && first * 3L + j < n * 3L; j += 32) words[warp][j] = reinterpret_cast<const int *>(in)[first * 3L + j];
  __syncwarp();
  if (i >= n) return;
  float3 own = reinterpret_cast<float3 *>(words[warp])[lane];
  out[i] = own.x - own.y / (4 + own.z);
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(FLOATS(rows * width), buffer<float3>(rows * width, Fill::Floats), rows * width); }
}

namespace matched_atomics { // same
#ifdef OLD
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) atomicAdd(out + (in[i] & 15), 3);
}
#else
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * width) return;
  int bin = in[i] & 15;
  unsigned peers = __match_any_sync(__activemask(), bin);
  if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(out + bin, 3 * __popc(peers));
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(16), INTEGERS(rows * width), rows, width); }
}

namespace histogram { // same
#ifdef OLD
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) atomicAdd(out + (in[i] & 15), 3);
}
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(16), INTEGERS(rows * width), rows, width); }
#else
INTEGER_KERNEL {
  __shared__ int bins[16];
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * width; i += gridDim.x * blockDim.x) atomicAdd(bins + (in[i] & 15), 3);
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(out + threadIdx.x, bins[threadIdx.x]);
}
void run(int rows, int width) { kernel<<<3, 128>>>(INTEGERS(16), INTEGERS(rows * width), rows, width); }
#endif
}

namespace counted_votes { // same
#ifdef OLD
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width && in[i] > 100) atomicAdd(out, 1), atomicAdd(out + 1, in[i]);
}
#else
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool counts = i < rows * width && in[i] > 100;
  int votes = __popc(__ballot_sync(ALL, counts)), sum = __reduce_add_sync(ALL, counts ? in[i] : 0);
  if (threadIdx.x % 32 == 0 && votes != 0) atomicAdd(out, votes), atomicAdd(out + 1, sum);
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(16), INTEGERS(rows * width), rows, width); }
}

namespace block_min { // same
#ifdef OLD
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) atomicMin(out, in[i]);
}
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(16), INTEGERS(rows * width), rows, width); }
#else
INTEGER_KERNEL {
  __shared__ int least[128];
  int t = threadIdx.x, own = 2147483647;
  for (int i = blockIdx.x * 128 + t; i < rows * width; i += gridDim.x * 128) own = min(own, in[i]);
  least[t] = own;
  for (int d = 64; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) least[t] = min(least[t], least[t + d]);
  }
  if (t == 0) atomicMin(out, least[0]);
}
void run(int rows, int width) { kernel<<<2, 128>>>(INTEGERS(16), INTEGERS(rows * width), rows, width); }
#endif
}

namespace scan { // same
#ifdef OLD
INTEGER_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  int sum = 0;
  for (int c = 0; c < width; ++c) out[r * width + c] = sum += in[r * width + c];
}
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
#else
INTEGER_KERNEL {
  int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (r >= rows) return;
  int carry = 0;
  for (int first = 0; first < width; first += 32) {
    int c = first + lane, sum = c < width ? in[r * width + c] : 0;
    for (int d = 1; d < 32; d *= 2)
      if (int below = __shfl_up_sync(ALL, sum, d); lane >= d) sum += below;
    if (c < width) out[r * width + c] = sum + carry;
    carry += __shfl_sync(ALL, sum, 31);
  }
}
void run(int rows, int width) { kernel<<<(rows + 3) / 4, 128>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
#endif
}

namespace chunks { // same
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 8 * i; j < 8 * i + 8 && j < rows * width; ++j) out[j] = in[j] < 0 ? in[j] / 8 : in[j];
}
#else
FLOAT_KERNEL {
  for (int k = 0; k < 8; ++k) {
    int j = blockIdx.x * 1024 + k * 128 + threadIdx.x;
    if (j < rows * width) out[j] = in[j] < 0.0f ? in[j] / 8.0f : in[j];
  }
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 1023) / 1024, 128>>>(MATRICES); }
}

namespace swizzle { // same
#ifdef OLD
FLOAT_KERNEL {
  __shared__ float tile[1024];
  int x = threadIdx.x, y = threadIdx.y, c = blockIdx.x * 32 + x, r = blockIdx.y * 32 + y;
  tile[y * 32 + x] = c < width && r < rows ? in[r * width + c] : 1.0f;
  __syncthreads();
  if (c < width && r < rows) out[r * width + c] = tile[x * 32 + y] - tile[y * 32 + x];
}
#else
FLOAT_KERNEL {
  __shared__ float tile[1024];
  int x = threadIdx.x, y = threadIdx.y, c = blockIdx.x * 32 + x, r = blockIdx.y * 32 + y;
  tile[y * 32 + (x ^ y)] = c < width && r < rows ? in[r * width + c] : 1.0f;
  __syncthreads();
  if (c < width && r < rows) out[r * width + c] = tile[x * 32 + (y ^ x)] - tile[y * 32 + (x ^ y)];
}
#endif
void run(int rows, int width) { kernel<<<dim3((width + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(MATRICES); }
}
