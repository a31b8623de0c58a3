// What the lanes of a warp share, for tests that have only tiny_cuda.cuh.
#pragma clang system_header

#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
using size_t = unsigned long;

template <class T> __device__ T __shfl_xor_sync(unsigned mask, T value, int lanes) {
  return __builtin_bit_cast(T, __nvvm_shfl_sync_bfly_i32(mask, __builtin_bit_cast(int, value), lanes, 31));
}
__device__ inline int __shfl_sync(unsigned mask, int value, int lane) {
  return __nvvm_shfl_sync_idx_i32(mask, value, lane, 31);
}
__device__ inline size_t __shfl_sync(unsigned mask, size_t value, int lane) {
  return size_t(__shfl_sync(mask, int(value >> 32), lane)) << 32 | unsigned(__shfl_sync(mask, int(value), lane));
}
__device__ inline float __shfl_sync(unsigned mask, float value, int lane) {
  return __nvvm_shfl_sync_idx_f32(mask, value, lane, 31);
}
__device__ inline unsigned __activemask() { return __nvvm_activemask(); }
__device__ inline int __all_sync(unsigned mask, int holds) { return __nvvm_vote_all_sync(mask, holds); }
__device__ inline void __syncwarp(unsigned mask) { __nvvm_bar_warp_sync(mask); }
__device__ inline int __ffs(int bits) { return __builtin_ffs(bits); }
__device__ inline int __clz(int bits) { return __builtin_clzg(unsigned(bits), 32); }
__device__ inline int max(int a, int b) { return __builtin_elementwise_max(a, b); }
__device__ inline float fmaxf(float a, float b) { return __builtin_fmaxf(a, b); }
__device__ inline float atomicAdd(float *address, float value) { return __nvvm_atom_add_gen_f(address, value); }
__device__ inline int atomicMax(int *address, int value) { return __nvvm_atom_max_gen_i(address, value); }
