// What the kernels of generated.py use. They run as 2 blocks of 48x2 threads.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

using ull = unsigned long long;
using bf16 = __nv_bfloat16;

__device__ __align__(16) unsigned table[64] = {
    0x2265b1f5, 0x91b7584a, 0xd8f16adf, 0xcd613e30, 0xc386bbc4, 0x1027c4d1, 0x414c343c, 0x1e2feb89,
    0x7ed4d57b, 0xc2ce6f44, 0x7311d8a3, 0x78e51061, 0xa6cecc1b, 0x612e7696, 0xc9e9c616, 0x35bf992d,
    0x18072e8c, 0x7ce42c82, 0x0741c7a8, 0xe4b06ce6, 0xd5f4b3b2, 0x63ca828d, 0x6ec9d286, 0x9b810e76,
    0xc324c985, 0xc4647159, 0x008a05a6, 0xb2221a58, 0x7204e52d, 0x442e3d43, 0xb8b6d8fe, 0xcd447e35,
    0x3a902931, 0x9755d4c1, 0xf1fd42a2, 0x1a2b8f1f, 0xe6c3f339, 0x51431193, 0x07d4bedc, 0x05b6e6e3,
    0x06839eb9, 0xa648a7dd, 0x8a9a021e, 0x025b413f, 0xf06c144a, 0xe1988ad9, 0x619699cf, 0xafbd67f9,
    0x37730edf, 0xf8130c42, 0x6c0fd4f5, 0xb9d179e0, 0x076f3787, 0x8712b8bc, 0x38c0c8fd, 0xc381e88f,
    0x00000000, 0x00000001, 0xffffffff, 0x80000000, 0x7fffffff, 0x0000001f, 0x00000020, 0x0000ffff};

// The sign and the payload of a NaN are the compiler's to choose.
__device__ unsigned bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ ull bits(double x) { return x != x ? 1 : __double_as_longlong(x); }
template <class T> __device__ T tame(T x) { return x > -1e6f && x < 1e6f ? x : T(1.5f); }
__device__ __half2 pair(__half low, __half high) { return __halves2half2(low, high); }

__device__ float fromByte(unsigned x) {
  __nv_fp8_e4m3 number;
  number.__x = x;
  return float(number);
}

__device__ unsigned extract(unsigned x, unsigned at, unsigned length) {
  asm("bfe.s32 %0, %0, %1, %2;" : "+r"(x) : "r"(at % 32), "r"(length % 33));
  return x;
}

__device__ unsigned insert(unsigned x, unsigned y, unsigned at, unsigned length) {
  asm("bfi.b32 %0, %1, %0, %2, %3;" : "+r"(x) : "r"(y), "r"(at % 32), "r"(length % 33));
  return x;
}

__device__ unsigned logic(unsigned x, unsigned y, unsigned z) {
  asm("{ .reg .pred p; setp.lt.s32 p, %1, %2; @p lop3.b32 %0, %0, %1, %2, 0xe4; @!p prmt.b32 %0, %0, %1, %2; }"
      : "+&r"(x)
      : "r"(y), "r"(z));
  return x;
}

__device__ unsigned rank() { return threadIdx.y * 48 + threadIdx.x; }

__device__ unsigned amongSome(bool joins, unsigned x) {
  unsigned mask = __ballot_sync(~0u, joins);
  return joins ? __reduce_xor_sync(mask, x) + __shfl_sync(mask, x, __ffs(mask) - 1) : 7;
}

template <int Width> __device__ unsigned tileSum(unsigned x) {
  unsigned mask = ~0u >> (32 - Width) << (rank() % 32 / Width * Width);
  for (int distance = Width / 2; distance > 0; distance /= 2)
    x += __shfl_down_sync(mask, x, distance, Width);
  return x;
}

__device__ unsigned viaVectors(unsigned x, unsigned y) {
  __shared__ __align__(16) unsigned short halves[192];
  reinterpret_cast<ushort2 *>(halves)[rank()] = make_ushort2(x, y);
  __syncthreads();
  uint4 words = reinterpret_cast<uint4 *>(halves)[x % 24];
  __syncthreads();
  return words.x + 3 * words.y + 5 * words.z + 7 * words.w;
}

__device__ unsigned copied(unsigned x) {
  __shared__ __align__(16) unsigned words[96 * 4];
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(unsigned(__cvta_generic_to_shared(words + 4 * rank()))),
               "l"(table + x % 16 * 4), "r"(x / 16 % 17) : "memory");
  __syncthreads();
  x = words[x % 384];
  __syncthreads();
  return x;
}

// The products are of small whole numbers, so that no order of their sums rounds.
__device__ __half *smallMatrix(unsigned x) {
  __shared__ __align__(32) __half numbers[3][256];
  __half *own = numbers[rank() / 32];
  __syncwarp();
  for (int i = 0; i < 8; ++i)
    own[i * 32 + rank() % 32] = __int2half_rn(int(x >> 4 * i & 15) - 7);
  __syncwarp();
  return own;
}

__device__ unsigned warpProduct(unsigned x, unsigned y) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) float results[3][256];
  fragment<matrix_a, 16, 16, 16, __half, row_major> a;
  fragment<matrix_b, 16, 16, 16, __half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 2);
  load_matrix_sync(a, smallMatrix(x), 16);
  load_matrix_sync(b, smallMatrix(y), 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(results[rank() / 32], c, 16, mem_col_major);
  __syncwarp();
  return int(results[rank() / 32][x % 256] + 3 * c.x[5]);
}

__device__ unsigned tileProduct(unsigned x, unsigned y) {
  unsigned a[4], b[2], lane = rank() % 32;
  float c[4] = {1, 2, 3, 4};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
               : "r"(unsigned(__cvta_generic_to_shared(smallMatrix(x) + lane * 8))) : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(b[0]), "=r"(b[1])
               : "r"(unsigned(__cvta_generic_to_shared(smallMatrix(y) + lane * 8))) : "memory");
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  return int(c[0] + 3 * c[1] + 5 * c[2] + 7 * c[3]);
}

#define DECLARE(i) \
  unsigned u##i = table[(id + i) % 64] * (i % 2 ? 1 : id + seed); \
  ull l##i = ull(u##i) * table[(id * 7 + i) % 64]; \
  float f##i = int(u##i) / float(1 << 26); \
  double d##i = (long long)l##i / 1e17; \
  __half h##i = __float2half(f##i); \
  bf16 b##i = __float2bfloat16(f##i); \
  own[i] = own[7 - i] = u##i;

#define BEGIN(number) \
  __shared__ volatile unsigned tile[96]; \
  const unsigned seed = number, t = rank(), id = blockIdx.x * 96 + t; \
  unsigned own[8], stores = 0; \
  tile[t] = 0; \
  __syncthreads(); \
  DECLARE(0) DECLARE(1) DECLARE(2) DECLARE(3)

#define STORE(i) \
  out[id * 5 + i] = u##i + 3 * unsigned(l##i + (l##i >> 32)) + 5 * bits(f##i) + \
                    7 * unsigned(bits(d##i) + (bits(d##i) >> 32)) + \
                    9 * bits(__half2float(h##i)) + 11 * bits(__bfloat162float(b##i));

#define END STORE(0) STORE(1) STORE(2) STORE(3) __syncthreads(); out[id * 5 + 4] = own[u0 % 8] + tile[95 - t];

inline void run(const char *name, void (*kernel)(unsigned *)) {
  static unsigned *out, words[1024];
  if (!out)
    cudaMalloc(&out, sizeof words);
  cudaMemset(out, 0, sizeof words);
  kernel<<<2, dim3(48, 2)>>>(out);
  cudaError_t error = cudaMemcpy(words, out, sizeof words, cudaMemcpyDeviceToHost);
  ull sum = 0;
  for (unsigned word : words)
    sum = sum * 1000003 + word;
  if (error == cudaSuccess)
    std::printf("%s\t%llu\n", name, sum);
  else
    std::printf("%s\t%s\n", name, cudaGetErrorName(error));
}
