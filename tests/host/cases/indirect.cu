// Calls that are not followed, beside ones that are; and writes that reach further than they seem to.
#include <pthread.h>
#include <unistd.h>

__global__ void k(int) {}

static void *work(void *size) { k<<<1, 32>>>(size ? 2 : 1); return nullptr; } // => k<<<1, 32>>>(1) => k<<<1, 32>>>(2)
struct Base { virtual void go(int) = 0; };
struct Derived : Base { void go(int n) override { k<<<2, 32>>>(n); } }; // => k<<<2, 32>>>(5) => k<<<2, 32>>>(?)
static int warm(int n) { k<<<3, 32>>>(n); return 0; } // => k<<<3, 32>>>(5) => k<<<3, 32>>>(?)
static int once = warm(6);
static int threads = 32;

int main(int argc, char **argv) {
  work(nullptr);
  pthread_t thread;
  pthread_create(&thread, nullptr, work, argv);
  Derived derived;
  derived.go(5);
  static_cast<Base *>(sbrk(0))->go(6);
  warm(5);

  { struct Guard { ~Guard() { threads = 256; } } guard; }
  k<<<4, 32>>>(threads); // => k<<<4, 32>>>(?)

  size_t sizes[2] = {1, 1};
  cudaMemGetInfo(sizes, nullptr);
  k<<<5, 32>>>(sizes[1]); // => k<<<5, 32>>>(?)

  int table[4], count = argc > 1 ? 2 : 4;
  k<<<&table[count] - table, 32>>>(0); // => k<<<2, 32>>>(0) => k<<<4, 32>>>(0)

  optind = 1;
  getopt(argc, argv, "ab");
  k<<<6, 32>>>(optind); // => k<<<6, 32>>>(?)
}
