// Relocatable code names constants, jump tables and shared arrays by symbols.
// RUN: for number in 86 90 120; do %expect-machine %s -- -arch=sm_$number -rdc=true; done
__constant__ int width, table[64];
extern __constant__ float elsewhere[8];

__global__ void spread(float *out, const float *in) {
  int x = threadIdx.x, y = blockIdx.x;
  float value = in[y * width + x]; //= load conditional
  out[y * width + x * 8] = value;  //! warning uncoalesced ~32 sectors
}

__global__ void lookUp(float *out) {
  int entry = table[threadIdx.x % 4]; //= constant load exact wavefronts=4
  //! warning constant-divergence
  out[threadIdx.x] = entry + elsewhere[2]; //= store exact sectors=4
}

__global__ void choose(float *out, int how) {
  __shared__ float tile[256];
  int x = threadIdx.x;
  tile[x + 7] = x; //= shared store exact wavefronts=1
  __syncthreads();
  switch (how) {
  case 0: out[x] = tile[3]; break;                 //= store exact requests=0
  case 1: atomicAdd(out + x, 3); break;            //= atomic exact requests=0
  case 2: atomicExch(out + x + 32, 4); break;      //= atomic exact requests=0
  case 3: atomicMin((int *)out + x + 1, 5); break; //= atomic exact sectors=5
  case 4: atomicMax((int *)out + x, 6); break;     //= atomic exact requests=0
  case 5: atomicOr((int *)out + x, 7); break;      //= atomic exact requests=0
  case 6: atomicAnd((int *)out + x, 8); break;     //= atomic exact requests=0
  case 7: atomicXor((int *)out + x, 9); break;     //= atomic exact requests=0
  }
}

int main() {
  float *out, *in;
  cudaMalloc(&out, 1 << 24);
  cudaMalloc(&in, 1 << 24);
  spread<<<4096, 256>>>(out, in);
  lookUp<<<1, 32>>>(out);
  choose<<<1, 32>>>(out, 3);
}
