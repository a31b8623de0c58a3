// RUN: %expect %s --compiler nvcc -- --extended-lambda
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

struct Column {
  const float *m;
  __device__ float operator()(int i) const { return m[i * 64]; } //! warning uncoalesced ~32 sectors per request where 4
};

void run(float *m, float *out, int n) {
  thrust::counting_iterator<int> first(0);
  thrust::transform(thrust::device, first, first + n, out, Column{m});
  thrust::for_each(thrust::device, first, first + n, [=] __device__(int i) {
    m[i * 64] = 0; //! warning uncoalesced ~store to 'm'
    out[i] = 0;    //= store conditional
  });
}
