// The numbers that the search in the model comes to. Each is worked out by hand.

#include "tests/rewrite/harness.h"

namespace warplint::testing {
namespace {

Finding onlyFinding(const std::string &body, const std::string &shape) {
  std::vector<Finding> findings =
      findingsOf(launched("struct Body { float x, y, z, mass; }; __device__ Body bodies[1024];\n"
                          "__global__ void k(float *out, const float *in, int n) {\n"
                          "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * "
                          "blockDim.y + threadIdx.y;\n" +
                              body + "\n}",
                          "k<<<" + shape + ">>>(a, b, 1024)"));
  EXPECT_EQ(findings.size(), 1U) << body;
  return findings.empty() ? Finding() : findings.front();
}

::testing::AssertionResult isBest(const Finding &finding, const Remedy &remedy) {
  ::testing::AssertionResult result(!finding.remedies.empty() && finding.remedies.back() == remedy);
  for (const Note &note : finding.notes)
    result << note.message << "\n";
  return result;
}

std::string notesOf(const Finding &finding) {
  std::string all;
  for (const Note &note : finding.notes)
    all += note.message + "\n";
  return all;
}

TEST(Remedies, OfGlobalMemory) {
  const char *square = "dim3(32, 32), dim3(32, 32)";
  EXPECT_TRUE(
      isBest(onlyFinding("out[x * n + y] = 1;", square), {remedy::SwapAxes{1, {32, 32, 1}}}));
  EXPECT_TRUE(isBest(onlyFinding("out[x * n + y] = in[y * n + x];", square),
                     {remedy::StageTile{33}, "out"}));
  EXPECT_TRUE(
      isBest(onlyFinding("float s = 0; for (int c = 0; c < n; ++c) s += in[x * n + c]; out[x] = s;",
                         "4, 256"),
             {remedy::ShareRows{32, 1024}}));
  EXPECT_TRUE(isBest(onlyFinding("out[x] = in[2 * x] - in[2 * x + 1];", "4, 256"),
                     {remedy::Vectorize{8}, "in"}));
  EXPECT_TRUE(isBest(onlyFinding("out[x] = bodies[x].mass;", "4, 256"),
                     {remedy::SeparateFields{}, "Body"}));
  EXPECT_TRUE(isBest(onlyFinding("out[y * n + x] = 1;", "dim3(4, 4), dim3(2, 128)"),
                     {remedy::WidenBlock{{8, 32, 1}}}));
}

const std::string turn = "t[y][x] = in[y * 32 + x]; __syncthreads(); out[y * 32 + x] = t[x][y];";

TEST(Remedies, PadAColumnIntoAllBanks) {
  Finding finding = onlyFinding("__shared__ float t[32][32];" + turn, "1, dim3(32, 32)");
  EXPECT_EQ(finding.remedies, (std::vector<Remedy>{{remedy::Swizzle{4, 32, 1, 1, 32}, "t"},
                                                   {remedy::PadRows{4, 32, 1}, "t"}}));
  EXPECT_FALSE(has(notesOf(finding), "swizzle"));
  EXPECT_FALSE(has(notesOf(finding), "flat"));
}

TEST(Remedies, SwizzleWhereNoPaddingFits) {
  EXPECT_TRUE(isBest(onlyFinding("__shared__ float t[384][32];" + turn, "1, dim3(32, 32)"),
                     {remedy::Swizzle{4, 32, 1, 1, 32}, "t"}));
}

TEST(Remedies, NameTheAccessThatFlattensAnArray) {
  for (std::string flat : {"(&t[0][0])[y * 32 + x]", "t[0][y * blockDim.x + x]"})
    EXPECT_TRUE(has(notesOf(onlyFinding("__shared__ float t[32][32];\n" + flat +
                                            " = 1;\n__syncthreads(); out[y * 32 + x] = t[x][y];",
                                        "1, dim3(32, 32)")),
                    "first give a row and a column to the access on line 5"));
  EXPECT_FALSE(
      has(notesOf(onlyFinding("__shared__ float t[32][32]; if (y == 0) t[0][x] = 2;" + turn,
                              "1, dim3(32, 32)")),
          "flat"));
}

TEST(Remedies, LeaveWhatABulkCopyTakesInOnePiece) {
  auto copied = [](const std::string &ptx, const std::string &last) {
    return onlyFinding("__shared__ float t[32][32]; t[x][y] = 1; __syncthreads();\n"
                       "if (y == 0) asm volatile(\"" +
                           ptx +
                           "\" :: \"l\"(out + 32 * x), "
                           "\"r\"((unsigned)(unsigned long)t[x]), \"r\"(" +
                           last + ") : \"memory\");",
                       "1, dim3(32, 32)");
  };
  Finding tensor =
      copied("cp.async.bulk.tensor.1d.global.shared::cta.tile.bulk_group [%0, {%2}], [%1];", "0");
  EXPECT_TRUE(tensor.remedies.empty());
  EXPECT_TRUE(has(notesOf(tensor), "the tensor map"));
  const char *plain = "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;";
  EXPECT_TRUE(copied(plain, "4096").remedies.empty());
  EXPECT_TRUE(isBest(copied(plain, "128"), {remedy::PadRows{4, 32, 4}, "t"}));
}

} // namespace
} // namespace warplint::testing
