// Addresses and branches behind Hopper's everyday instructions: clusters, distributed shared memory,
// waits at an mbarrier, reductions over a warp, and arithmetic in half precision.
#include "buffers.cuh"

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

// The rank stands where a shared address has it, in the top byte.
__global__ void __cluster_dims__(2, 1, 1) rank_in_top_byte(char *out) {
  __shared__ char tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  unsigned base = cg::this_cluster().block_rank() << 24;
  out[(size_t)base * threadIdx.x + threadIdx.x] = tile[31 - threadIdx.x];
}

__global__ void __cluster_dims__(2, 3, 1) places(float *out) {
  auto cluster = cg::this_cluster();
  auto grid = cg::this_grid();
  out[threadIdx.x * cluster.block_rank()] = 0;
  out[threadIdx.x * (cluster.block_index().x + 3 * cluster.block_index().y) + 1024] = 1;
  out[threadIdx.x * (grid.cluster_index().x + 2 * grid.cluster_index().y) + 2048] = 2;
  out[threadIdx.x * cluster.num_blocks() + 3072] = 3;
  out[threadIdx.x * (cluster.dim_blocks().x * 2 + cluster.dim_blocks().y) + 4096] = 4;
  out[threadIdx.x * (grid.dim_clusters().x + grid.dim_clusters().y) + 5120] = 5;
  if (cluster.thread_rank() < 80)
    out[cluster.thread_rank() * 2 + 6144] = 6;
}

__global__ void __cluster_dims__(2, 1, 1) neighbours(float *out, const float *in) {
  __shared__ float tile[1024];
  __shared__ int counts[512];
  auto cluster = cg::this_cluster();
  tile[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  cluster.sync();
  float *other = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1);
  float value = other[threadIdx.x * 2];
  other[threadIdx.x * 4 + 1] = 1;
  value += cluster.map_shared_rank(tile, threadIdx.x % 2)[threadIdx.x / 2];
  atomicAdd(cluster.map_shared_rank(counts, 0) + threadIdx.x * 2, threadIdx.x);
  cluster.sync();
  out[cluster.thread_rank()] = value;
}

__global__ void library_barrier(float *out, int trips) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ float tile[512];
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x);
  __syncthreads();
  for (int k = 0; k < trips; ++k) {
    tile[threadIdx.x * 2] = k;
    barrier.arrive_and_wait();
    out[k * 1024 + threadIdx.x * 2] = tile[blockDim.x - 1 - threadIdx.x];
    barrier.arrive_and_wait();
  }
}

__device__ unsigned shared(const void *p) { return __cvta_generic_to_shared(p); }

__device__ void wait(uint64_t *barrier, unsigned parity) {
  asm volatile("{ .reg .pred done; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
               "@!done bra AGAIN; }" ::"r"(shared(barrier)), "r"(parity) : "memory");
}

// The last warp fills two stages in turn, which the others empty.
__global__ void pipeline(float *out, const float *in, int trips) {
  __shared__ alignas(128) float tiles[2][512];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared(full + threadIdx.x)));
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 128;" ::"r"(shared(empty + threadIdx.x)));
    asm volatile("fence.proxy.async;");
  }
  __syncthreads();
  int warp = __shfl_sync(~0u, threadIdx.x / 32, 0);
  for (int k = 0; k < trips; ++k) {
    int stage = k % 2, parity = k / 2 % 2;
    if (warp < 4) {
      wait(full + stage, parity);
      out[(blockIdx.x * trips + k) * 256 + threadIdx.x * 2] = tiles[stage][threadIdx.x * 4];
      asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared(empty + stage)) : "memory");
    } else if (threadIdx.x == 128) {
      wait(empty + stage, parity ^ 1);
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 2048;" ::"r"(shared(full + stage)));
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 2048, [%2];"
                   ::"r"(shared(tiles[stage])), "l"(in + (blockIdx.x * trips + k) * 512), "r"(shared(full + stage)));
    }
  }
}

// A wait that may fail decides what is stored, so it cannot be taken to succeed.
__global__ void polls(float *out) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared(&barrier)));
  __syncthreads();
  unsigned done;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
               : "=r"(done) : "r"(shared(&barrier)));
  if (done)
    out[threadIdx.x * 8] = 1;
}

__global__ void reductions(float *out, int n) {
  unsigned lane = threadIdx.x % 32;
  int value = threadIdx.x * n % 7 - 3;
  out[lane * (__reduce_add_sync(~0u, value) & 7)] = 0;
  out[lane * (__reduce_min_sync(~0u, value) + 5) + 1024] = 1;
  out[lane * __reduce_max_sync(~0u, value) + 2048] = 2;
  out[lane * (__reduce_min_sync(~0u, (unsigned)value | 2) & 7) + 3072] = 3;
  out[lane * (__reduce_max_sync(~0u, (unsigned)value) & 5) + 4096] = 4;
  out[lane * (__reduce_and_sync(~0u, value | 3) & 7) + 5120] = 5;
  out[lane * (__reduce_or_sync(~0u, lane & 5)) + 6144] = 6;
  out[lane * (__reduce_xor_sync(~0u, value) & 7) + 7168] = 7;
  if (lane < 12)
    out[lane * (__reduce_add_sync(0xfff, lane) & 7) + 8192] = 8;
}

template <class T, class Pair> __global__ void arithmetic(float *out, T a, T b) {
  T lane = T((int)threadIdx.x);
  out[(int)(lane * a) & 1023] = 0;
  out[((int)(lane + b) * 3 & 1023) + 1024] = 1;
  out[((int)__hfma(lane, a, b) & 1023) + 2048] = 2;
  Pair pair = __hfma2(Pair(lane, a), Pair(b, lane), Pair(T(0.5f), T(-3.f)));
  out[((int)pair.x & 1023) + 3072] = 3;
  out[((int)pair.y & 1023) + 4096] = 4;
  out[((int)__hmax(lane * b, a) & 1023) + 5120] = 5;
  if (T(threadIdx.x * 0.37f) - a > b)
    out[threadIdx.x * 8 + 6144] = 6;
}

int main() {
  float *out = buffer<float>(1 << 30), *in = buffer<float>();
  rank_in_top_byte<<<2, 32>>>((char *)out);
  places<<<dim3(4, 9), 32>>>(out);
  neighbours<<<4, 256>>>(out, in);
  library_barrier<<<8, 256>>>(out, 10);
  pipeline<<<8, 160>>>(out, in, 21);
  polls<<<1, 32>>>(out);
  reductions<<<2, 96>>>(out, 5);
  arithmetic<__half, __half2><<<1, 96>>>(out, 2.7f, 1.3f);
  arithmetic<__nv_bfloat16, __nv_bfloat162><<<1, 96>>>(out, 2.7f, 1.3f);
  return finish();
}
