// RUN: %expect %s --compiler nvcc
#include <cuda_pipeline.h>
#define T threadIdx.x
#define FILL(array) array[T] = in[T], __syncthreads()
__constant__ float weights[64];

// Eight lanes of 16 bytes fill the banks once.
__global__ void merged(float *out, const float *in) {
  __shared__ float s[128];
  FILL(s);
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += s[4 * T + k]; //= shared load estimated bytes=16 wavefronts=4 ideal_wavefronts=4
  out[T] = sum;
}

// The first array leaves the second at an odd word, so nothing is merged.
__global__ void misplaced(float *out, const float *in) {
  __shared__ float odd[33], s[128];
  FILL(odd), FILL(s);
  out[T] = s[2 * T] + s[2 * T + 1] + odd[T ^ 1]; //= shared load estimated bytes=4 wavefronts=5
  //! warning bank-conflict
}

// Both terms of the index follow the lane, and ptxas does not see that their sum is even.
__global__ void diagonal(float *out, const float *in) {
  __shared__ float s[33][33];
  FILL(s[0]);
  out[T] = s[32 - T][T] * s[32 - T][T + 1]; //= shared load estimated bytes=4 wavefronts=64
  //! warning bank-conflict
}

__global__ void column(float *out, const float *in) {
  __shared__ float tile[32][32];
  FILL(tile[T / 32]);
  out[T] = tile[T][1]; //! warning bank-conflict ~32 wavefronts ~from 32 to 33 ~then takes 1 wavefront
}

// Padding would only move the conflict from the load to the store.
__global__ void half_warp_rows(float *out, const float *in) {
  __shared__ float tile[16][16];
  tile[T / 16][T % 16] = in[T];
  __syncthreads();
  out[T] = tile[T % 16][T / 16]; //! warning bank-conflict ~!pad ~[r][c ^ (r % 16)]
}

__global__ void matrices(int *out, const float *in) {
  __shared__ __align__(16) float s[32 * 32];
  FILL(s);
  unsigned row = __cvta_generic_to_shared(s + T * 32), a, b;
  asm("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "r"(row));
  //= shared load estimated lanes=16 wavefronts=16 ideal_wavefronts=2 //! warning bank-conflict
  out[T] = a + b;
}

__global__ void atomics(int *out, int step) {
  __shared__ int bins[32];
  atomicAdd(&bins[T / 8], step); //= shared atomic estimated wavefronts=8
  //! remark atomic-contention ~8 lanes
  atomicAdd(&bins[T / 4], 1); //= shared atomic estimated wavefronts=1
  out[T] = bins[T];
}

__global__ void copies(float *out, const float *in) {
  __shared__ float s[32];
  __pipeline_memcpy_async(&s[T], &in[2 * T], 4); //= load estimated sectors=8 //! warning uncoalesced
  //= shared store estimated wavefronts=1
  out[T] = s[T];
}

__global__ void constants(float *out) {
  float sum = weights[blockIdx.x]; //= constant load estimated wavefronts=1
  out[T] = sum + weights[T / 2];   //= constant load estimated wavefronts=16 //! warning constant-divergence
}

__global__ void private_arrays(float *out, const float *in, int n) {
  float small[8], large[128];
  for (int k = 0; k < 8; ++k)
    small[k] = in[k * 32 + T];
  for (int k = 0; k < n; ++k)
    large[k] = k;         //= local store estimated sectors=512
  float v = small[T % 8]; //= local load none
  out[T] = v + large[T];  //= local load estimated sectors=32 //! remark local-array ~'large'
}

__global__ void textured(float *out, cudaTextureObject_t line, cudaTextureObject_t image) {
  float v = tex1Dfetch<float>(line, T);   //= texture load estimated sectors=4
  out[T] = v + tex2D<float>(image, T, 0); //= texture load unknown //! remark not-analysed
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20), cudaMalloc(&b, 1 << 20);
  merged<<<1, 32>>>(a, b);
  misplaced<<<1, 32>>>(a, b);
  diagonal<<<1, 32>>>(a, b);
  column<<<1, 32>>>(a, b);
  half_warp_rows<<<1, 256>>>(a, b);
  matrices<<<1, 32>>>((int *)a, b);
  atomics<<<1, 32>>>((int *)a, 2);
  copies<<<1, 32>>>(a, b);
  constants<<<1, 32>>>(a);
  private_arrays<<<1, 32>>>(a, b, 128);
  textured<<<1, 32>>>(a, 0, 0);
}
