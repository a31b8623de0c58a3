// From machine code the causes and remedies are those of the source, and a fault is an error.
// RUN: %expect-machine %s
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void shifted(float4 *out, const float *in) {
  out[X] = ((const float4 *)in)[X]; //! error misaligned-vector ~lane 0 is 4 bytes past
}

__global__ void swapped(float *a, int n) {
  a[X * n + Y] = 1; //! warning uncoalesced ~'n' (64) ~swap the roles of x and y ~then takes 4 sectors
}

// The second tile does not start at a multiple of its rows.
__global__ void tiles(float *out) {
  __shared__ float first[36], tile[32][32];
  first[X] = tile[Y][X] = out[X];
  __syncthreads();
  out[X] = first[X ^ 1] + tile[X][Y]; //! warning bank-conflict ~from 32 to 33 ~then takes 1 wavefront ~!, but
}

__global__ void thread_per_row(float *y, const float *values, const int *starts) {
  float sum = 0;
  for (int j = starts[X], end = starts[X + 1]; j < end; ++j)
    sum += values[j]; //! warning uncoalesced ~up to 32 sectors ~let a warp share
  y[X] = sum;
}

// A search's last two probes are neighbours, but no run that a warp could share.
__global__ void searched(float *y, const float *table, int n) {
  for (int k = 0; k < n; ++k) {
    float x = y[k * 64 + X];
    if (x <= 0)
      continue;
    int low = 0, high = 15;
    while (high - low > 1)
      (x < table[(low + high) / 2] ? high : low) = (low + high) / 2; //! remark data-dependent
    y[k * 64 + X] = table[high] - table[high - 1]; //! remark data-dependent
  }
}

// Behind a skew or a swizzle, the compiler merges the two neighbours only if it sees that they stay
// together. Apart, both loads would meet in the even banks.
__global__ void merged_pair(float *out) {
  __shared__ float flat[256];
  flat[X / 4 * 16 + X % 4] = out[X]; //! warning bank-conflict ~i / 16 % 8 * 2 ~splits its 8-byte accesses ~then takes 1 ~!, but
  __syncthreads();
  out[X] = flat[2 * X] * flat[2 * X + 1];
}

__global__ void merged_pair_followed(float *out) {
  __shared__ float flat[280];
  auto at = [](int i) { return i + i / 32 * 3; };
  flat[at(X / 4 * 16 + X % 4)] = out[X]; //! warning bank-conflict ~takes 2 wavefronts
  __syncthreads();
  out[X] = flat[at(2 * X)] * flat[at(2 * X + 1)];
}

// nvcc gives the static function another name than Clang does.
static __device__ void put(float *to, int row) {
  to[row * 32] = 1; //! warning uncoalesced ~store to 'rows' ~!found in
}
template <void (*Put)(float *, int), int Step> __global__ void handed(float *rows) {
  if (Step > 0)
    Put(rows, threadIdx.x);
}

struct Normalise {
  float *table;
  long width;
  __device__ void operator()(int row) const {
    float *p = table + row * width, sum = 0;
    for (long k = 0; k < width; ++k)
      sum += p[k]; //! warning uncoalesced ~'width' (256) ~in a kernel of your own, let a warp share
    p[0] = sum;    //! warning uncoalesced ~!transposed
  }
};

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20), cudaMalloc(&b, 1 << 20);
  shifted<<<1, 32>>>((float4 *)a, b + 1);
  swapped<<<dim3(2, 8), dim3(32, 8)>>>(a, 64);
  tiles<<<1, dim3(32, 32)>>>(a);
  thread_per_row<<<2, 64>>>(a, b, (int *)b);
  searched<<<2, 32>>>(a, b, 8);
  merged_pair<<<1, 32>>>(a);
  merged_pair_followed<<<1, 32>>>(a);
  handed<put, 0><<<1, 32>>>(a), handed<put, 1><<<1, 32>>>(a);
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), 1024, Normalise{a, 256});
}
