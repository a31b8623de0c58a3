// Kernels whose threads or records lie the wrong way. Run with: HEIGHT WIDTH
#include "check.cuh"
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

__device__ unsigned global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void axes(float *out, const float *in, int height, int width) {
  if (X < height && Y < width) out[X * width + Y] = 2 * in[X * width + Y];
}

__global__ void product(float *out, const float *in, int n) {
  const int r = blockIdx.x * 32 + threadIdx.x, c = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[r * n + k] * in[n * n + k * n + c];
  out[r * n + c] = sum;
}

__global__ void narrow(float *out, const float *in, int n) { out[Y * n + X] = in[Y * n + X] + 1; }

__global__ void columns(float *out, const float *in, int n) {
  extern __shared__ float column[];
  const int at = (blockIdx.y * 128 + threadIdx.y) * n + X;
  column[threadIdx.y * 2 + threadIdx.x] = in[at];
  __syncthreads();
  out[at] = column[(127 - threadIdx.y) * 2 + threadIdx.x];
}

__global__ void block_columns(float *out, const float *in, int height, int width) {
  for (int r = threadIdx.x; r < height; r += blockDim.x) out[r * width + blockIdx.x] = in[r * width + blockIdx.x] - r;
}

__global__ void column_sums(float *out, const float *in, int height) {
  __shared__ float sums[128];
  float sum = 0;
  for (int r = threadIdx.x; r < height; r += blockDim.x) sum += in[r * 4096 + blockIdx.x];
  sums[threadIdx.x] = sum;
  for (int reach = 64; reach > 0; reach /= 2) {
    __syncthreads();
    if (threadIdx.x < reach) sums[threadIdx.x] += sums[threadIdx.x + reach];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void quotient(float *out, const float *in, int height, int width) {
  int i = global_id();
  if (i >= height * width) return;
  int r = i % height, c = i / height;
  out[r * width + c] = in[r * width + c] + r;
}

__global__ void store_down(float *out, const float *in, int height, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float v = in[y * width + x]; // read along a row
  out[x * height + y] = v * v;
}

template <class T> __global__ void load_down(T *out, const T *in, int height, int width) {
  if (X < width && Y < height) out[Y * width + X] += in[X * height + Y];
}

__global__ void flat_transpose(float *out, const float *in, int height, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < height * width) {
    int r = i / width, c = i % width;
    out[c * height + r] = in[i];
  }
}

__global__ void block_rows(float *out, const float *in, int width) {
  __shared__ float total;
  if (threadIdx.x == 0) total = blockIdx.x;
  __syncthreads();
  for (int r = threadIdx.x; r < 64; r += blockDim.x)
    for (int c = 0; c < width; ++c)
      out[(blockIdx.x * 64 + r) * width + c] = in[(blockIdx.x * 64 + r) * width + c] + total;
}

__global__ void chunks(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 16; ++k) out[i * 16 + k] = 3 * in[i * 16 + k];
}

struct Triple { float x, y, z; };
struct Bytes { unsigned char value[6]; };
template <class T> __global__ void copy(T *out, const T *in, int count) {
  const int i = global_id();
  if (i < count) out[i] = in[i];
}

struct Body { double place[3], speed[3]; };
__device__ void advance(double &place, double speed) { place += 2 * speed; }
__global__ void drift(Body *bodies, int count) {
  for (int i = X; i < count; i += gridDim.x * blockDim.x) {
    Body &body = bodies[i];
    for (int axis = 0; axis < 3; ++axis) advance(body.place[axis], body.speed[axis]);
  }
}

__global__ void powers(float *out, const float *in, int count) {
  int i = X;
  if (i >= count) return;
  float v = in[i];
  for (int k = 0; k < 27; ++k) {
    out[i * 27 + k] = v;
    v = -v + k;
  }
}

__global__ void total(float *out, const float *in, int count) {
  if (X < count) atomicAdd(out, in[X]);
}

__global__ void guarded_atomics(int *out, const float *in, int count) {
  if (X >= count) return;
  for (int k = 0; k < 8; ++k)
    if (in[X] + k > 2) atomicMax(&out[X / 48 * 8 + k], int(X % 1000));
}

int main(int, char **argv) {
  const int height = atoi(argv[1]), width = atoi(argv[2]), count = height * width / 32;
  float *out, *in;
  int *starts;
  cudaMalloc(&out, Words * 4), cudaMalloc(&in, Words * 4), cudaMalloc(&starts, 4 << 20);
  Check check(out, in, starts);
  const dim3 square(16, 16), tiles((width + 15) / 16, (height + 15) / 16);
  axes<<<dim3((height + 31) / 32, (width + 7) / 8), dim3(32, 8)>>>(out, in, height, width);
  check.done("axes");
  product<<<dim3(32, 128), dim3(32, 8)>>>(out, in, 1024);
  check.done("product");
  narrow<<<dim3(2048, 32), dim3(2, 128)>>>(out, in, 4096);
  check.done("narrow");
  columns<<<dim3(2048, 32), dim3(2, 128), 256 * sizeof(float)>>>(out, in, 4096);
  check.done("columns");
  block_columns<<<width, 256>>>(out, in, height, width);
  check.done("block_columns");
  column_sums<<<4096, 128>>>(out, in, height);
  check.done("column_sums");
  quotient<<<(height * width + 255) / 256, 256>>>(out, in, height, width);
  check.done("quotient");
  store_down<<<tiles, square>>>(out, in, height, width);
  check.done("store_down");
  load_down<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(out, in, height, width);
  check.done("load_down");
  flat_transpose<<<(height * width + 255) / 256, 256>>>(out, in, height, width);
  check.done("flat_transpose");
  block_rows<<<height / 64, 64>>>(out, in, width);
  check.done("block_rows");
  chunks<<<count / 128, 128>>>(out, in);
  check.done("chunks");
  copy<<<(4 * count + 255) / 256, 256>>>((Triple *)out, (Triple *)in, 4 * count);
  check.done("copy_triples");
  copy<<<(4 * count + 255) / 256, 256>>>((Bytes *)out, (Bytes *)in, 4 * count);
  check.done("copy_bytes");
  drift<<<1024, 256>>>((Body *)out, 2 * count);
  check.done("drift");
  powers<<<(count + 127) / 128, 128>>>(out, in, count);
  check.done("powers");
  total<<<(count + 255) / 256, 256>>>(out, in, count);
  check.done("total");
  guarded_atomics<<<(count + 255) / 256, 256>>>((int *)out, in, count);
  check.done("guarded_atomics");
}
