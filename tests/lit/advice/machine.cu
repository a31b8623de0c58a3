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
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), 1024, Normalise{a, 256});
}
