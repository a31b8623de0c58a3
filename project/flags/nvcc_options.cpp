#include "project/flags/nvcc_options.h"

#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace warplint {
namespace {

using enum NvccUse;

constexpr NvccOption understood[] = {
    {"define-macro", "D", true, List, "-D"},
    {"undefine-macro", "U", true, List, "-U"},
    {"include-path", "I", true, Paths, "-I"},
    {"system-include", "isystem", true, Paths, "-isystem"},
    {"pre-include", "include", true, Paths, "-include"},
    {"std", "std", true, Joined, "-std="},
    {"ftemplate-depth", "ftemplate-depth", true, Joined, "-ftemplate-depth="},
    {"optimize", "O", true, Joined, "-O"},
    {"no-exceptions", "noeh", false, Joined, "-fno-exceptions"},
    {"extended-lambda", "extended-lambda", false, Macro, "__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-extended-lambda", "expt-extended-lambda", false, Macro, "__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", false, Macro,
     "__CUDACC_RELAXED_CONSTEXPR__"},
    {"extensible-whole-program", "ewp", false, Macro, "__CUDACC_EWP__"},
    {"gpu-architecture", "arch", true, Architecture},
    {"gpu-code", "code", true, Code},
    {"generate-code", "gencode", true, GenerateCode},
    {"compiler-options", "Xcompiler", true, HostFlags},
    {"ptxas-options", "Xptxas", true, PtxasFlags},
    {"cudafe-options", "Xcudafe", true, FrontEndFlags},
    {"options-file", "optf", true, OptionsFile},
    {"x", "x", true, Language},
    {"output-file", "o", true, Output},
    {"output-directory", "odir", true, OutputDirectory},
    {"relocatable-device-code", "rdc", true, Relocatable},
    {"device-c", "dc", false, Relocatable},
    {"default-stream", "default-stream", true, DefaultStream},
    {"device-debug", "G", false, DeviceDebug},
    {"dopt", "dopt", true, DeviceOptimisation},
    {"restrict", "restrict", false, Restrict},
};

// Each is LONG or LONG/SHORT, and then `=` if it takes a value.
constexpr llvm::StringLiteral dropped =
    "cuda cubin fatbin ptx optix-ir ltoir preprocess/E generate-dependencies/M "
    "generate-nonsystem-dependencies/MM generate-dependencies-with-compile/MD "
    "generate-nonsystem-dependencies-with-compile/MMD dependency-output/MF= "
    "generate-dependency-targets/MP compile/c device-w/dw device-link/dlink link lib run "
    "objdir-as-tempdir/objtemp library/l= library-path/L= archiver-binary/arbin= cudart= "
    "cudadevrt= dlink-time-opt/dlto lto gen-opt-lto shared linker-options/Xlinker= "
    "archive-options/Xarchive= nvlink-options/Xnvlink= fatbin-options/Xfatbin= dryrun verbose/v "
    "threads/t= split-compile-extended= fdevice-syntax-only fdevice-time-trace= keep keep-dir= "
    "save-temps clean-targets/clean time= run-args= dependency-target-name/MT= "
    "no-device-link/nodlink Werror= resource-usage/res-usage list-gpu-code/code-ls "
    "list-gpu-arch/arch-ls diag-error= host-linker-script/hls= augment-host-linker-script/aug-hls "
    "relocatable-link/r relocatable-ptx/reloc-ptx jobserver help/h version/V no-compress "
    "compress-mode= optimization-info/opt-info= ";
constexpr llvm::StringLiteral kept =
    "compiler-bindir/ccbin= allow-unsupported-compiler libdevice-directory/ldir= "
    "target-directory/target-dir= use-local-env force-cl-env-setup profile/pg debug/g "
    "generate-line-info/lineinfo Ofast-compile/Ofc= ftemplate-backtrace-limit= "
    "no-host-device-initializer-list/nohdinitlist no-host-device-move-forward/nohdmoveforward "
    "machine/m= m64 static-global-template-stub= device-entity-has-hidden-visibility= "
    "forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts "
    "dont-use-profile/noprof split-compile= input-drive-prefix/idp= dependency-drive-prefix/ddp= "
    "drive-prefix/dp= entries/e= maxrregcount= use_fast_math ftz= prec-div= prec-sqrt= fmad= "
    "extra-device-vectorization disable-warnings/w keep-device-functions source-in-ptx/src-in-ptx "
    "Wreorder Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this "
    "Wno-deprecated-declarations Wno-deprecated-gpu-targets qpp-config "
    "compile-as-tools-patch/astoolspatch display-error-number/err-no "
    "no-display-error-number/no-err-no diag-suppress= diag-warn= brief-diagnostics/brief-diag= "
    "jump-table-density/jtd= device-stack-protector= frandom-seed= sanitize= no-align-double "
    "cicc-options/Xcicc= ";

std::vector<NvccOption> allOptions() {
  std::vector<NvccOption> options(std::begin(understood), std::end(understood));
  for (auto [list, use] : {std::pair{dropped, Drop}, {kept, Keep}})
    for (llvm::StringRef entry : llvm::split(list.rtrim(), ' ')) {
      bool takesValue = entry.consume_back("=");
      auto [longName, shortName] = entry.split('/');
      options.push_back({longName, shortName.empty() ? longName : shortName, takesValue, use});
    }
  return options;
}

/// Whether `rest` can be the value of `option` in one word with it, as in -DN, -O3 and -t4.
bool joins(const NvccOption &option, llvm::StringRef rest) {
  if (option.shortName == "O" || option.shortName == "t")
    return llvm::all_of(rest, llvm::isDigit);
  return option.use == List || option.use == Paths || option.shortName == "l" ||
         option.shortName == "L";
}

} // namespace

std::optional<NvccWord> matchNvccOption(llvm::StringRef word) {
  static const std::vector<NvccOption> options = allOptions();
  if (!word.consume_front("-"))
    return std::nullopt;
  bool isLong = word.consume_front("-");
  auto [name, value] = word.split('=');
  for (const NvccOption &option : options)
    if (name == option.longName || name == option.shortName)
      return NvccWord{option, word.contains('=') ? std::optional(value) : std::nullopt};
  for (const NvccOption &option : options)
    if (llvm::StringRef rest = word;
        !isLong && rest.consume_front(option.shortName) && joins(option, rest))
      return NvccWord{option, rest};
  return std::nullopt;
}

std::vector<NvccArgument> readNvccArguments(llvm::ArrayRef<std::string> words) {
  std::vector<NvccArgument> arguments;
  for (; !words.empty(); words = words.drop_front(arguments.back().written.size())) {
    std::optional<NvccWord> match = matchNvccOption(words[0]);
    if (!match)
      arguments.push_back({std::nullopt, words[0], words.take_front()});
    else if (match->option.takesValue && !match->value && words.size() > 1)
      arguments.push_back({match->option, words[1], words.take_front(2)});
    else
      arguments.push_back({match->option, match->value.value_or(""), words.take_front()});
  }
  return arguments;
}

std::string namedHostCompiler(llvm::ArrayRef<std::string> words) {
  std::string named;
  for (const NvccArgument &argument : readNvccArguments(words))
    if (argument.option && argument.option->shortName == "ccbin")
      named = argument.value;
  return named;
}

} // namespace warplint
