// Launches whose functions launches_test.cpp evaluates, by the number of the kernel.
template <int> __global__ void k(float *, float *, int, int) {}
int ask();

void guarded(float *in) {
  size_t n = ask();
  float *out;
  cudaMalloc(&out, n * 4);
  if (n % 8 == 0 && n < 5000) k<1><<<(n + 255) / 256, 256, n>>>(in + n, out + 1, n, 2 * n);
}

void edited(float *p, int rows) {
  int columns = ask();
  k<2><<<rows, 32>>>(p, p, rows, columns);
}

void repeated() {
  float *a, *b;
  cudaMalloc(&a, 400), cudaMalloc(&b, 400);
  for (int i = 1; i < 40; ++i) k<3><<<i, 32>>>(a, i == 20 ? a : b, i, 0);
}

void shapes(float *p, int n, int m) {
  k<4><<<(n + 255) / 256, 256>>>(p, p, n, m);
  k<5><<<dim3(n / 32, m / 8), dim3(32, 8)>>>(p, p, n, m);
  k<6><<<(n + m - 1) / m, m>>>(p, p, n, m);
  k<7><<<n / m / 128, 128>>>(p, p, n, m);
  k<8><<<(1 << n) / 64, 64>>>(p, p, n, 0);
  if (n <= 6000) k<9><<<n, 64>>>(p, p, n, 0);
}

void fours(float *p, int n, int m) {
  if (n % 4 != 0 || m < 2) return;
  k<10><<<dim3((n + 95) / 96, m), 96>>>(p, p, n, m);
}

void filled(float *p, float *host, int n, int m) {
  for (int i = 0; i < n * m; ++i) host[i] = i;
  for (int i = 0; i < n * m; ++i) host[i] += 1;
  k<14><<<(n + 255) / 256, 256>>>(p, p, n, m);
}

void read(float *p, int n, int m) {
  if (ask() == n * m) k<11><<<(n + 255) / 256, 256>>>(p, p, n, m);
}

void defaults(float *p, int count) {
  int n = count > 1 ? ask() : 4096, m = count > 2 ? ask() : 512;
  k<12><<<n, 256>>>(p, p, n, m);
}

void pitched() {
  float *p;
  size_t pitch;
  cudaMallocPitch(&p, &pitch, 1000 * 4, 7);
  k<13><<<7, 256>>>(p, p, pitch, 0);
}

void pitchedVolume() {
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(300 * 4, 5, 3));
  k<15><<<volume.ysize, 256>>>((float *)volume.ptr, nullptr, volume.pitch, volume.xsize);
}

void rounded(float *p, int n) {
  int below = 1 << int(log(double(n)) / log(2.0));
  int above = fmin(pow(2, ceil(log2f(n))), 512.0);
  k<16><<<below, above>>>(p, p, n, 1 << (32 - __builtin_clz(n - 1)));
}

void exponential(float *p, int levels) {
  int n = pow(2, levels - 1);
  k<17><<<(n + 255) / 256, 256>>>(p, p, n, levels);
}

void clamped(float *p, int n, int m, unsigned rows) {
  if (rows == 0) rows = 1;
  k<18><<<rows, max(min(n, 512), 1)>>>(p, p, n, m > 0 ? m : 1);
}
