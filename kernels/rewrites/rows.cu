// Kernels in which each thread walks a row. Run with: ROWS WIDTH
#include "check.cuh"
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define AT(r, c) ((r) * width + (c))
#define BLOCK 128

__global__ void dot(float *out, const float *in, int rows, int width) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = 0; k < width; ++k)
    sum += in[row * width + k] * in[k]; // the first row holds the weights
  out[row] = sum;
}

__global__ void biased(float *out, const float *in, int rows, int width) {
  for (int row = GID; row < rows; row += gridDim.x * blockDim.x) {
    float sum = in[row], squares = 0;
    for (int k = 1; k <= width - 1; k++) {
      float v = in[AT(row, k)];
      sum = sum + v;
      squares = fmaf(v, v, squares);
    }
    out[2 * row] = sum;
    out[2 * row + 1] = squares;
  }
}

__global__ void first_largest(int *out, const float *in, int rows, int width) {
  const int row = threadIdx.x + BLOCK * blockIdx.x;
  if (row < rows) {
    float best = -100;
    int where = -1;
    for (int k = 0; k < width; k++) {
      float v = in[row * width + k];
      if (v > best) {
        best = v;
        where = k;
      }
    }
    out[row] = where;
  }
}

__global__ void last_least(float *out, const float *in, int rows, int width) {
  int tx = threadIdx.x, bx = blockIdx.x;
  int row = bx * blockDim.x + tx;
  if (row >= rows) return;
  float least = in[row * width], label = 0;
  for (int k = 0; k < width; k++)
    if (in[row * width + k] <= least) least = in[row * width + k], label = in[k] + k;
  out[row] = least + 16 * label;
}

template <class T> __global__ void normalise(T *out, const T *in, int rows, int width) {
  size_t row = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (row < rows) {
    const T *from = in + row * width;
    T *to = out + row * width;
    T top = from[0];
    for (int k = 0; k < width; k++) top = max(top, from[k]);
    T total = 0;
#pragma unroll 4
    for (int k = 0; k < width; k++) {
      to[k] = top - from[k];
      total += to[k];
    }
    for (int k = 0; k < width; k++) to[k] += total;
  }
}

__global__ void in_memory(float *out, const float *in, int rows, int width)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	if (i < rows)
	{
		out[i] = 0;
		int j;
		for (j = 0; j < width; j++)
		{
			out[i] += in[i * width + j] * in[j];
		}
		out[i] = 2 * out[i];
	}
}

__global__ void runs(float *out, const float *in, const int *starts, int rows) {
  int row = GID;
  if (row >= rows) return;
  float sum = 0;
  for (int at = starts[row]; at < starts[row + 1]; ++at) sum += in[at];
  atomicAdd(&out[row % 64], sum);
}

__global__ void fill(float *out, int rows, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= rows || y >= 3) return;
  for (int a = 0; a < height; ++a)
    for (int b = 0; b < 4; ++b)
      for (int c = 0; c < depth; ++c) {
        // Any function of the indices.
        out[c + depth * (b + 4 * (a + height * (x + rows * y)))] = a - b + c * x + y;
      }
}

__device__ int count_positive(const float *values, int count) {
  int positive = 0;
  for (int k = 0; k < count; ++k)
    if (values[k] > 0) ++positive;
  return positive;
}
__global__ void through_helper(int *out, const float *in, int rows, int width) {
  int row = GID;
  if (row < rows) out[row] = count_positive(in + row * width, width);
}

__global__ void by_block(float *out, const float *in, int width) {
  int batch = blockIdx.x, head = threadIdx.x;
  const float *row = in + (batch * 64 + head) * width;
  float low = 0;
  for (int k = 0; k < width; ++k) low = fminf(low, row[k] * batch);
  out[head * gridDim.x + batch] = low;
}

__global__ void shifted(float *out, const float *in, int rows, int width) {
  int row = GID;
  if (row >= rows) return;
  for (int k = 0; k < width; ++k) out[AT(row, k)] = in[AT(row, k)] + 1;
  out[AT(row, 0)] = out[AT(row, width - 1)];
}

__global__ void running(float *out, const float *in, int rows, int width) {
  int row = GID;
  if (row >= rows) return;
  float sum = 0;
  for (int k = 0; k < width; ++k) {
    sum += in[row * width + k];
    out[row * width + k] = sum;
  }
}

__global__ void product(float *out, const float *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[y * n + k] * in[n * n + x * n + k];
    out[y * n + x] = sum;
  }
}

template <class T> __host__ __device__ inline T row_length(const T *values, int count) {
  T squares = 0;
  for (int k = 0; k < count; ++k) squares += values[k] * values[k];
  return squares;
}
#define LAUNCH(kernel, count, ...) kernel<<<((count) + 199) / 200, 200>>>(__VA_ARGS__); kernel<<<((count) + 255) / 256, 256>>>(__VA_ARGS__)
__global__ void out_of_reach(float *out, const float *in, int rows, int width) {
  int row = GID;
  if (row >= rows) return;
  out[row] += row_length(in + row * width, width);
}

int main(int, char **argv) {
  const int rows = atoi(argv[1]), width = atoi(argv[2]);
  float *out, *in;
  int *starts;
  cudaMalloc(&out, Words * 4), cudaMalloc(&in, Words * 4), cudaMalloc(&starts, 4 << 20);
  Check check(out, in, starts);
  const int blocks = (rows + BLOCK - 1) / BLOCK;
  dot<<<(rows + 255) / 256, 256>>>(out, in, rows, width);
  check.done("dot");
  biased<<<64, 256>>>(out, in, rows, width);
  check.done("biased");
  first_largest<<<blocks, BLOCK>>>((int *)out, in, rows, width);
  check.done("first_largest");
  last_least<<<(rows + 99) / 100, 100>>>(out, in, rows, width);
  check.done("last_least");
  dim3 grid(blocks), block(BLOCK);
  normalise<<<grid, block>>>(out, in, rows, width);
  check.done("normalise_float");
  normalise<<<grid, block>>>((int *)out, (int *)in, rows, width);
  check.done("normalise_int");
  in_memory<<<grid, block>>>(out, in, rows, width);
  check.done("in_memory");
  runs<<<(rows + 255) / 256, 256>>>(out, in, starts, rows);
  check.done("runs");
  fill<<<dim3((rows + 7) / 8, 1), dim3(8, 4)>>>(out, rows, width % 8 + 7, 5);
  check.done("fill");
  through_helper<<<(rows + 255) / 256, 256>>>((int *)out, in, rows, width);
  check.done("through_helper");
  by_block<<<rows / 64, 64>>>(out, in, width);
  check.done("by_block");
  shifted<<<(rows + 255) / 256, 256>>>(out, in, rows, width);
  check.done("shifted");
  running<<<(rows + 127) / 128, 128>>>(out, in, rows, width);
  check.done("running");
  product<<<dim3((width + 15) / 16, (width + 15) / 16), dim3(16, 16)>>>(out, in, width);
  check.done("product");
  LAUNCH(out_of_reach, rows, out, in, rows, width);
  check.done("out_of_reach");
}
