// Rewrites that are wrong in ways that are easy to miss, and right ones that use libraries.
#include "pairs.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;

namespace no_guard { // hazard
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] + 1;
}
#else
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + 1;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace misaligned { // hazard
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  if (width > 1) out[r] = in[r * width] + in[r * width + 1];
}
#else
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  if (width <= 1) return;
  float2 v = *reinterpret_cast<const float2 *>(in + r * width);
  out[r] = v.x + v.y;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(MATRICES); }
}

namespace no_syncwarp { // hazard
#ifdef OLD
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  line[threadIdx.x] = i < rows * width ? in[i] : 0;
  __syncwarp();
  if (i < rows * width) out[i] = line[threadIdx.x ^ 1];
}
#else
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  line[threadIdx.x] = i < rows * width ? in[i] : 0;
  
  if (i < rows * width) out[i] = line[threadIdx.x ^ 1];
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace unwritten { // hazard
#ifdef OLD
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  line[threadIdx.x] = i < rows * width ? in[i] : 0;
  __syncthreads();
  if (i < rows * width) out[i] = line[threadIdx.x ^ 1];
}
#else
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) line[threadIdx.x] = i < rows * width ? in[i] : 0;
  __syncthreads();
  if (i < rows * width) out[i] = line[threadIdx.x ^ 1];
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace early_exit { // same
#ifdef OLD
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  line[threadIdx.x] = i < rows * width ? in[i] : 0;
  __syncthreads();
  if (i < rows * width) out[i] = line[threadIdx.x ^ 1];
}
#else
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  line[threadIdx.x] = i < rows * width ? in[i] : 0;
  if (i >= rows * width) return;
  __syncthreads();
  if (i < rows * width) out[i] = line[threadIdx.x ^ 1];
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace lost_updates { // hazard
#ifdef OLD
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) atomicAdd(out, in[i]);
}
#else
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = __reduce_add_sync(ALL, i < rows * width ? in[i] : 0);
  if (threadIdx.x % 32 == 0) *out += sum;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(16), INTEGERS(rows * width), rows, width); }
}

namespace rare_data { // different
#ifdef OLD
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] >= 500;
}
#else
INTEGER_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] > 500;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(INTEGERS(rows * width), INTEGERS(rows * width), rows, width); }
}

namespace rare_size { // different
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] + 1;
}
#else
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = rows == 1003 ? in[i] : in[i] + 1;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace zero_start { // different
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float best = -INFINITY;
  for (int c = 0; c < width; ++c) best = fmaxf(best, in[r * width + c]);
  if (width > 30) out[r] = best;
}
#else
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float best = 0;
  for (int c = 0; c < width; ++c) best = fmaxf(best, in[r * width + c]);
  if (width > 30) out[r] = best;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(MATRICES); }
}

namespace no_start { // different
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int c = 0; c < width; ++c) sum += in[r * width + c] * in[c];
  out[r] = sum;
}
#else
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = out[r];
  for (int c = 0; c < width; ++c) sum += in[r * width + c] * in[c];
  out[r] = sum;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(MATRICES); }
}

namespace fused { // reordered
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] * in[i] + out[i];
}
#else
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = __fmul_rn(in[i], in[i]) + out[i];
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace branch_on_sum { // reordered
#ifdef OLD
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int c = 0; c < width; ++c) sum += in[r * width + c] * in[c];
  out[r] = sum > 0.5f ? sum : 0.5f;
}
#else
FLOAT_KERNEL {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int c = width - 1; c >= 0; --c) sum += in[r * width + c] * in[c];
  out[r] = sum > 0.5f ? sum : 0.5f;
}
#endif
void run(int rows, int width) { kernel<<<(rows + 127) / 128, 128>>>(MATRICES); }
}

namespace by_value { // same
struct Image {
  float *out, *in;
  int size;
  float weights[3];
};
__constant__ float offsets[4] = {1, 2, 3, 5};
#ifdef OLD
__global__ void kernel(Image image) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < image.size) image.out[i] = image.in[i] * image.weights[i % 3] + offsets[i % 4];
}
#else
__global__ void kernel(Image image) {
  __shared__ float near[4];
  if (threadIdx.x < 4) near[threadIdx.x] = offsets[threadIdx.x];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < image.size) image.out[i] = __ldg(image.in + i) * image.weights[i % 3] + near[i % 4];
}
#endif
void run(int rows, int width) { float weight = width;
  kernel<<<(rows * width + 127) / 128, 128>>>({FLOATS(rows * width), FLOATS(rows * width), rows * width, {1, weight, 3}}); }
}

namespace half_pairs { // same
#ifdef OLD
__global__ void kernel(__half *out, const __half *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = __hadd(in[i], out[i]);
}
#else
__global__ void kernel(__half *out, const __half *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (2 * i + 1 < n) ((__half2 *)out)[i] = __hadd2(((const __half2 *)in)[i], ((__half2 *)out)[i]);
  else if (2 * i < n) out[2 * i] = __hadd(in[2 * i], out[2 * i]);
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(HALVES(rows * width), HALVES(rows * width), rows * width); }
}

namespace cub_reduce { // same
#ifdef OLD
INTEGER_KERNEL {
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int c = 0; c < width; ++c) sum += in[blockIdx.x * width + c];
  out[blockIdx.x] = sum;
}
#else
INTEGER_KERNEL {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  int own = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) own += in[blockIdx.x * width + c];
  int sum = Reduce(storage).Sum(own);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
#endif
void run(int rows, int width) { kernel<<<rows, 128>>>(INTEGERS(rows), INTEGERS(rows * width), rows, width); }
}

namespace cub_scan { // same
#ifdef OLD
INTEGER_KERNEL {
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int c = 0; c < width; ++c) sum += in[blockIdx.x * width + c];
  out[blockIdx.x] = sum;
}
#else
INTEGER_KERNEL {
  using Scan = cub::BlockScan<int, 128>;
  __shared__ Scan::TempStorage storage;
  int own = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) own += in[blockIdx.x * width + c];
  Scan(storage).InclusiveSum(own, own);
  if (threadIdx.x == 127) out[blockIdx.x] = own;
}
#endif
void run(int rows, int width) { kernel<<<rows, 128>>>(INTEGERS(rows), INTEGERS(rows * width), rows, width); }
}

namespace groups { // same
#ifdef OLD
INTEGER_KERNEL {
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int c = 0; c < width; ++c) sum += in[blockIdx.x * width + c];
  out[blockIdx.x] = sum;
}
#else
INTEGER_KERNEL {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int own = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) own += in[blockIdx.x * width + c];
  own = cg::reduce(tile, own, cg::plus<int>());
  cg::this_thread_block().sync();
  if (tile.thread_rank() == 0) out[blockIdx.x] = own;
}
#endif
void run(int rows, int width) { kernel<<<rows, 16>>>(INTEGERS(rows), INTEGERS(rows * width), rows, width); }
}

namespace async_copy { // same
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] + 1;
}
#else
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) __pipeline_memcpy_async(line + threadIdx.x, in + i, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  if (i < rows * width) out[i] = line[threadIdx.x] + 1;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace no_wait { // different
#ifdef OLD
FLOAT_KERNEL {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) out[i] = in[i] + 1;
}
#else
FLOAT_KERNEL {
  __shared__ float line[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * width) __pipeline_memcpy_async(line + threadIdx.x, in + i, 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  if (i < rows * width) out[i] = line[threadIdx.x] + 1;
}
#endif
void run(int rows, int width) { kernel<<<(rows * width + 127) / 128, 128>>>(MATRICES); }
}

namespace fragments { // reordered
#ifdef OLD
__global__ void kernel(float *out, const __half *a, const __half *b, int tiles) {
  for (int i = threadIdx.x; i < 256; i += 32) {
    float sum = 0;
    for (int k = 0; k < 16 * tiles; ++k) sum += __half2float(a[i / 16 * 16 * tiles + k]) * __half2float(b[k * 16 + i % 16]);
    out[i] = sum;
  }
}
#else
__global__ void kernel(float *out, const __half *a, const __half *b, int tiles) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, __half, row_major> left;
  fragment<matrix_b, 16, 16, 16, __half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  for (int tile = 0; tile < tiles; ++tile) {
    load_matrix_sync(left, a + 16 * tile, 16 * tiles);
    load_matrix_sync(right, b + 256 * tile, 16);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(out, sum, 16, mem_row_major);
}
#endif
void run(int rows, int width) { kernel<<<1, 32>>>(FLOATS(256), HALVES(256 * width), HALVES(256 * width), width); }
}
