// Each namespace in this folder's files holds two forms of a kernel, the first under OLD, and their
// verdict. `run` launches the form at any size.
#pragma once
#include <cmath>
#include <cstdio>

enum class Fill { Floats, Halves, Integers, Indices, Bounds };

// scripts/equivalence/harness.cuh defines it. Indices are below `limit`, and bounds grow up to it.
void fill(void *buffer, size_t bytes, Fill kind, int limit);

template <class T> T *buffer(size_t count, Fill kind, int limit = 0) {
  T *pointer;
  cudaMalloc(&pointer, count * sizeof(T));
  fill(pointer, count * sizeof(T), kind, limit);
  return pointer;
}

#define FLOATS(count) buffer<float>(count, Fill::Floats)
#define INTEGERS(count) buffer<int>(count, Fill::Integers)
#define HALVES(count) buffer<__half>(count, Fill::Halves)
#define MATRICES FLOATS(rows * width), FLOATS(rows * width), rows, width
#define FLOAT_KERNEL __global__ void kernel(float *out, const float *in, int rows, int width)
#define INTEGER_KERNEL __global__ void kernel(int *out, const int *in, int rows, int width)
#define ALL 0xffffffffu
