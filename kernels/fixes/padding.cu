// A tiled transpose that reads its tile by columns. The fix pads the rows.
#include "measure.cuh"

__global__ void transpose(float *out, const float *in, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = in[(y + row) * n + x + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    out[(x + row) * n + y + threadIdx.x] = tile[threadIdx.x][row];
}

int main() {
  const int n = 4096;
  float *in = pattern<float>(n * n), *out = pattern<float>(n * n);
  return measure("transpose", out, n * n * sizeof(float),
                 [&] { transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, in, n); });
}
