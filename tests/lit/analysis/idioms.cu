// RUN: %expect %s --compiler nvcc -- -arch=sm_90
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
namespace cg = cooperative_groups;
#define T threadIdx.x

struct Quantised { __half scale; unsigned char values[16]; };
struct __attribute__((packed)) Packed { char tag; int value; };
struct Shape { int strides[3]; float *data; };
__device__ const int offsets[4] = {0, 8, 16, 24};

__global__ void halves(__half2 *a, const __nv_bfloat162 *b) {
  a[T] = __float22half2_rn(__bfloat1622float2(b[T])); //= store estimated bytes=4 sectors=4
}

// Sixteen lanes share a block of 18 bytes: bytes 2 to 35 lie in two sectors.
__global__ void quantised(float *out, const Quantised *blocks) {
  out[T] = blocks[T / 16].values[T % 16]; //= load estimated sectors=2 //! warning uncoalesced
}

// 160 bytes, read a byte at a time.
__global__ void packed(int *out, const Packed *in) {
  out[T] = in[T].value; //= load estimated bytes=1 requests=4 sectors=20 //! warning split-access
}

__global__ void streaming(float *out, const float *in) {
  __stcg(out + T, __ldca(in + T) + __ldlu(in + 32 + T)); //= load estimated sectors=8 //= store estimated sectors=4
}

__global__ void predicated(float *out, const float *in) {
  float v = 0;
  asm("{ .reg .pred p; setp.lt.u32 p, %2, 8; @p ld.global.f32 %0, [%1+32]; }" : "+f"(v) : "l"(in + T), "r"(T));
  //= load estimated lanes=8 sectors=1
  out[T] = v;
}

__global__ void compacted(float *out) {
  unsigned votes = __ballot_sync(~0U, T % 4 == 0);
  if (T % 4 == 0)
    out[__popc(votes & ((1U << T) - 1))] = 1; //= store estimated lanes=8 sectors=1
}

__global__ void by_table(float *out) {
  out[offsets[T % 4]] = 1; //= store estimated sectors=4
}

__global__ void by_argument(Shape shape, int axis) {
  shape.data[T * shape.strides[axis]] = 1; //= store estimated sectors=8 //! warning uncoalesced
}

__global__ void asserted(float *out, const float *in) {
  assert(in[T] > 0);
  out[T] = 1; //= store estimated sectors=4
}

__global__ void switched(float *out, int which) {
  switch (which) {
  case 1: out[T] = 1; return;
  case 2: atomicAdd(out + 32 + T, 1); return; //= atomic estimated sectors=4
  }
}

__global__ void tensor_cores(float *out, const __half *in) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, __half, row_major> a;
  load_matrix_sync(a, in, 16); //= load conditional bytes=4 //! warning uncoalesced
  out[T] = a.x[0];
}

__global__ void bulk_copy(const float *in, unsigned to, unsigned barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 128, [%2];" ::"r"(to), "l"(in), "r"(barrier));
  //= load conditional best.sectors=4
}

__global__ void group_copy(float4 *out, const float4 *in) {
  __shared__ float4 stage[32];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, stage, in, sizeof stage); //= load estimated sectors=16
  cg::wait(block);
  out[T] = stage[T];
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20), cudaMalloc(&b, 1 << 20);
  halves<<<1, 32>>>((__half2 *)a, (__nv_bfloat162 *)b);
  quantised<<<1, 32>>>(a, (Quantised *)b);
  packed<<<1, 32>>>((int *)a, (Packed *)b);
  streaming<<<1, 32>>>(a, b);
  predicated<<<1, 32>>>(a, b);
  compacted<<<1, 32>>>(a);
  by_table<<<1, 32>>>(a);
  by_argument<<<1, 32>>>(Shape{{7, 2, 9}, a}, 1);
  asserted<<<1, 32>>>(a, b);
  switched<<<1, 32>>>(a, 2);
  group_copy<<<1, 32>>>((float4 *)a, (float4 *)b);
}
