// A kernel of CUB has chosen how it loads, and the user cannot change that.
// RUN: %expect %s --compiler nvcc
#include <cub/device/device_select.cuh>
#include <thrust/iterator/transform_iterator.h>

struct Positive {
  __device__ bool operator()(const float &x) const { return x > 0; } //! warning uncoalesced ~!BlockLoad
};

void run(void *storage, size_t bytes, float *in, float *out, int *count) {
  auto flags = thrust::make_transform_iterator(in, Positive{});
  cub::DeviceSelect::Flagged(storage, bytes, in, flags, out, count, 1 << 20);
}
