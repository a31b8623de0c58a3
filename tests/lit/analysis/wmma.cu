// The counts are those that Nsight Compute measured on an H100.
// RUN: %expect %s --compiler nvcc -- -arch=sm_90
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void tiles(float *out, const half *in) {
  __shared__ __align__(32) half plain[16][64], padded[16][72];
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
  load_matrix_sync(b, in + 1024, 64); //= load estimated requests=4 sectors=32 ideal_sectors=16 //! warning uncoalesced
  load_matrix_sync(a, plain[0], 64);  //= shared load estimated requests=1 wavefronts=32 //! warning bank-conflict
  mma_sync(c, a, b, c);
  load_matrix_sync(a, padded[0], 72); //= shared load estimated requests=1 wavefronts=4
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major); //= store estimated bytes=8 requests=4 sectors=32
}

int main() {
  float *a;
  cudaMalloc(&a, 1 << 20);
  tiles<<<1, 32>>>(a, (half *)a);
}
