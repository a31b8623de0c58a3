// A line of cases/*.cu that launches says what must be found there, one `=>` for each launch:
//
//   k<<<4, n>>>(a + 1, n);  // => k<<<4, #1>>>(A+4, #1)
//
// A is an allocation, ? is unknown, and #1 is unknown but equal to every other #1.

#include "analysis/report/sizes.h"
#include "plugin/host/launches.h"
#include "plugin/lower/kernels.h"
#include "plugin/lower/lower.h"
#include "plugin/parse/errors.h"
#include "plugin/parse/nvcc_dialect.h"
#include "plugin/parse/parse.h"
#include "project/clang_versions.h"
#include "project/tools/toolkit.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <set>

namespace warplint {
namespace {

struct Found {
  std::string name;
  std::string symbol;
  Launch launch;
};

struct FindAction : clang::SyntaxOnlyAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override {
    return makeDialectConsumer({});
  }

  void ExecuteAction() override {
    SyntaxOnlyAction::ExecuteAction();
    clang::CompilerInstance &compiler = getCompilerInstance();
    Unit unit{compiler.getASTContext(), compiler.getPreprocessor(), log.errors};
    for (auto &[kernel, launches] : findLaunches(unit, Settings()))
      for (const Launch &launch : launches)
        found.push_back({kernelName(*kernel), kernelSymbol(*kernel), launch});
  }

  ErrorLog log;
  std::vector<Found> found;
};

std::vector<Found> find(const std::string &file, const std::string &text, bool valid = true) {
  Source source{.file = file,
                .directory = "/",
                .flags = {"-std=c++20"},
                .toolkit = llvm::cantFail(findToolkit("")),
                .contents = {{file, text}}};
  Parse parse = llvm::cantFail(prepare(source));
  FindAction action;
  clang::CompilerInstance compiler(parse.invocation);
  connect(compiler, parse.files, action.log);
  compiler.ExecuteAction(action);
  for (const CompileError &error : action.log.errors)
    EXPECT_FALSE(valid) << error.message;
  return action.found;
}

std::string read(const std::string &file) {
  return llvm::MemoryBuffer::getFile(file).get()->getBuffer().str();
}

std::string show(const Extents &extents, const std::array<uint64_t, 3> &identities = {}) {
  std::vector<std::string> parts;
  for (auto [extent, identity] : llvm::zip(extents, identities))
    parts.push_back(extent          ? std::to_string(*extent)
                    : identity != 0 ? "#" + std::to_string(identity)
                                    : "?");
  while (parts.size() > 1 && parts.back() == "1")
    parts.pop_back();
  return llvm::join(parts, "x");
}

std::string show(const Argument &argument) {
  std::vector<std::string> parts;
  for (const ArgumentField &field : argument) {
    std::string text = field.offset == 0 ? "" : std::to_string(field.offset) + ":";
    int64_t value = llvm::SignExtend64(field.value, 8 * field.bytes);
    if (field.kind == ArgumentField::Kind::Allocation)
      text += value == 0 ? "A" : "A+" + std::to_string(value);
    else
      text += (field.kind == ArgumentField::Kind::Identity ? "#" : "") + std::to_string(value);
    parts.push_back(text);
  }
  return parts.empty() ? "?" : llvm::join(parts, " ");
}

std::string show(const Found &found) {
  std::vector<std::string> arguments;
  arguments.reserve(found.launch.arguments.size());
  for (const Argument &argument : found.launch.arguments)
    arguments.push_back(show(argument));
  return found.name + "<<<" + show(found.launch.grid) + ", " +
         show(found.launch.block, found.launch.blockIdentity) + ">>>(" +
         llvm::join(arguments, ", ") + ")";
}

void checkAnnotations(const std::string &name, bool valid = true) {
  std::string file = WARPLINT_SOURCE_DIR "/tests/host/cases/" + name;
  std::string text = read(file);
  std::map<unsigned, std::multiset<std::string>> actual;
  for (const Found &found : find(file, text, valid))
    actual[found.launch.location->line].insert(show(found));
  ASSERT_FALSE(actual.empty());
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    std::multiset<std::string> expected;
    for (llvm::StringRef launch : llvm::drop_begin(llvm::split(line, "=>")))
      expected.insert(launch.trim().str());
    ++number;
    EXPECT_EQ(actual[number], expected) << name << ":" << number;
  }
}

TEST(Launches, FollowValuesThroughAProgram) { checkAnnotations("program.cu"); }

TEST(Launches, ForgetWhatTheHostMayChange) { checkAnnotations("changes.cu"); }

TEST(Launches, GiveUpWhatHappensUnseen) { checkAnnotations("unseen.cu"); }
TEST(Launches, AllowForIndirectCalls) { checkAnnotations("indirect.cu"); }

TEST(Launches, GiveUpWhatTheHostCompilesOtherwise) { checkAnnotations("sides.cu"); }

TEST(Launches, SurviveErrorsInHostCode) { checkAnnotations("invalid.cu", false); }

TEST(Launches, StayWithinTheBudget) {
  std::string text = "__global__ void k(int) {}\nstatic void f0(int n) { k<<<1, 64>>>(n); }\n";
  for (int i = 1; i <= 40; ++i)
    text += llvm::formatv("static void f{0}(int n) {{ f{1}(n); f{1}(n + 1); }\n", i, i - 1);
  text += "__global__ void deep(int) {}\nint main(int n, char **) {\n  f40(0);\n  int m = 0;\n";
  for (int i = 0; i < 2000; ++i)
    text += llvm::formatv("  if (n == {0}) m = m * 3 + {0};\n", i);
  text += "  dim3 block(8, 4);\n  deep<<<1, block>>>(m);\n}\n";
  std::set<std::string> launches;
  for (const Found &found : find("/explosive.cu", text))
    launches.insert(show(found));
  EXPECT_EQ(launches, (std::set<std::string>{"deep<<<1, 8x4>>>(?)", "k<<<1, 64>>>(?)"}));
}

using symbolic::Family;
using symbolic::LaunchFunction;

/// By the kernel's name, of cases/sizes.cu with `before` replaced by `after`.
std::multimap<std::string, LaunchFunction> readFunctions(const std::string &before = "",
                                                         const std::string &after = "") {
  std::string text = read(WARPLINT_SOURCE_DIR "/tests/host/cases/sizes.cu");
  text.replace(text.find(before), before.size(), after);
  std::multimap<std::string, LaunchFunction> functions;
  for (const Found &found : find("/sizes.cu", text))
    for (const auto &function : found.launch.background.functions)
      functions.emplace(found.name, *function);
  return functions;
}

const std::multimap<std::string, LaunchFunction> &allFunctions() {
  static const auto functions = readFunctions();
  return functions;
}

const LaunchFunction &functionOf(int number) {
  return allFunctions().lower_bound("k<" + std::to_string(number) + ">")->second;
}

std::string showAt(const LaunchFunction &function, const Sizes &sizes) {
  std::optional<symbolic::LaunchValues> values = evaluate(function, sizes);
  return values ? show(Found{"", "", values->launch}) : "not allowed";
}

TEST(LaunchFunctions, FollowFromTheUnknowns) {
  const LaunchFunction &function = functionOf(1);
  EXPECT_EQ(showAt(function, {{"guarded/n", 1000}}), "<<<4, 256>>>(?, A+4, 1000, 2000)");
  EXPECT_EQ(showAt(function, {{"n", 1001}}), "not allowed");
  EXPECT_EQ(showAt(function, {{"n", 8000}}), "not allowed");
  EXPECT_EQ(showAt(function, {}), "<<<?, 256>>>(?, A+4, ?, ?)");
  symbolic::LaunchValues values = *evaluate(function, {{"n", 1000}});
  EXPECT_EQ(values.sharedBytes, 1000);
  EXPECT_EQ(values.pointers.at(0).bytesIn, 4000);
  EXPECT_EQ(values.bufferBytes, (std::vector<std::optional<uint64_t>>{std::nullopt, 4000}));
  EXPECT_EQ(function.buffers.at(0).key, "guarded/in");
  EXPECT_EQ(function.buffers.at(1).kind, symbolic::Buffer::Kind::Allocation);
}

TEST(LaunchFunctions, RoundToPowersOfTwo) {
  const LaunchFunction &function = functionOf(16);
  EXPECT_EQ(showAt(function, {{"n", 100}}), "<<<64, 128>>>(?, ?, 100, 128)");
  EXPECT_EQ(showAt(function, {{"n", 3000}}), "<<<2048, 512>>>(?, ?, 3000, 4096)");
  EXPECT_EQ(showAt(function, {{"n", -1}}), "<<<?, ?>>>(?, ?, -1, ?)");
}

TEST(LaunchFunctions, AreNotShrunkByTestsThatAnySizePasses) {
  for (int number : {11, 14}) {
    const LaunchFunction &function = functionOf(number);
    Sizes usual{{"m", 16}};
    EXPECT_EQ(showAt(function, *plausibleSizes(&function, {}, usual, 1 << 16)),
              "<<<256, 256>>>(?, ?, 65536, 16)");
  }
}

TEST(LaunchFunctions, HaveNoVariantThatTheArgumentsRuleOut) {
  auto [first, end] = allFunctions().equal_range("k<12>");
  // Both defaults, the second alone, or none.
  EXPECT_EQ(std::distance(first, end), 3);
  for (const LaunchFunction &function : llvm::make_second_range(llvm::make_range(first, end)))
    EXPECT_FALSE(familyOf(&function, Family::Small).empty());
}

TEST(LaunchFunctions, HaveNoVariantForAnEmptyProblem) {
  auto [first, end] = allFunctions().equal_range("k<18>");
  // A block of `n`, or of 512.
  ASSERT_EQ(std::distance(first, end), 2);
  std::set<std::string> launches;
  for (const LaunchFunction &function : llvm::make_second_range(llvm::make_range(first, end)))
    for (int64_t size : {0, 7, 600})
      launches.insert(showAt(function, {{"n", size - 1}, {"m", size}, {"rows", size}}));
  EXPECT_EQ(launches, (std::set<std::string>{"<<<1, 1>>>(?, ?, -1, 1)", "<<<7, 6>>>(?, ?, 6, 7)",
                                             "<<<600, 512>>>(?, ?, 599, 600)", "not allowed"}));
}

TEST(LaunchFunctions, HaveAPitchThatHoldsARow) {
  const LaunchFunction &function = functionOf(13);
  EXPECT_EQ(showAt(function, {}), "<<<7, 256>>>(A, A, ?, 0)");
  const symbolic::Unknown &spare = function.unknowns.at(0);
  EXPECT_EQ(showAt(function, {{spare.key, *spare.likely}}), "<<<7, 256>>>(A, A, 4096, 0)");
  EXPECT_EQ(evaluate(function, {{spare.key, 1}})->bufferBytes.at(0), 7 * 4608);
}

TEST(LaunchFunctions, HaveThePitchAndExtentOfAVolume) {
  const LaunchFunction &function = functionOf(15);
  Sizes tight{{function.unknowns.at(0).key, 0}};
  EXPECT_EQ(showAt(function, tight), "<<<5, 256>>>(A, 0, 1536, 1200)");
  EXPECT_EQ(evaluate(function, tight)->bufferBytes.at(0), 1536 * 5 * 3);
}

TEST(LaunchFunctions, KeepTheirKeysWhenALaunchIsEdited) {
  auto edited = readFunctions("k<2><<<rows, 32>>>", "\n\nk<2><<<columns, rows>>>");
  Sizes sizes{{"edited/rows", 3}, {"edited/columns", 5}};
  EXPECT_EQ(showAt(functionOf(2), sizes), "<<<3, 32>>>(?, ?, 3, 5)");
  EXPECT_EQ(showAt(edited.find("k<2>")->second, sizes), "<<<5, 3>>>(?, ?, 3, 5)");
}

TEST(LaunchFunctions, KeepEveryAliasingOfMergedLaunches) {
  std::set<size_t> buffers;
  for (const auto &[name, function] : llvm::make_range(allFunctions().equal_range("k<3>")))
    buffers.insert(function.buffers.size());
  EXPECT_EQ(buffers, (std::set<size_t>{1, 2}));
}

TEST(LaunchFunctions, HavePlausibleSizes) {
  auto plausible = [](int number) {
    const LaunchFunction *function = &functionOf(number);
    return showAt(*function, symbolic::plausibleSizes(function).value_or(Sizes()));
  };
  EXPECT_EQ(plausible(4), "<<<65536, 256>>>(?, ?, 16777216, 1024)");
  EXPECT_EQ(plausible(5), "<<<128x512, 32x8>>>(?, ?, 4096, 4096)");
  EXPECT_EQ(plausible(6), "<<<65536, 256>>>(?, ?, 16777216, 256)");
  EXPECT_EQ(plausible(7), "<<<65536, 128>>>(?, ?, 16777216, 2)");
  EXPECT_EQ(plausible(8), "<<<262144, 64>>>(?, ?, 24, 0)");
  EXPECT_EQ(plausible(9), "<<<6000, 64>>>(?, ?, 6000, 0)");
  EXPECT_EQ(plausible(17), "<<<32768, 256>>>(?, ?, 8388608, 24)");
}

TEST(LaunchFunctions, HaveFamiliesThatTheirConditionsAllow) {
  auto any = [](Family family, llvm::function_ref<bool(int64_t, int64_t)> holds) {
    bool isFound = false;
    for (const Sizes &sizes : familyOf(&functionOf(10), family)) {
      int64_t n = *symbolic::valueIn(sizes, "fours/n"), m = *symbolic::valueIn(sizes, "fours/m");
      EXPECT_TRUE(n % 4 == 0 && m >= 2 && m <= 65535) << n << ", " << m;
      isFound |= holds(n, m);
    }
    return isFound;
  };
  EXPECT_TRUE(any(Family::Small, [](int64_t n, int64_t) { return n == 96; }));
  EXPECT_TRUE(any(Family::Ragged, [](int64_t n, int64_t m) { return n > 96 && n % 32 && m % 2; }));
  EXPECT_TRUE(any(Family::Empty, [](int64_t n, int64_t) { return n == 0; }));
  EXPECT_TRUE(any(Family::Huge, [](int64_t n, int64_t m) { return n * m > INT32_MAX; }));
}

class MeasuredProgram : public testing::TestWithParam<const char *> {};

TEST_P(MeasuredProgram, HasTheLaunchesThatTheGpuSaw) {
  std::string stem = WARPLINT_SOURCE_DIR "/kernels/" + std::string(GetParam());
  auto commas = [](const Extents &extents) {
    return llvm::formatv("{0},{1},{2}", extents[0].value_or(0), extents[1].value_or(0),
                         extents[2].value_or(0))
        .str();
  };
  std::multiset<std::string> actual;
  for (const auto &[name, symbol, launch] : find(stem + ".cu", read(stem + ".cu"))) {
    actual.insert(symbol + " " + commas(launch.grid) + " " + commas(launch.block));
    // The last argument there is a texture's handle.
    bool known = llvm::none_of(launch.arguments, [](const Argument &a) { return a.empty(); });
    EXPECT_EQ(known, name != "through_texture") << name;
  }
  std::multiset<std::string> measured;
  std::string table = read(stem + ".kernels.tsv");
  for (llvm::StringRef row : llvm::drop_begin(llvm::split(llvm::StringRef(table).trim(), '\n'))) {
    auto columns = llvm::to_vector(llvm::split(row, '\t'));
    measured.insert(llvm::join(llvm::ArrayRef(columns).take_front(3), " "));
  }
  EXPECT_EQ(actual, measured);
}

INSTANTIATE_TEST_SUITE_P(Kernels, MeasuredProgram,
                         testing::Values("field", "global", "idioms", "on_chip", "questions",
                                         "random_global", "random_shared"));

} // namespace
} // namespace warplint
