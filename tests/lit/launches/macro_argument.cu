// A launch in the argument of a macro keeps its values, though the macro names one that the host's
// compiler defines otherwise, as PyTorch's dispatch does. A macro that itself differs hides them.
// RUN: %warplint %s --code source --compiler nvcc --format json -- %tiny > report.json
// RUN: jq -c '.launches[].block' report.json | FileCheck %s
// CHECK: [256,1,1]
// CHECK-NEXT: [null,

#ifdef __CUDA_ARCH__
#define UNUSED
#define SCALED(n) n
#else
#define UNUSED __attribute__((unused))
#define SCALED(n) 2 * n
#endif
#if defined(__GNUC__) || defined(__clang__)
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#endif
#define CASE(...) { using T UNUSED = float; if (UNLIKELY(!out)) return; __VA_ARGS__(); }
#define DISPATCH(...) CASE(__VA_ARGS__)
#define THREADS(n) SCALED(n)

__global__ void dispatched(float *out) { out[threadIdx.x] = 0; }
__global__ void scaled(float *out) { out[threadIdx.x] = 0; }

void first(float *out) { DISPATCH([&] { dispatched<<<1, 256>>>(out); }) }
void second(float *out) { scaled<<<1, THREADS(64)>>>(out); }
