#include "tests/rewrite/harness.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint::testing {
namespace {

/// A kernel with a thread for each of 1,000 rows, of which `row` is the first element.
std::string rowKernel(const std::string &body, const std::string &before = "",
                      const std::string &launch = "k<<<4, 256>>>(a, b, 1000, 512)") {
  return launched(warpFunctions + before +
                      "\n__global__ void k(float *out, const float *in, int rows, int n) {\n"
                      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                      "  if (i >= rows) return;\n"
                      "  const float *row = in + i * n;\n  " +
                      body + "\n}",
                  launch);
}

Rewritten shared(const std::string &program) {
  std::vector<Rewritten> all = rewritesOf(program, "share each row");
  return all.empty() ? Rewritten{.objection = "there is none"} : all.front();
}

const std::string rowSum =
    "float sum = 0;\n  for (int j = 0; j < n; ++j) sum += row[j];\n  out[i] = sum;";

TEST(Rows, AWarpAddsUpARowAndOneLaneStores) {
  Rewritten sum = shared(rowKernel(rowSum));
  EXPECT_EQ(sum.objection, "reorders");
  EXPECT_TRUE(
      has(sum.text, "  int i = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes;\n"));
  EXPECT_TRUE(has(sum.text, "  for (int j = lane; j < n; j += lanes) sum += row[j];\n"
                            "  for (int offset = lanes / 2; offset > 0; offset /= 2)\n"
                            "    sum += __shfl_xor_sync(0xffffffff, sum, offset);\n"
                            "  if (lane == 0)\n"
                            "    out[i] = sum;\n"));
  EXPECT_TRUE(has(sum.text, "k<<<128, 256>>>"));
  EXPECT_TRUE(findingsOf(sum.text).empty());
}

TEST(Rows, ALoopThatEndsOnEqualityGetsAnOrder) {
  EXPECT_TRUE(has(shared(rowKernel("for (int j = 0; j != n; ++j) out[i * n + j] = row[j];")).text,
                  "for (int j = lane; j < n; j += lanes)"));
  EXPECT_TRUE(
      has(shared(rowKernel("for (int j = n - 1; j != -1; --j) out[i * n + j] = row[j];")).text,
          "for (int j = n - 1 - lane; j > -1; j -= lanes)"));
  EXPECT_EQ(shared(rowKernel("for (int j = 0; j != n; j += 2) out[i * n + j] = row[j];")).objection,
            "there is none");
}

TEST(Rows, AReturnThatEndsTheLoopEndsEachLane) {
  EXPECT_TRUE(has(shared(rowKernel("for (int j = 0; j < 512; ++j) {\n    if (j >= n) return;\n"
                                   "    out[i * n + j] = row[j];\n  }"))
                      .text,
                  "for (int j = lane; j < 512; j += lanes)"));
}

std::string loopKernel(const std::string &macros) {
  return launched(warpFunctions + macros +
                      "\n__global__ void k(float *out, const float *in, int rows, int n) {\n"
                      "  EACH(i, rows) {\n"
                      "    for (int j = 0; j < n; ++j) out[i * n + j] = in[i * n + j];\n  }\n}",
                  "k<<<4, 256>>>(a, b, 1000, 512)");
}

TEST(Rows, TheUseOfALoopMacroIsWrittenOut) {
  std::string macro = "#define EACH(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; \\\n"
                      "  i < (n); i += blockDim.x * gridDim.x)";
  std::string text = cured(loopKernel(macro), "a warp share each row");
  EXPECT_TRUE(has(text, macro));
  EXPECT_TRUE(has(text, "  for (int i = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes; "
                        "i < rows; i += (blockDim.x / lanes) * gridDim.x) {\n"));
}

TEST(Rows, OnlyTheMacrosThatReadTheThreadAreExpanded) {
  std::string text =
      cured(loopKernel("#define INDEX int\n#define EACH(i, n) EACH_AS(i, n - 0, INDEX)\n"
                       "#define EACH_AS(i, n, T) long at = blockIdx.x * blockDim.x + threadIdx.x; "
                       "for (T i = at; at < (n); at += blockDim.x * gridDim.x, i = at)"),
            "a warp share each row");
  EXPECT_TRUE(has(text, "  long at = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes;\n"
                        "  for (INDEX i = at; at < (rows - 0); at += "));
}

TEST(Rows, AMacroThatPastesTokensStays) {
  EXPECT_EQ(shared(loopKernel("#define EACH(i, n) int i##0 = blockIdx.x * blockDim.x + threadIdx.x;"
                              " for (int i = i##0; i < n; i += blockDim.x * gridDim.x)"))
                .objection,
            "refused: a macro hides the text to change");
}

TEST(Rows, EachTurnGetsTheArgumentsAnew) {
  std::string text =
      cured(rowKernel("out += i * n;\n  for (int j = 0; j < n; ++j) out[j] = row[j];",
                      "#define RUN k<<<4, 256>>>(a, b, 1000, 512)", "RUN"),
            "a warp share each row");
  EXPECT_TRUE(has(text, "  const auto givenOut = out;\n  for (int turn = 0;"));
  EXPECT_TRUE(has(text, "    out = givenOut;\n"));
}

TEST(Rows, AMacroForTheGridIsMultipliedAsAWhole) {
  auto launchWith = [](const std::string &macro) {
    return shared(rowKernel(rowSum, "#define BLOCKS(n) " + macro,
                            "k<<<BLOCKS(count), 256>>>(a, b, count, 512)"))
        .text;
  };
  EXPECT_TRUE(has(launchWith("(((n) + 255) / 256)"), "k<<<BLOCKS(count) * 32, 256>>>"));
  EXPECT_TRUE(has(launchWith("n / 256 + 1"), "k<<<(BLOCKS(count)) * 32, 256>>>"));
}

TEST(Rows, TheHalvesOfARowMayChangeEachOther) {
  auto apart = [](const std::string &distance) {
    return shared(
               rowKernel("float *x = out + i * n;\n  for (int j = 0; j < 128; ++j) x[j] += x[j + " +
                         distance + "];"))
        .objection;
  };
  EXPECT_EQ(apart("128"), "");
  EXPECT_EQ(apart("127"), "refused: one turn of the loop may use what another stores");
}

TEST(Rows, LanesWaitWhereTheKernelMayWorkInPlace) {
  std::string body =
      "float first = row[0];\n  for (int j = 0; j < n; ++j) out[i * n + j] = row[j] - first;";
  EXPECT_FALSE(has(shared(rowKernel(body)).text, "__syncwarp"));
  EXPECT_TRUE(
      has(shared(rowKernel(body, "float *any();", "k<<<4, 256>>>(any(), any(), 1000, 512)")).text,
          "  __syncwarp(0xffffffff);\n  for (int j = lane;"));
}

TEST(Rows, ASumStartsAlikeInAllInstantiations) {
  std::string program =
      rowKernel("float sum = 0;\n  if constexpr (hasBias) sum = in[i];\n"
                "  for (int j = 0; j < n; ++j) sum += row[j];\n  out[i] = sum;",
                "template <bool hasBias>",
                "k<true><<<4, 256>>>(a, b, 1000, 512), k<false><<<4, 256>>>(a, b, 1000, 512)");
  EXPECT_TRUE(has(shared(program).text, "  if (lane != 0)\n    sum = 0;\n"));
}

TEST(Rows, AStructIsSummedByItsOperator) {
  std::string pair = "struct Pair { float a, b; __device__ Pair operator+(const Pair &o) const "
                     "{ return {a + o.a, b + o.b}; } };";
  Rewritten sum = shared(rowKernel("Pair sum{};\n  for (int j = 0; j < n; ++j) sum = sum + "
                                   "(Pair{row[j], 1} + Pair{1, 2});\n  out[i] = sum.a / sum.b;",
                                   pair));
  EXPECT_EQ(sum.objection, "reorders");
  EXPECT_TRUE(has(sum.text, "sum.b += __shfl_xor_sync(0xffffffff, sum.b, offset);"));
  std::string usesSum = "Pair sum{};\n  for (int j = 0; j < n; ++j) sum = sum + Pair{row[j], "
                        "sum.a};\n  out[i] = sum.b;";
  EXPECT_EQ(shared(rowKernel(usesSum, pair)).objection,
            "refused: each turn of the loop needs the 'sum' of the one before");
}

TEST(Rows, ACommentStaysWithItsStatement) {
  std::string program = rowKernel(rowSum);
  program.insert(program.find("  int i = blockIdx"), "  // One thread\n  // for each row.\n");
  EXPECT_TRUE(
      has(shared(program).text, "% lanes;\n  // One thread\n  // for each row.\n  int i ="));
}

TEST(Rows, AreSharedOnlyOnce) {
  auto from = [](const std::string &start) {
    return shared(rowKernel("for (int p = " + start +
                            "; p < 4; p += 2)\n"
                            "    for (int j = 0; j < n; ++j) out[(i * 4 + p) * n + j] = 1;"));
  };
  EXPECT_EQ(from("0").objection, "");
  EXPECT_EQ(from("threadIdx.x % 2").objection, "refused: lanes share its rows already");
}

TEST(Rows, OnlyOneLaneKeepsTheStartOfASum) {
  EXPECT_TRUE(has(shared(rowKernel("float sum = out[i];\n  for (int j = 0; j < n; ++j) sum += "
                                   "row[j];\n  out[i] = sum;"))
                      .text,
                  "  if (lane != 0)\n    sum = 0;\n"));
}

TEST(Rows, TheFirstOrTheLastOfEqualExtremesWins) {
  auto extreme = [](const std::string &test) {
    return shared(rowKernel("float top = 0; int at = 0;\n  for (int j = 0; j < n; ++j)\n    if (" +
                            test + ") { top = row[j]; at = j; }\n  out[i] = at;"));
  };
  EXPECT_EQ(extreme("row[j] > top").objection, "");
  EXPECT_TRUE(
      has(extreme("row[j] > top").text, "otherTop > top || (otherTop == top && otherAt < at)"));
  EXPECT_TRUE(has(extreme("top >= row[j]").text,
                  "otherTop < top || (otherTop == top && otherTopTurn > topTurn)"));
}

TEST(Rows, ASumInMemoryIsMadeInARegister) {
  EXPECT_TRUE(has(shared(rowKernel("for (int j = 0; j < n; ++j) out[i] += row[j];")).text,
                  "  if (lane == 0 && n > 0)\n    out[i] += outPart;\n"));
}

TEST(Rows, LanesWaitBeforeOneReadsWhatAnotherStored) {
  std::string copy = "for (int j = 0; j < n; ++j) out[i * n + j] = row[j];\n  ";
  EXPECT_TRUE(has(shared(rowKernel(copy + "out[i * n] = out[i * n + n - 1];")).text, "__syncwarp"));
  EXPECT_FALSE(
      has(shared(rowKernel(copy + "for (int j = 0; j < n; ++j) out[i * n + j] *= 2;")).text,
          "  __syncwarp"));
}

TEST(Rows, ANestBecomesOneLoop) {
  EXPECT_TRUE(has(shared(rowKernel("for (int p = 0; p < 40; ++p)\n    for (int q = 0; q < 5; ++q)\n"
                                   "      out[i * 200 + p * 5 + q] = q;"))
                      .text,
                  "for (int flat = lane; flat < 40 * 5; flat += lanes) {\n"
                  "    const int p = flat / 5;\n    const int q = flat % 5;\n"));
}

TEST(Rows, AHelperOfTheHostIsCopied) {
  std::string helper = "__host__ __device__ float total(const float *v, int n) {\n  float s = 0;\n"
                       "  for (int j = 0; j < n; ++j) s += v[j];\n  return s;\n}";
  std::string text = shared(rowKernel("out[i] = total(row, n);", helper)).text;
  EXPECT_TRUE(has(text, helper + "\n\n__device__ float totalByLanes("));
  EXPECT_TRUE(has(text, "const auto rowResult = totalByLanes(row, n);"));
}

TEST(Rows, AreFoundBehindAnAccessor) {
  EXPECT_EQ(
      shared(rowKernel("int s = 0;\n  for (int j = 0; j < n; ++j) s += ((Cell *)row)[j].low();\n  "
                       "out[i] = s;",
                       "struct Cell { int bits; __device__ int low() { return bits & 15; } };"))
          .objection,
      "");
}

TEST(Rows, EachLaunchGetsWholeGroupsOfLanes) {
  auto launch = [](const std::string &text) {
    return shared(rowKernel(rowSum, "#define B 64", text)).text;
  };
  EXPECT_TRUE(has(launch("k<<<10, 100>>>(a, b, 1000, 512)"), "k<<<125, 256>>>"));
  EXPECT_TRUE(has(launch("k<<<16, B>>>(a, b, 1000, 512)"), "static_assert(B % 32 == 0"));
  EXPECT_TRUE(has(launch("auto *pointer = k; pointer<<<4, 256>>>(a, b, 1000, 512)"),
                  "const int lanes = blockDim.x % 32 == 0 ? 32 : 1;"));
}

TEST(Rows, ALaunchThatAMacroRepeatsIsEditedOnce) {
  std::string program = launched(
      warpFunctions + "#ifdef TRACE\n#define NOTE trace()\n#else\n#define NOTE\n#endif\n"
                      "#define EACH(...) NOTE; { using T = float; __VA_ARGS__(); } { using T = "
                      "int; __VA_ARGS__(); }\n"
                      "template <class T> __global__ void k(T *out, int n) {\n"
                      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                      "  for (int j = 0; j < n; ++j) out[i * n + j] = j;\n}",
      "const int threads = 256;\n  EACH([&] {\n    k<T><<<count, threads>>>((T *)a, 512);\n  })");
  EXPECT_EQ(shared(program).objection, "");
  EXPECT_TRUE(has(shared(program).text,
                  "    static_assert(threads % 32 == 0, \"the kernel needs a multiple of 32\");\n"
                  "    k<T><<<count * 32, threads>>>((T *)a, 512);\n"));
}

TEST(Rows, OtherLoopsThanForAreSharedToo) {
  for (const char *body :
       {"int s = 0, j = 0;\n  while (j < n) { s += int(row[j]); ++j; }\n  out[i] = s;",
        "int s = 0;\n  for (int j = n - 1; j >= 0; --j) s += int(row[j]);\n  out[i] = s;",
        "int s = 0;\n  for (int j = 0; j < n; ++j) s += int(*row++);\n  out[i] = s;",
        "int s = 0;\n  for (int j = 0; j < n && j < 400; j = j + 1) s += int(row[j]);\n  out[i] = "
        "s;",
        "int at = 0;\n  for (int j = 1; j < n; ++j) if (row[j] > row[at]) at = j;\n  out[i] = "
        "at;"}) {
    Rewritten rewritten = shared(rowKernel(body));
    EXPECT_EQ(rewritten.objection, "") << body;
    EXPECT_TRUE(has(rewritten.text, "__shfl_xor_sync"));
  }
}

TEST(Rows, AStepThatDataDecidesIsNoCounter) {
  for (const char *body :
       {"int s = 0, j = 0;\n  while (j < n) { s += int(row[j]); if (s > 9) continue; ++j; }\n  "
        "out[i] = s;",
        "int at = i * n;\n  for (int j = 0; j < n; ++j) if (row[j] > 0) out[at++] = 1;",
        "int s = 0;\n  for (int j = 0; j < n && s < 9; ++j) s += int(row[j]);\n  out[i] = s;"})
    for (const Rewritten &each : rewritesOf(rowKernel(body), "share each row"))
      EXPECT_TRUE(has(each.objection, "refused")) << each.text;
}

TEST(Rows, OfTwoLoopsWithRowsTheInnerIsShared) {
  EXPECT_TRUE(
      has(shared(rowKernel("for (int p = 0; p < 32; ++p) {\n    float v = in[i * 32 + p];\n"
                           "    for (int q = 0; q < 32; ++q) out[(i * 32 + p) * 32 + q] = v;\n  }"))
              .text,
          "for (int q = lane; q < 32; q += lanes)"));
}

TEST(Rows, AGridFromAnotherFileIsLeftAsItIs) {
  Rewritten sum = shared(
      rowKernel(rowSum, "dim3 gridFor(int rows);", "k<<<gridFor(1000), 256>>>(a, b, 1000, 512)"));
  EXPECT_TRUE(has(sum.text, "k<<<gridFor(1000), 256>>>"));
  EXPECT_TRUE(has(sum.text, "share each of their rows in turn"));
}

TEST(Rows, NewNamesAreFree) {
  EXPECT_TRUE(has(
      shared(rowKernel("int lane = 1;\n  " + rowSum + " out[i] += lane;", "#define lanes 3")).text,
      "const int lane2 = threadIdx.x % lanes2;"));
}

TEST(Rows, LineEndsStay) {
  std::string program = llvm::join(llvm::split(rowKernel(rowSum), '\n'), "\r\n");
  std::string text = shared(program).text;
  EXPECT_TRUE(has(text, "j += lanes"));
  EXPECT_EQ(llvm::count(text, '\r'), llvm::count(text, '\n'));
}

TEST(Rows, TurnsThatDependOnEachOtherAreRefused) {
  for (const auto &[body, why] : std::initializer_list<std::pair<std::string, std::string>>{
           {"float s = 0; for (int j = 0; j < n; ++j) s = s * 0.5f + row[j]; out[i] = s;",
            "needs the 's'"},
           {"int s = 0; for (int j = 0; j < n; ++j) s += row[j]; out[i] = s;", "needs the 's'"},
           {"for (int j = 1; j < n; ++j) out[i * n + j] = out[i * n + j - 1];",
            "what another stores"},
           {"for (int j = 0; j < n; ++j) out[int(row[j])] = j;", "what another stores"},
           {"int j; for (j = 0; j < n; ++j) out[i * n + j] = 1; out[i * n] = j;", "used after"},
           {"for (short j = 0; j < n; ++j) out[i * n + j] = 1;", "narrow"},
           {"__syncthreads(); for (int j = 0; j < n; ++j) out[i * n + j] = 1;", "work together"}})
    for (const Rewritten &each : rewritesOf(rowKernel(body), "share each row"))
      EXPECT_TRUE(has(each.objection, "refused") && has(each.objection, why))
          << each.objection << "\n"
          << each.text;
}

TEST(Rows, AnExtremeThatTakesANaNIsUnsafe) {
  EXPECT_TRUE(has(shared(rowKernel("float m = 0; for (int j = 0; j < n; ++j) m = m > row[j] ? m : "
                                   "row[j]; out[i] = m;"))
                      .objection,
                  "unsafe: a NaN"));
}

TEST(Rows, ASearchThatEachLaneWouldRepeatIsUnsafe) {
  auto objection = [](const std::string &before) {
    return shared(rowKernel(before + " for (int j = 0; j < n; ++j) out[i * n + j] = 1;")).objection;
  };
  const std::string search =
      "int hit = -1; for (int k = 0; k < n; ++k) if (in[k] == in[i]) hit = k;";
  for (const std::string &before : {std::string("for (int k = 0; k < n; ++k) if (in[k] == in[i])"),
                                    search + "if (hit < 0) return;", search + "if (hit >= 0)"})
    EXPECT_TRUE(has(objection(before), "unsafe: each lane repeats this loop"));
  EXPECT_EQ(objection("if (in[i] == 0) return;"), "");
  EXPECT_EQ(objection("if (in[i] != 0) for (int k = 0; k < n; ++k)"), "");
  EXPECT_EQ(objection("for (int k = 0; k < n; ++k) if (in[i] != 0)"), "");
  EXPECT_EQ(objection("for (int k = 0; k < n; ++k) if (k % 2 == 0)"), "");
}

TEST(Rows, OneLaneWaitsToStoreWhereAllMayHaveRead) {
  auto text = [](const std::string &launch) {
    return shared(rowKernel("float sum = 0, bias = in[i];\n"
                            "  for (int j = 0; j < n; ++j) sum += row[j];\n"
                            "  out[i] = sum + bias;",
                            "float *given();", launch))
        .text;
  };
  EXPECT_TRUE(has(text("k<<<4, 256>>>(given(), given(), 1000, 512)"),
                  "  __syncwarp(0xffffffff);\n  if (lane == 0)\n"));
  EXPECT_FALSE(has(text("k<<<4, 256>>>(a, b, 1000, 512)"), "__syncwarp(0x"));
}

TEST(Rows, ATileBehindAMaskIsUnsafe) {
  EXPECT_TRUE(has(objectionTo(rowKernel("if (in[i] == 0) return;\n" + rowSum), "tile"),
                  "unsafe: it pays only if data leaves most warps whole"));
}

TEST(Rows, ARunningSumKeepsItsOrderInATile) {
  std::vector<Rewritten> tiles = rewritesOf(
      rowKernel("float s = 0;\n  for (int j = 0; j < n; ++j) out[i * n + j] = s += row[j];"),
      "tile");
  ASSERT_EQ(tiles.size(), 1U);
  EXPECT_EQ(tiles[0].objection, "");
  EXPECT_TRUE(has(tiles[0].text, "outTile[warpStart + lane][j - firstColumn] = s += "
                                 "inTile[warpStart + lane][j - firstColumn];"));
}

} // namespace
} // namespace warplint::testing
