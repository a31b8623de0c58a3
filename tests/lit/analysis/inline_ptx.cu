// RUN: %expect %s --compiler nvcc -- %tiny
#define T threadIdx.x
#define SHARED(p) ((unsigned)(unsigned long)(p))
struct alignas(16) Quad { float x, y, z, w; };

// Each lane reads a line of its own, whatever follows the size.
__global__ void copies(const Quad *in, unsigned long policy, int n) {
  __shared__ Quad s[32];
  unsigned to = SHARED(s + T);
  const Quad *from = in + T * 8;
  asm volatile("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "l"(1UL << 60));
  //= load estimated lanes=32 sectors=32 //! warning uncoalesced
  asm volatile("{.reg .b64 p; createpolicy.fractional.L2::evict_first.b64 p, 1.0; cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 16, p;}" ::"r"(to), "l"(from));
  //= load estimated lanes=32 sectors=32 //! warning uncoalesced
  asm volatile("{.reg .pred p; setp.ge.u32 p, %2, %3; cp.async.ca.shared.global [%0], [%1], 16, p;}" ::"r"(to), "l"(from), "r"(T), "r"(n));
  //= load estimated lanes=20 //! warning uncoalesced
  asm volatile("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 16, %2, %3;" ::"r"(to), "l"(from), "r"(T < 4 ? 16 : 0), "l"(policy));
  //= load estimated lanes=4 //! warning uncoalesced
}

// Rows 0 to 7 are neighbours, and rows 8 to 15 share their banks.
__global__ void sixteen_rows(unsigned *out) {
  __shared__ Quad s[256];
  unsigned a, b, row = SHARED(s + (T < 8 ? T : T * 8));
  asm volatile("ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {%0,%1}, [%2];" : "=r"(a), "=r"(b) : "r"(row));
  //= shared load estimated lanes=16 wavefronts=9 //! warning bank-conflict
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(row), "r"(a));
  //= shared store estimated lanes=8 wavefronts=1
  out[T] = a + b;
}

__global__ void narrowed(float *out) {
  unsigned i;
  asm("cvt.u8.u32 %0, %1;" : "=r"(i) : "r"(T * 257));
  out[i] = 1; //= store estimated sectors=4
}

// All lanes get the same from arithmetic that is not modelled.
__global__ void by_half(float *out, short h) {
  float f;
  asm("{cvt.f32.f16 %0, %1;}" : "=f"(f) : "h"(h));
  if (f != 0)
    out[T] = 1; //= store conditional
}

__global__ void exits(float *out) {
  asm volatile("{.reg .pred p; setp.ne.u32 p, %0, 0; @p exit;}" ::"r"(T));
  out[T * 32] = 1; //= store estimated lanes=1
}

__global__ void by_space(int *p) {
  asm volatile("{.reg .pred g; isspacep.global g, %0; @g red.global.add.u32 [%0], 1;}" ::"l"(p + T));
  //= atomic estimated sectors=4
}

__global__ void listed(float *p, unsigned at, unsigned long descriptor) {
  unsigned v;
  asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], 1, [%0];" ::"r"(at));
  //= shared store unknown //! remark not-analysed ~'st.async'
  asm volatile("multimem.st.relaxed.sys.global.f32 [%0], %1;" ::"l"(p + T), "f"(1.f));
  //= store unknown //! remark not-analysed ~'multimem.st'
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(v) : "r"(at));
  //= load none //! remark not-analysed ~'tcgen05.ld'
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%0, %0}, %1, %1, 1, 1, 1, 0, 0;" : "+r"(v) : "l"(descriptor));
  //= shared load unknown //! remark not-analysed ~'wgmma.mma_async'
  asm volatile("sust.b.2d.b32.trap [%0, {%1, %1}], {%1};" ::"l"(descriptor), "r"(v));
  //= texture store unknown //! remark not-analysed ~'sust'
}

int main() {
  float *a;
  cudaMalloc(&a, 1 << 20);
  copies<<<1, 32>>>((Quad *)a, 0, 20);
  sixteen_rows<<<1, 32>>>((unsigned *)a);
  narrowed<<<1, 32>>>(a);
  exits<<<1, 32>>>(a);
  by_space<<<1, 32>>>((int *)a);
  listed<<<1, 32>>>(a, 0, 0);
}
