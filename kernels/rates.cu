// Micro-benchmarks for the figures of analysis/hardware/device.cpp. Each line of the output is a
// name and a number. Build with `nvcc -O3 -arch=native`; it takes a few seconds and 2 GiB.
// A few figures need cold caches or counters, so a profiler must give them:
//   ncu --clock-control none --set full ./rates profile
#include "buffers.cuh"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

constexpr size_t MiB = 1 << 20, GiB = 1 << 30;
char *from, *to;
int sms, threadsPerSm;
double gigahertz;

void print(const std::string &name, double value) { std::printf("%s\t%.4g\n", name.c_str(), value); }

// The least of five times, in nanoseconds.
template <class Launch> double timed(Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float least = 1e9, milliseconds = 0;
  for (int n = 0; n < 5; ++n) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    least = std::min(least, milliseconds);
  }
  return least * 1e6;
}

// Runs `launch(blocks, trips)` on a full GPU. Returns nanoseconds for one trip of one warp, shared
// out over all warps; the difference of two runs leaves out the launch.
template <class Launch> double perTrip(int trips, Launch launch) {
  int blocks = sms * threadsPerSm / 256;
  double more = timed([&] { launch(blocks, 2 * trips); }) - timed([&] { launch(blocks, trips); });
  return more / trips / (blocks * 8);
}
template <class Launch> double smCyclesPerTrip(int trips, Launch launch) {
  return perTrip(trips, launch) * sms * gigahertz;
}

// Clock and launch

__global__ void spin(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}
__global__ void nothing() {}

void launches() {
  gigahertz = 4e7 / timed([] { spin<<<1, 1>>>(4e7); });
  print("gigahertz", gigahertz);
  for (int threads : {32, 256, 512, 1024})
    print("block_ns/" + std::to_string(threads),
          timed([&] { nothing<<<1 << 20, threads>>>(); }) / (1 << 20));
  for (int threads : {64, 256, 1024}) {
    int resident = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, spin, threads, 0);
    print("turnover_cycles/" + std::to_string(threads),
          timed([&] { spin<<<sms * resident * 200, threads>>>(8000); }) * gigahertz / 200 - 8000);
  }
}

// DRAM

__global__ void readOnce(const float4 *in, float *out, size_t stride) {
  float4 v = in[GID * stride];
  if (v.x + v.y + v.z + v.w == 1)
    *out = 1;
}
__global__ void writeOnce(float4 *out, size_t stride) { out[GID * stride] = {1, 2, 3, 4}; }
__global__ void readOften(const float4 *in, float *out, unsigned count, unsigned trips) {
  float sum = 0;
  unsigned at = GID % count, step = (gridDim.x * blockDim.x + 7 * 256) % count;
#pragma unroll 8
  for (unsigned n = 0; n < trips; ++n) {
    float4 v = __ldcg(in + at);
    sum += v.x + v.y + v.z + v.w;
    at += step;
    at -= at >= count ? count : 0;
  }
  if (sum == 1)
    *out = 1;
}
// Blocks start in order, so each piece of 16 KiB is read again only after all the others.
__global__ void readAgain(const float4 *in, float *out, unsigned pieces) {
  float sum = 0;
  for (int n = 0; n < 4; ++n) {
    float4 v = __ldcg(in + blockIdx.x % pieces * 1024 + n * 256 + threadIdx.x);
    sum += v.x + v.y + v.z + v.w;
  }
  if (sum == 1)
    *out = 1;
}
template <class T> __global__ void copy(T *out, const T *in) { out[GID] = in[GID]; }

void dram() {
  auto *in = (float4 *)from, *out = (float4 *)to;
  print("dram_read_gb_s", 512 / perTrip(248, [&](int blocks, int trips) {
                            readOften<<<blocks, 256>>>(in, (float *)to, GiB / 16, trips);
                          }));
  print("dram_write_gb_s", GiB / timed([&] { writeOnce<<<GiB / 16 / 256, 256>>>(out, 1); }));
  print("dram_copy_gb_s", 2 * GiB / timed([&] { copy<<<GiB / 16 / 256, 256>>>(out, in); }));
  for (size_t stride : {32, 64, 128, 256}) {
    size_t count = GiB / stride;
    print("dram_reads_per_ns/" + std::to_string(stride),
          count / timed([&] { readOnce<<<count / 256, 256>>>(in, (float *)to, stride / 16); }));
    print("dram_partial_writes_per_ns/" + std::to_string(stride),
          count / timed([&] { writeOnce<<<count / 256, 256>>>(out, stride / 16); }));
  }
  for (size_t size : {8, 16, 20, 24, 28, 32, 36, 40, 48, 64, 96, 128})
    print("read_gb_s_by_mib/" + std::to_string(size), 4 * GiB / timed([&] {
            readAgain<<<4 * GiB / 16384, 256>>>(in, (float *)to, size * MiB / 16384 - 1);
          }));
}

// L2: lanes come in groups that are contiguous, and the groups lie `stride` bytes apart.

enum Way { Load, Store, Atomic };
template <Way way>
__global__ void throughL2(char *data, unsigned group, unsigned stride, unsigned mask, int trips) {
  unsigned at = GID / group * stride + GID % group * 4;
  float sum = 0;
#pragma unroll 8
  for (int n = 0; n < trips; ++n) {
    float *word = (float *)(data + ((at + n * 37 * 4096) & mask));
    if (way == Load)
      sum += __ldcg(word);
    else if (way == Store)
      __stcg(word, 0.f);
    else
      atomicAdd(word, 0.f);
  }
  if (sum == 1)
    *data = 1;
}
__global__ void contend(float *word, int lanes, int trips) {
  for (int n = 0; n < trips && threadIdx.x % 32 < lanes; ++n)
    atomicAdd(word, 0.f);
}

template <Way way> void l2(const std::string &name) {
  for (auto [group, stride] : std::vector<std::pair<int, int>>{
           {32, 128}, {16, 128}, {8, 128}, {4, 32}, {1, 32}, {1, 64}, {1, 128}, {1, 4096 + 128}})
    print(name + "_requests_per_ns/" + std::to_string(group) + "_in_" + std::to_string(stride),
          1 / perTrip(128, [&, group = group, stride = stride](int blocks, int trips) {
            throughL2<way><<<blocks, 256>>>(to, group, stride, 8 * MiB - 1, trips);
          }));
  print(name + "_one_sm_cycles/line",
        timed([] { throughL2<way><<<1, 1024>>>(to, 32, 128, 8 * MiB - 1, 8192); }) * gigahertz /
            (32 * 8192));
  print(name + "_one_sm_cycles/sector",
        timed([] { throughL2<way><<<1, 1024>>>(to, 1, 128, 8 * MiB - 1, 1024); }) * gigahertz /
            (1024 * 1024));
}

// L1 and shared memory

template <class T> __global__ void throughL1(const char *data, int stride, int zero, int trips) {
  const char *at = data + threadIdx.x % 32 * stride;
  int sum = 0;
  for (int n = 0; n < trips; n += 8, at += zero)
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      T value = __ldca((const T *)(at + k * 128));
      for (int word = 0; word < sizeof(T) / 4; ++word)
        sum ^= ((int *)&value)[word];
    }
  if (sum == 1)
    *(char *)data = 1;
}
// One block for each SM reads a word from each `stride` bytes of its own `bytes`, over and over.
__global__ void fillL1(const char *data, int bytes, int stride, int trips) {
  int sum = 0, at = threadIdx.x * stride % bytes, step = blockDim.x * stride % bytes;
#pragma unroll 8
  for (int n = 0; n < trips; ++n) {
    sum ^= __ldca((const int *)(data + at));
    at += step;
    at -= at >= bytes ? bytes : 0;
  }
  if (sum == 1)
    *(char *)data = 1;
}
template <Way way> __global__ void throughShared(int *out, int stride, int trips) {
  __shared__ int words[2048];
  volatile int *at = words + threadIdx.x % 32 * stride;
  int sum = 0;
#pragma unroll 16
  for (int n = 0; n < trips; ++n)
    if (way == Load)
      sum ^= *at;
    else
      atomicAdd((int *)at, n);
  if (sum == 12345)
    *out = 1;
}

__constant__ int table[1024];
__global__ void throughConstant(int *out, int stride, int trips) {
  int sum = 0, at = threadIdx.x % 32 * stride;
  for (int n = 0; n < trips; n += 8, at = (at + sum) & 511)
#pragma unroll
    for (int k = 0; k < 8; ++k)
      sum += table[at + k * 32];
  if (sum == 12345)
    *out = 1;
}

template <class T> void l1(std::vector<int> strides) {
  for (int stride : strides)
    print("l1_cycles/" + std::to_string(sizeof(T)) + "_in_" + std::to_string(stride),
          smCyclesPerTrip(512, [&](int blocks, int trips) {
            throughL1<T><<<blocks, 256>>>(from, stride, 0, trips);
          }));
}

void onChip() {
  l1<int>({0, 4, 8, 12, 16, 32, 36, 64, 128, 132, 260, 516, 1028, 1024, 4100, 8192, 8196});
  l1<int2>({0, 8, 16, 24, 32, 136});
  l1<int4>({0, 16, 32, 48, 64, 144});
  for (int stride : {4, 132})
    for (int size : {132, 198, 231, 264, 330, 396, 528, 1056})
      print("l1_cycles_by_kib/" + std::to_string(stride) + "/" + std::to_string(size),
            timed([&] { fillL1<<<1, 1024>>>(from, size * 1024, stride, 8192); }) * gigahertz /
                (32 * 8192));
  for (int stride : {0, 1})
    print("constant_cycles/" + std::to_string(stride), smCyclesPerTrip(256, [&](int b, int trips) {
            throughConstant<<<b, 256>>>((int *)to, stride, trips);
          }));
  for (int stride : {0, 1, 32}) {
    print("shared_cycles/" + std::to_string(stride), smCyclesPerTrip(1024, [&](int b, int trips) {
            throughShared<Load><<<b, 256>>>((int *)to, stride, trips);
          }));
    print("shared_atomic_cycles/" + std::to_string(stride),
          smCyclesPerTrip(1024, [&](int b, int trips) {
            throughShared<Atomic><<<b, 256>>>((int *)to, stride, trips);
          }));
  }
}

// Latency

__global__ void chase(const unsigned *links, unsigned *out, int hops) {
  unsigned at = 0;
  for (int n = 0; n < hops; ++n)
    at = links[at];
  *out = at;
}

// One link in each 256 bytes, in random order. With `isCold`, each is followed only once.
double chaseCycles(size_t bytes, bool isCold) {
  std::vector<unsigned> order(bytes / 256), links(bytes / 4);
  for (size_t n = 0; n < order.size(); ++n)
    order[n] = n * 64;
  std::shuffle(order.begin(), order.end(), std::mt19937(1));
  for (size_t n = 0; n < order.size(); ++n)
    links[order[n]] = order[(n + 1) % order.size()];
  cudaMemcpy(from, links.data(), bytes, cudaMemcpyHostToDevice);
  auto run = [&](int hops) {
    return timed([&] {
      if (isCold)
        readOften<<<1024, 256>>>((float4 *)to, (float *)to, GiB / 16, 64);
      chase<<<1, 1>>>((unsigned *)from, (unsigned *)to, hops);
    });
  };
  double cycles = (run(16384) - run(8192)) / 8192 * gigahertz;
  cudaMemset(from, 0, bytes);
  return cycles;
}

// Pipes: with one chain in one warp this gives the latency, and on a full GPU the rate.

enum Pipe { Float, Multiply, Logic, Double, Special, Convert, Shuffle, Barrier, Shared, Tensor };
template <Pipe pipe, int chains> __global__ void exercise(float *out, int trips) {
  __shared__ int words[32];
  words[threadIdx.x % 32] = threadIdx.x % 32 * 4;
  float f[chains][4];
  double d[chains];
  int i[chains], base = __cvta_generic_to_shared(words);
  for (int c = 0; c < chains; ++c)
    d[c] = f[c][0] = f[c][1] = f[c][2] = f[c][3] = i[c] = (threadIdx.x + c) % 32 * 4;
  for (int n = 0; n < trips; n += 64)
#pragma unroll
    for (int k = 0; k < 64; ++k) {
      int c = k % chains;
      if (pipe == Float)
        asm volatile("fma.rn.f32 %0, %0, %0, %0;" : "+f"(f[c][0]));
      if (pipe == Multiply)
        asm volatile("mad.lo.s32 %0, %0, %0, %0;" : "+r"(i[c]));
      if (pipe == Logic)
        asm volatile("shf.l.wrap.b32 %0, %0, %1, %0;" : "+r"(i[c]) : "r"(n));
      if (pipe == Double)
        asm volatile("fma.rn.f64 %0, %0, %0, %0;" : "+d"(d[c]));
      if (pipe == Special)
        asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(f[c][0]));
      if (pipe == Convert)
        asm volatile("cvt.rzi.s32.f32 %0, %1;" : "=r"(i[c]) : "f"(__int_as_float(i[c])));
      if (pipe == Shuffle)
        i[c] = __shfl_xor_sync(~0u, i[c], 1);
      if (pipe == Barrier)
        __syncthreads();
      if (pipe == Shared)
        asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(i[c]) : "r"(base + i[c]));
#if __CUDA_ARCH__ >= 800
      if (pipe == Tensor)
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3},"
                     "{%4,%4,%4,%4},{%4,%4},{%0,%1,%2,%3};"
                     : "+f"(f[c][0]), "+f"(f[c][1]), "+f"(f[c][2]), "+f"(f[c][3])
                     : "r"(base));
#endif
    }
  float sum = 0;
  for (int c = 0; c < chains; ++c)
    sum += f[c][0] + f[c][1] + f[c][2] + f[c][3] + d[c] + i[c];
  if (sum == 12345)
    *out = sum;
}

template <Pipe pipe> void rateAndLatency(const std::string &name) {
  print(name + "_per_cycle", 1 / smCyclesPerTrip(4096, [](int blocks, int trips) {
                               exercise<pipe, 4><<<blocks, 256>>>((float *)to, trips);
                             }));
  int threads = pipe == Barrier ? 256 : 32;
  print(name + "_latency_cycles",
        timed([&] { exercise<pipe, 1><<<1, threads>>>((float *)to, 1 << 18); }) * gigahertz /
            (1 << 18));
}

// Overlap: how the time grows when two limits are near each other.

__global__ void copyAndCompute(float4 *out, const float4 *in, int trips) {
  float4 v = in[GID];
  for (int n = 0; n < trips; ++n)
#pragma unroll
    for (int k = 0; k < 8; ++k)
      v = {v.x * v.x + 1, v.y * v.y + 1, v.z * v.z + 1, v.w * v.w + 1};
  out[GID] = v;
}

void overlap() {
  for (int trips : {0, 4, 8, 10, 12, 16, 32, 64})
    print("copy_and_compute_us/" + std::to_string(trips), timed([&] {
            copyAndCompute<<<GiB / 16 / 256, 256>>>((float4 *)to, (float4 *)from, trips);
          }) / 1000);
  // Shared memory that is asked for and not used limits the blocks of an SM.
  int sharedBytes = 0;
  cudaDeviceGetAttribute(&sharedBytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0);
  auto run = [&](auto *type, int blocks) {
    using T = std::remove_pointer_t<decltype(type)>;
    int bytes = blocks == 8 ? 0 : sharedBytes / (blocks + 1) + 1024;
    cudaFuncSetAttribute(copy<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    print("copy_us/" + std::to_string(sizeof(T)) + "_bytes_" + std::to_string(blocks) + "_blocks",
          timed([&] { copy<<<GiB / sizeof(T) / 256, 256, bytes>>>((T *)to, (T *)from); }) / 1000);
  };
  for (int blocks : {1, 2, 4, 8}) {
    run((float *)nullptr, blocks);
    run((float2 *)nullptr, blocks);
    run((float4 *)nullptr, blocks);
  }
}

// For the profiler: local frames of three sizes, the time of a launch, what stays dirty in L2, and
// the first fetch of instructions.

template <int words> __global__ void useFrame(float *out, int shift, int trips) {
  float frame[words], sum = 0;
  for (int i = 0; i < words; ++i)
    frame[i] = i + shift;
  for (int t = 0; t < trips; ++t)
    for (int i = 0; i < words; ++i)
      frame[(i + shift) % words] = sum += frame[(i + shift) % words];
  out[GID] = sum;
}
__global__ void addToAll(float *out) { atomicAdd(out + GID, 1.f); }
__global__ void straightLine(float *out, float v) {
#pragma unroll
  for (int i = 0; i < 8000; ++i)
    v = v * v + i;
  *out = v;
}

int profile() {
  float *out = buffer<float>();
  useFrame<8><<<4224, 256>>>(out, 1, 8);
  useFrame<64><<<4224, 256>>>(out, 1, 8);
  useFrame<256><<<4224, 256>>>(out, 1, 8);
  nothing<<<1, 32>>>();
  addToAll<<<65536, 256>>>(out);
  straightLine<<<1, 32>>>(out, 1);
  return finish();
}

int main(int count, char **) {
  if (count > 1)
    return profile();
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  sms = device.multiProcessorCount;
  threadsPerSm = device.maxThreadsPerMultiProcessor;
  std::printf("device\t%s\n", device.name);
  print("sms", sms);
  print("warps_per_sm", threadsPerSm / 32);
  print("blocks_per_sm", device.maxBlocksPerMultiProcessor);
  print("shared_kib", device.sharedMemPerMultiprocessor / 1024);
  print("l2_mib", device.l2CacheSize / MiB);
  from = buffer<char>(GiB);
  to = buffer<char>(GiB);

  launches();
  dram();
  l2<Load>("l2_load");
  l2<Store>("l2_store");
  l2<Atomic>("l2_atomic");
  for (int lanes : {1, 32})
    print("contended_atomic_ns/" + std::to_string(lanes), perTrip(4, [&](int blocks, int trips) {
            contend<<<blocks, 256>>>((float *)to, lanes, trips);
          }));
  onChip();
  print("l1_latency_cycles", chaseCycles(16 * 1024, false));
  print("l2_latency_cycles", chaseCycles(4 * MiB, false));
  print("dram_latency_cycles", chaseCycles(32 * MiB, true));
  rateAndLatency<Float>("float");
  rateAndLatency<Multiply>("multiply");
  rateAndLatency<Logic>("logic");
  rateAndLatency<Double>("double");
  rateAndLatency<Special>("special");
  rateAndLatency<Convert>("convert");
  rateAndLatency<Shuffle>("shuffle");
  rateAndLatency<Barrier>("barrier");
  rateAndLatency<Shared>("shared_load");
  rateAndLatency<Tensor>("tensor");
  overlap();
  return finish();
}
