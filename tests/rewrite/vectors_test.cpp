#include "tests/rewrite/harness.h"

namespace warplint::testing {
namespace {

std::string scalars(const std::string &body, const std::string &before = "") {
  return launched(before +
                      "\n__global__ void k(float *out, const float *in, int n) {\n"
                      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
                      body + "\n}",
                  "k<<<4, 256>>>(a, b, 4096)");
}

std::string merged(const std::string &body, const std::string &before = "") {
  return cured(scalars(body, before), "merge");
}

const std::string sum = "out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];";

TEST(Vectors, LoadNeighboursAtOnce) {
  EXPECT_TRUE(has(merged("out[i] = in[2 * i + 1] - in[2 * i];"),
                  "  VectorAccess<float, 2> inVector;\n  inVector.load(&in[2 * i]);\n"
                  "  out[i] = inVector.items[1] - inVector.items[0];\n"));
}

TEST(Vectors, TakeAllArraysOfALoopWithItsBound) {
  std::string text = merged(
      "if (i < n)\n    for (int k = 0; k < N; ++k)\n      out[i * N + k] = 2 * in[i * N + k];",
      "#define N 4");
  EXPECT_TRUE(has(text, "  if (i < n) {\n"));
  EXPECT_TRUE(has(text, "    VectorAccess<float, N> inVector;\n    inVector.load(&in[i * N]);\n"));
  EXPECT_TRUE(has(
      text,
      "      outVector.items[k] = 2 * inVector.items[k];\n    outVector.store(&out[i * N]);\n  }"));
}

TEST(Vectors, FollowALoopInALoopsBody) {
  EXPECT_TRUE(has(merged("for (int row = i; row < n; row += 1024) {\n    float sum = in[row];\n    "
                         "for (int k = 1; k < n; k++) {\n      sum += in[k];\n    }\n    out[2 * "
                         "row] = sum;\n    out[2 * row + 1] = 1;\n  }"),
                  "    }\n    VectorAccess<float, 2> outVector;\n    outVector.items[0] = sum;\n   "
                  " outVector.items[1] = 1;\n    outVector.store(&out[2 * row]);\n  }"));
}

TEST(Vectors, StopWhereTheGuardsDo) {
  EXPECT_TRUE(has(merged("for (int k = 0; k < 4; ++k) {\n    int at = 4 * i + k;\n    if (at >= n) "
                         "break;\n    out[at] = k;\n  }"),
                  "outVector.store(&out[4 * i], n - 4 * i);"));
  EXPECT_TRUE(
      has(merged("out[2 * i] = 1;\n  if (2 * i + 1 < n) out[2 * i + 1] = 2;",
                 "__device__ long long llmax(long long a, long long b) { return a > b ? a : b; }"),
          "outVector.store(&out[2 * i], llmax(1, n - (2 * i + 1) + 1));"));
}

TEST(Vectors, SeeThroughHelpersAndMacros) {
  EXPECT_TRUE(
      has(merged("out[i] = total(in + 2 * i);",
                 "template <class T> __device__ T total(const T *p) {\n  return p[0] + p[1];\n}"),
          "  VectorAccess<T, 2> inVector;\n  inVector.load(&p[0]);\n"));
  EXPECT_TRUE(has(merged("at(out, i, 0) = 1;\n  at(out, i, 1) = 2;",
                         "__device__ float &at(float *p, int r, int c) { return p[2 * r + c]; }"),
                  "outVector.store(&at(out, i, 0));"));
  EXPECT_TRUE(has(
      merged("for (int k = 0; k < 4; ++k) out[AT(i, k)] = k;", "#define AT(r, c) ((r) * 4 + (c))"),
      "outVector.store(&out[AT(i, 0)]);"));
}

TEST(Vectors, MoveAStructWithoutAligningIt) {
  EXPECT_TRUE(
      has(merged("((Quad *)out)[i] = ((const Quad *)in)[i];", "struct Quad { float a, b, c, d; };"),
          "VectorAccess<Quad, 1> inVector;"));
}

TEST(Vectors, DeclareTheirTypeOnceUnderAFreeName) {
  std::string once = merged(sum);
  std::string twice = cured("#define T float\n" + scalars(sum, "struct VectorAccess {};"), "merge");
  EXPECT_TRUE(
      has(twice, "struct alignas(Size % 16 == 0 ? 16 : Size & -Size) VectorAccess2 {\n  T_ items"));
  std::string again =
      cured(once + "__global__ void j(float *out, const float *in) {\n  int i = threadIdx.x;\n  " +
                sum + "\n}\n",
            "merge");
  EXPECT_EQ(again.find("struct alignas"), again.rfind("struct alignas"));
  std::string earlier =
      cured("__global__ void j(float *out, const float *in) {\n  int i = threadIdx.x;\n  " + sum +
                "\n}\n" + once,
            "merge");
  EXPECT_EQ(earlier.rfind("// Neighbouring"), 0U);
  EXPECT_TRUE(has(
      merged(sum + " out[i] += BIAS;", "__constant__ float inVector[1];\n#define BIAS inVector[0]"),
      "inVector2.load"));
}

TEST(Vectors, ObjectToWhatChangesTheOrder) {
  auto objection = [](const std::string &body, const std::string &before = "") {
    return objectionTo(scalars(body, before), "merge");
  };
  EXPECT_TRUE(has(objection("float v = in[2 * i]; __syncthreads(); out[i] = v + in[2 * i + 1];"),
                  "refused: a branch, a barrier"));
  EXPECT_TRUE(has(objection("out[2 * i] = 1; out[2 * i + 1] = peek(out, n);",
                            "__device__ float peek(float *p, int j) { return p[j]; }"),
                  "refused: this access to the same array"));
  EXPECT_TRUE(has(objection("out[2 * i] = 1; out[2 * i + 1] = peek(i);",
                            "__device__ float all[9], *const view = all; __device__ float peek(int "
                            "j) { return view[j]; }"),
                  "unsafe: changes the order"));
  EXPECT_TRUE(has(objection("out[2 * i] += out[2 * i + 1];"), "refused: a vector would store"));
  EXPECT_TRUE(has(
      objection(
          "float v = in[2 * i];\n#ifdef OTHER\n  i = 0;\n#endif\n  out[i] = v + in[2 * i + 1];"),
      "refused: conditional code"));
  EXPECT_TRUE(
      has(objection("Fill()(out, i);", "struct Fill { __host__ __device__ void operator()(float "
                                       "*p, int i) { p[2 * i] = 1; p[2 * i + 1] = 2; } };"),
          "unsafe: the host runs this function too"));
  EXPECT_EQ(objection("out[i] = in[2 * i] * 3 + in[2 * i + 1] * 5;"), "reorders");
}

TEST(Alignment, IsNeverSafe) {
  Rewritten aligned = rewritesOf(scalars("((Quad *)out)[i] = ((const Quad *)in)[i];",
                                         "struct Quad { float a, b, c, d; };"),
                                 "align")
                          .at(0);
  EXPECT_TRUE(has(aligned.text, "struct alignas(16) Quad {"));
  EXPECT_TRUE(has(aligned.objection, "unsafe: changes the layout"));
}

} // namespace
} // namespace warplint::testing
