namespace cute {
__device__ inline void clear(float *p, int step) {
  for (int k = 0; k < 2; ++k)
    p[threadIdx.x * step + k * 4096] = 0;
}
} // namespace cute
