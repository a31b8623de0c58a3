// Runs the two forms of a pair in kernels/equivalence on the same sizes and data, and prints how
// their buffers relate.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <cuda_fp16.h>
#include <random>
#include <vector>

namespace harness {

enum Data { Random, Ties, Negative, Rising, Kinds };
enum Verdict { Same, Reordered, Different, Hazard };

struct Buffer {
  void *pointer;
  Fill kind;
  std::vector<int> words;
  size_t bytes;
};

std::vector<Buffer> buffers;
int data;

float realAt(std::mt19937 &random, size_t index) {
  float unit = random() % (1 << 23) / float(1 << 23);
  return data == Ties ? random() % 9 / 4.0f - 1 : data == Negative ? -unit : data == Rising ? index / 4096.0f : 2 * unit - 1;
}

// What the buffers hold after the launch. Nothing, if it faulted.
std::vector<Buffer> resultOf(void (*run)(int, int), int rows, int width) {
  run(rows, width);
  if (cudaDeviceSynchronize() != cudaSuccess)
    return {};
  for (Buffer &buffer : buffers) {
    cudaMemcpy(buffer.words.data(), buffer.pointer, buffer.bytes, cudaMemcpyDeviceToHost);
    cudaFree(buffer.pointer);
  }
  return std::move(buffers);
}

Verdict verdictOn(const Buffer &before, const Buffer &after) {
  if (before.words == after.words)
    return Same;
  auto isClose = [](int x, int y) {
    float a, b;
    std::memcpy(&a, &x, 4), std::memcpy(&b, &y, 4);
    return x == y || std::fabs(a - b) <= 1e-4f * (1 + std::fabs(a));
  };
  return before.kind == Fill::Floats && std::equal(before.words.begin(), before.words.end(), after.words.begin(), after.words.end(), isClose) ? Reordered : Different;
}

// Under compute-sanitizer `isQuick`, as the data hardly matters there.
void judge(const char *name, void (*before)(int, int), void (*after)(int, int), bool isQuick) {
  const int sizes[][2] = {{37, 45}, {130, 33}, {1, 1}, {64, 64}, {3, 200}, {129, 7}, {257, 131}, {1003, 77}};
  Verdict worst = Same;
  for (int size = 0; size < (isQuick ? 3 : 8); ++size)
    for (data = 0; data < (isQuick ? 1 : Kinds) && worst != Hazard; ++data) {
      std::vector<Buffer> old = resultOf(before, sizes[size][0], sizes[size][1]), now = resultOf(after, sizes[size][0], sizes[size][1]);
      if (old.empty() || now.empty())
        worst = Hazard;
      for (size_t index = 0; index < old.size() && worst != Hazard; ++index)
        worst = std::max(worst, verdictOn(old[index], now[index]));
    }
  const char *names[] = {"same", "reordered", "different", "hazard"};
  std::printf("%s\t%s\n", name, names[worst]);
  // A fault leaves the context unusable.
  if (worst == Hazard)
    std::exit(0);
}

} // namespace harness

void fill(void *pointer, size_t bytes, Fill kind, int limit) {
  using namespace harness;
  std::mt19937 random(buffers.size() * Kinds + data);
  std::vector<int> words((bytes + 3) / 4);
  for (size_t index = 0; index < words.size(); ++index) {
    float real = realAt(random, index);
    __half2 halves = __floats2half2_rn(real, realAt(random, index));
    if (kind == Fill::Floats || kind == Fill::Halves)
      std::memcpy(&words[index], kind == Fill::Floats ? (void *)&real : &halves, 4);
    else
      words[index] = kind == Fill::Integers ? int(real * 1000) : random() % std::max(limit + (kind == Fill::Bounds), 1);
  }
  if (kind == Fill::Bounds)
    std::sort(words.begin(), words.end());
  cudaMemcpy(pointer, words.data(), bytes, cudaMemcpyHostToDevice);
  buffers.push_back({pointer, kind, words, bytes});
}
