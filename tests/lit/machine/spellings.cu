// What nvcc accepts or spells otherwise than Clang keeps its names and launches.
// RUN: %warplint %s --exit-zero --format json -o report.json -- -arch=sm_90 --extended-lambda
// RUN: jq -e '.problems == [] and [.kernels[].code] == [range(8) | "machine"]' report.json
// RUN: jq -e '[.accesses[] | select(.space == "global") | [.array, .certainty, .totals.sectors]] | sort == \
// RUN:   [["data", "exact", 2], ["data", "exact", 8], ["data", "exact", 16], ["out", "exact", 4], ["out", "exact", 8], \
// RUN:    ["out", "exact", 12], ["out", "exact", 16], ["staged", "exact", 4]]' report.json
// RUN: jq -e '[.accesses[] | select(.space == "shared").array] | all(test("stage"))' report.json
#include <type_traits>

template <int C> __global__ void spread(float *out) { out[threadIdx.x * C] = 1; }

struct Stage {
  float a[32];
};
__global__ void spill(float *staged) {
  extern __shared__ Stage stage;
  stage.a[threadIdx.x] = threadIdx.x;
  __syncthreads();
  staged[threadIdx.x] = stage.a[31 - threadIdx.x];
}

// The return type is in the lambda's mangled name, where the two compilers write it differently.
namespace mesh {
template <class F, class = void> struct Runnable : std::true_type {};
template <class F> __global__ void entry(F f) { f(); }
template <class F> std::enable_if_t<Runnable<F>::value> forEach(const F &body) {
  entry<<<1, 32>>>([=] __device__() { body(threadIdx.x); });
}
} // namespace mesh
template <class T> void clear(T *data) {
  mesh::forEach([=] __device__(int i) { data[i * 2] = 0; });
}

#define SHAPE(grid, block) << <grid, block>> >
template <class T> int lanes() { return 32; }

int main() {
  float *p;
  cudaMalloc(&p, 1 << 20);
  spread<1> << <1, 32 >> > (p);
  spread<2> << <1, lanes<std::decay<std::decay<int> > >() >> > (p);
  spread<3> SHAPE(1, 32)(p);
  spread<4><<<{1, 1}, 64 >> 1>> >(p);
  spill<<<1, 32, sizeof(Stage)>>>(p);
  clear(p), clear((char *)p), clear((double *)p);
}
