// Changes that no call in the text shows, or whose order is open. What is beside them stays known.
#include <csetjmp>
#include <list>
#include <memory>
#include <string>

__global__ void k(int) {}
__global__ void two(int, int) {}

int input();
static int g;
static void set(int value) { g = value; }

struct SetsGlobal { ~SetsGlobal() { set(8); } };
struct Sets { int *p; ~Sets() { *p = 8; } bool ok() const { return true; } };
struct Holds { SetsGlobal inner; };
struct Counts { Counts() { set(g + 1); } };
struct Harmless { int n; ~Harmless() {} };

void scopes() {
  int n = 1, other = 3;
  { SetsGlobal s; g = 1; k<<<1, 32>>>(g); } // => k<<<1, 32>>>(1)
  two<<<1, 32>>>(g, other); // => two<<<1, 32>>>(?, 3)
  { Holds h; g = 1; }
  k<<<1, 32>>>(g); // => k<<<1, 32>>>(?)
  { std::string s; Harmless h{2}; g = 4; }
  k<<<1, 32>>>(g); // => k<<<1, 32>>>(4)
  for (;;) { Sets s{&n}; n = 2; break; }
  k<<<1, 32>>>(n); // => k<<<1, 32>>>(?)
  if (Sets s{&n}; s.ok()) n = 2;
  k<<<1, 32>>>(n); // => k<<<1, 32>>>(?)
  { Sets s{&n}; n = 2; goto out; }
out:
  k<<<1, 32>>>(n); // => k<<<1, 32>>>(?)
  n = 5;
  k<<<1, 32>>>(n); // => k<<<1, 32>>>(5)
}

static void byValue(Sets) {}
void temporaries() {
  int a = 1, b = 1, c = 1, d = 1;
  Sets{&a};
  bool ok = Sets{&b}.ok();
  two<<<1, 32>>>(a, b); // => two<<<1, 32>>>(?, ?)
  byValue({&c});
  { const Sets &kept = Sets{&d}; d = 2; }
  two<<<1, 32>>>(c, d); // => two<<<1, 32>>>(?, ?)
}

void libraries() {
  int n = 1;
  { auto owner = std::make_unique<Sets>(); owner->p = &n; n = 2; }
  k<<<1, 32>>>(n); // => k<<<1, 32>>>(?)
}

void elements() {
  g = 1;
  std::list<Harmless> harmless(3);
  k<<<1, 32>>>(g); // => k<<<1, 32>>>(1)
  std::list<Counts> counted(3);
  k<<<1, 32>>>(g); // => k<<<1, 32>>>(?)
}

static void release(int **p) { **p = 8; }
void cleanups() {
  int n = 1;
  { int *p __attribute__((cleanup(release))) = &n; }
  k<<<1, 32>>>(n); // => k<<<1, 32>>>(?)
}

static int lent = 1;
static void sneak(const int &n, ...) { const_cast<int &>(n) = 8; }
void casts() {
  int n = 1;
  sneak(n);
  sneak(lent);
  two<<<1, 32>>>(n, lent); // => two<<<1, 32>>>(?, ?)
}

static int digits(int a, int b) { return a * 10 + b; }
struct Pair { int a, b; Pair(int a, int b) : a(a), b(b) {} };
void orders() {
  int i = 1, j = 1;
  auto next = [](int &n) { return n++; };
  two<<<1, 32>>>(digits(next(i), next(j)), i); // => two<<<1, 32>>>(?, ?)
  i = j = 1;
  k<<<1, 32>>>(digits(next(i), next(j))); // => k<<<1, 32>>>(11)
  k<<<1, 32>>>(digits(next(i), next(i))); // => k<<<1, 32>>>(?)
  k<<<1, 32>>>(j - next(j)); // => k<<<1, 32>>>(?)
  i = 1;
  k<<<1, 32>>>(Pair{next(i), next(i)}.b); // => k<<<1, 32>>>(2)
  k<<<1, 32>>>(Pair(next(i), next(i)).b); // => k<<<1, 32>>>(?)
  g = 1;
  two<<<1, 32>>>(g, input()); // => two<<<1, 32>>>(?, ?)
}

#define PARALLEL _Pragma("omp parallel")
void threads() {
  int n = 1, sum = 0, size = 7;
#pragma omp parallel private(n) \
    num_threads(2)
  { n = 2; int own = size + 1; k<<<1, 32>>>(own); } // => k<<<1, 32>>>(8)
  PARALLEL
  ++sum;
  two<<<1, size>>>(n, sum); // => two<<<1, 7>>>(?, ?)
}

static std::jmp_buf back;
void jumps() {
  g = 1;
  if (setjmp(back) == 0) { g = 2; std::longjmp(back, 1); }
  k<<<1, 32>>>(g); // => k<<<1, 32>>>(?)
}

struct Launcher { void run(int n) { k<<<{2, 3}, {32, 4}>>>(n); } }; // => k<<<2x3, 32x4>>>(?)
void braces() {
  int n = 64;
  k<<<{n / 2, digits(1, 2)}, 32, 0>>>(n); // => k<<<32x12, 32>>>(64)
}
