// A grid that follows the number of SMs is assumed for the device that is priced: 4 x 132 blocks on an
// H100. The bound that the host computes from `n` still gives every block work.
// RUN: %exits 1 %warplint %s --code source --arch sm_90 --format json -o report.json
// RUN: jq -e '.launches[0] | .grid[0] == null and any(.assumptions[]; . == "a grid of 528 blocks") \
// RUN:   and any(.sizes[]; (.key | endswith("/n")) and .value >= 528 * 256)' report.json

__global__ void tiles(float *out, const float *in, int count) {
  for (int tile = blockIdx.x; tile < count; tile += gridDim.x)
    out[tile * 256 + threadIdx.x] = in[(tile * 256 + threadIdx.x) * 8];
}

void run(float *out, const float *in, int n) {
  int sms;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  tiles<<<4 * sms, 256>>>(out, in, (n + 255) / 256);
}
