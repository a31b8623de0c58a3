// RUN: %expect-machine %s -- -arch=sm_90
#define T threadIdx.x
#define SHARED(p) ((unsigned)__cvta_generic_to_shared(p))

// Two rows of 256 bytes a request. An H100 takes 16 sectors, and 18 where the rows are padded.
__global__ void padded(const float4 *in) {
  __shared__ __align__(128) float4 tile[2][17];
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(SHARED(&tile[T / 16][T % 16])), "l"(in + T / 16 * 128 + T % 16));
  //= load estimated sectors=18 ideal_sectors=16 //! remark misaligned ~swizzle
}

__global__ void bulk(const char *in) {
  __shared__ __align__(128) char s[4096];
  __shared__ long barrier;
  if (T == 0)
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 4096, [%2];" ::"r"(SHARED(s)), "l"(in), "r"(SHARED(&barrier)));
  //= load estimated requests=1 sectors=128 ideal_sectors=128
}

__global__ void bulk_store(char *out, int bytes) {
  __shared__ __align__(128) char s[4096];
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(out), "r"(SHARED(s)), "r"(bytes));
  //= store estimated requests=1 sectors=32
}

int main() {
  char *a;
  cudaMalloc(&a, 1 << 20);
  padded<<<1, 32>>>((float4 *)a);
  bulk<<<1, 32>>>(a);
  bulk_store<<<1, 1>>>(a, 1024);
}
