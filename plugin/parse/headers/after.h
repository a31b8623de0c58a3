// Read after Clang's own CUDA headers. Unlike nvcc_compat.h, it is good for analysis only: what
// it defines touches the same memory as nvcc's originals, but does not mean the same.
#pragma clang system_header

// Clang leaves it empty, so `#if __CUDACC__` would not parse.
#undef __CUDACC__
#define __CUDACC__ 1

#undef __managed__
#define __managed__ __device__

// Clang would drop the attribute with its numbers.
#undef __block_size__
#define __WARPLINT_OPEN(...) __VA_ARGS__
#define __block_size__(block, ...)                                                                 \
  __attribute__((annotate("warplint_block_size",                                                   \
                          __WARPLINT_OPEN block __VA_OPT__(, __WARPLINT_OPEN __VA_ARGS__))))

// Such a kernel is launched without a block.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// The order and the scope that follow do not change the access.
#define __nv_atomic_load_n(p, ...) __atomic_load_n(p, 0)
#define __nv_atomic_load(p, result, ...) __atomic_load(p, result, 0)
#define __nv_atomic_store_n(p, value, ...) __atomic_store_n(p, value, 0)
#define __nv_atomic_store(p, value, ...) __atomic_store(p, value, 0)
#define __nv_atomic_exchange_n(p, value, ...) __atomic_exchange_n(p, value, 0)
#define __nv_atomic_exchange(p, value, result, ...) __atomic_exchange(p, value, result, 0)
#define __nv_atomic_compare_exchange_n(p, old, value, ...)                                         \
  __atomic_compare_exchange_n(p, old, value, false, 0, 0)
#define __nv_atomic_compare_exchange(p, old, value, ...)                                           \
  __atomic_compare_exchange(p, old, value, false, 0, 0)
#define __nv_atomic_fetch_add(p, value, ...) __atomic_fetch_add(p, value, 0)
#define __nv_atomic_fetch_sub(p, value, ...) __atomic_fetch_sub(p, value, 0)
#define __nv_atomic_fetch_and(p, value, ...) __atomic_fetch_and(p, value, 0)
#define __nv_atomic_fetch_or(p, value, ...) __atomic_fetch_or(p, value, 0)
#define __nv_atomic_fetch_xor(p, value, ...) __atomic_fetch_xor(p, value, 0)
#define __nv_atomic_fetch_min(p, value, ...) __atomic_fetch_min(p, value, 0)
#define __nv_atomic_fetch_max(p, value, ...) __atomic_fetch_max(p, value, 0)
#define __nv_atomic_add(...) ((void)__nv_atomic_fetch_add(__VA_ARGS__))
#define __nv_atomic_sub(...) ((void)__nv_atomic_fetch_sub(__VA_ARGS__))
#define __nv_atomic_and(...) ((void)__nv_atomic_fetch_and(__VA_ARGS__))
#define __nv_atomic_or(...) ((void)__nv_atomic_fetch_or(__VA_ARGS__))
#define __nv_atomic_xor(...) ((void)__nv_atomic_fetch_xor(__VA_ARGS__))
#define __nv_atomic_min(...) ((void)__nv_atomic_fetch_min(__VA_ARGS__))
#define __nv_atomic_max(...) ((void)__nv_atomic_fetch_max(__VA_ARGS__))
#define __nv_atomic_thread_fence(...) __threadfence()
