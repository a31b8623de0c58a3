// Remedies for records: a vector only where it is aligned, and a struct of arrays only for fields.
// RUN: %expect %s --compiler nvcc -- %tiny
#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void dense(float *y) {
  for (int l = 0; l < 4; ++l)
    y[4 * I + l] = l; //! warning split-access ~move 16 bytes at once ~float4 ~then takes 16 sectors ~!guard
}
struct alignas(16) Quad { float x, y, z, w; };
__global__ void dense_cured(Quad *y) {
  y[I] = {0, 1, 2, 3}; //= store estimated worst.sectors=16
}

__global__ void out_of_order(short *y) {
  short *p = y + 32 * (threadIdx.x % 8) + 4 * (threadIdx.x / 8);
  for (int l = 0; l < 4; ++l)
    p[l] = l; //! warning split-access ~move 8 bytes at once ~short4 or ushort4
}

struct Block { unsigned short scale, q[16]; };
__global__ void loosely_aligned(const Block *b, int *out) {
  const unsigned short *q = b[I / 4].q + I % 4 * 4;
  out[I] = (q[0] | q[1] << 16) ^ (q[2] | q[3] << 16);
  //! warning split-access ~aligned to only 2 bytes ~!at once ~!struct of arrays
}

// One launch would allow a vector, and the other would fault.
__global__ void twice(float *y, int first) {
  for (int l = 0; l < 2; ++l)
    y[first + 2 * I + l] = l; //! warning split-access ~!at once
}

__global__ void unknown_start(float *y, int first) {
  for (int l = 0; l < 2; ++l)
    y[first + 2 * I + l] = l; //! warning split-access ~provided that every such address is a multiple of 8
}

struct Packed { float scale; unsigned bits; unsigned char q[16]; };
__global__ void along_items(const Packed *b, float *y) {
  y[I] = b[I / 16].q[I % 16];
  //! warning uncoalesced ~array of 'Packed' ~16 bytes of each 24 ~!transpose ~!struct of arrays
}
__global__ void one_member(const Packed *b, float *y) {
  y[I] = b[I].scale; //! warning uncoalesced ~array of 'Packed' ~!struct of arrays
}

__global__ void pixels(const float *rgb, float *y) {
  y[I] = rgb[3 * I] + rgb[3 * I + 1] * rgb[3 * I + 2];
  //! warning split-access ~flat words through shared memory ~!array of its own
}

struct alignas(16) Pack { float item[4]; };
__global__ void item_by_item(const Pack *in, volatile float *out) {
  for (int k = 0; k < 4; ++k)
    out[k * 64 + I] = in[I].item[k]; //! warning split-access ~copy it whole ~!alignas
}

// Another thread may wait for the last field.
__global__ void published(volatile Quad *out) {
  out[I].x = 1, out[I].y = 2, out[I].z = 3, out[I].w = 4; //! warning split-access ~!whole ~!at once
}

struct Complex { float re, im; };
__global__ void two_records(const Complex *in, float *out) {
  out[I] = in[2 * I].re * in[2 * I].im + in[2 * I + 1].re * in[2 * I + 1].im;
  //! warning split-access ~move 16 bytes at once ~!fault
}

// No start suits both neighbours.
__global__ void shifted(float *out, const float *a, const float *b) {
  float sum = a[I + 1]; //! remark misaligned ~let 'a' start 7 elements later
  out[I] = sum + b[I] + b[I + 1]; //! remark misaligned ~!later
}

// At the end of a row, a vector would overwrite what follows.
__global__ void row_end(float *y, int n) {
  for (int l = 0; l < 4; ++l)
    if (4 * I + l < n)
      y[4 * I + l] = l; //! warning split-access ~where the guards of all its elements hold
}

// These are arrays of scalars, whatever they are cast to.
struct Triple { float x, y, z; };
__global__ void overlaid(const float *in, float *y) {
  const Triple *t = (const Triple *)in;
  y[I] = t[I].x * t[I].y * t[I].z; //! warning split-access ~flat words ~!struct of arrays
}
struct alignas(16) Wide { long a, b, c, d; };
__global__ void wide_copy(long *to, const long *from) {
  ((Wide *)to)[I] = ((const Wide *)from)[I];
  //! warning split-access ~copy in units of that size ~then takes 16 sectors ~!struct of arrays
}
__global__ void wide_copy_cured(long *to, const long *from) {
  for (int k = 0; k < 2; ++k)
    ((Quad *)to)[k * 64 + I] = ((const Quad *)from)[k * 64 + I];
}

// The gaps lie within a record, so its size is not what parts the lanes.
struct Long { int head[4], q[32]; };
__global__ void within_record(const Long *b, int *y) {
  int part = I % 16 / 4;
  y[I] = b[I / 16].q[8 * part + I % 4];
  //! warning uncoalesced ~'part' follows threadIdx.x and is multiplied by 8 ~!bytes of each
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20), cudaMalloc(&b, 1 << 20);
  dense<<<2, 32>>>(a);
  dense_cured<<<2, 32>>>((Quad *)a);
  out_of_order<<<1, 32>>>((short *)a);
  loosely_aligned<<<2, 32>>>((Block *)a, (int *)b);
  twice<<<64, 32>>>(a, 0), twice<<<1, 32>>>(a, 1);
  along_items<<<8, 32>>>((Packed *)a, b);
  one_member<<<2, 32>>>((Packed *)a, b);
  pixels<<<2, 32>>>(a, b);
  item_by_item<<<2, 32>>>((Pack *)a, b);
  published<<<2, 32>>>((Quad *)a);
  two_records<<<2, 32>>>((Complex *)a, b);
  shifted<<<2, 32>>>(a, b, b);
  row_end<<<2, 32>>>(a, 254);
  overlaid<<<2, 32>>>(a, b);
  wide_copy<<<2, 32>>>((long *)a, (long *)b);
  wide_copy_cured<<<2, 32>>>((long *)a, (long *)b);
  within_record<<<2, 32>>>((Long *)a, (int *)b);
}
