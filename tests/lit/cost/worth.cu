// From machine code, a finding whose remedy gains nothing is a remark.
// RUN: %exits 1 %warplint %s --format json -o machine.json -- -arch=sm_90
// RUN: jq -r '.findings[] | select(.check == "uncoalesced") | "\(.line) \(.severity)"' machine.json | sort -n | FileCheck %s
// RUN: %exits 1 %warplint %s --format json --min-gain 1 -o all.json -- -arch=sm_90
// RUN: %exits 1 %warplint %s --format json --code source -o source.json -- -arch=sm_90
// RUN: jq -se 'all(.[].findings[] | select(.check == "uncoalesced"); .severity == "warning")' all.json source.json

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float iterate(float v, int times) {
  for (int k = 0; k < times; ++k)
    v = v * v + 0.5f;
  return v;
}

// CHECK: [[@LINE+1]] remark
__global__ void busy(float *out, const float *in) { out[GID] = iterate(in[GID * 8], 100000); }

// The launch is too small to tell.
// CHECK-NEXT: [[@LINE+1]] warning
__global__ void tiny(float *out, const float *in) { out[GID] = in[GID * 8]; }

// Data says how long the loop is.
// CHECK-NEXT: [[@LINE+2]] warning
__global__ void open(float *out, const float *in, const int *times) {
  out[GID] = iterate(in[GID * 8], times[GID]);
}

// Sixteen warps wait for their loads one after another, however those lie. A warp for each row
// makes 32 times as many, which the GPU has room for.
// CHECK-NEXT: [[@LINE+7]] warning
// RUN: jq -e '.findings[] | select(.remedies[0].kind == "share-rows") | .gain > 8' machine.json
__global__ void rows(float *out, const float *in, int n) {
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < n; ++k)
    // Each thread has a row of its own.
    sum += in[GID * n + k];
  out[GID] = sum;
}

void run(float *a, float *b, int *c) {
  busy<<<65536, 256>>>(a, b);
  tiny<<<1, 32>>>(a, b);
  open<<<65536, 256>>>(a, b, c);
  rows<<<16, 32>>>(a, b, 8192);
}
