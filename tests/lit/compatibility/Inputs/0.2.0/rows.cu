__device__ float table[1 << 16];
extern "C" __global__ void column(int width) { table[threadIdx.x * width] = 1; }
