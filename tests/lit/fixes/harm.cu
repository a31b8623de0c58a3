// Fixes that pass the comparison, and may do harm, are unsafe.
// RUN: %exits 1 %warplint %s --code source --show-fixes --format concise -- %tiny > shown
// RUN: FileCheck %s < shown

#include "../Inputs/tiny_warp.cuh"

// Eight rows of threads repeat each other's work, and get away with it only as they keep in step.
// CHECK-DAG: harm.cu:[[@LINE+4]]:{{.*}}unsafe fix (the kernel has a race, whose outcome may change
__global__ void repeated(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0;
  for (int k = 0; k < n; ++k) out[i] += in[i * n + k];
}

// The runs may be one element long.
// CHECK-DAG: harm.cu:[[@LINE+4]]:{{.*}}unsafe fix (whether it pays depends on how long the runs
__global__ void runs(int *out, const int *in, const int *ends) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = ends[i]; k < ends[i + 1]; ++k) sum += in[k];
  out[i] = sum;
}

// These fill an array of 1,024 elements for each.
// CHECK-DAG: harm.cu:[[@LINE+4]]:{{.*}}; fix: let {{.*}} share each row in 'long_runs'
__global__ void long_runs(int *out, const int *in, const int *ends) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = ends[i]; k < ends[i + 1]; ++k) sum += in[k];
  out[i] = sum;
}

// Lanes along y would cure three stores that few threads make, and spoil a load that all make.
// CHECK-DAG: harm.cu:[[@LINE+4]]:{{.*}}unsafe fix (whether it pays depends on how often data lets
__global__ void peaks(float *a, float *b, float *c, const float *in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (float value = in[y * 1024 + x]; value > 0.5f) {
    a[x * 1024 + y] = value;
    b[x * 1024 + y] = 2 * value;
    c[x * 1024 + y] = 3 * value;
  }
}

int main(int, char **argv) {
  float *out, *in;
  int *ends;
  cudaMalloc(&out, 1 << 24), cudaMalloc(&in, 1 << 24), cudaMalloc(&ends, 1 << 24);
  repeated<<<8, dim3(32, 8)>>>(out, in, 256);
  runs<<<16, 256>>>((int *)out, (int *)argv[1], ends);
  long_runs<<<16, 256>>>((int *)out, (int *)in, ends);
  peaks<<<dim3(32, 32), dim3(32, 32)>>>(out, out + (1 << 20), out + (2 << 20), in);
}
