#include "project/configuration/values.h"
#include "project/flags/flags.h"
#include "project/flags/nvcc_macros.h"
#include "project/flags/nvcc_words.h"
#include "project/tools/toolkit.h"
#include "tests/plugin/translate.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace warplint {
namespace {

CompileFlags nvcc(const Words &arguments) { return llvm::cantFail(translate("nvcc", arguments)); }

std::string forClang(const Words &arguments) { return llvm::join(nvcc(arguments).clang, "|"); }

TEST(NvccFlags, TakesEverySpellingOfAnOption) {
  for (const Words &spelling : std::vector<Words>{{"-DN=1"},
                                                  {"-D", "N=1"},
                                                  {"-D=N=1"},
                                                  {"--define-macro", "N=1"},
                                                  {"--define-macro=N=1"},
                                                  {"-Xcompiler", "-Wall,-DN=1"},
                                                  {"--compiler-options=\"-O2 -DN=1\""}})
    EXPECT_EQ(forClang(spelling), "-D|N=1") << spelling.front();
  EXPECT_EQ(forClang({"--std", "c++20", "-rdc=true"}), "-std=c++20|-fgpu-rdc");
}

TEST(NvccFlags, SplitsListsAtUnprotectedCommas) {
  EXPECT_EQ(forClang({"-DA,B=2", "-DC=1\\,2", "-DS=\"x,y\""}), "-D|A|-D|B=2|-D|C=1,2|-D|S=\"x,y\"");
}

TEST(NvccFlags, DropsWhatClangWouldMisread) {
  EXPECT_EQ(forClang({"-use_fast_math", "-lineinfo", "-G", "-DKEPT", "-Werror", "all-warnings",
                      "-Xlinker", "-Ilost", "-ccbin", "g++", "-fplugin=evil.so", "-c", "a.cu"}),
            "-D|KEPT");
}

TEST(NvccFlags, ReadsOptionFiles) {
  EXPECT_EQ(forClang({"--options-file", "includes.rsp"}), "-I|/a b|-isystem|/c");
  EXPECT_NE(llvm::toString(translate("nvcc", {"-optf=loop.rsp"}).takeError()).find("loop.rsp"),
            std::string::npos);
}

TEST(NvccFlags, ListsArchitectures) {
  CompileFlags flags = nvcc({"-gencode", "arch=compute_75,code=sm_75", "-arch=native",
                             "--generate-code=arch=compute_90a,code=[compute_90a,sm_120]"});
  EXPECT_EQ(architecturesOf(flags.targets), (Words{"sm_75", "sm_90a", "sm_120"}));
  EXPECT_EQ(flags.targetKeyword, "native");
  EXPECT_EQ(chooseArchitecture(architecturesOf(flags.targets)), "sm_90a");
  EXPECT_EQ(chooseArchitecture({"sm_86", "sm_999", "sm_75"}), "sm_86");
}

std::string loadedOn(llvm::StringRef gpu, const Words &arguments) {
  std::optional<Target> target = targetFor(llvm::cantFail(findGpu(gpu)), nvcc(arguments).targets);
  return target ? target->virtualArch + " " + target->realArch : "none";
}

TEST(NvccFlags, TellWhichImageAGpuLoads) {
  EXPECT_EQ(loadedOn("sm_90", {"-arch=sm_90a"}), "sm_90a sm_90a");
  EXPECT_EQ(loadedOn("sm_100", {"-arch=sm_90a"}), "sm_90 sm_100");
  EXPECT_EQ(loadedOn("sm_86", {"-arch=sm_80"}), "sm_80 sm_80");
  EXPECT_EQ(loadedOn("sm_90", {"-arch=sm_80"}), "sm_80 sm_90");
  EXPECT_EQ(loadedOn("sm_90", {"-arch=compute_80", "-code=sm_80"}), "none");
  EXPECT_EQ(loadedOn("sm_90", {"-gencode", "code=sm_90,arch=compute_80"}), "sm_80 sm_90");
  EXPECT_EQ(loadedOn("sm_103", {"-arch=sm_100f"}), "sm_100f sm_100f");
  EXPECT_EQ(loadedOn("sm_120", {"-arch=compute_120f"}), "sm_120f sm_120f");
  EXPECT_EQ(loadedOn("sm_80", {"-arch=sm_80", "-arch=sm_90"}), "none");
}

std::string forDevice(llvm::StringRef program, const Words &arguments) {
  return llvm::join(llvm::cantFail(translate(program, arguments)).deviceArguments, " ");
}

TEST(DeviceArguments, WriteNothingAndFailOnNoWarning) {
  EXPECT_EQ(forDevice("nvcc", shellWords("-ccbin g++ -DA -optf includes.rsp -O3 -arch sm_80 -dc "
                                         "-MD -MT a.o -MF a.d --keep --keep-dir k -t 4 -t2 "
                                         "--time t.csv -Werror all-warnings -maxrregcount 32 "
                                         "-Xptxas -Werror,-O1 -x cu a.cpp -o a.o -lm")),
            "-ccbin g++ -DA -I/a b -isystem=/c -O3 -maxrregcount 32 -Xptxas -O1 -rdc=true");
  EXPECT_EQ(forDevice("nvcc", shellWords("-Xcompiler -Wall,-Werror,-MF,a.d,-save-temps -fopenmp "
                                         "-Werror=vla -fplugin=x.so -Wp,-MD,a.d")),
            "-Xcompiler -Wall -Xcompiler -fopenmp");
  EXPECT_EQ(
      forDevice(
          "clang++",
          shellWords("-x cuda -O2 -I inc --offload-arch=sm_80 -Werror -c "
                     "-fplugin=x.so -Xclang -load -Xclang y.so -MD -MF a.d "
                     "-Xclang -fixit -Wp,-fixit -Xclang -fx -save-temps=obj -Wall a.cu -o a.o")),
      "-O2 -I inc -Xclang -fx -Wall");
}

TEST(DeviceArguments, OfKokkosAreForNvcc) {
  EXPECT_EQ(forDevice("bin/nvcc_wrapper", shellWords("-DP=1,2 -std=gnu++17 -Werror -fopenmp --show "
                                                     "-extended-lambda -arch=sm_80 -c a.cpp")),
            "-DP=1\\,2 -std=c++17 -extended-lambda -Xcompiler -fopenmp");
}

TEST(NvccFlags, NotesWhatChangesTheCounts) {
  EXPECT_TRUE(nvcc({"-G"}).debugBuild);
  EXPECT_FALSE(nvcc({"-G", "-dopt", "on"}).debugBuild);
  EXPECT_EQ(nvcc({"-Xptxas", "-v,-dlcm=cg"}).loadCache, LoadCache::L2Only);
  EXPECT_EQ(nvcc({"-Xptxas=-flcm=cg", "-Xptxas=-dlcm=ca"}).loadCache, LoadCache::L2Only);
}

TEST(NvccMacros, AreTheSameFromTheTableAsFromNvcc) {
  std::string toolkit = llvm::cantFail(findToolkit());
  Nvcc real{toolkit + "/bin/nvcc", toolkitVersion(toolkit)};
  auto comparable = [](Words macros) {
    std::erase_if(macros, [](const std::string &it) { return it.starts_with("__CUDACC_VER_B"); });
    return std::set(macros.begin(), macros.end());
  };
  for (const char *arch : {"sm_80", "sm_90a", "sm_100f"})
    for (const char *line : {"", "-dc -G -extended-lambda", "-ewp --expt-relaxed-constexpr"}) {
      CompileFlags flags = nvcc(shellWords(line));
      EXPECT_EQ(comparable(nvccMacros({"", real.version}, flags, arch)),
                comparable(askedMacros(real, flags, arch)))
          << arch << " " << line;
    }
  for (const char *keyword : {"all", "all-major"})
    EXPECT_EQ(architectureList(expandTargets({}, keyword)),
              architectureList(expandTargets(real, keyword)));
}

TEST(ClangFlags, AreToldByTheirOwnOptions) {
  EXPECT_EQ(llvm::cantFail(translate("", {"-I", "cuda"})).compiler, Compiler::Nvcc);
  EXPECT_EQ(llvm::cantFail(translate("", {"-x", "cuda"})).compiler, Compiler::Clang);
  CompileFlags flags = llvm::cantFail(translate(
      "", {"--cuda-gpu-arch=sm_80", "--cuda-path=/cuda", "-DA=1,2", "-MF", "a.d", "-o", "a.o"}));
  EXPECT_EQ(flags.compiler, Compiler::Clang);
  EXPECT_EQ(flags.toolkit, "/cuda");
  EXPECT_EQ(architecturesOf(flags.targets), Words{"sm_80"});
  EXPECT_EQ(flags.clang, (Words{"-D", "A=1,2"}));
}

TEST(ClangFlags, FollowWhatIsPassedOn) {
  CompileFlags flags = llvm::cantFail(translate(
      "clang++", shellWords("-Wp,-DLAST -Xarch_device -DDEVICE -Xarch_host -DHOST -Xarch_sm_80 "
                            "-DONE --offload-arch=sm_80,sm_90 --no-offload-arch=sm_90")));
  EXPECT_EQ(flags.clang, (Words{"-D", "DEVICE", "-D", "LAST"}));
  EXPECT_EQ(flags.clangByArch["sm_80"], (Words{"-D", "ONE"}));
  EXPECT_EQ(architecturesOf(flags.targets), Words{"sm_80"});
}

} // namespace
} // namespace warplint
