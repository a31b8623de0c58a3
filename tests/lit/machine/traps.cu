// A trap ends the launch with its other threads anywhere, so its counts are not known.
// RUN: %expect-machine %s
#include <cassert>

__global__ void traps(float *p, int n) {
  if (n > 5)
    __trap();
  p[threadIdx.x] = 0; //= store unknown totals=none ~traps
}

__global__ void lastThreadFails(float *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  p[i] = 0; //= store unknown ~traps
  assert(i < n);
}

__global__ void always(float *p) {
  p[threadIdx.x] = 0; //= store unknown ~traps
  __trap();
}

__global__ void holds(float *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < n);
  p[i] = 0; //= store exact sectors=131072
}

__global__ void byData(float *p) {
  assert(p[threadIdx.x] > 0);
  p[threadIdx.x + 32] = 0; //= store conditional sectors=4 ~no thread traps
}

int main() {
  float *p;
  cudaMalloc(&p, 1 << 22);
  holds<<<4096, 256>>>(p, 1 << 20);
  byData<<<1, 32>>>(p);
  traps<<<1, 32>>>(p, 9);
  lastThreadFails<<<4096, 256>>>(p, (1 << 20) - 1);
  always<<<1, 32>>>(p);
}
