#include "tests/rewrite/harness.h"

namespace warplint::testing {
namespace {

/// A block of 32x32 threads runs `body`.
std::string tiled(const std::string &body, const std::string &before = "",
                  const std::string &bytes = "") {
  return launched(before +
                      "\n// The kernel.\n__global__ void k(float *o) {\n"
                      "  int x = threadIdx.x, y = threadIdx.y;\n  " +
                      body + "\n}",
                  "k<<<1, dim3(32, 32)" + bytes + ">>>(a)");
}

const std::string tile = "__shared__ float t[32][32];\n", full = "__shared__ float t[384][32];\n";
const std::string rows = "  t[y][x] = 1; __syncthreads(); o[y * 32 + x] = t[x][y];";
const std::string flat = "  t[y * 32 + x] = 1; __syncthreads(); o[y * 32 + x] = t[x * 32 + y];";
const std::string strided =
    "  t[y * 32 + x] = 1; __syncthreads(); int i = x * 32 + y; o[y * 32 + x] = t[i];";

TEST(Padding, RestsOnTheGridOnlyIfAnIndexDoes) {
  auto objection = [](const std::string &column) {
    return objectionTo(
        launched("__global__ void k(float *o) {\n  int x = threadIdx.x, y = threadIdx.y;\n  " +
                     tile + "  t[y][x] = 1; __syncthreads(); o[y * 32 + x] = t[x][" + column +
                     "];\n}",
                 "int blocks = 1;\n#ifdef MORE\n  blocks = 99;\n#endif\n"
                 "  k<<<blocks, dim3(32, 32)>>>(a)"),
        "pad");
  };
  EXPECT_EQ(objection("y"), "");
  EXPECT_TRUE(has(objection("y + blockIdx.x"), "left out may change 'blocks'"));
}

TEST(Swizzles, AreNotStacked) {
  EXPECT_EQ(
      objectionTo(tiled("__shared__ float t[1024];\n  t[at(y * 32 + x)] = 1; __syncthreads(); "
                        "o[y * 32 + x] = t[at(x * 32 + y)];",
                        "__device__ int at(int i) { return i ^ (i / 32 % 2); }"),
                  "'t'"),
      "refused: it is swizzled already");
}

TEST(Padding, LengthensDeclaredRows) {
  EXPECT_TRUE(has(cured(tiled(tile + rows), "pad"),
                  "float t[32][32 + 1]; // padded against bank conflicts\n"));
  EXPECT_TRUE(
      has(cured(tiled("__shared__ float t[32][S + 2]; // own\n" + rows, "#define S 32"), "pad"),
          "float t[32][S + 3]; // own\n"));
  EXPECT_TRUE(has(cured(tiled("__shared__ float t[32][S];" + rows, "#define S 1 << 5"), "pad"),
                  "float t[32][(S) + 1];  t["));
  EXPECT_EQ(rewritesOf(tiled(tile + rows), "").size(), 1U);
}

TEST(Padding, FollowsTheArrayIntoHelpers) {
  std::string use = tile + "t[y][x] = 1; __syncthreads(); o[y * 32 + x] = at(t, x, y);";
  EXPECT_TRUE(
      has(cured(tiled(use, "__device__ float at(float m[][32], int r, int c) { return m[r][c]; }"),
                "pad"),
          "float m[][32 + 1]"));
  EXPECT_TRUE(has(cured(tiled(use, "template <int N> __device__ float at(float (*m)[N], int r, int "
                                   "c) { return m[r][c]; }"),
                        "pad"),
                  "float (*m)[N],"));
}

TEST(Padding, ChangesTheMultiplierOfAFlatArray) {
  std::string text = cured(tiled("__shared__ float t[S * S];\n t[y * S + x] = 1; __syncthreads(); "
                                 "o[y * S + x] = t[S * x + y];",
                                 "constexpr int S = 32;"),
                           "pad");
  EXPECT_TRUE(has(text, "float t[S * (S + 1)];"));
  EXPECT_TRUE(
      has(text, "t[y * (S + 1) + x] = 1; __syncthreads(); o[y * S + x] = t[(S + 1) * x + y];"));
  EXPECT_TRUE(
      has(cured(tiled("__shared__ float t[1024];\n" + flat), "pad"), "t[1024 + 1024 / 32]"));
}

TEST(Padding, MapsEveryIndexOfAFlatArray) {
  std::string text = cured(tiled("__shared__ float t[1024];\n" + strided), "pad");
  EXPECT_TRUE(has(text, "__device__ inline unsigned tIndex(unsigned i) {\n  return i + i / "
                        "32;\n}\n\n// The kernel."));
  EXPECT_TRUE(has(text, "float t[1024 + 1024 / 32];"));
  EXPECT_TRUE(has(text, "t[tIndex(y * 32 + x)] = 1;"));
  EXPECT_TRUE(has(text, "= t[tIndex(i)];"));
}

TEST(Padding, KeepsVectorsWhole) {
  std::string four = "struct alignas(16) Four { float v[4]; };";
  EXPECT_TRUE(
      has(rewritesOf(
              tiled("alignas(16) " + tile + rows + " if (x < 8) *(Four *)&t[y][x * 4] = {};", four),
              "pad")
              .at(0)
              .text,
          "t[32][32 + 4]"));
  EXPECT_TRUE(has(rewritesOf(tiled("alignas(16) __shared__ float t[1024];" + strided +
                                       " if (y < 8) ((Four *)t)[y * 32 + x] = {};",
                                   four),
                             "pad")
                      .at(0)
                      .text,
                  "((Four *)t)[tIndex((y * 32 + x) * 4) / 4]"));
}

TEST(Padding, GivesLaunchesTheirBytes) {
  std::string body = "extern __shared__ char raw[]; float *t = (float *)raw;" + strided;
  EXPECT_TRUE(has(cured(tiled(body, "", ", 2048 + 2048"), "pad"), ", (2048 + 2048) * 33 / 32>>>"));
  EXPECT_TRUE(
      has(objectionTo(tiled(body, "", ", count * 4"), "pad"), "unsafe: the launch's dynamic"));
  EXPECT_TRUE(has(objectionTo(tiled(body, "", ", 48 * 1024"), "pad"), "more than 48 KiB"));
}

TEST(Swizzle, EvaluatesTheRowOnce) {
  std::string text = cured(tiled(full + rows), "swizzle");
  EXPECT_TRUE(has(text, "return rows[r][c ^ (r % 32)];"));
  EXPECT_TRUE(has(text, "tAt(t, y, x) = 1; __syncthreads(); o[y * 32 + x] = tAt(t, x, y);"));
  EXPECT_TRUE(has(objectionTo(tiled(full + rows + " t[x++ & 31][x & 31] = 2;"), "swizzle"),
                  "refused: this index has a side effect"));
}

TEST(Swizzle, EditsAMacroThatServesOnlyThisArray) {
  std::string body = full + "AT(t, y, x) = 1; __syncthreads(); o[y * 32 + x] = AT(t, x, y);";
  std::string macro = "#define AT(m, r, c) m[r][c]";
  EXPECT_TRUE(has(cured(tiled(body, macro), "swizzle"), "#define AT(m, r, c) tAt(m, r, c)"));
  EXPECT_TRUE(
      has(objectionTo(tiled(body + " float own[2][2]; AT(own, 0, 0) = 1;", macro), "swizzle"),
          "also serves another array"));
}

TEST(Swizzle, DistrustsAMacroThatQuotesTheAccess) {
  EXPECT_TRUE(has(objectionTo(tiled(full + rows + " o[x] += SIZED(t[y][x]);",
                                    "#define SIZED(e) (e + sizeof #e)"),
                              "swizzle"),
                  "unsafe: 'SIZED' quotes or pastes its arguments"));
}

TEST(Swizzle, RoundsDynamicMemoryUp) {
  std::string body = "extern __shared__ float t[];" + strided;
  std::string text = cured(tiled(body, "", ", count * 4"), "swizzle");
  EXPECT_TRUE(has(text, "return i ^ (i / 32 % 32);"));
  EXPECT_TRUE(has(text, ", (count * 4 + 127) / 128 * 128>>>"));
  EXPECT_TRUE(has(cured(tiled(body, "", ", 4096"), "swizzle"), ", 4096>>>"));
}

TEST(Swizzle, FollowsPointersAndSums) {
  std::string helper = "__device__ float at(const float *p, int i) { return p[i]; }";
  std::string body = "__shared__ float t[1024]; *(t + y * 32 + x) = 1; __syncthreads(); o[y * 32 + "
                     "x] = at(t, x * 32 + y);";
  std::string text = cured(tiled(body, helper), "swizzle");
  EXPECT_TRUE(has(text, "*(t + tIndex(y * 32 + x)) = 1;"));
  EXPECT_TRUE(has(text, "return p[tIndex(i)];"));
  EXPECT_TRUE(has(objectionTo(tiled(body + " o[x] += at(o, x);", helper), "swizzle"),
                  "also gets this array"));
  EXPECT_TRUE(
      has(objectionTo(tiled(body + " float *row = t + 32; o[x] += row[x];", helper), "swizzle"),
          "neighbours"));
}

TEST(Layouts, LeaveATemplatesNarrowElementsAlone) {
  std::string text =
      rewritesOf(launched("template <class T> __global__ void k(T *o) { int x = threadIdx.x, y = "
                          "threadIdx.y; __shared__ T t[1024];" +
                              strided + "}",
                          "k<<<1, dim3(32, 32)>>>(a), k<<<1, dim3(32, 32)>>>((char *)b)"),
                 "swizzle")
          .at(0)
          .text;
  EXPECT_TRUE(has(text, "  if (sizeof(T) < 4)\n    return i;\n"));
  EXPECT_TRUE(has(text, "= t[tIndex<T>(i)];"));
}

TEST(Layouts, TakeNoNameThatIsInUse) {
  std::string body = "__shared__ float t[1024];" + strided;
  EXPECT_TRUE(
      has(cured(tiled(body, "#define tIndex 1\nint tIndex2;"), "swizzle"), "t[tIndex3(i)]"));
  std::vector<Rewritten> two = rewritesOf(
      tiled(body, "__global__ void j(float *o) { int x = threadIdx.x, y = 0; " + body + " }"),
      "swizzle");
  ASSERT_EQ(two.size(), 2U);
  EXPECT_NE(bool(has(two[0].text, "tIndex2")), bool(has(two[1].text, "tIndex2")));
}

TEST(Layouts, ObjectToWhatNoRunShows) {
  auto objection = [](const std::string &more, const std::string &before = "") {
    return objectionTo(tiled(tile + rows + more, before), "pad");
  };
  EXPECT_TRUE(has(objection("o[x] += (&t[0][0])[y * 32 + x];"), "refused: it is flattened here"));
  EXPECT_TRUE(has(objection("o[x] += sizeof t;"), "refused: it is used as a whole"));
  EXPECT_TRUE(has(objection("float *p = ({ &t[1][x]; }); o[x] += p[32];"), "unsafe: "));
  EXPECT_TRUE(
      has(objection("int c = o[y]; o[x] += t[y][c];"), "data may take an index out of its row"));
  EXPECT_EQ(objection("int c = o[y]; o[x] += t[c][c & 31];"), "");
  EXPECT_TRUE(has(objection("\n#ifdef WIDE\nx += 32;\n#endif\no[y] += t[y][x];"),
                  "unsafe: code that is left out"));
  EXPECT_TRUE(has(objection("\n#ifndef FAST\nif (x == 31) return;\n#endif\no[x] += t[y][x + 1];"),
                  "unsafe: another build may leave out this guard"));
  EXPECT_EQ(objection("\n#ifdef DEBUG\nprintf(\"%d\", x);\n#endif"), "");
}

} // namespace
} // namespace warplint::testing
