// Micro-benchmarks of limits that are near each other: the schedulers, the pipes, and latency.
// Each scheduler holds `Warps` warps.
#include "../buffers.cuh"

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
constexpr int trips = 512;

// Each of `Chains` values passes through so many instructions of each pipe in turn.
template <int Floats, int Logic, int Multiplies, int Specials, int Chains, int Warps>
__global__ void mix(unsigned *out, unsigned a, unsigned b) {
  unsigned value[Chains];
  for (int c = 0; c < Chains; ++c) value[c] = GID + c;
#pragma unroll 1
  for (int n = 0; n < trips; ++n)
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      unsigned &x = value[k % Chains];
      for (int i = 0; i < Floats; ++i) x = __float_as_uint(fmaf(__uint_as_float(x), __uint_as_float(a), __uint_as_float(x)));
      for (int i = 0; i < Logic; ++i) x = __funnelshift_l(x, a, x);
      for (int i = 0; i < Multiplies; ++i) x = x * x + b;
      for (int i = 0; i < Specials; ++i) asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+r"(x));
    }
  for (int c = 0; c < Chains; ++c) out[GID + c] = value[c];
}

// All lanes load the same word, as in the inner loop of an n-body code.
template <int Floats, int Warps> __global__ void broadcast(float *out, const float *__restrict__ in, int count) {
  float sum = 0, own = GID;
  for (int n = 0; n < count; ++n) {
    float x = in[n] - own;
    for (int i = 0; i < Floats; ++i) x = x * x + 0.25f;
    sum += x;
  }
  out[GID] = sum;
}

template <int Floats, int Logic, int Multiplies, int Specials> void runMix(unsigned *out) {
  mix<Floats, Logic, Multiplies, Specials, 1, 2><<<132 * 2, 128>>>(out, 3, 5);
  mix<Floats, Logic, Multiplies, Specials, 1, 4><<<132 * 4, 128>>>(out, 3, 5);
  mix<Floats, Logic, Multiplies, Specials, 1, 8><<<132 * 8, 128>>>(out, 3, 5);
  mix<Floats, Logic, Multiplies, Specials, 1, 16><<<132 * 16, 128>>>(out, 3, 5);
  mix<Floats, Logic, Multiplies, Specials, 4, 2><<<132 * 2, 128>>>(out, 3, 5);
  mix<Floats, Logic, Multiplies, Specials, 4, 16><<<132 * 16, 128>>>(out, 3, 5);
}
template <int Floats, int... Warps> void runBroadcasts(float *out, const float *in) {
  ((broadcast<Floats, Warps><<<132 * Warps, 128>>>(out, in, 8192)), ...);
}

int main() {
  unsigned *out = buffer<unsigned>();
  float *in = buffer<float>();
  runMix<4, 0, 0, 0>(out);
  runMix<3, 1, 0, 0>(out);
  runMix<2, 2, 0, 0>(out);
  runMix<1, 3, 0, 0>(out);
  runMix<0, 2, 2, 0>(out);
  runMix<2, 0, 2, 0>(out);
  runMix<2, 1, 1, 0>(out);
  runMix<7, 0, 0, 1>(out);
  runMix<3, 4, 0, 1>(out);
  runBroadcasts<2, 1, 2, 4, 8, 16>((float *)out, in);
  runBroadcasts<16, 1, 2, 4, 8, 16>((float *)out, in);
  return finish();
}
