// Read before Clang's own CUDA headers, in a parse that generates no code for the user.
#pragma clang system_header

// Clang's device-side `new` and `delete` look up malloc and free before Clang has declared them.
// The C++ library must not see ours, so it comes first, in the way that Clang includes it.
#include <__clang_cuda_math_forward_declares.h>
#define __CUDACC__
#include <cstdlib>
#undef __CUDACC__

extern "C" {
__attribute__((device)) void *malloc(__SIZE_TYPE__) __attribute__((nothrow));
__attribute__((device)) void free(void *) __attribute__((nothrow));
}

// The headers of CUDA 13.2 need this, which Clang defines only from 22.1.2 on.
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42
#define _NV_RSQRT_SPECIFIER noexcept(true)
#else
#define _NV_RSQRT_SPECIFIER
#endif

// Lets cooperative groups offer clusters, whose intrinsics Clang has.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
