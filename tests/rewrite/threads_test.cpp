#include "tests/rewrite/harness.h"

namespace warplint::testing {
namespace {

/// A kernel with the indices `x` and `y`, of which 256 each are launched.
std::string plane(const std::string &body,
                  const std::string &launch = "k<<<dim3(8, 32), dim3(32, 8)>>>(a, b, 256)",
                  const std::string &before = "") {
  return launched(warpFunctions + before +
                      "\n__global__ void k(float *out, const float *in, int n) {\n"
                      "  int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
                      "  int y = blockIdx.y * blockDim.y + threadIdx.y;\n  " +
                      body + "\n}",
                  launch);
}

/// A kernel with the index `i`, of which 65,536 are launched.
std::string line(const std::string &body, const std::string &before = "") {
  return launched(warpFunctions + before +
                      "\n__global__ void k(float *out, const float *in, int n) {\n"
                      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
                      body + "\n}",
                  "k<<<256, 256>>>(a, b, 256)");
}

std::string firstText(const std::string &program, const std::string &word) {
  std::vector<Rewritten> all = rewritesOf(program, word);
  return all.empty() ? "" : all.front().text;
}

const std::string downColumns = "if (x < n && y < n) out[x * n + y] = in[x * n + y];";

TEST(Axes, AreSwappedInTheKernelAndItsLaunch) {
  std::string text = cured(plane(downColumns), "with a warp along x");
  EXPECT_TRUE(has(text, "int x = blockIdx.y * blockDim.y + threadIdx.y;"));
  EXPECT_TRUE(has(text, "k<<<dim3(8, 32), dim3(32, 8)>>>"));
  EXPECT_TRUE(has(cured(plane(downColumns), "swap"), "k<<<dim3(32, 8), dim3(8, 32)>>>"));
}

TEST(Axes, ADim3ThatServesTwoKernelsStays) {
  std::string text = cured(plane(downColumns,
                                 "dim3 grid(8, 32), block(32, 8); k<<<grid, block>>>(a, b, 256); "
                                 "other<<<grid, block>>>()",
                                 "__global__ void other() {}"),
                           "swap");
  EXPECT_TRUE(has(text, "dim3 grid(8, 32), block(32, 8); k<<<dim3(grid.y, grid.x), dim3(block.y, "
                        "block.x)>>>(a, b, 256); other<<<grid, block>>>()"));
}

TEST(Axes, ALaunchThatCannotBeSwappedStays) {
  for (std::string launch : {"k<<<dim3(count, 32), dim3(32, 8)>>>(a, b, 256)",
                             "k<<<dim3(70000, 32), dim3(32, 8)>>>(a, b, 256)",
                             "k<<<dim3(8, 32), Warps{1, 8}>>>(a, b, 256)", "GO(k)"}) {
    std::string program =
        plane(downColumns, launch,
              "struct Warps { int x, y; operator dim3() const { return dim3(x * 32, y); } };\n"
              "#define GO(kernel) kernel<<<dim3(8, 32), dim3(32, 8)>>>(a, b, 256)");
    EXPECT_TRUE(has(objectionTo(program, "swap"), "refused: ")) << launch;
    EXPECT_TRUE(has(firstText(program, "run along y"), launch));
  }
}

TEST(Axes, CodeThatIsLeftOutOrKnowsOfLanesObjects) {
  EXPECT_TRUE(has(
      objectionTo(plane(downColumns + "\n#ifdef EDGE\n  out[threadIdx.x] = 0;\n#endif"), "swap"),
      "unsafe: code that is left out uses 'threadIdx'"));
  EXPECT_TRUE(has(objectionTo(plane("out[x * n + y] = __nvvm_read_ptx_sreg_laneid();"), "swap"),
                  "refused: the kernel depends on which threads share a warp"));
}

TEST(Blocks, AreWidenedAlongX) {
  EXPECT_TRUE(has(
      cured(plane("out[y * n + x] = 1;", "k<<<dim3(128, 2), dim3(2, 128)>>>(a, b, 256)"), "widen"),
      "k<<<dim3(8, 32), dim3(32, 8)>>>"));
}

TEST(Blocks, GrowWhereTheGridMayBeNearItsLimit) {
  std::string program = plane("if (x < n && y < n) out[y * n + x] = in[y * n + x];",
                              "k<<<dim3(128, count), dim3(2, 16)>>>(a, b, 256)");
  EXPECT_TRUE(has(cured(program, "with more threads"), "k<<<dim3(8, count), dim3(32, 16)>>>"));
}

TEST(Blocks, ThatShareMemoryRunSideBySide) {
  std::string text = firstText(
      plane("__shared__ float s[256];\n  s[threadIdx.y * 2 + threadIdx.x] = in[y * n + x];\n"
            "  __syncthreads();\n  out[y * n + x] = s[threadIdx.x];",
            "k<<<dim3(128, 2), dim3(2, 128)>>>(a, b, 256)"),
      "as one");
  EXPECT_TRUE(has(text, "__launch_bounds__(1024) k("));
  EXPECT_TRUE(has(text, "__shared__ float s[256 * parts];"));
  EXPECT_TRUE(has(text, "= s[threadInPart * parts + part];"));
  EXPECT_TRUE(has(text, "k<<<dim3(32, 2), dim3(8, 128)>>>"));
}

TEST(Indices, QuotientAndRemainderChangePlaces) {
  EXPECT_TRUE(has(
      cured(
          line("if (i >= 128 * n) return;\n  int r = i % 128, c = i / 128;\n  out[r * n + c] = 1;"),
          "quotient"),
      "int r = i / n % 128, c = i % n;"));
}

TEST(Indices, TheLanesTakeTheBlocksColumns) {
  EXPECT_TRUE(has(cured(line("out[threadIdx.x * n + blockIdx.x] = i;"), "place of blockIdx.x"),
                  "out[rowIndex * n + columnIndex] = i;"));
}

TEST(Indices, AColumnMayBeARemainderOfTheBlocks) {
  EXPECT_TRUE(
      has(cured(line("out[(blockIdx.x / 128 * 256 + threadIdx.x) * n + blockIdx.x % 128] = i;"),
                "place of blockIdx.x"),
          "* n + columnIndex % 128] = i;"));
}

TEST(Indices, AnExtentMayBeADifference) {
  EXPECT_TRUE(has(cured(line("int rows = n - 128;\n  if (i >= rows * n) return;\n"
                             "  int r = i % rows, c = i / rows;\n  out[r * n + c] = 1;"),
                        "quotient"),
                  "int r = i / n % rows, c = i % n;"));
}

TEST(Indices, TheLanesTakeTheInnerLoop) {
  EXPECT_TRUE(has(
      cured(line("for (int r = threadIdx.x; r < 256; r += blockDim.x)\n    for (int c = 0; c < n; "
                 "++c)\n"
                 "      out[(blockIdx.x * 256 + r) * n + c] = 1;"),
            "stride over"),
      "for (int r = 0; r < 256; ++r)\n    for (int c = threadIdx.x; c < n; c += blockDim.x)\n"));
}

TEST(Indices, VariablesThatMoveToTheInnerLoopStay) {
  std::string program =
      launched("__global__ void k(float *out, int n) {\n  int first = threadIdx.x;\n"
               "  for (int r = first; r < n; r += blockDim.x)\n"
               "    for (int c = 0; c < n; ++c) out[r * n + c] = 1;\n}",
               "k<<<1, 256>>>(a, 256)");
  EXPECT_TRUE(has(cured(program, "stride over"), "int first = threadIdx.x;"));
}

TEST(Indices, AChunkBecomesAStrideUnlessTheThreadMatters) {
  EXPECT_TRUE(has(cured(line("for (int j = 0; j < 9; ++j) out[i * 9 + j] = 1;"), "chunk"),
                  "out[(blockIdx.x * 9 + j) * blockDim.x + threadIdx.x] = 1;"));
  EXPECT_TRUE(rewritesOf(line("for (int j = 0; j < 9; ++j) out[i * 9 + j] = i;"), "chunk").empty());
}

TEST(Indices, AChunkThatIsARangeBecomesAStride) {
  for (std::string loop :
       {"for (int j = first; j < first + n && j < 9999; ++j)",
        "int end = first + n;\n  if (end > 9999) end = 9999;\n  for (int j = first; j < end; j++)",
        "int end = (i + 1) * n < 9999 ? (i + 1) * n : 9999;\n  for (int j = first; j < end; ++j)"})
    EXPECT_TRUE(
        has(firstText(line("int first = i * n;\n  " + loop + " out[j] = in[j];"), "chunk"),
            "  const int blockStart = first - threadIdx.x * n;\n"
            "  const int blockEnd = blockStart + blockDim.x * n;\n"
            "  for (int j = blockStart + threadIdx.x; j < blockEnd && j < 9999; j += blockDim.x)"));
  // These chunks have gaps between them, or end apart.
  for (std::string end : {"first + n - 1", "first + n && j < 99 * i"})
    EXPECT_TRUE(rewritesOf(line("int first = i * n;\n  for (int j = first; j < " + end +
                                "; ++j) out[j] = in[j];"),
                           "chunk")
                    .empty());
}

TEST(Indices, AFlatIndexIsDealtOutInStripsAlsoIfItChanges) {
  for (const char *body :
       {"out[i % n * n + i / n] = in[i];",
        "int at = i, column = i % n;\n  i /= n;\n  out[column * n + i] = in[at];"}) {
    EXPECT_EQ(objectionTo(line(body), "strips"), "") << body;
    EXPECT_TRUE(has(firstText(line(body), "strips"), "k<<<256, 256>>>"));
  }
}

TEST(Tables, LeaveConstantMemoryIfLanesReadThemApart) {
  std::string body = "out[i] = table[i % 32];";
  EXPECT_TRUE(has(cured(line(body, "__constant__ float table[32];"), "constant to global"),
                  "\n__device__ float table[32];"));
  EXPECT_TRUE(has(objectionTo(line(body, "#define SPACE __constant__\nSPACE float table[32];"),
                              "constant to global"),
                  "refused: a macro"));
}

TEST(Tiles, ServeATransposeWithItsGuards) {
  std::string text =
      cured(plane("if (x >= n || y >= n) return;\n  out[x * n + y] = in[y * n + x];"), "transpose");
  EXPECT_TRUE(has(text, "    if (x >= n || y >= n) continue;\n"
                        "    outTile[threadIdx.y + rowsDone][threadIdx.x] = in[y * n + x];\n"));
  EXPECT_TRUE(
      has(text,
          "      continue;\n    out[x * n + y] = outTile[threadIdx.x][threadIdx.y + rowsDone];\n"));
  EXPECT_TRUE(has(text, "k<<<dim3(8, 8), dim3(32, 8)>>>"));
}

TEST(Tiles, DoNotGuessAtData) {
  EXPECT_TRUE(has(objectionTo(plane("if (in[y * n + x] > 0) out[x * n + y] = 1;"), "transpose"),
                  "refused: "));
}

const std::string triple = "struct Triple { float x, y, z; };";

TEST(Records, AreCopiedAsFlatWords) {
  EXPECT_TRUE(
      has(firstText(line("((Triple *)out)[i] = ((const Triple *)in)[i];", triple), "flat words"),
          "const int word = isWholeWarp ? turn * 32 + lane : lane * words + turn;"));
}

TEST(Records, StoreOnlyTheWordsThatWereWritten) {
  std::string program = launched(
      warpFunctions + triple +
          "\n__global__ void k(Triple *p) {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
          "  p[i].x += p[i].z;\n  p[i].y += p[i].z;\n}",
      "k<<<256, 256>>>((Triple *)a)");
  std::string text = firstText(program, "flat words");
  EXPECT_TRUE(has(text, "pRecord.x += pRecord.z;"));
  EXPECT_TRUE(has(text, "if (word % 3 < 2)\n"));
}

TEST(Atomics, ThatAreAlikeShareOneLambda) {
  std::string text = firstText(
      line("atomicAdd(out, in[i]);\n  atomicAdd(out + 1, 2);\n  atomicAdd(out + 2 + i, 3);"),
      "each warp");
  EXPECT_TRUE(has(text, "  warpAtomicAdd(out, in[i]);\n  warpAtomicAdd(out + 1, 2);\n"
                        "  atomicAdd(out + 2 + i, 3);"));
}

TEST(Atomics, KeepTheSpellingOfAnAliasTemplate) {
  std::string program =
      launched(warpFunctions + "template <class> using Sum = float;\n"
                               "template <class T> __global__ void k(Sum<T> *out, const T *in) {\n"
                               "  atomicAdd(out, in[blockIdx.x * blockDim.x + threadIdx.x]);\n}",
               "k<<<4096, 256>>>(a, b), k<<<4096, 256>>>(a, (int *)b)");
  EXPECT_TRUE(has(firstText(program, "each warp"), "[](Sum<T> *address, Sum<T> value)"));
}

TEST(Atomics, UnderAGuardOnDataNeedNoWholeWarp) {
  std::string program = line("if (in[i] > 0) atomicAdd(out, in[i]);");
  EXPECT_TRUE(rewritesOf(program, "each warp").empty());
  EXPECT_EQ(objectionTo(program, "run of equal"), "reorders");
}

TEST(Atomics, AreCombinedUnlessTheirResultIsUsed) {
  EXPECT_EQ(objectionTo(line("atomicAdd(out, in[i]);"), "each warp"), "reorders");
  EXPECT_TRUE(has(firstText(line("atomicAdd(out, in[i]);"), "run of equal"),
                  "  warpAtomicAdd(out, in[i]);\n"));
  EXPECT_EQ(objectionTo(line("out[i + 1] = atomicAdd(out, in[i]);"), "atomic"),
            "refused: the result of the atomic is used");
}

} // namespace
} // namespace warplint::testing
