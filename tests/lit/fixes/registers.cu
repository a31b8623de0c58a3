// Two blocks of 1,024 threads fill an SM of sm_90, so a new index must cost no register there. An SM of
// sm_86 holds only one. No fix gains 99 times, so each candidate is listed as refused.
// RUN: tried() { %warplint %s --show-fixes --min-fix-gain 99 --exit-zero --format json "$@" |\
// RUN:   jq -r '.findings[].refusals[]?.message'; }
// RUN: tried --arch sm_90 > full && grep "gains too little.*pad 'part'.*with launch bounds" full
// RUN: tried --arch sm_86 > half && grep "pad 'part'" half && not grep 'launch bounds' half

template <class T, int N> __global__ void tree(T *out, const T *in) {
  __shared__ T part[N];
  part[2 * threadIdx.x] = in[blockIdx.x * N + threadIdx.x], part[2 * threadIdx.x + 1] = 1;
  for (int step = 1; step < N; step *= 2) {
    __syncthreads();
    if (int i = 2 * step * threadIdx.x; i < N) part[i] += part[i + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}
void run(int *a, int *b) { tree<int, 2048><<<4096, 1024>>>(a, b); }
