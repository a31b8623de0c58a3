// `misaligned-vector` fires only where a known launch would fault.
// RUN: %expect %s --compiler nvcc -- %tiny
struct alignas(16) Quad { float x, y, z, w; };
#define T threadIdx.x

__global__ void shifted(Quad *out, const float *in) {
  out[T] = ((const Quad *)in)[T]; //! warning misaligned-vector ~moves 16 bytes ~lane 0 is 4 bytes past
}

__global__ void odd_rows(Quad *out, const float *in, int n) {
  out[T] = ((const Quad *)(in + blockIdx.x * n))[T];
  //! warning misaligned-vector ~'n' (130) makes steps of 520 bytes
}

__global__ void padded(Quad *out) {
  __shared__ __attribute__((aligned(16))) float tile[32][33];
  tile[0][T] = T;
  __syncthreads();
  out[T] = *(Quad *)tile[T]; //! warning misaligned-vector ~lane 1 is 4 bytes past //! warning bank-conflict
}

// The compiler merges these only if the first array leaves the second aligned for it.
__global__ void merged(float *out) {
  __shared__ float first[33], second[8];
  first[T] = second[T % 8] = out[T];
  __syncthreads();
  out[T] = first[T ^ 1] + second[3] + second[4] + second[5] + second[6];
}

__global__ void guarded(Quad *out, const float *in) {
  if ((unsigned long)in % 16 == 0)
    out[T] = ((const Quad *)in)[T];
}

__global__ void asked(Quad *out, const float *in, bool isAligned) {
  if (isAligned)
    out[T] = ((const Quad *)in)[T];
}

__global__ void unknown_rows(Quad *out, const float *in, int n) {
  out[T] = ((const Quad *)(in + blockIdx.x * (n + 1)))[T];
}

void run(bool isAligned, int n) {
  float *a;
  Quad *out;
  cudaMalloc(&a, 1 << 20), cudaMalloc(&out, 1 << 20);
  shifted<<<1, 32>>>(out, a), shifted<<<1, 32>>>(out, a + 1);
  odd_rows<<<2, 32>>>(out, a, 130);
  padded<<<1, 32>>>(out);
  merged<<<1, 32>>>(a);
  guarded<<<1, 32>>>(out, a + 1);
  asked<<<1, 32>>>(out, a + 1, isAligned);
  unknown_rows<<<2, 32>>>(out, a, n);
}
