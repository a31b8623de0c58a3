// A cause names the variable that parts the lanes, as the source spells it.
// RUN: %expect %s --compiler nvcc -- %tiny

__global__ void similar(float *out) {
  int row = threadIdx.x, row99 = threadIdx.x * 32;
  out[row99] = row; //! warning uncoalesced ~threadIdx.x is multiplied by 32 in 'row99' ~!'row'
}

// These are also the names that Clang gives to its own blocks and values.
__global__ void clashing(float *out, int entry, int call1) {
  int mul = blockIdx.x * 32 + threadIdx.x;
  out[mul * entry + call1] = 1;
  //! warning uncoalesced ~'mul' follows threadIdx.x and is multiplied by 'entry' (64)
}

__global__ void chosen(float *out, const float *x, bool last, int channels, int pixels) {
  out[threadIdx.x] = x[last ? threadIdx.x * channels + blockIdx.x : blockIdx.x * pixels + threadIdx.x];
  //! warning uncoalesced ~multiplied by 'channels' (64) ~!'pixels'
}

struct Shape { char tag; int rows, columns; };
__device__ int at(int r, int c, const Shape &shape) { return r * shape.columns + c; }
__global__ void helped(float *out, Shape shape) {
  int item = threadIdx.x;
  out[at(item, blockIdx.x, shape)] = 1;
  //! warning uncoalesced ~'item' follows threadIdx.x and is multiplied by 'shape.columns' (48)
}

// Only the remainder parts neighbours, though the quotient has the larger factor.
__global__ void decomposed(float *out, int plane, int step) {
  int i = blockIdx.x * 32 + threadIdx.x;
  out[i / 64 * plane + i % 64 * step] = 1; //! warning uncoalesced ~'i % 64' ~'step' (8) ~!'plane'
}

// A stride in bytes is that of the elements, unless the address also counts elements.
__global__ void byte_strides(const char *x, char *y, long sx, long sy) {
  long i = blockIdx.x * blockDim.x + threadIdx.x;
  *(double *)(y + i * sy) = *(const float *)(x + i * sx);
  //= load conditional worst.sectors=32 ~'sx' = 4 //= store conditional ~'sy' = 8
}
__global__ void byte_runs(char *y, long step, long pitch) {
  float *run = (float *)(y + 16 * threadIdx.x * step + blockIdx.x * pitch);
  for (int k = 0; k < 16; ++k)
    run[k] = k; //! warning uncoalesced ~64 bytes apart ~'step' = 4 ~!transposed
}
__global__ void byte_pitch(char *y, long pitch) {
  ((float *)(y + threadIdx.x * pitch))[threadIdx.y] = 1; //! warning uncoalesced ~'pitch' = 1024
}

// Only a factor of 2 stands in the definition of `row`.
__global__ void twice_scaled(float *out) {
  int row = 2 * threadIdx.x;
  out[row * 16] = 1; //! warning uncoalesced ~threadIdx.x is multiplied by 32 by way of 'row'
}

int main() {
  float *a;
  cudaMalloc(&a, 1 << 24);
  similar<<<1, 32>>>(a);
  twice_scaled<<<1, 32>>>(a);
  clashing<<<2, 32>>>(a, 64, 1);
  chosen<<<64, 256>>>(a, a, true, 64, 256);
  helped<<<48, 32>>>(a, Shape{0, 32, 48});
  decomposed<<<4, 32>>>(a, 4096, 8);
}
