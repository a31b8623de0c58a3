// A library's kernel is analysed if it runs the user's code, with the values that the functor has.
// RUN: %expect %s --compiler nvcc -- %tiny -isystem %S/Inputs/system -I %S/Inputs/include
// RUN: jq -r '.kernels[] | "\(.line) \(.name)"' report.json | FileCheck %s
#include <algorithms.h>
#include <cute/copy.hpp>

struct Column {
  float *m;
  int step;
  __device__ void operator()(int i) const {
    m[i * step] = 0; //! warning uncoalesced ~store to 'm' takes 32 sectors ~'i' follows threadIdx.x ~'step' (64)
  }
};

// The finding stands here, and not in the header.
__global__ void calls_library(float *p) {
  cute::clear(p, 8); //! warning uncoalesced
}

// A tensor is taken to be contiguous in its last dimension.
__global__ void accessors(at::Accessor<float> x) {
  x[threadIdx.x][blockIdx.x] = 1; //! warning uncoalesced ~store to 'x' ~'x.stride(0)'
  x[blockIdx.x][threadIdx.x] = 2; //= store conditional ~'x.stride(1)' = 1
}

void rows(Kokkos::View<float> a, int n) {
  Kokkos::parallel_for(n, [=] __device__(int i) { a(i, 0) = 0; }); //! warning uncoalesced ~store to 'a' ~'a.stride'
}

void run(float *p, int n) {
  // CHECK: [[@LINE+1]] lib::for_each<Column>
  lib::for_each(n, Column{p, 64});
  int unit = 1;
  // CHECK: [[@LINE+1]] lib::for_each<lambda in run>
  lib::for_each(n, [=] __device__(int i) { p[i * unit] = 0; }); //= store conditional worst.sectors=5
  // Its lanes lie along y.
  // CHECK: [[@LINE+1]] Kokkos::parallel_for<lambda in run>
  Kokkos::parallel_for(n, [=] __device__(int i) { p[i * 8] = 0; }); //! warning uncoalesced ~32 sectors
  // CHECK-NOT: fill
  lib::fill(p);
}
