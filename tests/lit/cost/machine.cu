// What only machine code tells of a kernel's time.
// RUN: %exits 0 %warplint %s --code machine --arch sm_90 --checks=-* --format json -o report.json
// DEFINE: %{cost} = 'def of($name): . as $r | .launches[] | select($r.kernels[.kernel].name == $name) | .cost;'

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

// One warp, 10^5 dependent multiply-adds of 4 cycles at 1.98 GHz: 202 us, and the loop's branches.
// RUN: jq -e %{cost}'of("chain") | .limit == "latency" and .nanoseconds > 202e3 and .nanoseconds < 280e3' report.json
__global__ void chain(float *out, int n) {
  float v = out[GID];
#pragma unroll 32
  for (int k = 0; k < n; ++k)
    v = v * v + 0.5f;
  out[GID] = v;
}

// 1024 loads from DRAM, at 343 ns each, are waited for one by one or 8 at a time.
// RUN: jq -e %{cost}'(of("walk<1>").nanoseconds | . > 351e3 and . < 400e3) \
// RUN:   and (of("walk<8>").nanoseconds | . > 44e3 and . < 60e3)' report.json
template <int Together> __global__ void walk(float *out, const float *in) {
  float sum = 0;
#pragma unroll Together
  for (int k = 0; k < 1024; ++k)
    sum += in[k * 1024 + threadIdx.x];
  out[GID] = sum;
}

// The slow paths have loops and local memory, which usual data does not reach. So L2 gets only the
// 4 sectors of each warp.
// RUN: jq -e %{cost}'of("maths") | .guesses_trips == null and .l2_write_sectors == 2097152' report.json
__global__ void maths(float *data) { data[GID] = sinf(data[GID]) / sqrtf(data[GID]); }

// Shared memory adds floats by compare-and-swap, in a loop.
// RUN: jq -e %{cost}'of("retry") | .guesses_trips == null' report.json
__global__ void retry(float *data) {
  __shared__ float sums[256];
  sums[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(sums + 255 - threadIdx.x, data[GID]);
  __syncthreads();
  data[GID] = sums[threadIdx.x];
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 30);
  cudaMalloc(&b, 1 << 30);
  chain<<<1, 32>>>(a, 100000);
  walk<1><<<1, 32>>>(a, b);
  walk<8><<<1, 32>>>(a, b);
  maths<<<65536, 256>>>(a);
  retry<<<65536, 256>>>(a);
}
