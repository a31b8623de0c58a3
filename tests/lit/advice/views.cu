// A view's layout is a parameter of its type, so the remedy names that.
// RUN: %expect %s --compiler nvcc
#include <cuda/std/mdspan>

using Extents = cuda::std::dextents<int, 2>;
template <class Layout> using View = cuda::std::mdspan<float, Extents, Layout>;

__global__ void down(View<cuda::std::layout_right> a) {
  a(threadIdx.x, blockIdx.x) = 1;
  //! warning uncoalesced ~the other layout, by exchanging layout_left and layout_right
}
__global__ void down_cured(View<cuda::std::layout_left> a) { a(threadIdx.x, blockIdx.x) = 1; }

// The other layout would only move the waste to the store.
__global__ void both_ways(View<cuda::std::layout_right> a) {
  a(blockIdx.x, threadIdx.x) = a(threadIdx.x, blockIdx.x); //! warning uncoalesced ~!other layout
}

void run(float *data) {
  down<<<64, 64>>>({data, Extents(64, 64)});
  down_cured<<<64, 64>>>({data, Extents(64, 64)});
  both_ways<<<64, 64>>>({data, Extents(64, 64)});
}
