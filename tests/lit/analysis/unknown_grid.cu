// A kernel is compiled in one way, whatever is known of its launches. Only lane 0 loads.
// RUN: %expect %s -- %tiny
// RUN: %expect %s -- %tiny -DSECOND
int blocks();

__global__ void first_lane(float *out, const float *in) {
  float v = in[threadIdx.x * 8]; //= load conditional worst.sectors=1
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}

void run(float *out, const float *in) {
  first_lane<<<blocks(), 32>>>(out, in);
#ifdef SECOND
  first_lane<<<1, 32>>>(out, in);
#endif
}
