// Each of these ends with a result or a reason.
// RUN: %expect %s --compiler nvcc -- %tiny
// RUN: jq -r '.launches[].incomplete // empty' report.json | FileCheck %s
// CHECK: a loop does not end within the step budget
// CHECK: is recursive or too large to inline
// CHECK: is defined in another file
// CHECK: the launch cannot start: the grid's x extent is 0
// CHECK: the launch cannot start: a block has 2,048 threads
#define T threadIdx.x

__global__ void forever(volatile float *out) {
  for (;;) //! remark not-analysed ~does not end
    out[T] = 1; //= store unknown totals=none
}

__global__ void misses_its_end(volatile float *out, unsigned n) {
  for (unsigned k = 0; k != n; k += 2) //! remark not-analysed ~does not end
    out[T] = 1; //= store unknown totals=none
}

__global__ void wanders(volatile float *out, unsigned n) {
  for (unsigned k = 1; k != n; k = k * k * 2 + 1) //! remark not-analysed ~does not end
    out[T] = 1; //= store unknown totals=none
}

__global__ void waits(volatile int *flag, float *out) {
  while (*flag == 0) {
  }
  out[T] = 1; //= store estimated sectors=4
}

__device__ float walk(const float *p, int n) {
  return n > 0 ? p[T + 32 * n] + walk(p, n - 1) : 0; //! remark not-analysed ~'walk' is recursive
}
__global__ void recursive(float *out, const float *in, int n) { out[T] = walk(in, n); }

__device__ int bits(int n) { return n > 1 ? 1 + bits(n / 2) : 0; }
__global__ void recursive_constant(float *out) {
  out[T + bits(256)] = 1; //= store estimated sectors=4
}

// The second half of the loop runs four times, the first three.
__global__ void into_loop(volatile float *out, int k) {
  if (k > 0)
    goto middle;
  for (; k < 5; ++k) {
    out[T] = 1; //= store estimated requests=3
  middle:
    out[T + 32] = 2; //= store estimated requests=4
  }
}

// 2^40 accesses, if all calls were inlined.
template <int N> __device__ void doubling(volatile float *out) {
  if constexpr (N == 0) {
    out[T] = 1;
  } else {
    doubling<N - 1>(out), doubling<N - 1>(out);
  }
}
__global__ void explodes(volatile float *out) { doubling<40>(out); } //! remark not-analysed ~too large

__global__ void by_zero(float *out, int n) {
  out[T / n] = 1; //= store unknown ~division by zero //! remark not-analysed
}

#define TEN(x) x x x x x x x x x x
__global__ void crowded(volatile float *out) {
  TEN(TEN(TEN(TEN(out[T] = 1;)))) //= store estimated requests=10'000 sectors=40'000
}

__device__ void elsewhere(float *);
__global__ void calls_out(float *out) {
  elsewhere(out); //! remark not-analysed ~another file
}

__global__ void no_blocks(float *out) {
  out[T] = 1; //= store conditional totals=none
}
__global__ void huge_block(float *out) { out[T] = 1; }

int main() {
  float *a;
  cudaMalloc(&a, 1 << 20);
  forever<<<1, 32>>>(a);
  misses_its_end<<<1000, 32>>>(a, 7);
  wanders<<<1, 32>>>(a, 4);
  waits<<<1, 32>>>((int *)a, a);
  recursive<<<1, 32>>>(a, a, 1000);
  recursive_constant<<<1, 32>>>(a);
  into_loop<<<1, 32>>>(a, 1);
  explodes<<<1, 32>>>(a);
  by_zero<<<1, 32>>>(a, 0);
  crowded<<<1, 32>>>(a);
  no_blocks<<<0, 32>>>(a);
  huge_block<<<1, dim3(64, 32)>>>(a);
}
