// RUN: %expect-machine %s

// lroundf compares with an infinite literal, and then rounds with integers.
__global__ void nearest(char *out, float scale) {
  out[lroundf((threadIdx.x + 0.5f) * scale)] = 1; //= store exact sectors=4 requests=1
  //! warning uncoalesced
}

// The address register is loaded only in the lanes that store.
__global__ void guarded(double *out, int n) {
  __shared__ int tile[64];
  for (int k = 1; k < n; k += 32)
    if (threadIdx.x % 4 != 0)
      ((volatile double *)out)[2 * k] = 1; //= store exact sectors=5 requests=5
    else
      ((volatile int *)tile)[threadIdx.x / 4] = n;
}

int main() {
  char *p;
  cudaMalloc(&p, 1 << 20);
  nearest<<<1, 32>>>(p, 4.f);
  guarded<<<1, 32>>>((double *)p, 150);
}
