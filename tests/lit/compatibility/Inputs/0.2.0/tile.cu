__global__ void transpose(float *out, const float *in, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * n + x + threadIdx.x];
  __syncthreads();
  out[(x + threadIdx.y) * n + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 4 << 24);
  cudaMalloc(&out, 4 << 24);
  transpose<<<dim3(128, 128), dim3(32, 32)>>>(out, in, 4096);
}
