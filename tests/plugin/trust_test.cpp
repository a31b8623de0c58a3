#include "project/flags/nvcc_words.h"
#include "project/tools/toolkit.h"
#include "project/trust/harmless_flags.h"
#include "project/trust/nvcc_shell.h"
#include "tests/plugin/translate.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace warplint {
namespace {

Words doubtful(llvm::StringRef program, llvm::StringRef line) {
  return doubtfulFlags(llvm::cantFail(translate(program, shellWords(line))));
}

TEST(Flags, OfOrdinaryBuildsNeedNoWord) {
  for (const char *line :
       {"-forward-unknown-to-host-compiler -DNDEBUG -O3 -std=c++17 -Xcompiler=-fPIC -MD -MF a.d",
        "-Xcompiler -Wall,-Wno-error=vla,-Wformat=2,-fvisibility=hidden,-march=armv8-a+sve,-pipe",
        "-Xcompiler -fno-gnu-unique,-ffile-prefix-map=/a=.,-flto=auto,-ggdb3,-mavx2,-pthread",
        "-Xcompiler -fdiagnostics-color=always,-fmessage-length=0,-fopenmp,--sysroot=/x",
        "-Wp,-D_FORTIFY_SOURCE=2 -Xcompiler -isystem,/x,--param,inline-unit-growth=5",
        "-Xcudafe --diag_suppress=set_but_not_used,--display_error_number -Xfatbin -compress-all",
        "-Xptxas -v,-O3,-dlcm=cg,--warn-on-spills -Xptxas -maxrregcount -Xptxas 32 -Xcicc -O1",
        "--use_fast_math --expt-relaxed-constexpr -maxrregcount 32 --threads 4 --some-later-switch",
        "-Xcompiler -fplugin=never_loaded.so -Xlinker -rpath=x -Lx -lm"})
    EXPECT_EQ(doubtful("nvcc", line), Words()) << line;
  EXPECT_EQ(doubtful("clang++",
                     "-O2 -g -std=gnu++20 -stdlib=libc++ -fgpu-rdc -ffp-contract=fast "
                     "--target=x86_64-linux-gnu --cuda-path=/x -Xcuda-ptxas -v -nocudalib "
                     "-mllvm -inline-threshold=9 -Xarch_sm_80 -DONE -Wl,-z,now -pthread "
                     "-Xclang -target-sdk-version=12.8 -fplugin=lib/warplint.so"),
            Words());
}

TEST(Flags, ThatNameCodeOrAFileToWriteDo) {
  for (const char *line :
       {"-Xcompiler -Btools", "-Xcompiler -B,tools", "-Btools", "-Xcompiler -wrapper,tool",
        "-Xcompiler -specs=x", "--specs=x", "--prefix=tools", "-Xcompiler @host.rsp", "-I@host.rsp",
        "-Ia,@host.rsp", "-Xcompiler -I@host.rsp", "-Xcompiler -fmodule-mapper=tool",
        "-Xcompiler -aux-info,k.cu", "-Xptxas -o,k.cu", "-Xptxas --options-file=x",
        "-Xcudafe --gen_c_file_name=k.cu", "-Xcicc -o", "-I -ccbin=tool"})
    EXPECT_NE(doubtful("nvcc", line), Words()) << line;
  for (const char *line :
       {"-fplugin=x.so", "-fpass-plugin=x.so", "-Xclang -load -Xclang x.so", "-mllvm -load=x.so",
        "--config=x.cfg", "--config x.cfg", "-Btools", "--ptxas-path=tool", "-resource-dir x",
        "-ccc-install-dir tools", "-Xcuda-ptxas -ok.cu", "-Wp,-o,k.cu", "-target ../x",
        "-Xarch_sm_90 -fpass-plugin=x.so", "-fmodules-cache-path=x", "-Xclang -o -Xclang k.cu"})
    EXPECT_NE(doubtful("clang++", line), Words()) << line;
}

/// Whether a shell finds only words in `line`: nothing to expand, and no second command.
bool isPlainCommand(llvm::StringRef line) {
  bool isQuoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    isQuoted ^= line[at] == '"';
    if (line[at] == '\\')
      ++at;
    else if (llvm::StringRef(isQuoted ? "$`" : "$`;&|<>()'*").contains(line[at]))
      return false;
  }
  return !isQuoted;
}

// nvcc's own commands are the oracle.
TEST(NvccShell, GetsNoSyntaxFromAnAcceptedFlag) {
  std::string nvcc = llvm::cantFail(findToolkit()) + "/bin/nvcc";
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  constexpr llvm::StringRef alphabet = "ab \"\"\\\\,;$`'()&*";
  unsigned commands = 0;
  for (unsigned round = 0; round < 600 && commands < 60; ++round) {
    std::string word =
        std::array{"-DX=",           "-I",       "-include=", "-Xcompiler=-DX=", "-e=",
                   "-frandom-seed=", "-Xptxas=", "/"}[round % 8];
    for (size_t length = 1 + random() % 4; length > 0; --length)
      word += alphabet[random() % alphabet.size()];
    std::optional flags = llvm::expectedToOptional(translate("nvcc", {word}));
    Words arguments = word.starts_with("/") ? Words{"-o", word}
                      : flags               ? flags->deviceArguments
                                            : Words();
    if (arguments.empty() || llvm::errorToBool(checkForShell(arguments)))
      continue;
    arguments.emplace_back("-cubin");
    std::string answer = dryRun(nvcc, arguments);
    commands += llvm::StringRef(answer).contains("#$ ptxas") ? 1 : 0;
    for (llvm::StringRef line : llvm::split(answer, '\n'))
      if (line.contains(" -m64 ") && line.consume_front("#$ ")) {
        line.consume_front("\"$CICC_PATH/cicc\"");
        EXPECT_TRUE(isPlainCommand(line)) << word << "\n" << line.str();
      }
  }
  EXPECT_EQ(commands, 60U);
}

TEST(NvccShell, TakesOrdinaryNamesAndMacros) {
  EXPECT_EQ(llvm::toString(checkForShell({"-DV=\"1.0 (a;b)\"", "-DL=1\\,2", "-I\"/a b\"", "-o",
                                          "/x & y/it's.o", "/gr\xC3\xB6\xC3\x9F e (1)/k.cu"})),
            "");
  EXPECT_EQ(llvm::toString(checkForShell({"-DV=$HOME"})),
            "nvcc would hand the '$' in '-DV=$HOME' to a shell");
}

} // namespace
} // namespace warplint
