// Within a loop, the lanes that pass a guard on data are priced as one group, as they are without it.
// RUN: %exits 1 %warplint %s --show-fixes --format concise | FileCheck %s

// CHECK: guarded_atomics.cu:[[@LINE+3]]:{{.*}}; fix: make one atomic for each run of equal addresses
static __global__ void positives(float *sum, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    if (in[i] > 0) atomicAdd(sum, in[i]);
}

void run(float *sum, const float *in, int n) { positives<<<(n + 255) / 256, 256>>>(sum, in, n); }
