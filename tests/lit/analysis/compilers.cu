// What nvcc 13.0 and ptxas make of an access, as their machine code shows. One warp runs each kernel.
// RUN: %expect %s --compiler nvcc -- %tiny
#define T threadIdx.x
struct alignas(16) Quad { float x, y, z, w; };

__global__ void fields(float *out, const Quad *a, const Quad *b, const Quad *c) {
  float sum = a[T].x + a[T].y + a[T].z; //= load estimated bytes=16 requests=1
  sum += b[T].x * b[T].y;               //= load estimated bytes=8 requests=1 //! warning uncoalesced
  sum += c[T].x * c[T].z;               //= load estimated bytes=4 requests=2 //! warning uncoalesced
  out[T] = sum;
}

__global__ void whole_struct(Quad *a) {
  Quad v = a[T]; //= load estimated bytes=16
  v.x += 1;
  a[T] = v; //= store estimated bytes=16
}

// A struct that is only passed on is loaded where it is stored.
__global__ void passed_on(Quad *out, const Quad *in) {
  Quad v = in[T]; //= load none
  out[T] = v;     //= load estimated bytes=16 //= store estimated bytes=16
}

__global__ void cast_of_declared_array(float *out, const float *in) {
  __shared__ float tile[128];
  reinterpret_cast<Quad *>(
      &tile[4 * T])[0] =
      reinterpret_cast<const Quad *>(&in[4 * T])[0]; //= load estimated bytes=16 sectors=16
  out[T] = tile[T];
}

__global__ void long_statements(Quad *a, int n) {
  Quad v = a[T +
             n]; //= load estimated sectors=16
  v.x += 1;
  a[T] =
      v; //= store estimated sectors=16
}

__global__ void types_may_alias(int *out, const float *in) {
  out[T] = in[T];
  out[T + 64] = in[T]; //= load estimated requests=1
}

__global__ void restricted(float *__restrict__ c, const float *__restrict__ a, int n) {
  for (int k = 0; k < n; ++k)
    c[T] += a[k * 32 + T]; //= load estimated requests=9 //= store estimated requests=1
}

__global__ void accumulated(float *c, const float *a, int n) {
  for (int k = 0; k < n; ++k)
    c[T] += a[k * 32 + T]; //= load estimated requests=9 //= store estimated requests=8
}

__global__ void reloaded(float *c, const float *a, int n) {
  c[T] = 0;
  for (int k = 0; k < n; ++k)
    c[T] += a[k * 32 + T]; //= load estimated requests=8
  c[T] *= 2;               //= load estimated requests=1
}

__global__ void hoisted(float *out, const float *a, const float *w, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) //= load estimated requests=1
    sum += w[T] * a[k * 32 + T];
  out[T] = sum;
}

__global__ void sunk(float *out, const float *in) {
  float v = in[T]; //= load estimated sectors=1
  if (T < 5)
    out[T] = v;
}

__global__ void both_arms(float *out, const float *in) {
  if (T & 1)
    out[T] = in[T] + 1; //= load estimated requests=1 sectors=4 //= store estimated lanes=32
  else
    out[T] = in[T] * 2; //= store estimated requests=0
}

__global__ void ragged(float *a, float *b, int n) {
  for (int k = T; k < 5 * n; k += 32)
    a[k] = 1; //= store estimated sectors=5
#pragma unroll 1
  for (int k = T; k < 5 * n; k += 32)
    b[k] = 1; //= store estimated sectors=5
}

// nvcc keeps two branches here, and the lanes of each come to the store by themselves.
__global__ void either(float *out, unsigned n) {
  if (T % 3 != 0 || (T + n) % 7 == 0)
    out[T] = 1; //= store estimated
  out[T + 64] = 2;
}

__global__ void never_read(float *out, const float *in) {
  __shared__ float tile[32];
  tile[T] = in[T]; //= load none //= shared store none
  out[T] = 1;
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20), cudaMalloc(&b, 1 << 20);
  Quad *p = (Quad *)a, *q = (Quad *)b;
  fields<<<1, 32>>>(a, q, q + 64, q + 128);
  whole_struct<<<1, 32>>>(p);
  passed_on<<<1, 32>>>(p, q);
  cast_of_declared_array<<<1, 32>>>(a, b);
  long_statements<<<1, 32>>>(p, 32);
  types_may_alias<<<1, 32>>>((int *)a, b);
  restricted<<<1, 32>>>(a, b, 8);
  accumulated<<<1, 32>>>(a, b, 8);
  reloaded<<<1, 32>>>(a, b, 8);
  hoisted<<<1, 32>>>(a, b, b, 8);
  sunk<<<1, 32>>>(a, b);
  both_arms<<<1, 32>>>(a, b);
  ragged<<<1, 32>>>(a, b, 8);
  either<<<1, 32>>>(a, 1);
  never_read<<<1, 32>>>(a, b);
}
