// RUN: %expect %s --compiler nvcc -- %tiny
#define T threadIdx.x
#define SHARED(p) ((unsigned)(unsigned long)(p))
struct alignas(16) Quad { float x, y, z, w; };
#define FETCH(to, from) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(SHARED(to)), "l"(from))

// Two rows of 256 bytes a request. An H100 takes 16 sectors, and 18 where the rows are padded.
__global__ void tiles(const Quad *in) {
  __shared__ Quad plain[16][16], padded[16][17];
  for (int row = T / 16; row < 16; row += 2) {
    const Quad *from = in + row * 128 + T % 16;
    FETCH(&plain[row][T % 16], from);           //= load estimated requests=8 sectors=128
    FETCH(&plain[row][T % 16 ^ row % 8], from); //= load estimated sectors=128
    FETCH(&padded[row][T % 16], from);          //= load estimated sectors=144 ideal_sectors=128
    //! remark misaligned ~18 sectors per request where 16 ~swizzle
  }
}

// The destination's alignment changes from one iteration to the next.
__global__ void shifting(const Quad *in) {
  __shared__ Quad s[64];
#pragma unroll 1
  for (int k = 0; k < 10; ++k)
    FETCH(s + k + T, in + T); //= load estimated sectors=180 //! remark misaligned
}

__global__ void bulk(const char *in, char *out, int bytes) {
  __shared__ alignas(128) char s[4096];
  __shared__ long barrier;
  if (T == 0) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 4096, [%2];" ::"r"(SHARED(s)), "l"(in), "r"(SHARED(&barrier)));
    //= load estimated requests=1 sectors=128 ideal_sectors=128
  }
  if (T < 2)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(out + T * 4096), "r"(SHARED(s)), "r"(bytes << T));
  //= store estimated requests=2 sectors=96
}

#define TENSOR(to, barrier) asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];" ::"r"(to), "l"(map), "r"(barrier))

__global__ void tensors(const void *map, unsigned elsewhere) {
  __shared__ alignas(128) char a[2][4096], b[2][2048], c[1024];
  __shared__ long barrier;
  if (T != 0)
    return;
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(SHARED(&barrier)), "r"(6144));
  TENSOR(SHARED(a[1]), SHARED(&barrier)); //= load estimated sectors=128
  TENSOR(SHARED(b[1]), SHARED(&barrier)); //= load estimated sectors=64
  TENSOR(elsewhere, elsewhere + 8);       //= load unknown ~tensor map
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, 0}], [%1];" ::"l"(map), "r"(SHARED(c)));
  //= store estimated sectors=32
}

int main() {
  char *a;
  cudaMalloc(&a, 1 << 20);
  tiles<<<1, 32>>>((Quad *)a);
  shifting<<<1, 32>>>((Quad *)a);
  bulk<<<1, 32>>>(a, a, 1024);
  tensors<<<1, 32>>>(a, 0);
}
