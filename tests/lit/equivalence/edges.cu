// Large launches, unknown pointers, missing launches, and what cannot be decided.

// RUN: (echo '#define OLD'; cat %s) > old.cu && (echo; cat %s) > new.cu
// RUN: %exits 1 %warplint compare old.cu new.cu --code source --format json -- %tiny > all.json
// RUN: jq -r '.pairs[] | "\(.after): \(.verdict) \(.witness.element // "") \(.hazards[0].kind // "") \(.reason.message // "") \([.notes[].message])"' all.json \
// RUN:   | FileCheck %s

#ifdef OLD
#define EITHER(before, after) before
#else
#define EITHER(before, after) after
#endif
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)


extern "C" __device__ int printf(const char *, ...);
extern "C" __device__ float elsewhere(float);

template <class T> T *array(unsigned long count) {
  T *pointer;
  cudaMalloc(&pointer, count * sizeof(T));
  return pointer;
}

// CHECK: last_block: different out[33554176]
__global__ void last_block(float *out, const float *in) {
  if (EITHER(true, INDEX < (1 << 25) - 256))
    out[INDEX] = in[INDEX];
}

// CHECK: inner_block: different out[198912]
__global__ void inner_block(float *out, const float *in) {
  if (EITHER(true, blockIdx.x != 777))
    out[INDEX] = in[INDEX] * 2;
}

// Too large even to list its stores.
// CHECK: large_transpose: same
__global__ void large_transpose(float *out, const float *in) {
  unsigned x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[EITHER(x * 16384 + y, y * 16384 + x)] = in[EITHER(y * 16384 + x, x * 16384 + y)];
}

// CHECK: large_sum: same
__global__ void large_sum(int *out, const int *in) {
  int own = in[INDEX];
#ifndef OLD
  own += __nvvm_shfl_sync_bfly_i32(~0u, own, 1, 31);
  if (threadIdx.x % 2 == 0)
#endif
    __nvvm_atom_add_gen_i(out, own);
}

// CHECK: overflow: hazard {{.*}}out-of-bounds
__global__ void overflow(char *out, long n) {
  EITHER(long, int) i = blockIdx.x * 256L + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

// The grid is short only where the product leaves one element over.
// CHECK: short_grid: different
__global__ void short_grid(float *out, int rows, int width) {
  if (INDEX < rows * width)
    out[INDEX] = 1;
}

// CHECK: may_alias: different
__global__ void may_alias(int *out, int *in) {
  int first = in[threadIdx.x];
  out[threadIdx.x] = 1;
  out[threadIdx.x + 32] = EITHER(in[threadIdx.x], first);
}

// CHECK: wrong_fallback: different
__global__ void wrong_fallback(float *out, const float *in) {
  if (EITHER(true, (unsigned long)in % 16 == 0))
    out[threadIdx.x] = in[threadIdx.x];
  else
    out[threadIdx.x] = in[0];
}

// CHECK: reads_further: unknown {{.*}}reads further in 'in'
__global__ void reads_further(float *__restrict__ out, const float *__restrict__ in, int n) {
  float value = EITHER(INDEX < n ? in[INDEX] : 0, ((volatile float *)in)[INDEX]);
  if (INDEX < n)
    out[INDEX] = value;
}

// CHECK: prints_alike: same
__global__ void prints_alike(const int *in) {
  int i = EITHER(threadIdx.x, 31 - threadIdx.x);
  if (in[i] > 2)
    printf("%d is %d\n", i, in[i]);
}

// CHECK: prints_twice: different the output of printf
__global__ void prints_twice(const int *in) {
  if (threadIdx.x < EITHER(1, 2))
    printf("%d\n", in[0]);
}

// CHECK: divided_warp: hazard {{.*}}divergent-barrier
__global__ void divided_warp(int *out) {
  if (EITHER(true, threadIdx.x % 2 == 0)) {
    __syncthreads();
    out[threadIdx.x] = 1;
  } else {
    out[threadIdx.x] = 1;
    __syncthreads();
  }
}

// CHECK: absent_lanes: hazard {{.*}}unwritten-read
__global__ void absent_lanes(int *out, const int *in) {
  if (threadIdx.x < 16)
    out[threadIdx.x] = EITHER(in[threadIdx.x + 1], __nvvm_shfl_sync_down_i32(0xffff, in[threadIdx.x], 1, 31));
}

// CHECK: both_race: same {{.*}}in both kernels
__global__ void both_race(int *out, const int *in) {
  __shared__ int line[EITHER(32, 33)];
  line[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = line[threadIdx.x ^ 1];
}

// CHECK: never_reached: unknown {{.*}}reaches this changed code
__global__ void never_reached(unsigned *out, const unsigned *in) {
  if (in[threadIdx.x] * 2654435761u == 12345)
    out[threadIdx.x] = EITHER(1, 2);
  out[32] = 0;
}

// CHECK: rounded_constant: reordered {{.*}}with more digits
__global__ void rounded_constant(float *out, const float *in) {
  out[threadIdx.x] = in[threadIdx.x] EITHER(/ 10, *0.1f);
}

// CHECK: only_close: unknown {{.*}}not shown to be equal
__global__ void only_close(float *out, const float *in) {
  out[threadIdx.x] = in[threadIdx.x] EITHER(/ 10, *0.1000005f);
}

// CHECK: undefined_call: unknown {{.*}}'elsewhere' cannot be run
__global__ void undefined_call(float *out) { out[EITHER(0, 1 - 1 + blockIdx.x)] = elsewhere(1); }

// CHECK: endless: unknown {{.*}}does not finish
__global__ void endless(volatile int *out) {
  for (int i = 0; i < 4; i += EITHER(1, 0))
    out[threadIdx.x] = i;
}

// CHECK: takes_turns: unknown {{.*}}order of its atomics
__global__ void takes_turns(int *out, int *count, const int *in) {
  out[__nvvm_atom_add_gen_i(count, 1)] = in[EITHER(threadIdx.x, 31 - threadIdx.x)];
}

// CHECK: loaded_pointers: different
__global__ void loaded_pointers(float **rows) {
  rows[threadIdx.x][0] = rows[threadIdx.x][EITHER(1, 2)];
}

// CHECK: no_launch: same
__global__ void no_launch(float *out, const float *in, int n) {
  if (int i = INDEX; i < n)
    out[i] = EITHER(in[i] + 1, 1 + in[i]);
}

// CHECK: no_launch_wrong: different
__global__ void no_launch_wrong(float *out, const float *in, int n) {
  if (int i = INDEX; i < EITHER(n, n - 1))
    out[i] = in[i];
}

// The first and the last block lie on the diagonal.
// CHECK: swapped_blocks: different
__global__ void swapped_blocks(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4096; ++k)
    sum += in[EITHER(blockIdx.x, blockIdx.y) * 4096 + k];
  out[(blockIdx.y * 64 + blockIdx.x) * 256 + threadIdx.x] = sum;
}

// Two blocks take one tile, and no branch tells which.
// CHECK: twin_blocks: different out[1280000]
__global__ void twin_blocks(float *out, const float *in) {
  unsigned block = gridDim.x - 1 - blockIdx.x, distance = block ^ 5000;
  unsigned i = (EITHER(blockIdx.x, block + ((distance - 1) >> 31))) * 256 + threadIdx.x;
  out[i] = in[i];
}

// CHECK: long_blocks: reordered {{.*}}each large argument was run with the others made small
__global__ void long_blocks(float *out, const float *in, int rows, int width) {
  float sum = 0;
  for (int c = 0; c < width && INDEX < rows; ++c)
    sum += in[INDEX * width + EITHER(c, width - 1 - c)];
  if (INDEX < rows)
    out[INDEX] = sum;
}

// It is wrong only at the real width.
// CHECK: long_blocks_cut: different
__global__ void long_blocks_cut(float *out, const float *in, int rows, int width) {
  float sum = 0;
  for (int c = 0; c < width && EITHER(true, c < 8192) && INDEX < rows; ++c)
    sum += in[INDEX * width + c];
  if (INDEX < rows)
    out[INDEX] = sum;
}

// No pointer that the host passes takes the second arm.
// CHECK: unused_fallback: same
__global__ void unused_fallback(float *out, const float *in, int n) {
  if (INDEX >= n)
    return;
  if (EITHER(true, (unsigned long)(in + INDEX / 4 * 4) % 16 == 0))
    out[INDEX] = in[INDEX];
  else
    out[INDEX] = *(in + INDEX);
}

// One thread added in one order, and now timing decides it.
// CHECK: shared_atomics: reordered
__global__ void shared_atomics(float *out, const float *in) {
  for (int i = threadIdx.x; i < 32 && EITHER(threadIdx.x == 0, true); i += EITHER(1, 32))
    __nvvm_atom_add_gen_f(out, in[i]);
}

// CHECK: signed_zero: reordered {{.*}}zeros of both signs in the input, 'out[{{[0-9]+}}]' is -0 and then 0
__global__ void signed_zero(float *out, const float *in) {
  out[threadIdx.x] = EITHER(in[threadIdx.x] < 0, in[threadIdx.x] <= 0) ? 0 : in[threadIdx.x];
}

// CHECK: counts_on_zero: unknown {{.*}}agree if that gives 0
__global__ void counts_on_zero(int *out, const int *in) {
  if (int own = in[threadIdx.x]; threadIdx.x < 16)
    out[threadIdx.x] = own + EITHER(0, __nvvm_shfl_sync_down_i32(0xffff, own, 16, 31));
}

// CHECK: both_count_on_zero: different
__global__ void both_count_on_zero(int *out, const int *in) {
  if (int own = in[threadIdx.x]; threadIdx.x < 16)
    out[threadIdx.x] = EITHER(own, -own) + __nvvm_shfl_sync_down_i32(0xffff, own, 16, 31);
}

// CHECK: all_unwritten: unknown {{.*}}come from memory that nothing wrote
__global__ void all_unwritten(int *out, const int *in) {
  __shared__ int line[32];
  out[threadIdx.x] = line[threadIdx.x] + in[EITHER(0, 1)];
}

void launch(float *unknownOut, float *unknownIn, int *first, int *second, int n, int m, long many) {
  float *a = array<float>(1 << 28), *b = array<float>(1 << 28);
  int *c = array<int>(1 << 28), *d = array<int>(1 << 28), *e = array<int>(1);
  last_block<<<1 << 17, 256>>>(a, b);
  inner_block<<<1 << 13, 256>>>(a, b);
  large_transpose<<<dim3(512, 2048), dim3(32, 8)>>>(a, b);
  large_sum<<<1 << 20, 256>>>(c, d);
  overflow<<<(many + 255) / 256, 256>>>(array<char>(many), many);
  short_grid<<<(n * m + EITHER(127, 126)) / 128, 128>>>(unknownOut, n, m);
  may_alias<<<1, 32>>>(first, second);
  wrong_fallback<<<1, 32>>>(unknownOut, unknownIn);
  reads_further<<<(n + 63) / 64, 64>>>(unknownOut, unknownIn, n);
  prints_alike<<<1, 32>>>(c);
  prints_twice<<<1, 32>>>(c);
  divided_warp<<<1, 32>>>(c);
  absent_lanes<<<1, 32>>>(c, d);
  both_race<<<1, 32>>>(c, d);
  never_reached<<<1, 32>>>((unsigned *)c, (unsigned *)d);
  rounded_constant<<<1, 32>>>(a, b);
  only_close<<<1, 32>>>(a, b);
  undefined_call<<<1, 32>>>(a);
  endless<<<1, 32>>>(c);
  takes_turns<<<1, 32>>>(c, e, d);
  loaded_pointers<<<1, 32>>>(array<float *>(32));
  swapped_blocks<<<dim3(64, 64), 256>>>(a, b);
  twin_blocks<<<1 << 16, 256>>>(a, b);
  long_blocks<<<4, 1024>>>(a, b, 4096, 10007);
  long_blocks_cut<<<4, 1024>>>(a, b, 4096, 10007);
  unused_fallback<<<(n + 63) / 64, 64>>>(array<float>(n), array<float>(n), n);
  shared_atomics<<<1, 32>>>(a, b);
  signed_zero<<<1, 32>>>(a, b);
  counts_on_zero<<<1, 32>>>(c, d);
  both_count_on_zero<<<1, 32>>>(c, d);
  all_unwritten<<<1, 32>>>(c, d);
}
