// Rows that are walked by other loops than a plain `for`. Run with: ROWS LENGTH
#include "check.cuh"
#define ROW (blockIdx.x * blockDim.x + threadIdx.x)

__device__ void operator+=(float4 &a, float4 b) { a.x += b.x, a.y += b.y, a.z += b.z, a.w += b.w; }

__global__ void repeat(float *out, const float *in, int rows, int n) {
  if (ROW >= rows) return;
  float sum = 0;
  int k = 0;
  while (k < n) {
    sum += in[ROW * n + k];
    k++;
  }
  out[ROW] = sum;
}

__global__ void backwards(float *out, const float *in, int rows, int n) {
  if (ROW >= rows) return;
  float most = -9;
  int at = -1;
  for (int k = n - 1; k >= 0; k--)
    if (in[ROW * n + k] > most) most = in[ROW * n + k], at = k;
  out[ROW] = at;
}

__global__ void by_index(float *out, const float *in, int rows, int n) {
  if (ROW >= rows) return;
  const float *row = in + ROW * n;
  int best = 0;
  for (int k = 1; k < n; k++)
    if (row[k] > row[best]) best = k;
  out[ROW] = best;
}

__global__ void vector_sum(float4 *out, const float4 *in, int rows, int n) {
  if (ROW >= rows) return;
  float4 sum = make_float4(1, 2, 3, 4);
  for (int k = 0; k < n; k++) sum += in[ROW * n + k];
  out[ROW] = sum;
}

__global__ void four_sums(float *out, const float *in, int rows, int n) {
  if (ROW >= rows) return;
  float sums[4] = {};
  for (int k = 0; k < n; k++)
    for (int j = 0; j < 4; j++) sums[j] += in[ROW * n + k] * in[j * n + k];
  for (int j = 0; j < 4; j++) out[j * rows + ROW] = sums[j];
}

__global__ void until_end(float *out, const float *in, int count) {
  const int first = ROW * 32;
  for (int k = 0; k < 32; k++) {
    if (first + k >= count) return;
    out[first + k] = 2 * in[first + k];
  }
}

__global__ void two_bounds(float *out, const float *in, int count) {
  const int first = ROW * 16;
  for (int k = 0; k < 16 && first + k < count; k++) out[first + k] = 2 * in[first + k];
}

__global__ void square(float *out, const float *in, int count) {
  if (ROW >= count) return;
  const float *a = in + 9 * ROW;
  float *c = out + 9 * ROW;
  for (int r = 0; r < 3; r++)
    for (int q = 0; q < 3; q++) {
      float sum = 0;
      for (int k = 0; k < 3; k++) sum += a[r * 3 + k] * a[k * 3 + q];
      c[r * 3 + q] = sum;
    }
}

int main(int, char **argv) {
  const int rows = atoi(argv[1]), n = atoi(argv[2]), count = rows * n, blocks = (rows + 127) / 128;
  float *out, *in;
  int *starts;
  cudaMalloc(&out, Words * 4), cudaMalloc(&in, Words * 4), cudaMalloc(&starts, 4 << 20);
  Check check(out, in, starts);
  repeat<<<blocks, 128>>>(out, in, rows, n);
  check.done("repeat");
  backwards<<<blocks, 128>>>(out, in, rows, n);
  check.done("backwards");
  by_index<<<blocks, 128>>>(out, in, rows, n);
  check.done("by_index");
  vector_sum<<<blocks, 128>>>((float4 *)out, (float4 *)in, rows, n / 4);
  check.done("vector_sum");
  four_sums<<<blocks, 128>>>(out, in, rows, n);
  check.done("four_sums");
  until_end<<<(count + 4095) / 4096, 128>>>(out, in, count);
  check.done("until_end");
  two_bounds<<<(count + 2047) / 2048, 128>>>(out, in, count);
  check.done("two_bounds");
  square<<<(count / 9 + 127) / 128, 128>>>(out, in, count / 9);
  check.done("square");
}
