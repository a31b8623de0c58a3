// Where data picks the active lanes, a waste of less than 4 times needs most of them. It is a remark.
// RUN: %expect %s -- %tiny
#define T threadIdx.x

__global__ void guarded(float *out, const float *in) {
  __shared__ float near[64], far[128];
  near[T] = near[T + 32] = far[T] = in[T];
  __syncthreads();
  if (in[T] > 0) {
    out[T] = near[T * 2];     //! remark bank-conflict ~takes 2 wavefronts
    out[T + 32] = far[T * 4]; //! warning bank-conflict ~takes 4 wavefronts
  }
}

struct alignas(16) Body { float x, y, z, w; };
__global__ void runs(float *out, const int *start, const Body *bodies, const float *values) {
  float sum = 0;
  for (int j = start[T]; j < start[T + 1]; ++j) {
    Body body = bodies[j]; //! remark uncoalesced ~takes up to 32 sectors per request where 16 would do
    sum += body.x * body.y + body.z * body.w;
    sum += values[j];      //! warning uncoalesced ~takes up to 32 sectors per request where 4 would do
  }
  out[T] = sum;
}

void run(float *f, int *i, Body *b) {
  guarded<<<1, 32>>>(f, f);
  runs<<<1, 32>>>(f, i, b, f);
}
