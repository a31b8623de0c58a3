// The shapes of Thrust's, Kokkos's and PyTorch's code, as far as warplint knows them.
namespace lib {
namespace detail {
template <class F> struct Wrapped {
  long padding;
  F f;
};
template <class Op> __global__ void each_kernel(int num_items, Op op) {
  int position = blockIdx.x * blockDim.x + threadIdx.x;
  if (position < num_items)
    op.f(position);
}
template <class T> __global__ void fill_kernel(T *p) { p[threadIdx.x * 32] = 0; }
template <class Op> void dispatch(int n, Op op) { each_kernel<<<(n + 127) / 128, 128>>>(n, op); }
} // namespace detail
template <class F> void for_each(int n, F f) { detail::dispatch(n, detail::Wrapped<F>{0, f}); }
template <class T> void fill(T *p) { detail::fill_kernel<<<1, 32>>>(p); }
} // namespace lib

namespace Kokkos {
struct RangeTraits {};
template <class> struct RangePolicy {
  int m_begin, m_end;
};
template <class T> struct View {
  T *m_data;
  long m_stride;
  __device__ T &operator()(int i, int j) const { return m_data[i * m_stride + j]; }
};
template <class F, class Policy> struct ParallelFor {
  F m_functor;
  Policy m_policy;
};
template <class Driver> __global__ void cuda_parallel_launch_local_memory(Driver driver) {
  int work = driver.m_policy.m_begin + blockIdx.x * blockDim.y + threadIdx.y;
  if (work < driver.m_policy.m_end)
    driver.m_functor(work);
}
template <class F> void parallel_for(int n, const F &f) {
  using Driver = ParallelFor<F, RangePolicy<RangeTraits>>;
  cuda_parallel_launch_local_memory<<<(n + 127) / 128, dim3(1, 128)>>>(Driver{f, {0, n}});
}
} // namespace Kokkos

namespace at {
template <class T, int N> struct GenericPackedTensorAccessorBase {
  T *data_;
  int sizes_[N], strides_[N];
};
template <class T> struct Row {
  T *data_;
  const int *strides_;
  __device__ T &operator[](int i) { return data_[strides_[0] * i]; }
};
template <class T> struct Accessor : GenericPackedTensorAccessorBase<T, 2> {
  __device__ Row<T> operator[](int i) {
    return {this->data_ + this->strides_[0] * i, this->strides_ + 1};
  }
};
} // namespace at
