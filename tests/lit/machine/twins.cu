// An instruction is described by its own expression, where the two compilers disagree about it.
// RUN: %expect-machine %s
// RUN: %warplint %s --kernel leftover --exit-zero --format json |\
// RUN:   jq -e '[.accesses[] | select(.op == "load") | [.array, .totals.requests]] == [["m", 63], ["v", 63]]'
#define T threadIdx.x

// nvcc reads this table from global memory, and Clang from constant memory.
__device__ const double weights[512] = {1, 2, 3};
__global__ void weighed(double *out) {
  int row = T % 16;
  out[T] = weights[row * 32]; //! warning uncoalesced ~'row' follows threadIdx.x and is multiplied by 32
}

// The language promises a variable only the alignment that it is declared with.
__device__ double loose[512];
alignas(16) __device__ double tight[512];
__global__ void paired(double *out) {
  out[T] = loose[2 * T] * loose[2 * T + 1];
  //! warning split-access ~double2, provided that 'loose' is declared with alignas(16)
  out[T + 64] = tight[2 * T] * tight[2 * T + 1]; //= load exact bytes=16
}

// LLVM knows the value of the third load, which nvcc makes all the same. The last load is clean.
__global__ void exchanged(short *out) {
  __shared__ short ring[8192];
  int lane = T, own = lane + (lane >> 5);
  ring[own] = out[T];
#pragma unroll
  for (int step = 8; step > 0; step /= 2) {
    __syncthreads();
    int left = step * (2 * lane + 1) - 1, right = left + step;
    left += left >> 5, right += right >> 5;
    short held = ring[left];
    ring[left] = ring[right]; //! warning bank-conflict
    ring[right] += held;      //! warning bank-conflict
  }
  __syncthreads();
  out[T] = ring[own]; //= shared load exact wavefronts=8
}

// nvcc unrolls the loop, and goes on through the rest with two pointers. `v` is the same in all lanes.
__global__ void leftover(float *out, const short *m, const short *v, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += m[int(T) * n + j] * v[j]; //! warning uncoalesced ~load from 'm'
  out[T] = sum;
}

void run(double *a, short *b) {
  leftover<<<1, 32>>>((float *)a, b, b + 16384, 63);
  weighed<<<1, 32>>>(a);
  paired<<<1, 32>>>(a);
  exchanged<<<1, 256>>>(b);
}
