// A library, without main: values that look constant and are not.
#include <cstdio>
#include <cstring>
#include <functional>

__global__ void k(int) {}
__global__ void two(int, int) {}
__global__ void ptr(float *) {}

int input();
void keep(int *);
void look(const int *);
void call(void (*)());
void later(std::function<void()>);
int *somewhere();

int exported = 32;
static int tuned = 32;
void tune(int n) { tuned = n; }

void globals() {
  two<<<1, 32>>>(exported, tuned); // => two<<<1, 32>>>(?, ?)
  tuned = 5;
  printf("a library does not know of it");
  k<<<1, 32>>>(tuned); // => k<<<1, 32>>>(5)
  input();
  k<<<1, 32>>>(tuned); // => k<<<1, 32>>>(?)
  static int calls = 0;
  k<<<1, 32>>>(++calls); // => k<<<1, 32>>>(?)
}

void visible(int n) { k<<<1, 64>>>(n); } // => k<<<1, 64>>>(4) => k<<<1, 64>>>(?)
static void hidden(int n) { k<<<1, 64>>>(n); } // => k<<<1, 64>>>(4)
void callers() { visible(4); hidden(4); }

void escapes() {
  int a = 1, b = 2, c = 3, d = 4, e = 5;
  scanf("%d", &a);
  memcmp(&b, "a library keeps its word", 4);
  two<<<1, 32>>>(a, b); // => two<<<1, 32>>>(?, 2)
  const int fixed = 3;
  look(&b);
  look(&fixed);
  two<<<1, 32>>>(b, fixed); // => two<<<1, 32>>>(?, 3)
  keep(&c);
  c = 7;
  k<<<1, 32>>>(c); // => k<<<1, 32>>>(7)
  *somewhere() = 0;
  k<<<1, 32>>>(c); // => k<<<1, 32>>>(?)
  later([&] { d = 0; });
  k<<<1, 32>>>(d); // => k<<<1, 32>>>(?)
  cudaMemcpy(&e, somewhere(), 4, cudaMemcpyDeviceToHost);
  k<<<1, 32>>>(e); // => k<<<1, 32>>>(?)
  volatile int v = 3;
  k<<<1, 32>>>(v); // => k<<<1, 32>>>(?)
}

void aliases(int i) {
  int a = 1, b = 2, &r = a, *p = input() ? &a : &b;
  r = 3;
  *p = 9;
  two<<<1, 32>>>(a, b); // => two<<<1, 32>>>(9, 2) => two<<<1, 32>>>(3, 9)
  int big[100] = {4};
  big[i] = 0;
  k<<<1, 32>>>(big[0]); // => k<<<1, 32>>>(?)
  int word = 0x101;
  ((char *)&word)[1] = 0;
  k<<<1, 32>>>(word); // => k<<<1, 32>>>(?)
  int c = 1, *table[40] = {&c};
  *table[i] = 2;
  k<<<1, 32>>>(c); // => k<<<1, 32>>>(?)
  int d = 1;
  *(int *)((size_t)&d ^ i) = 2;
  k<<<1, 32>>>(d); // => k<<<1, 32>>>(?)
  int e = 1;
  asm("" : "+r"(e));
  k<<<1, 32>>>(e); // => k<<<1, 32>>>(?)
}

void loops(int n) {
  int early = 1, late = 1, fixed = 6;
  for (int i = 0; i < n; ++i) {
    two<<<1, 32>>>(late, fixed); // => two<<<1, 32>>>(?, 6)
    late = early;
    if (i == 100) early = 2;
  }
  int previous = input(), current = previous;
  while (input()) {
    two<<<1, 32>>>(previous, current); // => two<<<1, 32>>>(?, ?)
    previous = current;
    current = input();
  }
  float *p;
  cudaMalloc(&p, 100);
  do ptr<<<1, 32>>>(p++); while (input()); // => ptr<<<1, 32>>>(?)
  int a = 1, b = 1, *target = &a;
  for (int i = 0; i < n; ++i) { *target = 2; target = &b; }
  k<<<1, 32>>>(b); // => k<<<1, 32>>>(?)
}

void backwards() {
  dim3 block(16, 2);
  int n = 1;
again:
  k<<<1, block>>>(n); // => k<<<1, 16x2>>>(?)
  if (++n < 9) goto again;
}

static void recursive(int n) { k<<<1, 32>>>(n > 0 ? 1 : 1); if (input()) recursive(n + 1); } // => k<<<1, 32>>>(1)
void recursion() { recursive(0); }

void exceptions() {
  int n = 1;
  try { n = 2; input(); n = 3; } catch (...) { k<<<1, 32>>>(n); } // => k<<<1, 32>>>(?)
}

struct Restore { int &value; ~Restore() { value = 0; } };
void destructors() {
  int n = 1;
  { Restore restore{n}; n = 2; }
  k<<<1, 32>>>(n); // => k<<<1, 32>>>(?)
}

struct Base { int n = 1; virtual void change() {} };
void overriding(Base &unknown) {
  unknown.n = 2;
  unknown.change();
  k<<<1, 32>>>(unknown.n); // => k<<<1, 32>>>(?)
}

static void callback() { k<<<1, 96>>>(tuned); } // => k<<<1, 96>>>(?)
void callbacks() { tuned = 1; call(callback); }

void undefined(int zero) {
  zero = 0;
  two<<<1, 32>>>(1 / zero, (int)1e20f + zero); // => two<<<1, 32>>>(?, ?)
  k<<<zero, 32>>>(0); // => k<<<0, 32>>>(0)
}
