// From machine code, a finding whose remedy gains nothing is a remark.
// RUN: %exits 1 %warplint %s --format json -o machine.json -- -arch=sm_90
// RUN: jq -r '.findings[] | select(.check == "uncoalesced") | "\(.line) \(.severity)"' machine.json | sort -n | FileCheck %s
// A warning that is kept for a gain elsewhere has that gain, and says where.
// DEFINE: %{gains} = jq -r '.findings | sort_by(.line)[] | select(.gain_condition and .gain >= 1.1) \
// DEFINE:   | .gain_condition as $where | .notes[].message | select(contains($where))'
// RUN: %{gains} machine.json | FileCheck %s --check-prefix=WHERE
// RUN: %exits 1 %warplint %s --format json --min-gain 1 -o all.json -- -arch=sm_90
// RUN: %exits 1 %warplint %s --format json --code source -o source.json -- -arch=sm_90
// RUN: jq -se 'all(.[].findings[] | select(.check == "uncoalesced"); .severity == "warning")' all.json source.json
// RUN: jq -se 'all(.[].findings[]; .gain_condition == null)' all.json source.json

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

// More blocks like this one would be limited by DRAM.
// WHERE: times as fast in a launch that keeps the GPU busy
// CHECK-NEXT: [[@LINE+1]] warning
__global__ void small(float *out, const float *in) { out[GID] = in[GID * 8]; }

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

// Starting its 2^20 blocks takes 0.64 ms, whatever their two lanes load, and at any size.
// CHECK-NEXT: [[@LINE+1]] remark
__global__ void starts(float *out, const float *in) { out[blockIdx.x] = in[threadIdx.x * 8]; }

// A gather makes the time uncertain, but arithmetic hides the load whatever the data is.
// CHECK-NEXT: [[@LINE+2]] remark
__global__ void gathers(float *out, const float *in, const float *table, const int *at) {
  out[GID] = iterate(in[GID * 8], 100000) + table[at[GID]];
}

// Data says how often the wasteful load itself is made.
// CHECK-NEXT: [[@LINE+4]] warning
__global__ void inside(float *out, const float *in, const int *times) {
  float sum = 0;
  for (int k = 0; k < times[blockIdx.x]; ++k)
    sum += iterate(in[GID * 8 + k * 4096], 4096);
  out[GID] = sum;
}

// Each of the eight arrays wastes a seventeenth of what the kernel moves, and all together nearly half.
// RUN: jq -e '[.findings[] | select(.message | test("from .p[0-7]")) | select(.severity == "warning") \
// RUN:   | .gain > 1.3 and .gain_condition == "with 7 other findings cured too"] == [true]' machine.json
__global__ void together(float *out, const float *p0, const float *p1, const float *p2, const float *p3,
                         const float *p4, const float *p5, const float *p6, const float *p7) {
  int i = GID * 2;
  out[GID] = p0[i] + p1[i] + p2[i] + p3[i] + p4[i] + p5[i] + p6[i] + p7[i];
}

void run(float *a, float *b, int *c, float **p) {
  together<<<65536, 256>>>(a, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
  busy<<<65536, 256>>>(a, b);
  tiny<<<1, 32>>>(a, b);
  small<<<1, 256>>>(a, b);
  open<<<65536, 256>>>(a, b, c);
  rows<<<16, 32>>>(a, b, 8192);
  starts<<<1 << 20, 2>>>(a, b);
  gathers<<<65536, 256>>>(a, b, b, c);
  inside<<<65536, 256>>>(a, b, c);
}
