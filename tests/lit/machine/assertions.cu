// nvcc puts a jump behind the call for a failed assertion, where no lane arrives.
// RUN: %expect-machine %s
#include <cassert>

__global__ void fold(float *out, const float *in, int n, int how) {
  float all = 0;
  for (int k = 0; k < n; ++k) {
    float one = in[k * 32 + threadIdx.x];
    switch (how) {
    case 0: all += one; break;
    case 1: all = fmaxf(all, one); break;
    default: assert(false);
    }
  }
  out[threadIdx.x] = all; //= store exact sectors=4
}

int main() {
  float *a;
  cudaMalloc(&a, 1 << 20);
  fold<<<1, 32>>>(a, a, 8, 1);
}
