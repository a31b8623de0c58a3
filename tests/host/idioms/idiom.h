// Each idiom runs in a process of its own, with the arguments that idioms.py gives.

#include <cstddef>
#include <cstdio>

template <int Line> __global__ void k(long long, const void *) {}

#define IDIOM(name) static void name(int argc, char **argv)

// What is listed as known for one of these must be what the program launches.
#define LAUNCH(...) k<__LINE__><<<1, 1>>>((long long)(__VA_ARGS__), nullptr)
#define POINTER(...) k<__LINE__><<<1, 1>>>(0, __VA_ARGS__)
#define SHAPE(grid, block) k<__LINE__><<<grid, block>>>(0, nullptr)
// It must also be known.
#define KNOWN LAUNCH
// Other values may be listed too, for the other ways of a branch on something unknown.
#define AMONG LAUNCH
