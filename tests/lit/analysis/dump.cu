// RUN: %warplint %s --code source --dump-ir -- %tiny 2>&1 | FileCheck %s
__global__ void fill(float *out) { out[threadIdx.x] = 0; }
// CHECK: ; site 0: global store of 4 bytes at %{{.*}}, 'out', line 2
// CHECK: block 0:
// CHECK: r{{[0-9]+}} = mul.0 i64 r{{[0-9]+}}, 4, 0
// CHECK: access.0
