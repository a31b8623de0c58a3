// What is unknown of a launch is chosen once, so that its grid and its arguments agree.
//
// RUN: %exits 1 %warplint %s --code source --arch sm_90 --all --min-gain 1 -- %tiny | FileCheck %s
// RUN: %exits 1 %warplint %s --code source --arch sm_90 --all --arg n=1024 --arg side=64 -- %tiny \
// RUN:   | FileCheck %s --check-prefix GIVEN
// RUN: %exits 1 %warplint %s --code source --arch sm_90 --kernel product --kernel backward --format json -- %tiny \
// RUN:   | FileCheck %s --check-prefix JSON

// At 4,096 the product would make 2^32 requests.
// CHECK-LABEL: product (
// CHECK-NEXT: assuming 'n' = 1024
// CHECK-NEXT: assuming a grid of 32x32 blocks
// GIVEN: product ({{.*}}): grid 32x32, block 32x32, from the command line
// JSON: "sizes":[{"key":"multiply/size","value":1024}
__global__ void product(const float *a, const float *b, float *c, int n) {
  int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 32 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
void multiply(float *a, float *b, float *c, int size) {
  product<<<dim3(size / 32, size / 32), dim3(32, 32)>>>(a, b, c, size);
}

// A bound is as large as the grid's threads, whichever way the code puts it.
// CHECK-LABEL: backward (
// CHECK-NEXT: assuming 'count' = 1048576
// CHECK: last {{.*}} 32/4 sectors
__global__ void backward(const int *last, float *out, int count) {
  int pixel = blockIdx.x * 256 + threadIdx.x;
  bool isOutside = pixel >= count;
  int stop = isOutside ? 0 : last[pixel * 64];
  __syncthreads();
  for (int j = 0; !isOutside && j < 4; j++) out[j * 256 + threadIdx.x] += stop;
}
void runBackward(int *last, float *out, int count) { backward<<<4096, 256>>>(last, out, count); }

// Without a launch, the grid covers a bound that is given.
// GIVEN-LABEL: unlaunched (
// GIVEN: assuming a grid of 4 blocks
__global__ void unlaunched(float *out, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) out[i] = 0;
}

// A radius and the ratios of a coarser mesh stay small.
// CHECK-LABEL: blur (
// CHECK-NEXT: assuming 'radius' = 4
__global__ void blur(const float *in, float *out, int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = -radius; k <= radius; ++k) out[i] += in[i + k];
}

// CHECK-LABEL: coarsen (
// CHECK-DAG: assuming 'rx' = 4
// CHECK-DAG: assuming 'rz' = 4
// CHECK-DAG: assuming 'side' = 256
// CHECK: assuming a grid of 65536 blocks
// A variable of the host code can be given too.
// GIVEN: coarsen ({{.*}}): grid 1024, block 256
__global__ void coarsen(const double *fine, double *coarse, int rx, int ry, int rz) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (int c = 0; c < rz; c++)
    for (int b = 0; b < ry; b++)
      for (int a = 0; a < rx; a++) sum += fine[cell * rx + a + b * 1024 + c * 65536];
  coarse[cell] = sum;
}
void runCoarsen(double *fine, double *coarse, int side, int rx, int ry, int rz) {
  coarsen<<<side * side * side / 256, 256>>>(fine, coarse, rx, ry, rz);
}

// A loop over the cells of a box, in the manner of AMReX.
// CHECK-LABEL: entry<lambda in average> (
// CHECK-DAG: assuming 'nx' = 256
// CHECK-DAG: assuming 'fine.row' =
// CHECK: fine global load
struct Field {
  double *p;
  long row;
  __device__ double &operator()(int i, int j) const { return p[i + j * row]; }
};
template <class F> __global__ void entry(F f) { f(); }
template <class F> void forEachCell(int nx, int ny, int nz, F body) {
  entry<<<(nx * ny * nz + 255) / 256, 256>>>([=] __device__() {
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell < nx * ny * nz) body(cell % nx, cell / nx);
  });
}
void average(Field coarse, Field fine, int nx, int ny, int nz) {
  forEachCell(nx, ny, nz, [=] __device__(int i, int j) { coarse(i, j) = fine(i, j); });
}

// A finding states each assumption once.
// CHECK: note: launched here with 256 threads a block; this assumes {{.*}}'side' = 256
// CHECK: note: {{.*}}the kernel takes
// CHECK-NOT: 'side'
