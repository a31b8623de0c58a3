#include "project/flags.h"
#include "project/values.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

using Words = std::vector<std::string>;

llvm::Expected<CompileFlags> translate(llvm::StringRef program, const Words &arguments) {
  llvm::vfs::InMemoryFileSystem files;
  std::ignore = files.setCurrentWorkingDirectory("/build");
  files.addFile("includes.rsp", 0, llvm::MemoryBuffer::getMemBuffer("-I\"/a b\" -isystem=/c\n"));
  files.addFile("loop.rsp", 0, llvm::MemoryBuffer::getMemBuffer("-optf loop.rsp"));
  return translateFlags(program, arguments, files);
}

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
  EXPECT_EQ(flags.architectures, (Words{"sm_75", "sm_90a", "sm_120"}));
  EXPECT_EQ(chooseArchitecture(flags.architectures), "sm_90a");
  EXPECT_EQ(chooseArchitecture({"sm_86", "sm_999", "sm_75"}), "sm_86");
}

TEST(NvccFlags, NotesWhatChangesTheCounts) {
  EXPECT_TRUE(nvcc({"-G"}).debugBuild);
  EXPECT_FALSE(nvcc({"-G", "-dopt", "on"}).debugBuild);
  EXPECT_EQ(nvcc({"-Xptxas", "-v,-dlcm=cg"}).loadCache, LoadCache::L2Only);
}

TEST(ClangFlags, AreToldByTheirOwnOptions) {
  EXPECT_EQ(llvm::cantFail(translate("", {"-I", "cuda"})).compiler, Compiler::Nvcc);
  EXPECT_EQ(llvm::cantFail(translate("", {"-x", "cuda"})).compiler, Compiler::Clang);
  CompileFlags flags = llvm::cantFail(translate(
      "", {"--cuda-gpu-arch=sm_80", "--cuda-path=/cuda", "-DA=1,2", "-MF", "a.d", "-o", "a.o"}));
  EXPECT_EQ(flags.compiler, Compiler::Clang);
  EXPECT_EQ(flags.toolkit, "/cuda");
  EXPECT_EQ(flags.architectures, Words{"sm_80"});
  EXPECT_EQ(flags.clang, (Words{"-D", "A=1,2"}));
}

} // namespace
} // namespace warplint
