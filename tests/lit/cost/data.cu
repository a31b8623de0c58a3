// Atomics, tables and runs, where data decides. Times are bounded by kernels/micro/atomics.cu.
//
// DEFINE: %{lint} = %exits 1 %warplint %s --arch sm_90 --all
// RUN: %{lint} --code source -- %tiny > source.txt
// RUN: FileCheck %s --check-prefix SPLAT < source.txt
// RUN: FileCheck %s --check-prefix SLOTS < source.txt
// RUN: FileCheck %s --check-prefix TRIPS < source.txt
// RUN: FileCheck %s --check-prefix TABLE < source.txt
// RUN: FileCheck %s --check-prefix RUNS < source.txt
// RUN: FileCheck %s --check-prefix QUIET < source.txt

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
template <class T> __device__ void add(T *to, T value) { __atomic_fetch_add(to, value, __ATOMIC_RELAXED); }

// The backward pass of a splatting rasteriser. 2^23 requests of 32 passes take 3.3 to 4.2 ms.
// SPLAT: warning: atomic on 'grad' has up to 32 lanes of a request on one word
// SPLAT: note: limited by atomics, the kernel takes about {{[34]\.[0-9]}} ms
__global__ void splat(const int *ids, const float *strength, const unsigned *last, float *grad, int count) {
  unsigned stop = last[GID], seen = count;
  for (int j = 0; j < count; j++) {
    if (--seen >= stop) continue;
    float power = strength[j] * threadIdx.x;
    if (power > 0) continue;
    add(&grad[ids[j]], power);
  }
}

// Who takes a slot is up to the data, and each needs its own: one lane's atomic is no cure.
// SLOTS: remark: atomic on 'next' has up to 32 lanes of a request on one word
__global__ void takeSlots(float *next, const float *sizes, float *slots) {
  if (float size = sizes[GID]; size > 0)
    slots[GID] = __atomic_fetch_add(next, size, __ATOMIC_RELAXED);
}

// The atomics on 'few' outweigh the others only if data gives their loop many trips. Those on 'only'
// are all that their kernel does, however few.
// TRIPS-DAG: remark: atomic on 'few'
// TRIPS-DAG: warning: atomic on 'only'
__global__ void beside(float *few, float *all, const int *trips, const float *in) {
  for (int k = 0; k < (trips[GID] & 7); ++k) add(few, in[GID]);
  add(all, in[GID]), add(all + 64, in[GID]), add(all + 128, in[GID]), add(all + 192, in[GID]);
}
__global__ void alone(float *only, const int *trips, const float *in) {
  for (int k = 0; k < (trips[GID] & 7); ++k) add(only, in[GID]);
}

// The compiler joins the first, and the hardware the second.
// QUIET-NOT: atomic on 'total'
// QUIET-NOT: atomic on 'bins'
__global__ void joined(int *total, const int *in) {
  __shared__ int bins[128];
  add(total, in[GID]);
  add(&bins[threadIdx.x / 2], 1);
  __syncthreads();
  total[GID + 32] = bins[threadIdx.x % 128];
}

// 32 random bytes hit 30 of 256 entries.
// TABLE-DAG: warning: load from 'inConstant' takes about {{29|30|31}} passes per request
// TABLE-DAG: warning: load from 'inGlobal' takes about {{2[6-9]|30}} sectors per request where 4 would do
// TABLE-DAG: note: copy the table to shared memory when the block starts, at best with a copy for each lane
// TABLE-DAG: load from 'gathered' has addresses that depend on data
__constant__ unsigned inConstant[256];
__global__ void checksum(unsigned *out, const unsigned *in, const unsigned *inGlobal, const unsigned *gathered) {
  unsigned sum = in[GID];
  for (int k = 0; k < 64; ++k)
    sum = inConstant[sum & 255] ^ sum >> 8 ^ inGlobal[sum * 2654435761u >> 22];
  out[GID] = sum + gathered[sum];
}

// Both forms read 4,096 runs of 63 floats, or no more than the 16 that the allocation has for each.
// RUNS-LABEL: byThread (
// RUNS: this assumes runs of 63 elements
// RUNS: loads from 'values' {{.*}} {{3[12],[0-9]00$}}
// RUNS-LABEL: byThread (
// RUNS: this assumes runs of 15 elements
// RUNS-LABEL: byWarp (
// RUNS: this assumes runs of 63 elements
// RUNS: loads from 'values' {{.*}} {{3[12],[0-9]00$}}
__global__ void byThread(float *out, const int *start, const float *values) {
  float sum = 0;
  for (int j = start[GID]; j < start[GID + 1]; ++j) sum += values[j];
  out[GID] = sum;
}
__global__ void byWarp(float *out, const int *start, const float *values) {
  float sum = 0;
  for (int j = start[GID / 32] + threadIdx.x % 32; j < start[GID / 32 + 1]; j += 32) sum += values[j];
  out[GID] = sum;
}

void run(int *integers, unsigned *words, float *floats, float *more) {
  takeSlots<<<4096, 256>>>(floats, more, more);
  beside<<<4096, 256>>>(floats, more, integers, more);
  alone<<<4096, 256>>>(floats, integers, more);
  splat<<<4096, 256>>>(integers, floats, words, more, 256);
  checksum<<<4096, 256>>>(words, words, words, words);
  byThread<<<16, 256>>>(floats, integers, more);
  byWarp<<<512, 256>>>(floats, integers, more);
  cudaMalloc(&more, 4096 * 16 * 4);
  byThread<<<16, 256>>>(floats, integers, more);
}
