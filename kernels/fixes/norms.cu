// The length of each row of a matrix, with a thread for each row.
#include "measure.cuh"

__global__ void norms(float *out, const float *in, int rows, int width) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = 0; k < width; ++k)
    sum += in[row * width + k] * in[row * width + k];
  out[row] = sqrtf(sum);
}

int main() {
  const int rows = 4096, width = 8192;
  float *in = pattern<float>(rows * width), *out = pattern<float>(rows);
  return measure("norms", out, rows * sizeof(float), [&] {
    norms<<<(rows + 255) / 256, 256>>>(out, in, rows, width);
  });
}
