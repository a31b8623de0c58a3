// An edit to data also reaches other instantiations and kernels, which have a say in the remedy.
// RUN: %expect %s --compiler nvcc -- %tiny
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define T threadIdx.x

// A padding that is right for one instantiation would misalign the vectors of the other.
struct alignas(16) Quad { float x, y, z, w; };
template <bool Wide> __global__ void filled(float *out) {
  __shared__ __attribute__((aligned(16))) float tile[32][32];
  if (Wide)
    *(Quad *)&tile[T / 8][T % 8 * 4] = ((Quad *)out)[T];
  else
    tile[T][0] = out[T]; //! warning bank-conflict ~!pad ~!swizzle
  __syncthreads();
  out[T] = tile[blockIdx.x][T];
}

// With rows of 33, the lanes of an antidiagonal all lie in one bank.
template <bool Slanted> __global__ void slanted(float *out) {
  __shared__ float tile[32][32];
  tile[blockIdx.x][T] = out[T];
  __syncthreads();
  if (Slanted)
    out[T] = tile[T][31 - T];
  else
    out[T] = tile[T][blockIdx.x];
  //! warning bank-conflict ~from 32 to 33 ~of 'slanted<true>', the load from 'tile' on line 24 then takes 32 wavefronts
}

// One half-empty warp keeps the other instantiation's mean just short of the threshold.
template <bool Slanted> __global__ void nearly(float *out) {
  __shared__ float tile[32][32];
  tile[blockIdx.x % 32][T] = out[T];
  __syncthreads();
  if (!Slanted)
    out[T] = tile[T][0]; //! warning bank-conflict ~from 32 to 33 ~of 'nearly<true>'
  else if (blockIdx.x > 0 || T < 16)
    out[T] = tile[T / 16 * 16][T / 16 * 16 + T % 16];
}

// One more element suits both types.
template <class Value> __global__ void typed(Value *out) {
  __shared__ Value tile[32][32];
  tile[blockIdx.x][T] = out[T];
  __syncthreads();
  out[T] = tile[T][blockIdx.x]; //! warning bank-conflict ~from 32 to 33 ~!but
}

__global__ void beside_dynamic(float *out) {
  extern __shared__ float rest[];
  __shared__ float tile[32][32];
  rest[T] = tile[blockIdx.x][T] = out[T];
  __syncthreads();
  out[T] = tile[T][0] + rest[T ^ 1]; //! warning bank-conflict ~128 more bytes fit beside the launch's
}

// In arrays of their own, the fields of a body would cost `gather` a sector each.
struct alignas(16) Body { float x, y, z, mass; };
__global__ void clear(Body *bodies) {
  bodies[I].mass = 0; //! warning uncoalesced ~array of 'Body' ~!struct of arrays
}
__global__ void gather(float *out, const Body *bodies, const int *picks) {
  Body body = bodies[picks[I]]; //! remark data-dependent
  out[I] = body.x * body.y * body.z * body.mass;
}
struct alignas(16) Loner { float x, y, z, mass; };
__global__ void clear_alone(Loner *loners) {
  loners[I].mass = 0; //! warning uncoalesced ~struct of arrays
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20), cudaMalloc(&b, 1 << 20);
  filled<false><<<2, 32>>>(a), filled<true><<<2, 32>>>(a);
  slanted<false><<<2, 32>>>(a), slanted<true><<<2, 32>>>(a);
  nearly<false><<<64, 32>>>(a), nearly<true><<<64, 32>>>(a);
  typed<<<2, 32>>>(a), typed<<<2, 32>>>((short *)a);
  beside_dynamic<<<2, 32, 44 << 10>>>(a);
  clear<<<2, 32>>>((Body *)a);
  gather<<<2, 32>>>(b, (Body *)a, (int *)b);
  clear_alone<<<2, 32>>>((Loner *)a);
}
