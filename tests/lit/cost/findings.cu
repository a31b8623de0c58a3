// Findings say what they cost, and are ranked by it.
// DEFINE: %{lint} = %warplint %s --code source --no-cache
// RUN: %exits 1 %{lint} --arch sm_90 --all -- %tiny | FileCheck %s

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

// It wastes the most sectors, and its cure saves the least.
__global__ void busy(float *out, const float *in) {
  float v = in[GID * 8];
  for (int k = 0; k < 100000; ++k)
    v = v * v + 0.5f;
  out[GID] = v;
}

// CHECK: findings.cu:[[@LINE+3]]:{{.*}} warning: load from 'in'
// CHECK: note: this assumes blocks of 256 threads, a grid of 65536 blocks and
// CHECK: note: the waste reaches DRAM; limited by DRAM reads, the kernel takes about {{[0-9]+}} us on an H100, and {{[0-9]+}} us with that change (3.{{[0-9]}} times as fast){{$}}
__global__ void unlaunched(float *out, const float *in) { out[GID] = in[GID * 8]; }

// CHECK: findings.cu:[[@LINE+2]]:{{.*}} warning: store to 'out'
// CHECK: note: the waste ends in L2; limited by L2 writes, the kernel takes about {{[0-9]+}} us on an H100, and
__global__ void columns(float *out) { out[blockIdx.x * 1024 + threadIdx.x % 32 * 32 + threadIdx.x / 32] = 1; }

// CHECK: findings.cu:9:{{.*}} warning: load from 'in'
// CHECK: note: the waste reaches DRAM; limited by arithmetic, {{.*}} ms on an H100, and no less with that change{{$}}
// CHECK: 3 warnings

void run(float *a, float *b) {
  busy<<<262144, 256>>>(a, b);
  columns<<<4096, 1024>>>(a);
}

// Small fry become remarks, by the command line or else the configuration.
// RUN: %exits 1 %{lint} --arch sm_90 --min-gain 1.3 -- %tiny | FileCheck %s --check-prefix=SMALL
// RUN: printf 'gpu = "l4"\nmin-gain = 1000\n' > slow.toml
// RUN: %exits 0 %{lint} --arch sm_90 --config slow.toml --all -- %tiny | FileCheck %s --check-prefix=L4
// RUN: %exits 1 %{lint} --arch sm_90 --config slow.toml --gpu H100 --min-gain 1 --all -- %tiny | FileCheck %s
// SMALL: findings.cu:9:{{.*}} remark: load from 'in'
// SMALL: 2 warnings, 1 remark
// L4: on an L4 (by its data sheet)
// L4: 0 warnings, 3 remarks

// RUN: %exits 2 %{lint} --gpu h900 -- %tiny 2>&1 | FileCheck %s --check-prefix=GPU
// GPU: unknown GPU 'h900'; known are h100, h200, v100, t4, a100, rtx3090, a10, rtx4090, l4, l40s, h100-pcie, b200, b300, rtx5090
// RUN: for gain in 0.5 nan 2x; do %exits 2 %{lint} --min-gain $gain -- %tiny 2>&1 | grep 'between 1 and 1000'; done

// The device follows the architecture. Before sm_70 there is none, and no warning is lost.
// RUN: %exits 1 %{lint} --arch sm_80 -- %tiny | grep 'on an A100'
// RUN: %exits 1 %{lint} --arch sm_60 --min-gain 1000 --format json -o old.json -- %tiny
// RUN: jq -e 'all(.launches[]; .cost == null) and all(.findings[]; .gain == null)' old.json

// Costs come through a merge of reports as they were.
// RUN: %exits 1 %{lint} --arch sm_90 --format json -o one.json -- %tiny
// RUN: %exits 1 %warplint merge one.json --format json -o merged.json
// RUN: jq -e --slurpfile one one.json '[.launches[].cost, .findings[].gain] as $all \
// RUN:   | $all == ($one[0] | [.launches[].cost, .findings[].gain]) and all($all[]; .)' merged.json

// RUN: %exits 1 %{lint} --arch sm_90 --kernel columns --all -- %tiny | FileCheck %s --check-prefix=ALL
// ALL:      about {{[0-9]+}} us on an H100, limited by L2 writes
// ALL-NEXT: estimate time L1 L2 reads L2 writes DRAM reads DRAM writes
// ALL-NEXT: as it is {{[0-9]+}} us 130 MB 0 B 130 MB 0 B 0 B
// ALL-NEXT: if cured {{[0-9.]+}} us 17 MB 0 B 17 MB 0 B 0 B
// ALL-NEXT: distinct sectors of a warp a block a wave the launch
// ALL-NEXT: stores to 'out' 32 128 33,800 524,000
