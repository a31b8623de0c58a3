// Totals stay exact however large the launch. The figures are worked out in the comments.
// RUN: %expect %s --compiler nvcc -- %tiny

// A row has 501 warps, the last with one lane. Row y starts y % 8 floats into a sector, so in 14,000
// rows each of the 500 full warps takes five sectors: 16,001 * 2,001 + 14,000 * 500.
__global__ void transpose(float *out, const float *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) {
    float v = in[y * n + x]; //= load estimated requests=8'016'501 sectors=39'018'001
    out[x * n + y] = v;      //= store estimated sectors=256'032'001 ideal_sectors=32'018'001
    //! warning uncoalesced
  }
}

// 2^19 warps make 2^12 iterations.
__global__ void product(float *c, const float *a, const float *b, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    float left = a[row * n + k];     //= load estimated requests=2'147'483'648 sectors=2'147'483'648
    sum += left * b[k * n + column]; //= load estimated requests=2'147'483'648 sectors=8'589'934'592
  }
  c[row * n + column] = sum;
}

// 2^28 requests of four sectors.
__global__ void grid_stride(float *out, unsigned long n) {
  unsigned long step = (unsigned long)gridDim.x * blockDim.x;
  for (unsigned long i = (unsigned long)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
    out[i] = 1; //= store estimated requests=268'435'456 sectors=1'073'741'824
}

// One iteration in eight starts at a sector: 2^27 * (4 + 7 * 5).
__global__ void long_loop(volatile float *out, int n) {
  for (int k = 0; k < n; ++k)
    out[(long)k + threadIdx.x] = 1; //= store estimated requests=1'073'741'824 sectors=5'234'491'392
}

// The remainder repeats every three iterations, with 4, 5 and 5 sectors: 14 * 10^8.
__global__ void periodic(volatile float *out, int n) {
  for (int k = 0; k < n; ++k)
    out[k % 3 + threadIdx.x] = 1; //= store estimated sectors=1'400'000'000
}

// A row is 24 whole warps: 3 * 2^20 * 8 requests.
__global__ void unflatten(float *out, int columns, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i / columns * pitch + i % columns] = 1; //= store estimated requests=25'165'824 sectors=100'663'296
}

// No two warps are alike, so some stand for the others.
__global__ void scrambled(float *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i * i % 1000003] = 1; //= store estimated totals=some ~sampled //! warning uncoalesced
}

__global__ void too_many(volatile float *out, long n) {
  for (long k = 0; k < n; ++k)
    out[threadIdx.x] = 1; //= store estimated totals=none ~pass 2^62
}

int main() {
  float *a, *b, *c;
  cudaMalloc(&a, 1 << 30), cudaMalloc(&b, 1 << 30), cudaMalloc(&c, 1 << 30);
  transpose<<<dim3(501, 2001), dim3(32, 8)>>>(a, b, 16001);
  product<<<dim3(128, 512), dim3(32, 8)>>>(c, a, b, 4096);
  grid_stride<<<1000, 256>>>(a, 1UL << 33);
  long_loop<<<1, 32>>>(a, 1 << 30);
  periodic<<<1, 32>>>(a, 300'000'000);
  unflatten<<<3 << 20, 256>>>(a, 768, 1024);
  scrambled<<<1 << 20, 256>>>(a);
  too_many<<<dim3(1 << 30, 1 << 15), 1024>>>(a, 1L << 40);
}
