#include "project/trust/harmless_flags.h"

#include "project/flags/clang_options.h"
#include "project/flags/nvcc_options.h"
#include "project/flags/nvcc_words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

using namespace warplint::driver_options;

namespace warplint {
namespace {

using Words = std::vector<std::string>;

llvm::Regex wholeWord(llvm::StringRef pattern) { return {("^(" + pattern + ")$").str()}; }

/// A word without a dash is the value of the option before it.
const llvm::Regex forPtxas = wholeWord(
    "[[:alnum:]_]+|-O[0-9]?|--?(v|verbose|w|g|c|m64|disable-warnings|opt-level|Ofc|Ofast-compile|"
    "[df][ls]cm|(def|force)-(load|store)-cache|(device-function-|func-)?maxrregcount|maxntid|"
    "minnctapersm|regUsageLevel|register-usage-level|fmad|lineinfo|generate-line-info|device-debug|"
    "compile-only|allow-expensive-optimizations|disable-optimizer-const[a-z]*|no-bb-merge|"
    "dont-merge-basicblocks|opt-fp-atomics|optimize-float-atomics|override-directive-values|pic|"
    "position-independent-code|preserve-relocs|ret-end|return-at-end|split-compile|"
    "(warn|suppress)-[a-z-]+)(=[[:alnum:]_,]+)?");
const llvm::Regex forFrontEnd = wholeWord("[[:alnum:]_]+|--(no_)?display_error_number|"
                                          "--diag_(suppress|remark|warning)(=[[:alnum:]_,]+)?");
/// Switches of GCC that Clang's table lacks, and options whose value is a number or a choice.
const llvm::Regex forHost = wholeWord(
    "-[fmgOW][[:alnum:]_.+-]*(=[0-9]+)?|-f[a-z]+-prefix-map=.*|-frandom-seed=.*|"
    "-f(debug|file)-compilation-dir=.*|"
    "(-[mgW][[:alnum:]_+-]+|--?std|--?stdlib|--?rtlib|--?unwindlib|--target|--cuda-feature|"
    "--(no-)?cuda-include-ptx|-f(no-)?(visibility|diagnostics-color|diagnostics-urls|fp-[a-z-]+|"
    "(gpu-|cuda-)?denormal-fp-math[a-z0-9-]*|excess-precision|openmp|lto|sanitize|"
    "sanitize-recover|cf-protection|tls-model|trivial-auto-var-init|zero-call-used-regs|use-ld|"
    "(input|exec)-charset|gpu-default-stream|vect-cost-model|veclib))=[[:alnum:]_.,+=-]+");
const llvm::Regex forClangItself =
    wholeWord("-(f|disable-)[[:alnum:]-]+|-target-sdk-version=[0-9.]+");
const llvm::Regex forLlvm =
    wholeWord("--?(nvptx|inline|unroll|pragma-unroll)-[a-z0-9-]+(=[a-z0-9]+)?");
const llvm::Regex triple = wholeWord("[a-z][a-z0-9_-]+");
/// A switch of a later nvcc. GCC's long options that name a program are single words.
const llvm::Regex laterSwitch = wholeWord("--[a-z]+(-[a-z0-9]+)+");

/// Each tool behind the driver would read more flags from it.
bool namesResponseFile(llvm::StringRef value) { return value.starts_with("@"); }

Words doubtfulForHost(llvm::ArrayRef<std::string> words);

bool isHarmless(const llvm::opt::Arg &argument, llvm::StringRef written) {
  Words values(argument.getValues().begin(), argument.getValues().end());
  if (llvm::any_of(values, namesResponseFile))
    return false;
  if (isAny(argument, {OPT_Wp_COMMA, OPT_Xpreprocessor, OPT_Xarch_device, OPT_Xarch__}))
    return doubtfulForHost(llvm::ArrayRef(values).drop_front(isAny(argument, {OPT_Xarch__})))
        .empty();
  for (auto [id, allowed] : {std::pair{OPT_Xcuda_ptxas, &forPtxas},
                             {OPT_Xclang, &forClangItself},
                             {OPT_mllvm, &forLlvm},
                             {OPT_target, &triple}})
    if (isAny(argument, {id}))
      return allowed->match(values[0]);
  // Nothing is linked, and the assembler is ptxas.
  if (isAny(argument, {OPT_Wl_COMMA, OPT_Wa_COMMA, OPT_Xlinker, OPT_Xcuda_fatbinary}))
    return true;
  if (isAny(argument, {OPT_D, OPT_U, OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter, OPT_include,
                       OPT_imacros, OPT_isysroot, OPT__sysroot_EQ, OPT_gcc_toolchain,
                       OPT_gcc_install_dir_EQ, OPT_cuda_path_EQ, OPT_L, OPT_l, OPT__param}))
    return !values[0].starts_with("-");
  return argument.getOption().getKind() == llvm::opt::Option::FlagClass || forHost.match(written);
}

Words doubtfulForHost(llvm::ArrayRef<std::string> words) {
  ParsedFlags parsed(words);
  if (parsed.missing != 0)
    return {words[parsed.missingAt]};
  std::vector<const llvm::opt::Arg *> all(parsed.arguments.begin(), parsed.arguments.end());
  Words doubtful;
  for (auto [at, argument] : llvm::enumerate(all)) {
    size_t end = at + 1 < all.size() ? all[at + 1]->getIndex() : words.size();
    std::string written = llvm::join(words.take_front(end).drop_front(argument->getIndex()), " ");
    if (!isHarmless(*argument, written))
      doubtful.push_back(written);
  }
  return doubtful;
}

Words doubtfulForNvcc(llvm::ArrayRef<std::string> words) {
  using enum NvccUse;
  Words doubtful, host;
  for (const auto &[option, value, written] : readNvccArguments(words)) {
    Words passed = shellWords(llvm::join(splitList(value), " "));
    auto allMatch = [&](const llvm::Regex &allowed) {
      return llvm::all_of(passed, [&](const std::string &it) { return allowed.match(it); });
    };
    bool isAllowed = true;
    if (!option)
      isAllowed = laterSwitch.match(value) || doubtfulForHost(written).empty();
    else if (option->use == HostFlags)
      llvm::append_range(host, passed);
    else if (option->use == PtxasFlags || option->shortName == "Xcicc")
      isAllowed = allMatch(forPtxas);
    else if (option->use == FrontEndFlags)
      isAllowed = allMatch(forFrontEnd);
    else
      isAllowed = !value.starts_with("-") && !namesResponseFile(value);
    if (!isAllowed)
      doubtful.push_back(llvm::join(written, " "));
  }
  llvm::append_range(doubtful, doubtfulForHost(host));
  return doubtful;
}

} // namespace

Words doubtfulFlags(const CompileFlags &flags) {
  Words doubtful = flags.compiler == Compiler::Nvcc ? doubtfulForNvcc(flags.deviceArguments)
                                                    : doubtfulForHost(flags.deviceArguments);
  llvm::append_range(doubtful, flags.plugins);
  // These have the items of nvcc's lists apart, and are what the other compiler would get.
  llvm::copy_if(flags.clang, std::back_inserter(doubtful), namesResponseFile);
  return doubtful;
}

} // namespace warplint
