// Times of the tensor cores and the copy engine. Each line of the output is a kernel's name and its
// nanoseconds, the least of five runs. Build with
// `nvcc -O3 -gencode arch=compute_90a,code=sm_90a -lcuda`.
#include "buffers.cuh"

#include <algorithm>
#include <cuda.h>

#define F4(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define F16(i) F4(i), F4(i + 4), F4(i + 8), F4(i + 12)
#define D16 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15"
#define D32 D16 ",%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define D64 D32 ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47," \
                "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"

__device__ unsigned shared(const void *p) { return __cvta_generic_to_shared(p); }

#define MMA(name, type, constraint, text)                                                          \
  __global__ void name(type *out, int a, int trips) {                                              \
    type d[4][4] = {};                                                                             \
    for (int k = 0; k < trips; ++k)                                                                \
      for (auto &c : d)                                                                            \
        asm volatile("mma.sync.aligned." text                                                      \
                     : constraint(c[0]), constraint(c[1]), constraint(c[2]), constraint(c[3])      \
                     : "r"(a), "d"(1.0 * a));                                                      \
    out[blockIdx.x * 256 + threadIdx.x] = d[0][0] + d[1][1] + d[2][1] + d[3][0];                   \
  }
#define WIDE " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
#define NARROW " {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
MMA(mma_f16, float, "+f", "m16n8k16.row.col.f32.f16.f16.f32" WIDE)
MMA(mma_f16_k8, float, "+f", "m16n8k8.row.col.f32.f16.f16.f32" NARROW)
MMA(mma_tf32, float, "+f", "m16n8k8.row.col.f32.tf32.tf32.f32" WIDE)
MMA(mma_s8, int, "+r", "m16n8k32.row.col.s32.s8.s8.s32" WIDE)
MMA(mma_f64, double, "+d", "m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%5}, {%5}, {%0,%1};")
MMA(mma_f64_m16, double, "+d", "m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%5,%5}, {%5}, {%0,%1,%2,%3};")

// The operands are rows of 128 bytes under the widest swizzle.
#define WGMMA(name, results, text, ...)                                                            \
  __global__ void name(float *out, int a, int trips) {                                             \
    __shared__ alignas(1024) char tile[16384];                                                     \
    uint64_t matrix = shared(tile) >> 4 & 0x3fff | 64ull << 32 | 1ull << 62;                       \
    float d[results] = {}, sum = 0;                                                                \
    asm volatile("wgmma.fence.sync.aligned;");                                                     \
    for (int k = 0; k < trips; k += 4) {                                                           \
      for (int n = 0; n < 4; ++n)                                                                  \
        asm volatile("wgmma.mma_async.sync.aligned." text : __VA_ARGS__ : "l"(matrix), "r"(a));    \
      asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");           \
    }                                                                                              \
    for (float each : d)                                                                           \
      sum += each;                                                                                 \
    out[blockIdx.x * 256 + threadIdx.x] = sum;                                                     \
  }
WGMMA(wgmma_n32, 16, "m64n32k16.f32.bf16.bf16 {" D16 "}, %16, %16, 1, 1, 1, 0, 0;", F16(0))
WGMMA(wgmma_n32_registers, 16, "m64n32k16.f32.bf16.bf16 {" D16 "}, {%17,%17,%17,%17}, %16, 1, 1, 1, 0;", F16(0))
WGMMA(wgmma_n64, 32, "m64n64k16.f32.bf16.bf16 {" D32 "}, %32, %32, 1, 1, 1, 0, 0;", F16(0), F16(16))
WGMMA(wgmma_n128, 64, "m64n128k16.f32.f16.f16 {" D64 "}, %64, %64, 1, 1, 1, 0, 0;", F16(0), F16(16), F16(32), F16(48))
WGMMA(wgmma_tf32, 64, "m64n128k8.f32.tf32.tf32 {" D64 "}, %64, %64, 1, 1, 1;", F16(0), F16(16), F16(32), F16(48))
WGMMA(wgmma_e4m3, 64, "m64n128k32.f32.e4m3.e4m3 {" D64 "}, %64, %64, 1, 1, 1;", F16(0), F16(16), F16(32), F16(48))

constexpr int tileBytes = 16384, side = 64, width = 8192;

__device__ void expect(uint64_t *barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared(barrier)), "r"(bytes));
}

__device__ void start(uint64_t *barrier) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" ::"r"(shared(barrier)));
}

__device__ void wait(uint64_t *barrier, unsigned parity) {
  asm volatile("{ .reg .pred done; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
               "@!done bra AGAIN; }" ::"r"(shared(barrier)), "r"(parity) : "memory");
}

__device__ void load(void *tile, const CUtensorMap &map, int x, int y, uint64_t *barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               ::"r"(shared(tile)), "l"(&map), "r"(x), "r"(y), "r"(shared(barrier)) : "memory");
}

__device__ void store(const CUtensorMap &map, int x, int y, const void *tile) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
               ::"l"(&map), "r"(x), "r"(y), "r"(shared(tile)) : "memory");
}

__global__ void bulk_copy(char *out, const char *in) {
  __shared__ alignas(128) char tile[tileBytes];
  __shared__ uint64_t barrier;
  if (threadIdx.x != 0)
    return;
  start(&barrier);
  expect(&barrier, tileBytes);
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"(shared(tile)), "l"(in + blockIdx.x * tileBytes), "n"(tileBytes), "r"(shared(&barrier)));
  wait(&barrier, 0);
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
               ::"l"(out + blockIdx.x * tileBytes), "r"(shared(tile)), "n"(tileBytes));
}

__global__ void tensor_copy(const __grid_constant__ CUtensorMap out, const __grid_constant__ CUtensorMap in) {
  __shared__ alignas(128) char tile[tileBytes];
  __shared__ uint64_t barrier;
  if (threadIdx.x != 0)
    return;
  start(&barrier);
  expect(&barrier, tileBytes);
  load(tile, in, blockIdx.x * side, blockIdx.y * side, &barrier);
  wait(&barrier, 0);
  store(out, blockIdx.x * side, blockIdx.y * side, tile);
}

// As in a matrix product, blocks share the tiles of a row and of a column, so L2 serves most.
__global__ void tensor_reuse(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b) {
  __shared__ alignas(128) char tiles[2][tileBytes];
  __shared__ uint64_t barrier;
  if (threadIdx.x != 0)
    return;
  start(&barrier);
  for (int k = 0; k < 32; ++k) {
    expect(&barrier, 2 * tileBytes);
    load(tiles[0], a, k * side, blockIdx.y * side, &barrier);
    load(tiles[1], b, blockIdx.x * side, k * side, &barrier);
    wait(&barrier, k % 2);
  }
}

__global__ void tensor_fill(const __grid_constant__ CUtensorMap out) {
  __shared__ alignas(128) float tile[side * side];
  for (int i = threadIdx.x; i < side * side; i += 256)
    tile[i] = i;
  asm volatile("fence.proxy.async;");
  __syncthreads();
  if (threadIdx.x == 0)
    store(out, blockIdx.x * side, blockIdx.y * side, tile);
}

CUtensorMap mapOf(void *matrix) {
  CUtensorMap map;
  cuuint64_t extents[] = {width, width}, pitch = width * sizeof(float);
  cuuint32_t box[] = {side, side}, steps[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, matrix, extents, &pitch, box, steps,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

#define TIME(kernel, grid, block, ...)                                                             \
  least = 1e9;                                                                                     \
  for (int n = 0; n < 5; ++n) {                                                                    \
    cudaEventRecord(before);                                                                       \
    kernel<<<grid, block>>>(__VA_ARGS__);                                                          \
    cudaEventRecord(after);                                                                        \
    cudaEventSynchronize(after);                                                                   \
    cudaEventElapsedTime(&milliseconds, before, after);                                            \
    least = std::min(least, milliseconds);                                                         \
  }                                                                                                \
  std::printf(#kernel "\t%.0f\n", least * 1e6)

int main() {
  char *out, *in;
  cudaMalloc(&out, 1 << 28);
  cudaMalloc(&in, 1 << 28);
  cudaEvent_t before, after;
  cudaEventCreate(&before);
  cudaEventCreate(&after);
  float least, milliseconds;
  TIME(mma_f16, 4224, 256, (float *)out, 0, 256);
  TIME(mma_f16_k8, 4224, 256, (float *)out, 0, 256);
  TIME(mma_tf32, 4224, 256, (float *)out, 0, 256);
  TIME(mma_s8, 4224, 256, (int *)out, 0, 256);
  TIME(mma_f64, 4224, 256, (double *)out, 0, 256);
  TIME(mma_f64_m16, 4224, 256, (double *)out, 0, 256);
  TIME(wgmma_n32, 4224, 256, (float *)out, 0, 256);
  TIME(wgmma_n32_registers, 4224, 256, (float *)out, 0, 256);
  TIME(wgmma_n64, 4224, 256, (float *)out, 0, 256);
  TIME(wgmma_n128, 4224, 256, (float *)out, 0, 256);
  TIME(wgmma_tf32, 4224, 256, (float *)out, 0, 256);
  TIME(wgmma_e4m3, 4224, 256, (float *)out, 0, 256);
  TIME(bulk_copy, 16384, 32, out, in);
  TIME(tensor_copy, dim3(128, 128), 32, mapOf(out), mapOf(in));
  TIME(tensor_reuse, dim3(32, 32), 32, mapOf(out), mapOf(in));
  TIME(tensor_fill, dim3(128, 128), 256, mapOf(out));
  return finish();
}
