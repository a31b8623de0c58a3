// What the lanes of a warp share, for tests that have only tiny_cuda.cuh.
#pragma clang system_header

#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
using size_t = unsigned long;

__device__ inline int __shfl_xor_sync(unsigned mask, int value, int lanes) {
  return __nvvm_shfl_sync_bfly_i32(mask, value, lanes, 31);
}
__device__ inline float __shfl_xor_sync(unsigned mask, float value, int lanes) {
  return __nvvm_shfl_sync_bfly_f32(mask, value, lanes, 31);
}
__device__ inline void __syncwarp(unsigned mask) { __nvvm_bar_warp_sync(mask); }
__device__ inline float atomicAdd(float *address, float value) {
  return __nvvm_atom_add_gen_f(address, value);
}
