// What the generated programs need beyond tiny_cuda.cuh, while they are fixed.
#pragma clang system_header

#define __align__(bytes) __attribute__((aligned(bytes)))
#include "vectors.cuh"

void fill(void *in, void *out, unsigned long bytes);
void digest(const char *name, const void *out, unsigned long bytes);
