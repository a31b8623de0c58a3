// A transpose, before and after. Try: scripts/warplint kernels/transpose.cu --all
#include "buffers.cuh"

// Lanes read along a row, and so write down a column: each takes a sector of its own.
__global__ void naive(float *out, const float *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n)
    out[x * n + y] = in[y * n + x];
}

// A tile in shared memory lets both sides run along rows. Its extra column parts the banks.
__global__ void tiled(float *out, const float *in, int n) {
  __shared__ float tile[32][33];
  int left = blockIdx.x * 32, top = blockIdx.y * 32, lane = threadIdx.x;
  for (int row = threadIdx.y; row < 32; row += blockDim.y)
    if (left + lane < n && top + row < n)
      tile[row][lane] = in[(top + row) * n + left + lane];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += blockDim.y)
    if (top + lane < n && left + row < n)
      out[(left + row) * n + top + lane] = tile[lane][row];
}

int main() {
  const int n = 1024;
  float *in = buffer<float>(), *out = buffer<float>();
  naive<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(out, in, n);
  tiled<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, in, n);
  return finish();
}
