// RUN: %expect %s --compiler nvcc -- %tiny
#define __launch_bounds__(n) __attribute__((launch_bounds(n)))
#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void row_length(float *a, int n) {
  int y = blockIdx.y;
  a[I * n + y] = 1; //= store conditional totals=none ~blocks of 256 threads
  //! warning uncoalesced ~32 sectors per request where 4 would do, for any 'n' >= 8
}

__global__ void bare_stride(float *a, int n) {
  a[I * n] = 1; //! remark uncoalesced //= store conditional best.sectors=1 worst.sectors=32
}

__global__ void bounded_by_it(float *a, int stride, int t) {
  if (I + t >= stride)
    return;
  a[I * stride + t] = 1; //! warning uncoalesced
}

// With odd values for both, only the first thread's chunk would lie in the array.
__global__ void chunks(float *a, int length, int n) {
  int end = (I + 1) * length < n ? (I + 1) * length : n;
  for (int i = I * length; i < end; ++i)
    a[i] = 1; //! warning uncoalesced
}
void launch_chunks(float *a, int rows, int length) {
  chunks<<<(rows + 127) / 128, 128>>>(a, length, rows * length);
}

// Each dimension has a stride of its own, and the innermost is likely 1.
__global__ void tensor(float *a, int width, long s0, long s1) {
  a[I / width * s1 + I % width * s0] = 1; //! remark uncoalesced
}

__global__ void put_together(float *a, int c) {
  a[I / c * c + I % c] = 1; //= store conditional
}

__global__ void fast_division(float *a, unsigned magic, unsigned shift, unsigned width, int s0, int s1) {
  unsigned row = ((unsigned)((unsigned long)I * magic >> 32) + I) >> shift;
  a[row * s1 + (I - row * width) * s0] = 1; //! remark uncoalesced
}

// It is wasteful in a block of 16x16 and in one of 32x8.
__global__ void any_shape(float *a) {
  a[threadIdx.x * 64 + threadIdx.y] = 1; //! warning uncoalesced ~blocks of 32x8 threads
}

// A warp of a 16x16 block would conflict, but one of a 32x8 block does not.
__global__ void one_shape(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = 1;
  out[threadIdx.x] = tile[threadIdx.y ^ 1][threadIdx.x];
}

__global__ void __launch_bounds__(64) bounded(float *a) {
  a[I] = 1; //= store conditional ~blocks of 64 threads
}

__global__ void behind_flag(float *a, int mode) {
  if (mode == 2)
    a[I * 8] = 1; //! warning uncoalesced
}

__global__ void between(float *a, int first, int last) {
  if (I >= first && I < last)
    a[I * 8] = 1; //! warning uncoalesced
}

__global__ void sparse_rows(float *sums, const float *values, const int *start) {
  float sum = 0;
  for (int j = start[blockIdx.x] + threadIdx.x; j < start[blockIdx.x + 1]; j += blockDim.x)
    sum += values[j]; //= load conditional totals=none worst.sectors=5
  sums[I] = sum;
}

__global__ void data_picks_lanes(float *a, const int *flags) {
  if (flags[I] != 0)
    a[2 * I] = 1; //= store unknown ~which lanes take part //! remark uncoalesced
}

__global__ void one_lane_with_data(float *a, const float *b) {
  float v = b[I];
  if (threadIdx.x == 0 && v > 0)
    a[I * 32] = 1;
}

// It would not end for the value that is assumed, which says nothing about the real one.
__global__ void ends_if_odd(volatile float *a, unsigned n) {
  for (unsigned k = 1; k != n; k += 2)
    a[I] = 1; //= store conditional totals=none
}

// With a known launch, an unknown matters only if it can change a count.
__global__ void launched(float *a, float *foreign, float *one, int offset) {
  a[offset * 32 + I] = 1;        //= store estimated sectors=64
  a[offset + I + (1 << 20)] = 1; //= store conditional best.sectors=4 worst.sectors=5 ~'offset' = 0
  foreign[I] = 1;                //= store conditional sectors=64 ~'foreign' aligned as by cudaMalloc
  *one = 1;                      //= store estimated sectors=16
}

__global__ void two_ends(float *first, float *last) {
  for (float *p = first + threadIdx.x; p < last; p += 32)
    *p = 1; //= store conditional totals=none ~separate allocations
}

void launch(float *foreign, int offset) {
  float *a;
  cudaMalloc(&a, 1 << 30);
  launched<<<2, 256>>>(a, foreign, foreign, offset);
  two_ends<<<1, 32>>>(a, a + 64);
}
