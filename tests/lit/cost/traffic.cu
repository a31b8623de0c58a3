// Footprints and traffic, against figures that are worked out in the comments.
// RUN: %exits 1 %warplint %s --code source --arch sm_90 --format json -o report.json -- %tiny
// DEFINE: %{cost} = 'def near($want): (. - $want | fabs) <= 0.03 * $want; \
// DEFINE:   def array($name): .arrays[] | select(.array == $name); \
// DEFINE:   def of($name): . as $r | .launches[] | select($r.kernels[.kernel].name == $name) | .cost;'

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (blockIdx.y * blockDim.y + threadIdx.y)

// A block of 32x8 threads stores 8 floats in each of 32 rows: one sector each, but 32 a request.
// RUN: jq -e %{cost}'of("transpose") | (array("out") | [.warp_sectors, .block_sectors] == [32, 32]) \
// RUN:   and (array("in") | [.warp_sectors, .block_sectors, .launch_sectors] == [4, 32, 8388608]) \
// RUN:   and (array("in").wave_sectors | near(1056 * 32 * 0.98)) and .limit == "l2" \
// RUN:   and .l2_write_sectors == 67108864 and .ideal.l2_write_sectors == 8388608 \
// RUN:   and (.dram_read_sectors | near(8388608)) and .dram_write_sectors < 8388608' report.json
__global__ void transpose(float *out, const float *in, int n) {
  out[GID * n + ROW] = in[ROW * n + GID];
}

// DRAM is read in pairs of sectors.
// RUN: jq -e %{cost}'of("sparse") | (.l2_read_sectors | near(16777216)) and .limit == "dram" \
// RUN:   and (.dram_read_sectors | near(33554432)) and (.ideal.dram_read_sectors | near(2097152))' report.json
__global__ void sparse(float *out, const float *in) { out[GID] = in[GID * 32]; }

// A sector that is half written is completed from DRAM, unless the kernel loads it anyway.
// RUN: jq -e %{cost}'(of("halves") | .dram_read_sectors == .dram_write_sectors and .dram_read_sectors > 15e6) \
// RUN:   and (of("update") | .dram_read_sectors | near(16777216))' report.json
__global__ void halves(float *out) { out[GID * 2] = 1; }
__global__ void update(float *out) { out[GID * 2] += 1; }

// L1 joins a block's neighbours, 10 rows of 4 sectors and 16 at their ends. L2 joins all blocks.
// RUN: jq -e %{cost}'of("stencil") | (array("in").block_sectors | near(56)) \
// RUN:   and (.l2_read_sectors | near(56 * 262144)) and (.dram_read_sectors | near(8388608))' report.json
__global__ void stencil(float *out, const float *in, int n) {
  int i = (ROW + 1) * n + GID + 32;
  out[i] = in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n];
}

// All blocks read a table. One of 4 KB comes to each of 132 SMs once, and one of 4 MB from DRAM
// once. One of 256 MB comes from DRAM for each of the 4 waves.
// RUN: jq -e %{cost}'[of("lookup")] | (.[0].l2_read_sectors | near(132 * 128)) \
// RUN:   and .[1].l2_read_sectors >= 4 * 132 * 131072 * 0.97 and (.[1].dram_read_sectors | near(131072)) \
// RUN:   and (.[2].dram_read_sectors | near(4 * 8388608))' report.json
__global__ void lookup(float *out, const float *table, int n) {
  float sum = 0;
  for (int k = threadIdx.x; k < n; k += 256)
    sum += table[k];
  out[GID] = sum;
}

// No address depends on this loop. 2^17 warps make 10^5 multiply-adds each, and 132 SMs make 4 in
// a cycle at 1.98 GHz: 12.5 ms, and some more for the counter.
// RUN: jq -e %{cost}'of("iterate") | .limit == "arithmetic" and .nanoseconds > 12.5e6 and .nanoseconds < 25e6' report.json
__global__ void iterate(float *out, int n) {
  float v = out[GID];
  for (int k = 0; k < n; ++k)
    v = v * v + 0.5f;
  out[GID] = v;
}

// One thread makes 1000 dependent steps of a line each, at 680 cycles from DRAM.
// RUN: jq -e %{cost}'of("alone") | .limit == "latency" and .nanoseconds > 340e3 and .nanoseconds < 400e3' report.json
__global__ void alone(float *data, int n) {
  for (int k = 0; k < n; ++k)
    data[k * 1024 + 1] = data[k * 1024] + data[k * 1024 + 2] * data[k * 1024 + 4];
}

// RUN: jq -e %{cost}'of("gather") | .least_nanoseconds < .nanoseconds and .most_nanoseconds > 4 * .nanoseconds' report.json
__global__ void gather(float *out, const float *in, const int *at) { out[GID] = in[at[GID]]; }

// RUN: jq -e %{cost}'of("search") | .guesses_trips and (.assumptions[0] | test("ends on data"))' report.json
__global__ void search(int *out, const int *next) {
  int at = GID;
  while (next[at] != 0)
    at = next[at];
  out[GID] = at;
}

// RUN: jq -e %{cost}'[of("endless")] == [null]' report.json
__global__ void endless(volatile float *out) {
  for (;;)
    out[GID] = 1;
}

void run() {
  float *a, *b;
  int *c;
  cudaMalloc(&a, 1 << 30);
  cudaMalloc(&b, 1 << 30);
  cudaMalloc(&c, 1 << 30);
  transpose<<<dim3(256, 1024), dim3(32, 8)>>>(a, b, 8192);
  sparse<<<65536, 256>>>(a, b);
  halves<<<262144, 256>>>(a);
  update<<<262144, 256>>>(a);
  stencil<<<dim3(256, 1024), dim3(32, 8)>>>(a, b, 8256);
  lookup<<<4224, 256>>>(a, b, 1 << 10);
  lookup<<<4224, 256>>>(a, b, 1 << 20);
  lookup<<<4224, 256>>>(a, b, 1 << 26);
  iterate<<<16384, 256>>>(a, 100000);
  alone<<<1, 1>>>(a, 1000);
  gather<<<65536, 256>>>(a, b, c);
  search<<<65536, 256>>>(c, c);
  endless<<<1, 32>>>(a);
}
