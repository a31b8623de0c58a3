// Views stay in registers, and a cast is as wide as nvcc makes it. One warp runs each kernel.
// RUN: %expect %s --compiler nvcc -- %tiny
#define T threadIdx.x
struct alignas(16) Quad { float x, y, z, w; };

struct Handle { float *p; };
struct View { Handle data; int step; };
__device__ View view(float *p, int step) { return {{p}, step}; }

__global__ void nested(float *p) {
  View v = view(p, 64);
  v.data.p[T * v.step] = 0; //= store estimated sectors=32 //! warning uncoalesced ~'p'
}

struct Matrix { float *p; int step[2]; };
struct Slice { float *p; const int *step; };
struct Line : Slice { __device__ Line(float *p, const int *step) : Slice{p, step} {} };
__device__ Line row(Matrix &m) { return {m.p, m.step}; }

__global__ void derived(Matrix m) {
  Line v = row(m);
  v.p[T * v.step[0]] = 0; //= load none //= store estimated sectors=32 //! warning uncoalesced
}

__device__ View either(float *p, bool wide) {
  if (wide)
    return view(p, 8);
  return view(p + 32, 1);
}

__global__ void chosen(float *p) {
  View v = view(p, 1);
  for (int k = 0; k < 3; ++k) {
    v.data.p[T * v.step] = 0; //= store estimated requests=3 sectors=40 //! warning uncoalesced
    v = either(p, k == 0);
  }
}

// Each level calls the one below twice: 4,096 copies of a view, of which nothing is left.
template <int N> __device__ View deep(View v) {
  if constexpr (N == 0)
    return View{Handle{v.data}, v.step};
  else
    return deep<N - 1>(deep<N - 1>(v));
}

__global__ void deeply(float *p) {
  View v = deep<12>(view(p, 2));
  v.data.p[T * v.step] = 0; //= store estimated sectors=8 //= local store none //! warning uncoalesced
}

// Indices of any form, from the counters of unrolled loops alone.
__global__ void serpentine(float *out, const float *in, int n) {
  float c[128];
  for (int i = 0; i < 128; ++i)
    c[i] = 0; //= local store none
  for (int k = 0; k < n; ++k)
#pragma unroll
    for (int i = 0; i < 128; ++i)
      c[i / 8 * 8 + (i / 8 % 2 ? 7 - i % 8 : i % 8)] += in[k * 32 + T]; //= local load none
  for (int i = 0; i < 128; ++i)
    out[i * 32 + T] = c[i];
}

struct Row { float v[4]; };

__global__ void casts(float *out, float *in, Row *rows) {
  (Quad &)out[T * 4] = (Quad &)in[T * 4]; //= load estimated bytes=16 requests=1 //= store estimated bytes=16 requests=1
  Quad v = *(Quad *)rows[T].v;            //= load estimated bytes=16 requests=1
  out[512 + T] = v.x * v.y + v.z * v.w;
}

// A struct of four floats is no vector.
__global__ void no_cast(Row *out, Row *in) {
  out[T] = in[T]; //= load estimated bytes=4 requests=4 //! warning split-access
}

__global__ void assumed(float *out, float *in) {
  float *p = (float *)__builtin_assume_aligned(in, 16) + T * 4;
  out[T] = p[0] * p[1] + p[2] * p[3]; //= load estimated bytes=16 requests=1
}

__global__ void tested(float *out, const float *in, const float *shifted) {
  if ((unsigned long)in % 16 != 0)
    out[T] = in[T * 4]; //= load estimated requests=0
  if ((long)shifted % 16 != 0)
    out[32 + T] = shifted[T * 4]; //= load estimated requests=1 //! warning uncoalesced
}

__global__ void halves_as_vector(float *out, const Quad *in) {
  __shared__ Quad tile[32];
  short own[8];
  tile[T] = in[T];
  __syncthreads();
  (Quad &)own = tile[31 - T]; //= shared load estimated bytes=16 requests=1 //= local store none
  int sum = 0;
  for (short each : own)
    sum += each;
  out[T] = sum;
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20);
  cudaMalloc(&b, 1 << 20);
  nested<<<1, 32>>>(a);
  derived<<<1, 32>>>({a, {64, 1}});
  chosen<<<1, 32>>>(a);
  deeply<<<1, 32>>>(a);
  casts<<<1, 32>>>(a, b, (Row *)b);
  no_cast<<<1, 32>>>((Row *)a, (Row *)b);
  assumed<<<1, 32>>>(a, b);
  tested<<<1, 32>>>(a, b, b + 1);
  halves_as_vector<<<1, 32>>>(a, (Quad *)b);
}
