// A shared address has its block's rank in the top byte. Other uses of that byte are not addresses.
// RUN: %expect-machine %s -- -arch=sm_90

__device__ unsigned topByte() {
  unsigned rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank << 24;
}

// Block 0 takes 1 sector, and block 1 takes 32.
__global__ void __cluster_dims__(2, 1, 1) spread(char *p) {
  p[(size_t)topByte() * threadIdx.x + threadIdx.x] = 0; //= store exact sectors=33
  //! warning uncoalesced
}

__global__ void __cluster_dims__(1, 4, 1) condition(float *p) {
  if (topByte() + threadIdx.x > 100)
    p[threadIdx.x] = 0; //= store exact requests=3
}

// A launch may choose the clusters of this one, which changes no bank.
__global__ void undeclared(float *p) {
  __shared__ float tile[64];
  tile[threadIdx.x] = 1; //= shared store exact wavefronts=1
  __syncthreads();
  if (topByte() + threadIdx.x > 100)
    p[threadIdx.x] = tile[threadIdx.x + 1]; //= store conditional ~SR_CgaCtaId
}

// Addresses that are compared and subtracted have the same rank.
__global__ void walk(float *p, int n) {
  __shared__ float tile[1024];
#pragma unroll 1
  for (volatile float *at = tile + threadIdx.x; at < tile + n; at += 32) {
    *at = 1;          //= shared store exact wavefronts=8
    p[at - tile] = 2; //= store exact sectors=32
  }
}

// A generic address may lead into shared memory, where the rank does not matter either.
__global__ void either(float *p, int isShared) {
  __shared__ float tile[64];
  volatile float *to = isShared ? tile : p;
  to[threadIdx.x + 1] = 1; //= shared store exact wavefronts=1 //= store exact sectors=5
}

int main() {
  float *p;
  cudaMalloc(&p, 1 << 30);
  spread<<<2, 32>>>((char *)p);
  condition<<<dim3(1, 4), 32>>>(p);
  undeclared<<<1, 32>>>(p);
  walk<<<1, 32>>>(p, 256);
  either<<<1, 32>>>(p, 0);
  either<<<1, 32>>>(p, 1);
}
