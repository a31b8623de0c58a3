// Layouts that `ldmatrix`, `cp.async` and `wmma` can take, and CUB's own remedy.
// RUN: %expect %s --compiler nvcc
#include <cub/block/block_load.cuh>
#include <mma.h>
#define T threadIdx.x

__device__ unsigned matrices(const void *row) {
  unsigned a, b, c, d, at = __cvta_generic_to_shared(row);
  asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(at));
  return a ^ b ^ c ^ d;
}

__global__ void short_rows(unsigned *out) {
  extern __shared__ half s[][32];
  out[T] = matrices(&s[T % 16][T / 16 * 8]);
  //! warning bank-conflict ~by 8 elements, from 32 to 40 ~more shared memory
}

// Padded rows would cost the copy more sectors.
__global__ void copied(unsigned *out, const uint4 *in) {
  __shared__ __align__(16) half s[16][64];
  unsigned to = __cvta_generic_to_shared(&s[T / 8][T % 8 * 8]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(in + T));
  out[T] = matrices(&s[T % 16][T / 16 * 8]); //! warning bank-conflict ~[r][c ^ (r % 8 * 8)] ~!pad
}

__global__ void half_swizzled(unsigned *out) {
  __shared__ __align__(16) half s[384][64];
  s[0][T] = out[T];
  out[T] = matrices(&s[T % 16][(T / 16 ^ T % 2) * 8]); //! warning bank-conflict ~change the swizzle
}

__global__ void fragments(float *out, const half *in) {
  using namespace nvcuda::wmma;
  __shared__ half t[64][64];
  t[T][0] = in[T]; //! warning bank-conflict ~by 8 elements ~give wmma the new length ~!swizzle
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> f;
  load_matrix_sync(f, &t[0][0], 64); // NOLINT
  out[T] = f.x[0];
}

// One more column would not fit into 48 KiB.
__global__ void full(float *out) {
  __shared__ float tile[384][32];
  tile[blockIdx.x][T] = T;
  __syncthreads();
  out[T] = tile[T][blockIdx.x]; //! warning bank-conflict ~!pad ~swizzle 'tile'
}

template <cub::BlockLoadAlgorithm Algorithm> __device__ float sum(const float *in) {
  using Load = cub::BlockLoad<float, 128, 8, Algorithm>;
  __shared__ typename Load::TempStorage storage;
  float items[8], total = 0;
  Load(storage).Load(in, items); //! warning split-access ~BLOCK_LOAD_WARP_TRANSPOSE ~!found in 2
  for (float item : items)
    total += item;
  return total;
}
__global__ void direct(float *out, const float *in) { out[T] = sum<cub::BLOCK_LOAD_DIRECT>(in); }
__global__ void cured(float *out, const float *in) { out[T] = sum<cub::BLOCK_LOAD_WARP_TRANSPOSE>(in); }

void run(float *a, float *b) {
  short_rows<<<1, 32, 1024>>>((unsigned *)a);
  copied<<<1, 128>>>((unsigned *)a, (uint4 *)b);
  half_swizzled<<<1, 32>>>((unsigned *)a);
  fragments<<<1, 32>>>(a, (half *)b);
  full<<<32, 32>>>(a);
  direct<<<1, 128>>>(a, b);
  cured<<<1, 128>>>(a, b);
}
