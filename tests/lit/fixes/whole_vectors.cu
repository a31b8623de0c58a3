// nvcc merges the loads of `right` into 16-byte ones. A swizzle must leave them so, or it costs more
// than the conflict.
// RUN: cp %s product.cu
// RUN: %warplint product.cu --fix --min-fix-gain 1 --format json -o after.json -- -arch=sm_90
// RUN: grep -F 'right[rightIndex(k * TILE + across * PER, i)]' product.cu | grep -v RUN
// RUN: jq -e '[.accesses[] | select(.array == "right" and .op == "load")] | length > 0 and \
// RUN:   all(.bytes == 16 and .totals.wavefronts == .totals.ideal_wavefronts)' after.json

constexpr int TILE = 128, DEPTH = 8, PER = 8;

__global__ void product(const float *__restrict__ b, float *__restrict__ c, int rounds) {
  __shared__ float right[DEPTH * TILE];
  const unsigned t = threadIdx.x, across = t % 16;
  float sum[PER] = {};
  for (int round = 0; round < rounds; ++round) {
    for (unsigned r = 0; r < DEPTH; r += 2)
      right[r * TILE + t] = b[(round * DEPTH + r) * TILE + t];
    __syncthreads();
    for (int k = 0; k < DEPTH; k++)
      for (int i = 0; i < PER; i++)
        sum[i] += right[k * TILE + across * PER + i];
    __syncthreads();
  }
  for (int i = 0; i < PER; i++)
    c[i * 256 + t] = sum[i];
}

int main() {
  float *b, *c;
  cudaMalloc(&b, 1 << 20), cudaMalloc(&c, 1 << 20);
  product<<<1, 256>>>(b, c, 16);
}
