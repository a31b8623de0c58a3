// Wasteful kernels of other kinds than those of gains.cu, each followed by its cure.
#include "buffers.cuh"
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define COL (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (blockIdx.y * blockDim.y + threadIdx.y)

// A thread for each row of a matrix, or the matrix transposed.
__global__ void matvec_before(float *y, const float *a, const float *x, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[GID * n + k] * x[k];
  y[GID] = sum;
}
__global__ void matvec_after(float *y, const float *a, const float *x, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[k * gridDim.x * blockDim.x + GID] * x[k];
  y[GID] = sum;
}

__global__ void prefix_before(float *out, const float *in, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k)
    out[GID * n + k] = sum += in[GID * n + k];
}
__global__ void prefix_after(float *out, const float *in, int n) {
  float sum = 0;
  for (int k = 0, rows = gridDim.x * blockDim.x; k < n; ++k)
    out[k * rows + GID] = sum += in[k * rows + GID];
}

__global__ void diagonal_before(float *out, const float *a, int n) { out[GID] = a[GID * n]; }
__global__ void diagonal_after(float *out, const float *a, int n) { out[GID] = a[GID]; }

__global__ void gather_columns_before(float *out, const float *in, int n) {
  out[ROW * n + COL] = in[COL * n + ROW];
}
__global__ void gather_columns_after(float *out, const float *in, int n) {
  out[ROW * n + COL] = in[ROW * n + COL];
}

__global__ void narrow_block_before(float *out, const float *in, int n) {
  out[ROW * n + COL] = 2 * in[ROW * n + COL];
}
__global__ void narrow_block_after(float *out, const float *in, int n) {
  out[ROW * n + COL] = 2 * in[ROW * n + COL];
}

struct Particle {
  double x, y, z, vx, vy, vz;
};
__global__ void particles_before(Particle *p, double dt) {
  Particle own = p[GID];
  p[GID].x = own.x + own.vx * dt;
  p[GID].y = own.y + own.vy * dt;
  p[GID].z = own.z + own.vz * dt;
}
__global__ void particles_after(double *p, double dt, int n) {
  double x = p[GID], y = p[n + GID], z = p[2 * n + GID];
  double vx = p[3 * n + GID], vy = p[4 * n + GID], vz = p[5 * n + GID];
  p[GID] = x + vx * dt;
  p[n + GID] = y + vy * dt;
  p[2 * n + GID] = z + vz * dt;
}

__global__ void pixels_before(unsigned char *grey, const unsigned char *rgb) {
  grey[GID] = (rgb[GID * 3] + 2 * rgb[GID * 3 + 1] + rgb[GID * 3 + 2]) / 4;
}
__global__ void pixels_after(unsigned char *grey, const unsigned char *rgb, int n) {
  grey[GID] = (rgb[GID] + 2 * rgb[n + GID] + rgb[2 * n + GID]) / 4;
}

__global__ void channels_before(float *out, const float *in, int n) {
  for (int c = 0; c < 16; ++c)
    out[GID * 16 + c] = in[c * n + GID];
}
__global__ void channels_after(float *out, const float *in, int n) {
  for (int c = 0; c < 16; ++c)
    out[c * n + GID] = in[c * n + GID];
}

__global__ void decimate_before(float *out, const float *in) { out[GID] = in[GID * 2]; }
__global__ void decimate_after(float *out, const float *in) { out[GID] = in[GID]; }

__global__ void volume_before(float *out, const float *in, int n) {
  int i = (COL * n + ROW) * n + blockIdx.z + n * n;
  out[i] = in[i - n * n] + in[i] + in[i + n * n];
}
__global__ void volume_after(float *out, const float *in, int n) {
  int i = (blockIdx.z * n + ROW) * n + COL + n * n;
  out[i] = in[i - n * n] + in[i] + in[i + n * n];
}

__global__ void weights_before(float *out, const float *in, const float *w) {
  float v = in[GID], sum = 0;
  for (int k = 0; k < 64; ++k)
    sum = sum * v + w[threadIdx.x % 32 * 65 + k];
  out[GID] = sum;
}
__global__ void weights_after(float *out, const float *in, const float *w) {
  float v = in[GID], sum = 0;
  for (int k = 0; k < 64; ++k)
    sum = sum * v + w[k * 32 + threadIdx.x % 32];
  out[GID] = sum;
}

template <int Stride> __device__ void series(double *out, const double *in) {
  double v = in[GID * Stride], sum = 0;
  for (int k = 0; k < 600; ++k)
    sum = sum * v + 1;
  out[GID] = sum;
}
__global__ void doubles_before(double *out, const double *in) { series<4>(out, in); }
__global__ void doubles_after(double *out, const double *in) { series<1>(out, in); }

__global__ void reduce_before(float *out, const float *in) {
  __shared__ float part[256];
  part[threadIdx.x] = in[GID];
  for (unsigned s = 1; s < 256; s *= 2) {
    __syncthreads();
    if (unsigned i = 2 * s * threadIdx.x; i < 256)
      part[i] += part[i + s];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = part[0];
}
__global__ void reduce_after(float *out, const float *in) {
  __shared__ float part[256];
  part[threadIdx.x] = in[GID];
  for (unsigned s = 128; s > 0; s /= 2) {
    __syncthreads();
    if (threadIdx.x < s)
      part[threadIdx.x] += part[threadIdx.x + s];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = part[0];
}

template <int Pad> __device__ void tiled(float *c, const float *a, const float *b, int n) {
  __shared__ float left[32][32], right[32][32 + Pad];
  float sum = 0;
  for (int t = 0; t < n; t += 32) {
    left[threadIdx.y][threadIdx.x] = a[ROW * n + t + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(blockIdx.x * 32 + threadIdx.y) * n + t + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      sum += left[threadIdx.y][k] * right[threadIdx.x][k];
    __syncthreads();
  }
  c[ROW * n + COL] = sum;
}
__global__ void tiled_before(float *c, const float *a, const float *b, int n) { tiled<0>(c, a, b, n); }
__global__ void tiled_after(float *c, const float *a, const float *b, int n) { tiled<1>(c, a, b, n); }

template <int Stride> __device__ void staged(float4 *out, const float4 *in) {
  __shared__ float stage[256 * Stride];
  float4 v = in[GID];
  stage[threadIdx.x * Stride] = v.x;
  __syncthreads();
  v.x = stage[(255 - threadIdx.x) * Stride];
  out[GID] = v;
}
__global__ void two_way_before(float4 *out, const float4 *in) { staged<2>(out, in); }
__global__ void two_way_after(float4 *out, const float4 *in) { staged<1>(out, in); }

template <int Each, int Step> __device__ void scratch(float *out, const float *in, int trips) {
  __shared__ float own[256 * 16];
  for (int k = 0; k < 16; ++k)
    own[threadIdx.x * Each + k * Step] = in[GID];
  for (int t = 0; t < trips; ++t)
    own[threadIdx.x * Each + t % 16 * Step] += own[threadIdx.x * Each + (t + 5) % 16 * Step];
  out[GID] = own[threadIdx.x * Each];
}
__global__ void scratch_before(float *out, const float *in, int n) { scratch<16, 1>(out, in, n); }
__global__ void scratch_after(float *out, const float *in, int n) { scratch<1, 256>(out, in, n); }

__constant__ float coefficients[2048];
__global__ void constants_before(float *out, const float *in) {
  float v = in[GID], sum = 0;
  for (int k = 0; k < 8; ++k)
    sum = sum * v + coefficients[k * 32 + threadIdx.x % 32];
  out[GID] = sum;
}
__global__ void constants_after(float *out, const float *in, const float *table) {
  float v = in[GID], sum = 0;
  for (int k = 0; k < 8; ++k)
    sum = sum * v + table[k * 32 + threadIdx.x % 32];
  out[GID] = sum;
}

__global__ void total_before(float *total, const float *in) { atomicAdd(total, in[GID]); }
__global__ void total_after(float *total, const float *in) {
  float v = in[GID];
  for (int d = 16; d > 0; d /= 2)
    v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, v);
}

__global__ void bins_before(float *bins, const float *in) { atomicAdd(bins + GID % 4096 * 32, in[GID]); }
__global__ void bins_after(float *bins, const float *in) { atomicAdd(bins + GID % 4096, in[GID]); }

__global__ void one_block_before(float *out, const float *in, int trips) {
  float v = in[threadIdx.x * 16];
  for (int t = 0; t < trips; ++t)
    v = __sinf(v) + 1;
  out[threadIdx.x * 16] = v;
}
__global__ void one_block_after(float *out, const float *in, int trips) {
  float v = in[threadIdx.x];
  for (int t = 0; t < trips; ++t)
    v = __sinf(v) + 1;
  out[threadIdx.x] = v;
}

int main() {
  const int n = 4096, m = 1 << 24;
  float *a = buffer<float>(1u << 30), *b = buffer<float>(1u << 30), *c = buffer<float>(1u << 30);
  dim3 block(32, 8), grid(n / 32, n / 8);
  matvec_before<<<64, 256>>>(c, a, b, n);
  matvec_after<<<64, 256>>>(c, a, b, n);
  prefix_before<<<1024, 256>>>(c, a, 128);
  prefix_after<<<1024, 256>>>(c, a, 128);
  diagonal_before<<<m / 1024, 256>>>(c, a, 33);
  diagonal_after<<<m / 1024, 256>>>(c, a, 33);
  gather_columns_before<<<grid, block>>>(c, a, n);
  gather_columns_after<<<grid, block>>>(c, a, n);
  narrow_block_before<<<dim3(n / 2, n / 128), dim3(2, 128)>>>(c, a, n);
  narrow_block_after<<<grid, block>>>(c, a, n);
  particles_before<<<m / 512, 256>>>((Particle *)a, 1);
  particles_after<<<m / 512, 256>>>((double *)a, 1, m / 2);
  pixels_before<<<m / 64, 256>>>((unsigned char *)c, (unsigned char *)a);
  pixels_after<<<m / 64, 256>>>((unsigned char *)c, (unsigned char *)a, 4 * m);
  channels_before<<<m / 1024, 256>>>(c, a, m / 4);
  channels_after<<<m / 1024, 256>>>(c, a, m / 4);
  decimate_before<<<m / 64, 256>>>(c, a);
  decimate_after<<<m / 64, 256>>>(c, a);
  volume_before<<<dim3(8, 32, 256), block>>>(c, a, 256);
  volume_after<<<dim3(8, 32, 256), block>>>(c, a, 256);
  weights_before<<<m / 1024, 256>>>(c, a, b);
  weights_after<<<m / 1024, 256>>>(c, a, b);
  doubles_before<<<m / 1024, 256>>>((double *)c, (double *)a);
  doubles_after<<<m / 1024, 256>>>((double *)c, (double *)a);
  reduce_before<<<m / 256, 256>>>(c, a);
  reduce_after<<<m / 256, 256>>>(c, a);
  tiled_before<<<dim3(32, 32), dim3(32, 32)>>>(c, a, b, 1024);
  tiled_after<<<dim3(32, 32), dim3(32, 32)>>>(c, a, b, 1024);
  two_way_before<<<m / 256, 256>>>((float4 *)c, (float4 *)a);
  two_way_after<<<m / 256, 256>>>((float4 *)c, (float4 *)a);
  scratch_before<<<m / 4096, 256>>>(c, a, 128);
  scratch_after<<<m / 4096, 256>>>(c, a, 128);
  constants_before<<<m / 256, 256>>>(c, a);
  constants_after<<<m / 256, 256>>>(c, a, b);
  total_before<<<m / 16384, 256>>>(c, a);
  total_after<<<m / 16384, 256>>>(c, a);
  bins_before<<<m / 256, 256>>>(c, a);
  bins_after<<<m / 256, 256>>>(c, a);
  one_block_before<<<1, 256>>>(c, a, 4000);
  one_block_after<<<1, 256>>>(c, a, 4000);
  return finish();
}
