// What nvcc makes of tables, counters and aligned structs is also found from source.
// RUN: %expect %s --compiler nvcc -- -arch=sm_90
// RUN: %expect-machine %s --min-gain 1
#define T threadIdx.x

#if __CUDACC__
__device__ const double weights[512] = {1, 2, 3};
__constant__ const float steps[32] = {1, 2, 3};
#endif

// Only what is declared `__constant__` is in constant memory.
__global__ void tables(double *out) {
  static const int own[512] = {4, 5, 6};
  double sum = weights[T % 16 * 32]; //! warning uncoalesced ~takes 16 sectors per request where 8 would do
  sum += own[T % 16 * 32];           //! warning uncoalesced ~takes 16 sectors per request where 4 would do
  sum += steps[T % 32];              //! warning constant-divergence ~takes 32 passes
  out[T] = sum;
}

// The lanes get consecutive slots from one counter, and unknown ones from a counter each.
__global__ void slots(float *out, float *other, int *counters) {
  float *slot = out + atomicAdd(counters, 1) * 3;
  slot[0] = 1, slot[1] = 2, slot[2] = 3; //! warning split-access ~is split into 3 accesses
  other[atomicAdd(counters + 32 + T, 1) * 8] = 1; //! remark data-dependent
}

// `w` is loaded with the other fields, though only the end uses it. No warning is expected.
__global__ void whole(float *__restrict__ out, const float4 *__restrict__ in, int n) {
  float4 v = in[T];
  float sum = v.x;
  for (int k = 0; k < n; ++k)
    sum = sum * v.y + (k % 2 == 0 ? v.z : 0);
  if (sum > v.z)
    out[T] = sum + v.w;
}

// Nor does a helper that takes the struct by value load it again.
__device__ float4 plus(float4 a, float b) { return {a.x + b, a.y + b, a.z + b, a.w + b}; }
__global__ void passed(float4 *__restrict__ out, const float4 *__restrict__ in, int n) {
  float4 v = in[T];
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum = sum * v.x + v.y;
  out[T] = plus(v, sum);
}

void run(double *d, float *f, int *i, float4 *v) {
  tables<<<1, 32>>>(d);
  slots<<<1, 32>>>(f, f + 4096, i);
  passed<<<1, 32>>>(v, v + 32, 100);
  whole<<<1, 32>>>(f, v, 100);
}
