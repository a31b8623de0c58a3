// Clang 22 takes a cast reference to be as aligned as what it refers to, and a cast pointer as its type.
// RUN: %expect %s --compiler clang -- %tiny
#define T threadIdx.x
struct alignas(16) Quad { float x, y, z, w; };

__global__ void casts(float *out, float *a, float *b) {
  Quad u = (Quad &)a[T * 4]; //= load estimated bytes=4 requests=4 //! warning split-access
  Quad v = ((Quad *)b)[T];   //= load estimated bytes=16 requests=1
  out[T] = u.x * u.y + u.z * u.w + v.x * v.y + v.z * v.w;
}

int main() {
  float *a;
  cudaMalloc(&a, 1 << 20);
  casts<<<1, 32>>>(a, a + 128, a + 256);
}
