// The host is compiled without __CUDA_ARCH__, and the syntax tree is the device's.
__global__ void k(int) {}
__global__ void two(int, int) {}

#if __CUDA_ARCH__ >= 800
constexpr int N = 1;
#define WIDTH 2
#define FAST
#define BUMP(n)
#define BOTH __host__ __device__
typedef float Real;
#else
constexpr int N = 8;
#define WIDTH 16
#define BUMP(n) ++n
#define BOTH
typedef double Real;
#endif

#ifdef FAST
static int depth() { return 1; }
#else
static int depth() { return 8; }
#endif

#define TWICE (2 * WIDTH)
constexpr int derived = N + 1, table[N] = {};
enum { First = N, Second };
BOTH constexpr int plain(int n) { return n + 1; }
constexpr int same = plain(2);

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 8;
#endif
}

#define LAUNCH(a, b) two<<<1, 32>>>(a, b)
void constants() {
  int own = 4;
  LAUNCH(WIDTH, own); // => two<<<1, 32>>>(?, 4)
  two<<<1, 32>>>(N, own); // => two<<<1, 32>>>(?, 4)
  two<<<1, 32>>>(TWICE, same); // => two<<<1, 32>>>(?, 3)
  two<<<1, 32>>>(derived, Second); // => two<<<1, 32>>>(?, ?)
  two<<<1, 32>>>(sizeof(Real), sizeof table); // => two<<<1, 32>>>(?, ?)
  two<<<1, 32>>>(depth(), side()); // => two<<<1, 32>>>(?, ?)
  k<<<1, 32>>>(plain(own)); // => k<<<1, 32>>>(5)
}

template <int M> static void launch() { k<<<1, 32>>>(M); } // => k<<<1, 32>>>(?)
void templates() { launch<N>(); }

static int tuned = 1;
void statements() {
  int n = 1, fixed = 6;
#ifndef __CUDA_ARCH__
  n = tuned = 8;
#endif
  two<<<1, fixed>>>(n, tuned); // => two<<<1, 6>>>(?, ?)
}

void macros() {
  int m = 1;
  BUMP(m);
  k<<<1, 32>>>(m); // => k<<<1, 32>>>(?)
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
void onBothSides() { const int size = 5; k<<<1, 32>>>(size); } // => k<<<1, 32>>>(5)
#endif
