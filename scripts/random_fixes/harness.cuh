// The input of the generated programs, and a line for each kernel's output.
#include <cstdint>
#include <cstdio>

static float staging[1 << 15];

inline void fill(void *in, void *out, size_t bytes) {
  for (size_t i = 0; i < bytes / sizeof(float); ++i)
    staging[i] = static_cast<float>(i * 2654435761u % 100003) / 7;
  cudaMemcpy(in, staging, bytes, cudaMemcpyDefault);
  cudaMemcpy(out, staging, bytes, cudaMemcpyDefault);
}

inline void digest(const char *name, const void *out, size_t bytes) {
  cudaMemcpy(staging, out, bytes, cudaMemcpyDefault);
  uint64_t hash = 14695981039346656037u;
  for (size_t i = 0; i < bytes; ++i)
    hash = (hash ^ reinterpret_cast<const unsigned char *>(staging)[i]) * 1099511628211u;
  std::printf("%s %016llx %d\n", name, static_cast<unsigned long long>(hash),
              static_cast<int>(cudaGetLastError()));
}
