// Each kernel takes its addresses or its control flow from one family of machine instructions.
// In those of INDEXED, the lanes' values pick among 37 sectors, so a wrong value changes the count.
#include "buffers.cuh"

#define INDEXED(name, value)                                                                       \
  __global__ void name(float *out, int p, unsigned q, long long l, float f, double d, short h,     \
                       signed char c) {                                                            \
    int t = blockIdx.x * blockDim.x + threadIdx.x - 40;                                            \
    unsigned u = t * 2654435761u + q;                                                              \
    long long w = l * t + u;                                                                       \
    out[(unsigned)(value) % 37u * 8] = 1;                                                          \
  }
using ull = unsigned long long;

INDEXED(bit_counts, __popc(u) * 9 + __clz(u) * 17 + __ffs(u) * 33 + __brev(u))
INDEXED(long_bit_counts, __popcll(w) + __clzll(w) * 11 + __ffsll(w) + (__brevll(w) >> 40))
INDEXED(bytes, __byte_perm(u, t, q) + __byte_perm(u, p, 0x5140) + (short)u + (signed char)u * h + c)
INDEXED(funnels, __funnelshift_l(u, t, p) + __funnelshift_rc(u, t, t) + __funnelshift_r(t, u, t))
INDEXED(shifts, (u >> (t & 31)) + (t >> (p & 7)) + (w >> (t & 63)) + ((ull)w << (p & 63) >> 33))
INDEXED(high_words, __mulhi(t, u) + __umulhi(u, q) + __mul24(t, u) + __umul24(u, p))
INDEXED(long_high_words, __mul64hi(w, l) + __umul64hi(w, l))
INDEXED(extremes, min(t, p) * 7 + max(u, q) + abs(t) + min(w, l) + llabs(w) + __sad(t, p, 3))
INDEXED(three_extremes, __vimax3_s32(t, p, 5) + __viaddmax_s32_relu(t, p, 3) * 5)
INDEXED(division, t / p + t % p + u / q + u % q + (unsigned short)u / (unsigned short)h)
INDEXED(long_division, w / (l / 1000) + (ull)w % (ull)l)
INDEXED(by_constants, t / 7 + u / 10 + t % 12 + w / 1000 + (ull)w / 7 + t / 16)
INDEXED(floats, (int)(t * f) + (int)fminf(t, f) + (t * f > d) * 8 + (int)roundf(t * f))
INDEXED(doubles, (int)ceil(t * d) + (int)fmax(d, t * 1.5) + (long long)(w * d))
INDEXED(shuffles, __shfl_sync(~0u, u, p) + __shfl_up_sync(~0u, t, 3) + __shfl_xor_sync(~0u, u, 5, 8))
INDEXED(votes, (__ballot_sync(~0u, u & 64) + __any_sync(~0u, t > p) + __all_sync(~0u, t > p) * 8) * u)
INDEXED(matches, __activemask() + __match_any_sync(~0u, t / 3))
INDEXED(dot_products, __dp4a((int)u, t, p) + __dp2a_lo((int)u, t, p))
INDEXED(comparisons, (w < l ? t : p) + (w == l) + ((ull)w >= q ? 8 : 64) * t)
INDEXED(fields, ((u >> 5) & 15) + (((int)u << 7) >> 20) + ((1u << (t & 31)) - 1))

__global__ void jump_table(float *out, const float *in, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  switch ((t / 3 + n) % 9) {
  case 0: sum = in[t] + 1; break;
  case 1: sum = in[2 * t] * in[t + 1]; break;
  case 2: out[t + 4096] = 2; break;
  case 3: sum = in[3 * t] - in[n]; break;
  case 4: out[5 * t + 8192] = 3; break;
  case 5: sum = __expf(in[t / 2]); break;
  case 6: sum = __logf(in[7 * t]); break;
  case 7: out[n + 16384] = 4; break;
  }
  out[t] = sum;
}

__device__ __noinline__ float twice(const float *from, int at) { return from[at] + from[2 * at + 1]; }

__global__ void calls(float *out, const float *in) {
  __shared__ float tile[512];
  tile[threadIdx.x] = twice(in, threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = twice(tile, threadIdx.x);
}

__global__ void pointer_walk(float *out, const float *in, int columns) {
  const float *p = in + threadIdx.x * columns;
  float sum = 0;
  for (const float *end = p + columns; p != end; ++p)
    sum += *p;
  out[threadIdx.x] = sum;
}

__global__ void ragged(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < threadIdx.x % 11; ++k)
    sum += in[k * 128 + threadIdx.x];
  out[threadIdx.x] = sum;
}

struct Table {
  int offsets[24];
};

__global__ void copied_parameter(float *out, Table table, int n) {
  table.offsets[n] = 3;
  out[threadIdx.x] = table.offsets[threadIdx.x % 24];
}

__global__ void __launch_bounds__(1024, 2) spills(float *out, const float *in, int n) {
  float kept[48];
#pragma unroll
  for (int k = 0; k < 48; ++k)
    kept[k] = in[k * 128 + threadIdx.x];
  for (int round = 0; round < n; ++round)
#pragma unroll
    for (int k = 0; k < 48; ++k)
      kept[k] = kept[k] * kept[(k + 7) % 48] + round;
#pragma unroll
  for (int k = 0; k < 48; ++k)
    out[k * 128 + threadIdx.x] = kept[k];
}

// Data parts the lanes in a loop whose atomics make the compiler add a YIELD.
__global__ void parted_by_data(unsigned long long *counts, float *sum, const int *lengths) {
  for (int k = 0; k < lengths[threadIdx.x] + threadIdx.x % 3; ++k)
    atomicAdd(counts + lengths[k], 1ull);
  atomicAdd(sum, 1.f);
}

#define RUN(name) name<<<4, 128>>>(out, 13, 77777, 0x123456789ab, 2.37f, 0.713, 45, -7)

int main() {
  float *out = buffer<float>(), *in = buffer<float>();
  RUN(bit_counts), RUN(long_bit_counts), RUN(bytes), RUN(funnels), RUN(shifts), RUN(high_words);
  RUN(long_high_words), RUN(extremes), RUN(three_extremes), RUN(division), RUN(long_division);
  RUN(by_constants), RUN(floats), RUN(doubles), RUN(shuffles), RUN(votes), RUN(matches);
  RUN(dot_products), RUN(comparisons), RUN(fields);
  jump_table<<<4, 128>>>(out, in, 5);
  calls<<<1, 128>>>(out, in);
  pointer_walk<<<1, 128>>>(out, in, 43);
  ragged<<<1, 128>>>(out, in);
  copied_parameter<<<1, 128>>>(out, Table{}, 2);
  spills<<<2, 128>>>(out, in, 3);
  parted_by_data<<<1, 128>>>(buffer<unsigned long long>(), out, buffer<int>());
  return finish();
}
